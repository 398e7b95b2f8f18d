#include "workspace/filecommands.h"

#include "data/files.h"
#include "data/text.h"
#include "editor/diffdialog.h"
#include "exchange/trace.h"
#include "lessons/handout.h"
#include "workflow/document.h"
#include "workflow/tools.h"

#include <QFileDialog>
#include <QMessageBox>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr auto recentKey = "recentFiles";
constexpr qsizetype mostRecent = 10;

} // namespace

FileCommands::FileCommands(Workbench& bench, SetupEditor& setupEditor, EditorTabs& tabs,
                           QSettings& settings)
    : m_bench(bench),
      m_workspace(bench.workspace()),
      m_setupEditor(setupEditor),
      m_tabs(tabs),
      m_settings(settings),
      m_failure(tabs.addBanner()),
      m_conflict(tabs.addBanner()) {
    connect(&tabs, &EditorTabs::closeRequested, this, &FileCommands::close);
    connect(&setupEditor, &SetupEditor::refused, this, &FileCommands::report);
    connect(&m_workspace, &Workspace::stateChanged, this, &FileCommands::noteConflicts);
    connect(&bench, &Workbench::setupChanged, this, &FileCommands::saveLateGuesses,
            Qt::QueuedConnection);
}

void FileCommands::report(const QString& failure) {
    m_failure->present(Severity::Error, failure);
}

bool FileCommands::accept(const Result<void>& result) {
    result ? m_failure->hide() : report(sentence(result.error()));
    return result.has_value();
}

CodeEditor* FileCommands::openText(const fs::path& file) {
    if (!accept(m_workspace.open(file).map([](const OpenFile*) {})))
        return nullptr;
    return m_tabs.show(file);
}

void FileCommands::open(const fs::path& file) {
    if (std::error_code ignored;
        file.extension() == handoutEnding || fs::exists(file / lessonText, ignored))
        return Q_EMIT lessonChosen(file);
    if (lowerCase(file.extension().string()) == ".json")
        return Q_EMIT traceChosen(file);
    const OpenFile* project =
        isProjectFile(file) ? m_workspace.open(file).value_or(nullptr) : nullptr;
    const auto sources = project != nullptr ? readProject(project->text).value_or(Project()).sources
                                            : std::vector<std::string>();
    const fs::path source =
        sources.empty() ? file : (file.parent_path() / sources.back()).lexically_normal();
    const bool hasSource = source != file && m_workspace.open(source).has_value();
    if (hasSource)
        m_bench.assign(source, file);
    if (openText(hasSource ? source : file) != nullptr) {
        m_bench.activate(m_tabs.currentFile());
        remember(file);
        Q_EMIT opened(file);
    }
}

void FileCommands::openBundled(const Bundled& bundled) {
    const std::string name = toPath(bundled.source).filename();
    const auto files = bundled.files();
    // Each new file is another.
    files.size() > 1 ? openDrafts(files, name) : m_tabs.show(m_workspace.addDrafts(files) / name);
}

CodeEditor* FileCommands::openDrafts(const std::map<std::string, std::string>& files,
                                     const std::string& name) {
    for (const fs::path& open : m_tabs.files()) {
        if (open.filename() == name && std::ranges::all_of(files, [&](const auto& wanted) {
                const OpenFile* file = m_workspace.find(open.parent_path() / wanted.first);
                return file != nullptr && file->isDraft() && file->text == wanted.second;
            }))
            return m_tabs.show(open);
    }
    return m_tabs.show(m_workspace.addDrafts(files) / name);
}

void FileCommands::chooseAndOpen() {
    for (const QString& name : QFileDialog::getOpenFileNames(
             &m_tabs, tr("Open"), startingFolder(),
             tr("Kernels, projects and traces (*.cl *.ocl *.clh *.h *.cu *.toml *.json "
                "*.kilnlesson);;All files (*)")))
        open(toPath(name));
}

void FileCommands::showProjectText() {
    const fs::path file = m_bench.projectFile();
    const OpenFile* open = m_workspace.find(file);
    if ((open == nullptr || open->text.empty()) && m_setupEditor.project() != nullptr)
        m_workspace.setText(file, writeProject(*m_setupEditor.project(), m_bench.setup()->guesses));
    if (!file.empty())
        openText(file);
}

