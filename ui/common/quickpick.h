#pragma once

#include "common/choicelist.h"

#include <QPointer>

namespace kiln {

/// A field at the top of the window, which takes a name or narrows a list. Esc or a click elsewhere
/// ends it.
class QuickPick : public Overlay {
public:
    struct Choice {
        ChoiceList::Row row;
        std::function<void()> action;
    };

    static void choose(QWidget& window, const QString& prompt, std::vector<Choice> choices);
    static void ask(QWidget& window, const QString& prompt, const QString& text,
                    std::function<void(const QString&)> done);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QuickPick(QWidget& window, const QString& prompt);
    void narrow();
    void finish(bool accepted);

    QPointer<QWidget> m_earlierFocus;
    QLineEdit* m_field = new QLineEdit;
    ChoiceList* m_list = new ChoiceList(tr("Choices"));
    std::vector<Choice> m_choices;
    std::vector<const Choice*> m_shown;
    std::function<void(const QString&)> m_done;
    bool m_finished = false;
};

} // namespace kiln
