#include "workspace/filespanel.h"

#include "data/text.h"

namespace kiln {

FilesPanel::FilesPanel(Workbench& bench, FileCommands& commands)
    : m_bench(bench),
      m_commands(commands),
      m_project(new QTreeWidgetItem(m_tree, {tr("Project")})),
      m_outline(new QTreeWidgetItem(m_tree, {tr("Outline")})),
      m_examples(new QTreeWidgetItem(m_tree, {tr("Examples")})) {
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(6);
    m_tree->setRootIsDecorated(false);
    m_tree->setItemsExpandable(false);
    m_tree->setSelectionMode(QAbstractItemView::NoSelection);
    m_tree->setAccessibleName(tr("Files and examples"));
    for (QTreeWidgetItem* group : {m_project, m_outline, m_examples})
        group->setFont(0, strongFont());
    for (const Bundled& example : examples())
        (new QTreeWidgetItem(m_examples, {example.title}))
            ->setIcon(0, icon("example", &Colors::dim));
    m_tree->expandAll();
    stack(content(), {m_tree})->setContentsMargins(6, 4, 0, 0);

    connect(&bench, &Workbench::setupChanged, this, &LazyPanel::invalidate);
    connect(m_tree, &QTreeWidget::itemClicked, this, &FilesPanel::open);
    connect(m_tree, &QTreeWidget::itemActivated, this, &FilesPanel::open);
}

void FilesPanel::refresh() {
    showContent();
    const auto& setup = m_bench.setup();
    // While the next set-up is being read, the list stays as it is and does not jump.
    if (!setup && !m_bench.projectFile().empty())
        return;
    m_files = setup ? setup->analysis.files : std::vector<std::filesystem::path>();
    for (const Variant& variant :
         setup ? std::span(setup->project.variants) : std::span<const Variant>()) {
        for (const std::string& source : variant.sources) {
            if (const auto file = (setup->projectFile.parent_path() / source).lexically_normal();
                std::ranges::count(m_files, file) == 0)
                m_files.push_back(file);
        }
    }
    if (setup)
        m_files.push_back(setup->projectFile);
    while (m_project->childCount() > std::ssize(m_files))
        delete m_project->child(0);
    for (int index = 0; index < std::ssize(m_files); ++index) {
        QTreeWidgetItem* item = index < m_project->childCount() ? m_project->child(index)
                                                                : new QTreeWidgetItem(m_project);
        const bool project = isProjectFile(m_files[index]);
        item->setText(0, project && setup->projectText.empty()
                             ? tr("Guessed set-up")
                             : toQString(m_files[index].filename()));
        item->setToolTip(0, project ? tr("The set-up as text")
                                    : plainTip(toQString(m_files[index].filename())));
        item->setIcon(0, icon(project ? "setup" : "file", &Colors::dim));
    }
    m_project->setHidden(m_files.empty());
    showOutline();
}

/// Kernels and functions. Code > Go to Symbol has the rest.
void FilesPanel::showOutline() {
    constexpr std::size_t mostListed = 200;
    const std::vector<std::string> shown = namesOf(std::exchange(m_symbols, {}));
    for (const OutlineEntry& entry : m_bench.setup() ? std::span(m_bench.setup()->analysis.outline)
                                                     : std::span<const OutlineEntry>()) {
        if (entry.kind <= OutlineEntry::Kind::Function && m_symbols.size() < mostListed)
            m_symbols.push_back(entry);
    }
    m_outline->setHidden(m_symbols.empty());
    if (shown == namesOf(m_symbols))
        return;
    qDeleteAll(m_outline->takeChildren());
    for (const OutlineEntry& entry : m_symbols)
        (new QTreeWidgetItem(m_outline, {qs(entry.name)}))
            ->setIcon(0, icon(entry.kind == OutlineEntry::Kind::Kernel ? "kernel" : "function",
                              &Colors::dim));
}

void FilesPanel::open(QTreeWidgetItem* item) {
    if (item->parent() == m_examples)
        return m_commands.openBundled(examples().at(m_examples->indexOfChild(item)));
    if (item->parent() == m_outline) {
        const Location place = m_symbols.at(m_outline->indexOfChild(item)).location;
        if (CodeEditor* editor = m_commands.openText(place.file))
            editor->goTo(place.line, place.column);
    }
    if (item->parent() != m_project)
        return;
    const std::filesystem::path file = m_files.at(m_project->indexOfChild(item));
    isProjectFile(file) ? m_commands.showProjectText() : void(m_commands.openText(file));
}

} // namespace kiln