bool FileCommands::save() {
    const fs::path file = m_tabs.currentFile();
    if (file.empty())
        return false;
    Q_EMIT aboutToSave();
    m_setupEditor.writeOut();
    if (!save(file))
        return false;
    m_savedRevision = m_bench.revision();
    const OpenFile* project = m_workspace.find(m_bench.projectFile());
    return project == nullptr || !project->isModified() || save(project->path);
}

/// A save right after a key comes before the guesses that follow from that key.
void FileCommands::saveLateGuesses() {
    const OpenFile* project = m_workspace.find(m_bench.projectFile());
    if (!m_bench.isSetupCurrent() || std::exchange(m_savedRevision, {}) != m_bench.revision() ||
        project == nullptr || project->isDraft() || project->isModified() || project->conflicted)
        return;
    m_setupEditor.writeOut();
    if (project->isModified())
        accept(m_workspace.save(project->path));
}

bool FileCommands::save(const fs::path& file) {
    const OpenFile* open = m_workspace.find(file);
    if (open == nullptr)
        return true; // It went with its source, which was saved under a new name.
    if (open->isDraft()) {
        const auto drafts = m_workspace.files();
        const auto siblings =
            std::ranges::count(drafts, file.parent_path(),
                               [](const OpenFile* each) { return each->path.parent_path(); });
        return saveAs((*std::ranges::find_if(drafts, [&](const OpenFile* each) {
                          return each->path.parent_path() == file.parent_path() &&
                                 !isProjectFile(each->path) &&
                                 (m_workspace.find(projectFileFor(each->path)) != nullptr ||
                                  siblings == 1);
                      }))->path);
    }
    const QString question = tr("Another program has changed %1. Replace its version with yours?")
                                 .arg(toQString(file.filename()));
    if (open->conflicted &&
        QMessageBox::question(&m_tabs, tr("Save"), question) != QMessageBox::Yes)
        return false;
    return accept(m_workspace.save(file));
}

bool FileCommands::saveAs() {
    Q_EMIT aboutToSave();
    const OpenFile* file = m_workspace.find(m_tabs.currentFile());
    return file != nullptr &&
           (file->isDraft() ? save(m_tabs.currentFile()) : saveAs(m_tabs.currentFile()));
}

bool FileCommands::saveAs(const fs::path& file) {
    // Saving renames what `file` refers to.
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    const fs::path from = file;
    const fs::path to = askForName(tr("Save As"), from.filename(),
                                   isProjectFile(from) ? tr("Projects (*.kiln.toml)")
                                                       : tr("Kernels (*.cl *.h);;All files (*)"));
    if (to.empty())
        return false;
    if (!accept(saveFileAs(m_workspace, from, to)))
        return false;
    remember(to);
    return true;
}

bool FileCommands::saveAll() {
    Q_EMIT aboutToSave();
    m_setupEditor.writeOut();
    std::vector<fs::path> modified;
    for (const OpenFile* file : m_workspace.files()) {
        if (file->isModified())
            modified.push_back(file->path);
    }
    m_savedRevision = m_bench.revision();
    return std::ranges::all_of(modified, [this](const fs::path& file) { return save(file); });
}

bool FileCommands::settle(const std::vector<fs::path>& files) {
    Q_EMIT aboutToSave();
    std::vector<fs::path> modified;
    QStringList names;
    for (const fs::path& file : files) {
        if (m_workspace.find(file)->isModified()) {
            modified.push_back(file);
            names.append(toQString(file.filename()));
        }
    }
    if (modified.empty())
        return true;
    QMessageBox box(QMessageBox::Question, tr("Unsaved Changes"),
                    tr("Save the changes to %1?").arg(names.join(", ")),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_tabs);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    if (answer == QMessageBox::Save && std::ranges::count(modified, m_bench.projectFile()) > 0)
        m_setupEditor.writeOut();
    return answer == QMessageBox::Discard ||
           (answer == QMessageBox::Save &&
            std::ranges::all_of(modified, [this](const fs::path& file) { return save(file); }));
}

