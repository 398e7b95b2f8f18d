#include "workspace/comeback.h"

namespace kiln {

Comeback::Comeback(Workbench& bench, EditorTabs& tabs, FileCommands& files)
    : m_bench(bench), m_tabs(tabs), m_recovery(bench.workspace(), [this] { return openTabs(); }) {
    connect(&tabs, &EditorTabs::currentChanged, &m_recovery, &Recovery::noteChange);
    connect(&m_recovery, &Recovery::failed, this,
            [&files](const std::string& reason) { files.report(sentence(reason)); });
}

std::vector<OpenTab> Comeback::openTabs() const {
    std::vector<OpenTab> tabs;
    for (const std::filesystem::path& file : m_tabs.files()) {
        const CodeEditor& editor = *m_tabs.editorOf(file);
        tabs.push_back({file, m_bench.entryOf(file), editor.caret(), editor.firstVisibleLine(),
                        file == m_tabs.currentFile()});
    }
    return tabs;
}

void Comeback::restore(bool onlyUnsaved) {
    const Recovery::Restored restored = m_recovery.restore(onlyUnsaved);
    for (const OpenTab& tab : restored.tabs) {
        if (m_bench.workspace().open(tab.project))
            m_bench.assign(tab.file, tab.project);
        CodeEditor& editor = *m_tabs.show(tab.file);
        editor.SendScintilla(CodeEditor::SCI_SETEMPTYSELECTION, tab.caret);
        editor.setFirstVisibleLine(static_cast<int>(tab.topLine));
    }
    if (const auto front = std::ranges::find_if(restored.tabs, &OpenTab::isInFront);
        front != restored.tabs.end())
        m_tabs.show(front->file);
    QStringList names;
    for (const std::filesystem::path& file : restored.unsaved)
        names.append(toQString(file.filename()));
    if (names.isEmpty())
        return;
    Banner* banner = m_tabs.addBanner();
    banner->present(Severity::Note,
                    tr("Kiln ended before you saved %1. Your edits are back, and still unsaved.")
                        .arg(names.join(", ")));
    connect(&m_bench.workspace(), &Workspace::stateChanged, banner,
            [&workspace = m_bench.workspace(), banner, files = restored.unsaved] {
                if (std::ranges::none_of(files, [&](const std::filesystem::path& file) {
                        return workspace.find(file) != nullptr &&
                               workspace.find(file)->isModified();
                    }))
                    banner->hide();
            });
}

} // namespace kiln
