#include "editor/editortabs.h"

#include <QMenu>
#include <QScopedValueRollback>
#include <QTabBar>

namespace kiln {
namespace {

namespace fs = std::filesystem;

Syntax syntaxOf(const fs::path& file) {
    if (file.extension() == ".py" || file.extension() == ".json")
        return Syntax::Python;
    return isProjectFile(file) ? Syntax::Toml : Syntax::OpenCl;
}

} // namespace

EditorTabs::EditorTabs(Workbench& bench) : m_bench(bench) {
    m_tabs->setDocumentMode(true);
    m_tabs->setTabsClosable(true);
    m_tabs->setMovable(true);
    m_position->setFont(smallFont());
    m_position->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_position->setContentsMargins(0, 0, 10, 0);
    m_position->setFixedSize(
        m_position->fontMetrics().horizontalAdvance("Line 99999:999 · CRLF · BOM") + 12,
        fontMetrics().height() + 14);
    m_tabs->setCornerWidget(m_position);
    QVBoxLayout* layout = stack(this, {m_empty, m_tabs});
    layout->addWidget(m_findBar);
    m_tabs->hide();

    connect(m_tabs, &QTabWidget::currentChanged, this, &EditorTabs::noteCurrent);
    connect(m_tabs, &QTabWidget::tabCloseRequested, this,
            [this](int index) { Q_EMIT closeRequested(files().at(index)); });
    Workspace& workspace = bench.workspace();
    connect(&workspace, &Workspace::stateChanged, this, &EditorTabs::updateTitles);
    connect(&workspace, &Workspace::textChanged, this, [this](const fs::path& file) {
        if (CodeEditor* editor = m_settingText ? nullptr : editorOf(file)) {
            const QScopedValueRollback setting(m_settingText, true);
            editor->replaceBytes(m_bench.workspace().find(file)->text);
        }
        updateTitles();
    });
    connect(&workspace, &Workspace::moved, this, [this](const fs::path& from, const fs::path& to) {
        if (CodeEditor* editor = editorOf(from))
            m_paths[editor] = to;
    });
    connect(&bench, &Workbench::problemsChanged, this, &EditorTabs::showProblems);
    connect(&bench, &Workbench::runStarted, this, [this] {
        m_typingLine = -1;
        m_shown.clear();
    });
}

Banner* EditorTabs::addBanner() {
    auto* banner = new Banner;
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, banner);
    return banner;
}

CodeEditor* EditorTabs::show(const fs::path& file) {
    CodeEditor* editor = editorOf(file);
    if (editor == nullptr) {
        editor = new CodeEditor(syntaxOf(file));
        editor->setAccessibleName(toQString(file.filename()));
        editor->load(m_bench.workspace().find(file)->text);
        m_paths[editor] = file;
        connect(editor, &CodeEditor::edited, this, [this, editor] { takeText(editor); });
        connect(editor, &CodeEditor::pasted, this, &EditorTabs::pasted);
        editor->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(editor, &QWidget::customContextMenuRequested, this,
                [this, editor](QPoint position) { showContextMenu(*editor, position); });
        connect(editor, &QsciScintilla::cursorPositionChanged, this, [this](int line) {
            if (m_typingLine >= 0 && line != m_typingLine) {
                m_typingLine = -1;
                m_shown.clear();
                if (m_bench.areProblemsCurrent())
                    showProblems();
            }
            showPosition();
        });
        m_tabs->addTab(editor, {});
        updateTitles();
        showProblems();
    }
    m_tabs->setCurrentWidget(editor);
    editor->setFocus();
    return editor;
}

void EditorTabs::takeText(CodeEditor* editor) {
    if (m_settingText)
        return;
    const QScopedValueRollback setting(m_settingText, true);
    m_typingLine = editor->caretLine();
    m_bench.workspace().setText(m_paths.at(editor), std::string(editor->bytes()));
}

void EditorTabs::remove(const fs::path& file) {
    if (CodeEditor* editor = editorOf(file)) {
        m_tabs->removeTab(m_tabs->indexOf(editor));
        m_paths.erase(editor);
        m_shown.erase(editor);
        editor->disconnect(this);
        editor->deleteLater();
    }
}

void EditorTabs::showNext(int step) {
    if (m_tabs->count() > 0)
        m_tabs->setCurrentIndex((m_tabs->currentIndex() + step + m_tabs->count()) %
                                m_tabs->count());
}

std::vector<fs::path> EditorTabs::files() const {
    std::vector<fs::path> paths;
    paths.reserve(m_tabs->count());
    for (int index = 0; index < m_tabs->count(); ++index)
        paths.push_back(m_paths.at(static_cast<CodeEditor*>(m_tabs->widget(index))));
    return paths;
}

CodeEditor* EditorTabs::currentEditor() const {
    return static_cast<CodeEditor*>(m_tabs->currentWidget());
}

