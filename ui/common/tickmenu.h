#pragma once

#include <QMenu>

#include <functional>

namespace kiln {

/// A menu that stays open while its entries are ticked.
class TickMenu : public QMenu {
public:
    /// `fill` adds the entries, each time that the menu opens.
    TickMenu(QWidget& parent, const std::function<void(TickMenu&)>& fill);

    /// `isOn` is asked again after every tick, as one may change others.
    QAction* addTick(QString text, const std::function<bool()>& isOn,
                     const std::function<void(bool)>& onChange);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    static bool tick(QAction* action);

    std::vector<std::pair<QAction*, std::function<bool()>>> m_ticks;
};

} // namespace kiln
