#include "workspace/docks.h"

#include <QAction>
#include <QLayout>
#include <QTabBar>

namespace kiln {
namespace {

constexpr int narrowSide = 175;
constexpr int readingSide = 340;

} // namespace

Docks::Docks(QMainWindow& window) : m_window(window) {
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks |
                          QMainWindow::GroupedDragging);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDocumentMode(true);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

void Docks::add(LazyPanel* panel, const QString& title, Qt::DockWidgetArea home) {
    auto* dock = new QDockWidget(title, &m_window);
    dock->setObjectName(title);
    dock->setWidget(panel);
    auto* action = new QAction(title, this);
    constexpr std::size_t digits = 9;
    action->setShortcut(QKeySequence(QString(m_entries.size() < digits ? "Alt+%1" : "Ctrl+%1")
                                         .arg((m_entries.size() % digits) + 1)));
    auto* titleBar = new QWidget(dock);
    auto* label = new Label(title);
    titleBar->setLayout(row(
        {label, nullptr,
         iconButton("close", tr("Hide this panel; View brings it back"), [dock] { dock->hide(); })},
        {12, 2, 4, 2}));
    connect(dock, &QWidget::windowTitleChanged, label, &Label::setText);
    m_entries.push_back({panel, dock, title, home, action, titleBar, new QWidget(dock)});

    connect(dock, &QDockWidget::visibilityChanged, panel, &LazyPanel::setInSight);
    for (const auto signal : {&QDockWidget::topLevelChanged, &QDockWidget::visibilityChanged})
        connect(dock, signal, this, &Docks::updateTitleBars, Qt::QueuedConnection);
    connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::updateTitleBars,
            Qt::QueuedConnection);
    connect(action, &QAction::triggered, this, [this, panel] {
        raise(panel);
        const auto parts = panel->findChildren<QWidget*>();
        const auto first = std::ranges::find_if(parts, [&](const QWidget* part) {
            return part->focusPolicy() == Qt::StrongFocus && part->isVisible();
        });
        if (first != parts.end())
            (*first)->setFocus(Qt::ShortcutFocusReason);
    });
}

void Docks::giveRoomToRead(const LazyPanel* panel) {
    QDockWidget* dock = entryOf(panel).dock;
    connect(
        dock, &QDockWidget::visibilityChanged, this,
        [this, dock](bool visible) {
            const bool reading = visible && m_window.dockWidgetArea(dock) == Qt::LeftDockWidgetArea;
            const Qt::DockWidgetArea owner =
                reading ? Qt::LeftDockWidgetArea : Qt::BottomDockWidgetArea;
            if (m_window.corner(Qt::BottomLeftCorner) == owner)
                return;
            m_window.setCorner(Qt::BottomLeftCorner, owner);
            m_window.setCorner(Qt::BottomRightCorner,
                               reading ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea);
            if (m_window.dockWidgetArea(dock) == Qt::LeftDockWidgetArea)
                m_window.resizeDocks({dock}, {reading ? readingSide : narrowSide}, Qt::Horizontal);
        },
        Qt::QueuedConnection);
}

void Docks::widenFor(const LazyPanel* panel) {
    QDockWidget* dock = entryOf(panel).dock;
    connect(
        dock, &QDockWidget::visibilityChanged, this,
        [this, dock, usual = 0](bool visible) mutable {
            if (m_window.dockWidgetArea(dock) != Qt::RightDockWidgetArea || visible == (usual != 0))
                return;
            const int width = visible ? std::max(dock->width(), m_window.width() * 2 / 5) : usual;
            usual = visible ? dock->width() : 0;
            m_window.resizeDocks({dock}, {width}, Qt::Horizontal);
        },
        Qt::QueuedConnection);
}

void Docks::showOnly(const QStringList& titles) {
    for (const Entry& entry : m_entries) {
        m_window.removeDockWidget(entry.dock);
        if (!titles.contains(entry.title))
            continue;
        entry.dock->setFloating(false);
        m_window.addDockWidget(Qt::RightDockWidgetArea, entry.dock, Qt::Vertical);
        entry.dock->show();
    }
    shareWidth();
    updateTitleBars();
}

