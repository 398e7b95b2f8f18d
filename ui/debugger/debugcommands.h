#pragma once

#include "workflow/debugsession.h"
#include "workspace/filecommands.h"

namespace kiln {

/// The debugger's actions, and its tie to the editors: breakpoints come from them, and the present
/// line, values and counts go to them.
class DebugCommands : public QObject {
public:
    DebugCommands(Workbench& bench, DebugSession& session, EditorTabs& tabs, FileCommands& files);

    [[nodiscard]] QAction* start() const { return m_start; }
    [[nodiscard]] QAction* end() const { return m_end; }
    /// From the farthest back to the farthest ahead.
    [[nodiscard]] const QList<QAction*>& moves() const { return m_moves; }
    [[nodiscard]] const QList<QAction*>& breakpointActions() const { return m_breakpointActions; }
    void setShowsCounts(bool shows);

private:
    QAction* add(const char* iconName, const QString& text, const char* keys,
                 const std::function<void()>& act);
    void addMoves();
    [[nodiscard]] std::vector<check::Breakpoint> breakpoints() const;
    void editCondition();
    void showStep();
    void showMarks();

    Workbench& m_bench;
    DebugSession& m_session;
    EditorTabs& m_tabs;
    FileCommands& m_files;
    QAction* m_start;
    QAction* m_end;
    QList<QAction*> m_moves;
    QList<QAction*> m_breakpointActions;
    bool m_showsCounts = true;
};

} // namespace kiln
