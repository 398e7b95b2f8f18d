#include "workspace/mainwindow.h"

#include "buffers/bufferpanel.h"
#include "common/choicelist.h"
#include "data/datafile.h"
#include "debugger/debugpanel.h"
#include "devices/devicepanel.h"
#include "editor/generatedpanel.h"
#include "editor/referencepanel.h"
#include "lab/presenter.h"
#include "launch/launchpanel.h"
#include "lessons/lessonpanel.h"
#include "studies/comparepanel.h"
#include "studies/historypanel.h"
#include "studies/tunepanel.h"
#include "studies/whypanel.h"
#include "timeline/timelinepanel.h"
#include "traces/tracepanel.h"
#include "workspace/filespanel.h"
#include "workspace/hostcodepanel.h"
#include "workspace/menus.h"
#include "workspace/notices.h"
#include "workspace/outputpanel.h"
#include "workspace/problemspanel.h"

#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>

namespace kiln {
namespace {

constexpr auto geometryKey = "geometry";
constexpr auto layoutKey = "layout";
constexpr auto deviceKey = "device";

} // namespace

MainWindow::MainWindow(Workbench& bench, Theme& theme, QSettings& settings)
    : m_bench(bench),
      m_settings(settings),
      m_setupEditor(bench),
      m_tabs(new EditorTabs(bench)),
      m_files(bench, m_setupEditor, *m_tabs, settings),
      m_code(bench, *m_tabs, m_files),
      m_port(bench, *m_tabs, m_files),
      m_comeback(bench, *m_tabs, m_files),
      m_debugging(bench),
      m_debugCommands(bench, m_debugging, *m_tabs, m_files),
      m_studies(bench),
      m_history(bench),
      m_live(bench),
      m_docks(*this) {
    setWindowIcon(QIcon(":/icons/kiln.svg"));
    setAcceptDrops(true);
    setCentralWidget(m_tabs);
    m_tabs->emptyState().present(tr("No file is open"),
                                 tr("Open a .cl file, drop one here, or start from an example."),
                                 tr("Open…"), [this] { m_files.chooseAndOpen(); });
    addPanels();
    addNotices(*m_tabs, bench, m_setupEditor, m_live);

    const RunActions actions = makeRunActions();
    addToolBar(new RunBar(bench, m_setupEditor, actions));
    m_presenter = std::make_unique<Presenter>(
        *this, bench, m_docks, *m_tabs, m_files, *m_lab,
        Presenter::Stagehand{
            [this](Scene& scene) {
                scene.compare = m_compare->view();
                scene.buffers = m_buffers->view();
            },
            [this](const Scene& scene, const QString& title) { fillPanel(scene, title); }});
    createMenus({*this, bench, m_setupEditor, *m_tabs, m_files, m_docks, theme, settings, actions,
                 m_debugCommands, m_live, *m_lessons, *m_presenter, m_code, m_port, *m_reference,
                 *m_trace});

    connect(&bench, &Workbench::runStarted, this, [this] { m_followed.reset(); });
    connect(&bench, &Workbench::checked, this, [this] {
        if (const CheckReport* report = m_bench.currentCheck();
            report != nullptr && !report->isClean())
            m_docks.raise(m_problems);
    });
    connect(&m_debugging, &DebugSession::requested, this, [this] {
        m_launch->commitTyping();
        m_docks.raise(m_debugger);
    });
    connect(&m_studies, &Studies::comparisonRequested, this, [this] { m_docks.raise(m_compare); });
    connect(&m_history, &HistoryKeeper::failed, this,
            [this](const std::string& reason) { m_files.report(sentence(reason)); });
    connect(&bench, &Workbench::reportChanged, this, &MainWindow::followReport);
    connect(&bench, &Workbench::problemsChanged, this,
            [this] { m_docks.setCount(m_problems, m_bench.problems().size()); });
    connect(&m_files, &FileCommands::aboutToSave, m_launch, &LaunchPanel::commitTyping);
    connect(&m_files, &FileCommands::lessonChosen, this,
            [this](const std::filesystem::path& lesson) {
                m_docks.raise(m_lessons);
                m_lessons->open(lesson);
            });
    connect(&m_files, &FileCommands::traceChosen, this, [this](const std::filesystem::path& trace) {
        m_docks.raise(m_trace);
        m_traces.open(trace);
    });
    connect(&m_selection, &Selection::revealRequested, this, &MainWindow::reveal);
    connect(m_tabs, &EditorTabs::caretMoved, &m_selection, &Selection::moveCaret);
    connect(m_tabs, &EditorTabs::currentChanged, this, &MainWindow::showTitle);
    connect(&bench.workspace(), &Workspace::stateChanged, this, &MainWindow::showTitle);

    if (const QSize wanted(1440, 900);
        !restoreGeometry(settings.value(geometryKey).toByteArray())) {
        resize(wanted.boundedTo(screen()->availableSize()));
        // The frame's size is not known until the window shows.
        const QSize framed = wanted.grownBy({8, 48, 8, 8});
        setWindowState(framed.boundedTo(screen()->availableSize()) == framed ? Qt::WindowNoState
                                                                             : Qt::WindowMaximized);
    }
    m_docks.reset();
    restoreState(settings.value(layoutKey).toByteArray());
    // In case the window is never closed.
    auto* keeper = new QTimer(this);
    connect(keeper, &QTimer::timeout, this, &MainWindow::saveLayout);
    keeper->start(std::chrono::seconds(2));
}

/// The panels refer to members, which would otherwise go first.
MainWindow::~MainWindow() {
    m_presenter.reset();
    m_bench.disconnect(this);
    m_tabs->disconnect();
    qDeleteAll(findChildren<QDockWidget*>());
    qDeleteAll(findChildren<Overlay*>());
}

void MainWindow::addPanels() {
    m_docks.add(new FilesPanel(m_bench, m_files), tr("Files"), Qt::LeftDockWidgetArea);
    m_docks.add(m_launch = new LaunchPanel(m_bench, m_setupEditor, m_selection), tr("Launch"),
                Qt::RightDockWidgetArea);
    m_docks.add(new DevicePanel(m_bench), tr("Device"), Qt::RightDockWidgetArea);
    m_docks.add(m_timeline = new TimelinePanel(m_bench, m_selection), tr("Timeline"),
                Qt::BottomDockWidgetArea);
    m_docks.add(m_buffers = new BufferPanel(m_bench, m_debugging), tr("Buffers"),
                Qt::BottomDockWidgetArea);
    m_docks.add(new HostCodePanel(m_bench, m_selection), tr("Host Code"), Qt::BottomDockWidgetArea);
    m_docks.add(m_problems = new ProblemsPanel(m_bench, m_selection), tr("Problems"),
                Qt::BottomDockWidgetArea);
    m_docks.add(m_output = new OutputPanel(m_bench), tr("Output"), Qt::BottomDockWidgetArea);
    m_docks.add(m_debugger = new DebugPanel(m_bench, m_debugging, m_debugCommands), tr("Debugger"),
                Qt::BottomDockWidgetArea);
    m_docks.add(m_compare = new ComparePanel(m_bench, m_studies), tr("Compare"),
                Qt::BottomDockWidgetArea);
    m_docks.add(m_tune = new TunePanel(m_bench, m_studies, m_setupEditor), tr("Tune"),
                Qt::BottomDockWidgetArea);
    m_docks.add(m_why = new WhyPanel(m_bench, m_studies), tr("Why"), Qt::BottomDockWidgetArea);
    m_docks.add(
        new HistoryPanel(m_bench, m_history, m_studies,
                         [this](const std::filesystem::path& file) { m_files.openText(file); }),
        tr("History"), Qt::BottomDockWidgetArea);
    m_docks.add(m_lab = new LabPanel(m_bench, m_setupEditor, m_selection), tr("Lab"),
                Qt::BottomDockWidgetArea);
    m_lessons = new LessonPanel(m_bench, m_files, m_selection, [this](const QString& title) {
        if (const LazyPanel* panel = m_docks.panelTitled(title))
            m_docks.raise(panel);
    });
    m_docks.add(m_lessons, tr("Lessons"), Qt::LeftDockWidgetArea);
    m_docks.giveRoomToRead(m_lessons);
    auto* generated = new GeneratedPanel(m_bench, m_selection);
    m_docks.add(generated, tr("Generated"), Qt::RightDockWidgetArea);
    m_docks.widenFor(generated);
    m_docks.add(m_reference = new ReferencePanel, tr("Reference"), Qt::RightDockWidgetArea);
    m_docks.add(m_trace = new TracePanel(m_traces, m_files, m_settings), tr("Trace"),
                Qt::BottomDockWidgetArea);
}

/// For a scene, whose panels should not stand empty.
void MainWindow::fillPanel(const Scene& scene, const QString& title) {
    const LazyPanel* panel = m_docks.panelTitled(title);
    if (panel == m_compare)
        m_compare->restore(scene.compare);
    else if (panel == m_buffers)
        m_buffers->restore(scene.buffers);
    if (m_bench.stage())
        return;
    if (panel == m_why && !m_studies.results().explanation.value)
        m_why->start();
    else if ((panel == m_timeline || panel == m_buffers || panel == m_output) &&
             m_bench.isReportStale())
        m_bench.run();
}

void MainWindow::start(const QStringList& files) {
    m_bench.rescan(m_settings.value(deviceKey).toString().toStdString());
    m_comeback.restore(!files.isEmpty());
    m_lessons->resume(m_tabs->currentFile());
    for (const QString& name : files)
        m_files.open(toPath(name));
    if (files.isEmpty() && m_tabs->files().empty())
        m_files.openBundled(examples().front());
}

void MainWindow::showTitle() {
    const std::filesystem::path file = m_tabs->currentFile();
    setWindowTitle(file.empty() ? "Kiln" : toQString(file.filename()) + " – Kiln");
}

/// Brings forward the panel that has the news.
void MainWindow::followReport() {
    const auto& report = m_bench.report();
    m_docks.setCount(m_output, report ? std::ranges::count(report->printed.text, '\n') : 0);
    if (!report || report->status == Status::Stopped || m_bench.isLive() || m_presenter->isOn() ||
        std::exchange(m_followed, report->status) == report->status)
        return;

    if (report->status == Status::Mismatch)
        m_docks.raise(m_buffers);
    else if (report->status != Status::Ok)
        m_docks.raise(m_problems);
    else if (!report->printed.text.empty() && !m_buffers->isInSight() && !m_lab->isInSight())
        m_docks.raise(m_output);
    else if (m_problems->isInSight() && m_bench.problems().empty())
        m_docks.raise(m_timeline);
}

void MainWindow::reveal(const Diagnostic& problem) {
    if (!problem.field.empty() && m_setupEditor.project() != nullptr &&
        !isProjectFile(m_tabs->currentFile())) {
        m_docks.raise(m_launch);
        m_launch->reveal(problem.field);
    } else if (CodeEditor* editor = problem.location.file.empty()
                                        ? nullptr
                                        : m_files.openText(problem.location.file)) {
        editor->goTo(problem.location.line, problem.location.column);
    }
    if (problem.witness)
        m_debugging.show(*problem.witness);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_trace->settle() && m_files.settleAll());
    if (!event->isAccepted())
        return;
    m_presenter->leave();
    m_comeback.finish();
    saveLayout();
}