bool FileCommands::close(const fs::path& file) {
    std::vector<fs::path> kept = m_tabs.files();
    const auto position = static_cast<std::size_t>(std::ranges::find(kept, file) - kept.begin());
    if (std::erase(kept, file) == 0 || !settle(m_bench.filesNotNeededBy(kept)))
        return false;
    // Saving a draft has changed its name.
    m_tabs.remove(m_tabs.files().at(position));
    m_bench.closeAllBut(m_tabs.files());
    return true;
}

bool FileCommands::settleAll() {
    return settle(m_bench.filesNotNeededBy({}));
}

void FileCommands::saveTrace() {
    const auto report = m_bench.results();
    const fs::path file =
        report ? askForName(tr("Save Trace"), "trace.json", tr("Chrome traces (*.json)"))
               : fs::path();
    if (!file.empty())
        accept(writeFile(file, chromeTrace(report->pass()->timeline, report->device))
                   .map_error([](const std::string& reason) {
                       return "cannot save the trace: " + reason + ".";
                   }));
}

void FileCommands::saveBinary() {
    const auto results = m_bench.results();
    const fs::path file =
        results ? askForName(tr("Save Program Binary"), "program.bin", tr("All files (*)"))
                : fs::path();
    if (file.empty())
        return;
    m_line.ask(results->worker, BinaryQuery{}, [this, file](const Outcome<std::string>& binary) {
        const Result<void> saved =
            binary ? writeFile(file, *binary) : failure("the device's process has ended");
        accept(saved.map_error(
            [](const std::string& reason) { return "cannot save the binary: " + reason + "."; }));
    });
}

void FileCommands::noteConflicts() {
    const auto files = m_workspace.files();
    const auto conflicted = std::ranges::find_if(files, &OpenFile::conflicted);
    if (conflicted == files.end())
        return m_conflict->hide();
    const fs::path file = (*conflicted)->path;
    const std::vector<Banner::Answer> ends{
        {tr("Keep Mine"), [this, file] { m_workspace.keepEdits(file); }},
        {tr("Take the Other Version"), [this, file] { m_workspace.reload(file); }}};
    const auto compare = [this, file, ends] {
        noteConflicts();
        reviewDiff(
            *m_tabs.window(),
            {tr("Two Versions of %1").arg(toQString(file.filename())),
             tr("Lines with - are the other program's, and those with + are yours."),
             diffOfText(file.filename(), readFile(file).value_or(""), m_workspace.find(file)->text),
             {},
             ends});
    };
    m_conflict->present(Severity::Warning,
                        tr("Another program has changed %1, and you have unsaved edits to it.")
                            .arg(toQString(file.filename())),
                        {{tr("Compare…"), compare}, ends.front(), ends.back()});
}

QStringList FileCommands::recentFiles() const {
    return m_settings.value(recentKey).toStringList();
}

void FileCommands::remember(const fs::path& file) {
    QStringList recent = recentFiles();
    recent.removeAll(toQString(file));
    recent.prepend(toQString(file));
    m_settings.setValue(recentKey, recent.mid(0, mostRecent));
}

QString FileCommands::startingFolder() const {
    if (const OpenFile* file = m_workspace.find(m_tabs.currentFile());
        file != nullptr && !file->isDraft())
        return toQString(file->path.parent_path());
    // Not among the answers to lessons.
    for (const QString& name : recentFiles()) {
        if (!name.startsWith(toQString(userFolder(UserFolder::Data))))
            return QFileInfo(name).path();
    }
    return QDir::currentPath();
}

fs::path FileCommands::askForName(const QString& title, const fs::path& name,
                                  const QString& filter) {
    const QString chosen = QFileDialog::getSaveFileName(
        &m_tabs, title, startingFolder() + "/" + toQString(name), filter);
    if (chosen.isEmpty())
        return {};
    const fs::path completed = toPath(chosen).concat(
        isProjectFile(name) ? std::string(projectEnding) : name.extension().string());
    // The dialog has asked only about the name as it was typed.
    std::error_code ignored;
    return toPath(chosen).has_extension() || fs::exists(completed, ignored) ? toPath(chosen)
                                                                            : completed;
}

} // namespace kiln
