#pragma once

#include "common/selection.h"
#include "debugger/debugcommands.h"
#include "theme/theme.h"
#include "workflow/historykeeper.h"
#include "workflow/livemode.h"
#include "workflow/studies.h"
#include "workflow/tracesession.h"
#include "workspace/codecommands.h"
#include "workspace/comeback.h"
#include "workspace/docks.h"
#include "workspace/portcommands.h"
#include "workspace/runbar.h"

namespace kiln {

class BufferPanel;
class ComparePanel;
class LabPanel;
class LaunchPanel;
class LessonPanel;
class Presenter;
struct Scene;
class ReferencePanel;
class TracePanel;
class TunePanel;
class WhyPanel;

/// Puts the panels together around the editor.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow(Workbench& bench, Theme& theme, QSettings& settings);
    ~MainWindow() override;

    /// Opens these files or, without any, those that were open last or else the first example.
    void start(const QStringList& files);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanels();
    /// It is in runactions.cpp.
    [[nodiscard]] RunActions makeRunActions();
    void fillPanel(const Scene& scene, const QString& title);
    void showTitle();
    void saveLayout();
    void followReport();
    void reveal(const Diagnostic& problem);
    void dropData(const std::filesystem::path& file, QPoint global);

    Workbench& m_bench;
    QSettings& m_settings;
    QVariantMap m_saved;
    Selection m_selection;
    SetupEditor m_setupEditor;
    EditorTabs* m_tabs;
    FileCommands m_files;
    CodeCommands m_code;
    PortCommands m_port;
    Comeback m_comeback;
    DebugSession m_debugging;
    DebugCommands m_debugCommands;
    Studies m_studies;
    HistoryKeeper m_history;
    LiveMode m_live;
    TraceSession m_traces;
    Docks m_docks;
    std::unique_ptr<Presenter> m_presenter;
    LessonPanel* m_lessons = nullptr;
    ReferencePanel* m_reference = nullptr;
    LabPanel* m_lab = nullptr;
    LaunchPanel* m_launch = nullptr;
    ComparePanel* m_compare = nullptr;
    TunePanel* m_tune = nullptr;
    TracePanel* m_trace = nullptr;
    WhyPanel* m_why = nullptr;
    LazyPanel* m_timeline = nullptr;
    BufferPanel* m_buffers = nullptr;
    LazyPanel* m_debugger = nullptr;
    LazyPanel* m_problems = nullptr;
    LazyPanel* m_output = nullptr;
    /// So that a run brings a panel to the front once, not again with its timing.
    std::optional<Status> m_followed;
};

} // namespace kiln
