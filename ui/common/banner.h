#pragma once

#include "common/widgets.h"

namespace kiln {

/// A message in place, with the buttons that answer it. It is hidden while it has none.
class Banner : public QWidget {
public:
    struct Answer {
        QString text;
        std::function<void()> action;
    };

    Banner();
    void present(Severity severity, const QString& message,
                 const std::vector<Answer>& answers = {});
    [[nodiscard]] QString message() const { return m_label->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Severity m_severity = Severity::Note;
    Label* m_label = new Label;
    QHBoxLayout* m_buttons;
};

} // namespace kiln
