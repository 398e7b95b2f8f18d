#pragma once

#include "common/lazypanel.h"
#include "workspace/filecommands.h"

#include <QTreeWidget>

namespace kiln {

/// The files of the active project, what they define, and the examples.
class FilesPanel : public LazyPanel {
public:
    FilesPanel(Workbench& bench, FileCommands& commands);

protected:
    void refresh() override;

private:
    void showOutline();
    void open(QTreeWidgetItem* item);

    Workbench& m_bench;
    FileCommands& m_commands;
    QTreeWidget* m_tree = new QTreeWidget;
    QTreeWidgetItem* m_project;
    QTreeWidgetItem* m_outline;
    QTreeWidgetItem* m_examples;
    std::vector<OutlineEntry> m_symbols;
    std::vector<std::filesystem::path> m_files;
};

} // namespace kiln
