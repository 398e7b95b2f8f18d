#pragma once

#include "workspace/filecommands.h"

namespace kiln {

/// Offers to port CUDA that is opened or pasted.
class PortCommands : public QObject {
public:
    PortCommands(Workbench& bench, EditorTabs& tabs, FileCommands& files);

    /// Shows the port of the file in front, or of what was last pasted into it.
    void review();

private:
    void offer();
    void adopt(const std::filesystem::path& file, const std::string& original,
               const std::string& ported);

    Workbench& m_bench;
    EditorTabs& m_tabs;
    FileCommands& m_files;
    Banner* m_offer;
    bool m_offered = false;
    std::string m_pasted;
    Background m_background;
};

} // namespace kiln
