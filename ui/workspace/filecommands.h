#pragma once

#include "editor/editortabs.h"
#include "launch/setupeditor.h"
#include "workspace/bundled.h"

#include <QSettings>

namespace kiln {

/// Opening, saving and closing, with the questions that these have to ask.
class FileCommands : public QObject {
    Q_OBJECT
public:
    FileCommands(Workbench& bench, SetupEditor& setupEditor, EditorTabs& tabs, QSettings& settings);

    /// A project opens with its first source in front.
    void open(const std::filesystem::path& file);
    /// Opens the very file, also if it is a project. Null if it cannot be opened.
    CodeEditor* openText(const std::filesystem::path& file);
    void openBundled(const Bundled& bundled);
    /// Shows the one with this name among new drafts, or among untouched ones with the same texts.
    CodeEditor* openDrafts(const std::map<std::string, std::string>& files,
                           const std::string& name);
    void chooseAndOpen();
    /// Shows the set-up as text. A guess thereby becomes a project of its own.
    void showProjectText();

    /// Each returns whether it went through.
    bool save();
    bool saveAs();
    bool saveAll();
    bool close(const std::filesystem::path& file);
    /// Asks about every unsaved change, as before quitting.
    bool settleAll();

    void saveTrace();
    void saveBinary();

    [[nodiscard]] QStringList recentFiles() const;
    [[nodiscard]] QString startingFolder() const;
    /// Empty if the user cancels.
    [[nodiscard]] std::filesystem::path
    askForName(const QString& title, const std::filesystem::path& name, const QString& filter);
    void report(const QString& failure);

Q_SIGNALS:
    /// Whatever is half typed should take effect now.
    void aboutToSave();
    void opened(const std::filesystem::path& file);
    /// What was to be opened is a lesson's folder or a handout.
    void lessonChosen(const std::filesystem::path& lesson);
    void traceChosen(const std::filesystem::path& trace);

private:
    bool save(const std::filesystem::path& file);
    bool saveAs(const std::filesystem::path& file);
    bool settle(const std::vector<std::filesystem::path>& files);
    bool accept(const Result<void>& result);
    void remember(const std::filesystem::path& file);
    void noteConflicts();
    void saveLateGuesses();

    Workbench& m_bench;
    Workspace& m_workspace;
    std::optional<std::uint64_t> m_savedRevision;
    SetupEditor& m_setupEditor;
    EditorTabs& m_tabs;
    QSettings& m_settings;
    Banner* m_failure;
    Banner* m_conflict;
    QueryLine m_line;
};

} // namespace kiln