CodeEditor* EditorTabs::currentSource() const {
    return currentEditor() != nullptr && currentEditor()->syntax() == Syntax::OpenCl
               ? currentEditor()
               : nullptr;
}

bool EditorTabs::isHeldBack(const Diagnostic& problem) const {
    const bool follows = m_typingLine >= 0 && m_typingLineIsWrong &&
                         problem.code == Code::Compiler &&
                         std::cmp_greater(problem.location.line, m_typingLine);
    return problem.code != Code::Mistake && problem.location.file == currentFile() &&
           (follows || std::cmp_equal(problem.location.line, m_typingLine + 1));
}

void EditorTabs::showContextMenu(CodeEditor& editor, QPoint position) {
    if (!editor.hasSelectedText())
        editor.SendScintilla(CodeEditor::SCI_GOTOPOS,
                             editor.SendScintilla(CodeEditor::SCI_POSITIONFROMPOINT, position.x(),
                                                  long{position.y()}));
    QMenu* menu = editor.createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addSeparator();
    menu->addActions(currentSource() != nullptr ? m_contextActions : QList<QAction*>());
    menu->popup(editor.viewport()->mapToGlobal(position));
}

fs::path EditorTabs::currentFile() const {
    return currentEditor() != nullptr ? m_paths.at(currentEditor()) : fs::path();
}

CodeEditor* EditorTabs::editorOf(const fs::path& file) const {
    const auto found = std::ranges::find(m_paths, file, &decltype(m_paths)::value_type::second);
    return found != m_paths.end() ? found->first : nullptr;
}

void EditorTabs::noteCurrent() {
    m_tabs->setVisible(m_tabs->count() > 0);
    m_empty->setVisible(m_tabs->count() == 0);
    m_findBar->setEditor(currentEditor());
    m_bench.activate(currentFile());
    Q_EMIT currentChanged();
    showPosition();
}

void EditorTabs::showPosition() {
    constexpr std::array lineEnds{"CRLF", "CR", "LF"};
    const CodeEditor* editor = currentEditor();
    const OpenFile* file = m_bench.workspace().find(currentFile());
    if (file == nullptr)
        return;
    Q_EMIT caretMoved({file->path, static_cast<std::uint32_t>(editor->caretLine() + 1)});
    const long column = editor->SendScintilla(CodeEditor::SCI_GETCOLUMN,
                                              editor->SendScintilla(CodeEditor::SCI_GETCURRENTPOS));
    m_position->setText(
        tr("Line %1:%2 · %3%4")
            .arg(editor->caretLine() + 1)
            .arg(column + 1)
            .arg(lineEnds.at(editor->eolMode()), file->hasByteOrderMark ? " · BOM" : ""));
}

void EditorTabs::updateTitles() {
    const auto modified = [this](const fs::path& path) {
        const OpenFile* file = m_bench.workspace().find(path);
        return file != nullptr && file->isModified();
    };
    for (const auto& [editor, path] : m_paths) {
        const int index = m_tabs->indexOf(editor);
        const QString title = toQString(path.filename()).replace('&', "&&") +
                              (modified(path) || modified(projectFileFor(path)) ? " •" : "");
        if (m_tabs->tabText(index) != title)
            m_tabs->setTabText(index, title);
        const OpenFile* file = m_bench.workspace().find(path);
        m_tabs->setTabToolTip(index, file != nullptr && file->isDraft()
                                         ? tr("Not saved anywhere yet")
                                         : plainTip(toQString(path)));
    }
}

void EditorTabs::showProblems() {
    const Diagnostics all = m_bench.problems();
    const Diagnostic typed{
        .location = {currentFile(), static_cast<std::uint32_t>(m_typingLine + 1)}};
    // A line that is not finished is often blamed on the next.
    const QString text = m_typingLine >= 0 && currentEditor() != nullptr
                             ? currentEditor()->text(m_typingLine).trimmed()
                             : QString();
    m_typingLineIsWrong =
        (!text.isEmpty() && !QString(";{}").contains(text.back())) ||
        std::ranges::any_of(all, [&](const Diagnostic& problem) {
            return problem.severity == Severity::Error && onOneLine(problem, typed);
        });
    for (const auto& [editor, path] : m_paths) {
        Diagnostics own;
        std::ranges::copy_if(all, std::back_inserter(own),
                             [&file = path](const Diagnostic& problem) {
                                 return problem.location.file == file && problem.location.line != 0;
                             });
        // Marks move with the text, so they are left alone until there is something new to say.
        if (const auto shown = m_shown.find(editor);
            shown == m_shown.end() || shown->second != own) {
            editor->showProblems(own,
                                 [this](const Diagnostic& problem) { return isHeldBack(problem); });
            m_shown[editor] = std::move(own);
        }
    }
}

} // namespace kiln
