#pragma once

#include "workflow/recovery.h"
#include "workspace/filecommands.h"

namespace kiln {

/// Brings a window's tabs and unsaved texts back at the next start.
class Comeback : public QObject {
public:
    Comeback(Workbench& bench, EditorTabs& tabs, FileCommands& files);

    /// With `onlyUnsaved`, tabs come back only if some work was not saved.
    void restore(bool onlyUnsaved);
    void finish() { m_recovery.finish(); }

private:
    [[nodiscard]] std::vector<OpenTab> openTabs() const;

    Workbench& m_bench;
    EditorTabs& m_tabs;
    Recovery m_recovery;
};

} // namespace kiln
