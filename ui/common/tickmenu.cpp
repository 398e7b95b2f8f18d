#include "common/tickmenu.h"

#include <QKeyEvent>

namespace kiln {

TickMenu::TickMenu(QWidget& parent, const std::function<void(TickMenu&)>& fill) : QMenu(&parent) {
    connect(this, &QMenu::aboutToShow, this, [this, fill] {
        m_ticks.clear();
        clear();
        fill(*this);
    });
    // The pointer leaves the button while the menu has it, so Qt goes on drawing it as hovered.
    connect(this, &QMenu::aboutToHide, this,
            [&parent] { parent.setAttribute(Qt::WA_UnderMouse, false); });
}

QAction* TickMenu::addTick(QString text, const std::function<bool()>& isOn,
                           const std::function<void(bool)>& onChange) {
    QAction* action = addAction(text.replace('&', "&&"), [this, onChange](bool on) {
        onChange(on);
        for (const auto& [each, isTicked] : m_ticks)
            each->setChecked(isTicked());
    });
    action->setCheckable(true);
    action->setChecked(isOn());
    m_ticks.emplace_back(action, isOn);
    return action;
}

bool TickMenu::tick(QAction* action) {
    if (action == nullptr || !action->isCheckable() || !action->isEnabled())
        return false;
    action->trigger();
    return true;
}

void TickMenu::mouseReleaseEvent(QMouseEvent* event) {
    if (!tick(actionAt(event->pos())))
        QMenu::mouseReleaseEvent(event);
}

void TickMenu::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Space || !tick(activeAction()))
        QMenu::keyPressEvent(event);
}

} // namespace kiln
