#pragma once

#include "common/lazypanel.h"
#include "workspace/filecommands.h"

#include <QTreeWidget>

namespace kiln {

/// The files of the active project, and the examples.
class FilesPanel : public LazyPanel {
public:
    FilesPanel(Workbench& bench, FileCommands& commands);

protected:
    void refresh() override;

private:
    void open(QTreeWidgetItem* item);

    Workbench& m_bench;
    FileCommands& m_commands;
    QTreeWidget* m_tree = new QTreeWidget;
    QTreeWidgetItem* m_project;
    QTreeWidgetItem* m_examples;
    std::vector<std::filesystem::path> m_files;
};

} // namespace kiln
