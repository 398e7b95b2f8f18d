#pragma once

#include "plan/diagnostic.h"

#include <QObject>

namespace kiln {

/// What the user points at. Panels share this instead of knowing each other.
class Selection : public QObject {
    Q_OBJECT
public:
    [[nodiscard]] const FieldPath& field() const { return m_field; }

    void selectField(FieldPath field) {
        m_field = std::move(field);
        Q_EMIT fieldChanged();
    }

    /// The editor's; only its file and line are kept.
    [[nodiscard]] const Location& caret() const { return m_caret; }
    void moveCaret(const Location& line) {
        if (std::exchange(m_caret, line) != line)
            Q_EMIT caretMoved();
    }

Q_SIGNALS:
    void caretMoved();
    void fieldChanged();
    /// Asks whichever panel can to bring a problem's cause into view.
    void revealRequested(const kiln::Diagnostic& problem);

private:
    FieldPath m_field;
    Location m_caret;
};

} // namespace kiln