void MainWindow::saveLayout() {
    if (m_presenter->isOn())
        return;
    const auto keep = [this](const char* key, const QVariant& value) {
        if (m_saved[key] != value)
            m_settings.setValue(key, m_saved[key] = value);
    };
    keep(geometryKey, saveGeometry());
    keep(layoutKey, saveState());
    if (m_bench.device() != nullptr)
        keep(deviceKey, qs(m_bench.device()->name));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->acceptProposedAction();
    for (const QUrl& url : event->mimeData()->urls()) {
        if (!url.isLocalFile())
            continue;
        const std::filesystem::path file = toPath(url.toLocalFile());
        dataFormatOf(file) ? dropData(file, mapToGlobal(event->position().toPoint()))
                           : m_files.open(file);
    }
}

/// Fills the buffer that the file was dropped on, or asks which.
void MainWindow::dropData(const std::filesystem::path& file, QPoint global) {
    const Project* project = m_setupEditor.project();
    if (project == nullptr || project->buffers.empty())
        return m_files.report(
            tr("%1 is a data file. Open a kernel that takes a buffer, and drop it again.")
                .arg(toQString(file.filename())));
    if (const std::string buffer = m_launch->bufferAt(global); !buffer.empty())
        return m_setupEditor.fillFromFile(buffer, file);
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const BufferSpec& buffer : project->buffers)
        menu->addAction(
            tr("Fill %1 from This File").arg(qs(buffer.name)), this,
            [this, file, name = buffer.name] { m_setupEditor.fillFromFile(name, file); });
    menu->popup(global);
}

} // namespace kiln
