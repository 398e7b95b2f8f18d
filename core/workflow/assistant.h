#pragma once

#include "language/service.h"
#include "workflow/background.h"

namespace kiln {

/// A language service on a thread of its own.
class Assistant {
public:
    /// Calls `question` with the service there, and `done` with its answer here. A question that
    /// still waits is dropped.
    template <class Question, class Done>
    void ask(ProgramTexts texts, Question question, Done done) {
        m_line.start(
            [this, texts = std::make_shared<ProgramTexts>(std::move(texts)),
             question = std::move(question)] {
                m_service.setTexts(std::move(*texts));
                return question(m_service);
            },
            std::move(done));
    }

    [[nodiscard]] bool isIdle() const { return m_line.isIdle(); }

private:
    LanguageService m_service;
    NewestOnly m_line;
};

} // namespace kiln