void Docks::shareWidth() {
    QList<QDockWidget*> shown;
    for (const Entry& entry : m_entries) {
        if (!entry.dock->isHidden())
            shown.append(entry.dock);
    }
    m_window.resizeDocks(shown, QList<int>(shown.size(), m_window.width() * 4 / 7), Qt::Horizontal);
}

LazyPanel* Docks::panelTitled(const QString& title) const {
    const auto found = std::ranges::find(m_entries, title, &Entry::title);
    return found != m_entries.end() ? found->panel : nullptr;
}

QStringList Docks::titlesIn(Qt::DockWidgetAreas areas) const {
    QStringList titles;
    for (const Entry& entry : m_entries) {
        if (areas.testFlag(entry.home))
            titles.append(entry.title);
    }
    return titles;
}

void Docks::reset() {
    // Side by side before they are tabs, they would stretch the window for good.
    m_window.layout()->setEnabled(false);
    std::map<Qt::DockWidgetArea, QDockWidget*> firsts;
    for (const Entry& entry : m_entries) {
        entry.dock->setFloating(false);
        m_window.addDockWidget(entry.home, entry.dock);
        if (const auto [first, fresh] = firsts.emplace(entry.home, entry.dock); !fresh)
            m_window.tabifyDockWidget(first->second, entry.dock);
        entry.dock->show();
    }
    for (const auto& [area, dock] : firsts)
        dock->raise();
    m_window.layout()->setEnabled(true);
    m_window.layout()->invalidate();
    m_window.resizeDocks({firsts[Qt::LeftDockWidgetArea], firsts[Qt::RightDockWidgetArea]},
                         {narrowSide, std::max(360, m_window.width() / 4)}, Qt::Horizontal);
    m_window.resizeDocks({firsts[Qt::BottomDockWidgetArea]}, {m_window.height() * 2 / 5},
                         Qt::Vertical);
    updateTitleBars();
}

void Docks::toggleTall() {
    for (const Entry& entry : m_entries) {
        if (entry.panel->isInSight() &&
            m_window.dockWidgetArea(entry.dock) == Qt::BottomDockWidgetArea)
            return m_window.resizeDocks(
                {entry.dock},
                {m_window.height() * (2 * entry.dock->height() > m_window.height() ? 40 : 68) /
                 100},
                Qt::Vertical);
    }
}

/// A tab already names its dock and can be dragged, so a title bar under it would only take room.
/// A floating dock keeps the window system's.
void Docks::updateTitleBars() {
    for (const Entry& entry : m_entries) {
        const bool tabbed =
            !entry.dock->isFloating() &&
            std::ranges::any_of(m_window.tabifiedDockWidgets(entry.dock), &QWidget::isVisible);
        QWidget* docked = tabbed ? entry.noTitle : entry.titleBar;
        if (QWidget* wanted = entry.dock->isFloating() ? nullptr : docked;
            wanted != entry.dock->titleBarWidget())
            entry.dock->setTitleBarWidget(wanted);
        for (QWidget* bar : {entry.noTitle, entry.titleBar})
            bar->setVisible(bar == entry.dock->titleBarWidget());
    }
    for (QTabBar* bar : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        bar->setExpanding(false);
        bar->setElideMode(Qt::ElideNone);
        bar->setUsesScrollButtons(true);
    }
}

const Docks::Entry& Docks::entryOf(const LazyPanel* panel) const {
    return *std::ranges::find(m_entries, panel, &Entry::panel);
}

void Docks::raise(const LazyPanel* panel) {
    entryOf(panel).dock->show();
    entryOf(panel).dock->raise();
}

void Docks::setCount(const LazyPanel* panel, std::size_t count) {
    const Entry& entry = entryOf(panel);
    entry.dock->setWindowTitle(
        count == 0 ? entry.title : QString("%1 (%2)").arg(entry.title, qs(formatCount(count))));
}

QList<QAction*> Docks::actions() const {
    QList<QAction*> all;
    for (const Entry& entry : m_entries)
        all.append(entry.action);
    return all;
}

} // namespace kiln
