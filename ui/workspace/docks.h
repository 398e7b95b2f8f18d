#pragma once

#include "common/lazypanel.h"

#include <QDockWidget>
#include <QMainWindow>

namespace kiln {

/// The panels around the editor, in docks that can be moved and put back.
class Docks : public QObject {
public:
    explicit Docks(QMainWindow& window);

    /// Panels of one area share it as tabs, in the order in which they are added.
    void add(LazyPanel* panel, const QString& title, Qt::DockWidgetArea home);
    /// While this panel is in front on the left, that side is wide and reaches the bottom, in place
    /// of the right.
    void giveRoomToRead(const LazyPanel* panel);
    /// While this panel is in front on the right, that side is wider.
    void widenFor(const LazyPanel* panel);
    void reset();
    /// Gives the panels at the bottom most of the height, or their usual share again.
    void toggleTall();
    /// Hides all panels but those with these titles, which go beside the editor.
    void showOnly(const QStringList& titles);
    /// Gives those panels their part of the window's width.
    void shareWidth();
    /// Call it after anything but the user has moved docks.
    void updateTitleBars();

    /// Null if there is none.
    [[nodiscard]] LazyPanel* panelTitled(const QString& title) const;
    [[nodiscard]] QString titleOf(const LazyPanel* panel) const { return entryOf(panel).title; }
    /// Of the panels that are at home in these areas.
    [[nodiscard]] QStringList titlesIn(Qt::DockWidgetAreas areas) const;

    void raise(const LazyPanel* panel);
    /// Shows a count after the panel's title, unless it is 0.
    void setCount(const LazyPanel* panel, std::size_t count);
    /// One per panel: shows it and gives it the focus.
    [[nodiscard]] QList<QAction*> actions() const;

private:
    struct Entry {
        LazyPanel* panel;
        QDockWidget* dock;
        QString title;
        Qt::DockWidgetArea home;
        QAction* action;
        QWidget* titleBar;
        QWidget* noTitle;
    };

    [[nodiscard]] const Entry& entryOf(const LazyPanel* panel) const;

    QMainWindow& m_window;
    std::vector<Entry> m_entries;
};

} // namespace kiln
