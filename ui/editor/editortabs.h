#pragma once

#include "common/banner.h"
#include "editor/findbar.h"
#include "workflow/workbench.h"

#include <QTabWidget>

namespace kiln {

/// An editor for each file that has a tab. The tab in front decides which project is active.
class EditorTabs : public QWidget {
    Q_OBJECT
public:
    explicit EditorTabs(Workbench& bench);

    /// Brings the tab of a file that the workspace has open to the front, making one if need be.
    CodeEditor* show(const std::filesystem::path& file);
    void remove(const std::filesystem::path& file);
    void showNext(int step);

    [[nodiscard]] std::vector<std::filesystem::path> files() const;
    /// Empty, and null, while there is no tab.
    [[nodiscard]] std::filesystem::path currentFile() const;
    [[nodiscard]] CodeEditor* currentEditor() const;
    /// The current editor if it holds OpenCL C, and else null.
    [[nodiscard]] CodeEditor* currentSource() const;
    /// Whether a problem stands on the line that is being typed, or may only follow from that.
    [[nodiscard]] bool isHeldBack(const Diagnostic& problem) const;
    /// What a source's context menu has besides cut and paste.
    void setContextActions(const QList<QAction*>& actions) { m_contextActions = actions; }
    /// Null if the file has no tab.
    [[nodiscard]] CodeEditor* editorOf(const std::filesystem::path& file) const;

    [[nodiscard]] FindBar& findBar() { return *m_findBar; }
    [[nodiscard]] EmptyState& emptyState() { return *m_empty; }
    /// Adds a strip above the tabs.
    Banner* addBanner();

Q_SIGNALS:
    void currentChanged();
    void caretMoved(const kiln::Location& line);
    void pasted(std::string_view text);
    void closeRequested(const std::filesystem::path& file);

private:
    void noteCurrent();
    void takeText(CodeEditor* editor);
    void showPosition();
    void showContextMenu(CodeEditor& editor, QPoint position);
    void updateTitles();
    void showProblems();

    Workbench& m_bench;
    QTabWidget* m_tabs = new QTabWidget;
    EmptyState* m_empty = new EmptyState;
    Label* m_position = new Label({}, &Colors::dim);
    FindBar* m_findBar = new FindBar;
    std::map<CodeEditor*, std::filesystem::path> m_paths;
    std::map<CodeEditor*, Diagnostics> m_shown;
    QList<QAction*> m_contextActions;
    int m_typingLine = -1;
    bool m_typingLineIsWrong = false;
    bool m_settingText = false;
};

} // namespace kiln
