#include "lab/presenter.h"

#include "workflow/document.h"
#include "workflow/recordings.h"
#include "workflow/verdict.h"

#include <QApplication>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QMenuBar>

namespace kiln {
namespace {

constexpr double presentedType = 1.4;

} // namespace

Presenter::Presenter(QMainWindow& window, Workbench& bench, Docks& docks, EditorTabs& tabs,
                     FileCommands& files, LabPanel& lab, Stagehand stagehand)
    : m_window(window),
      m_bench(bench),
      m_docks(docks),
      m_tabs(tabs),
      m_files(files),
      m_lab(lab),
      m_stagehand(std::move(stagehand)) {
    m_title->setFont(strongFont());
    auto* strip = new QWidget;
    strip->setLayout(
        row({m_title, nullptr, m_verdict, m_place,
             iconButton("left", tr("Previous scene (Page Up)"), [this] { showScene(m_index - 1); }),
             iconButton("right", tr("Next scene (Page Down)"), [this] { showScene(m_index + 1); }),
             iconButton("close", tr("Stop presenting (Esc)"), [this] { leave(); })},
            {10, 2, 4, 2}));
    m_bar->setObjectName("Presenter");
    m_bar->setMovable(false);
    m_bar->toggleViewAction()->setVisible(false);
    m_bar->addWidget(strip);
    window.addToolBar(m_bar);
    m_bar->hide();
    const auto showVerdict = [this] {
        const auto& report = m_bench.report();
        // The lab has times of its own, for its sliders' values.
        m_verdict->setText(report && !m_bench.isReportStale() && !m_lab.isInSight()
                               ? qs(headline(*report)) + "   "
                               : QString());
        m_verdict->setColor(report && report->status != Status::Ok ? &Colors::bad : &Colors::text);
    };
    connect(&bench, &Workbench::stateChanged, this, showVerdict);
    connect(qobject_cast<QDockWidget*>(m_lab.parentWidget()), &QDockWidget::visibilityChanged, this,
            showVerdict);
}

Presenter::~Presenter() {
    if (isOn())
        scaleType(1 / presentedType);
}

std::optional<std::vector<Scene>> Presenter::loadScenes() {
    const std::filesystem::path file = companionOf(m_bench.projectFile(), "scenes");
    std::error_code ignored;
    if (m_bench.workspace().find(file) == nullptr && !std::filesystem::exists(file, ignored))
        return std::vector<Scene>();
    const auto scenes = m_bench.workspace().open(file).and_then(
        [](const OpenFile* open) { return readScenes(open->text); });
    if (!scenes)
        m_files.report(
            tr("Cannot use %1: %2.").arg(toQString(file.filename()), qs(scenes.error())));
    return scenes ? std::optional(*scenes) : std::nullopt;
}

Scene Presenter::sceneNow() const {
    const CodeEditor& editor = *m_tabs.currentEditor();
    Scene scene{m_tabs.currentFile().filename(),
                pathInProject(m_tabs.currentFile(), m_bench.projectFile().parent_path()),
                editor.firstVisibleLine() + 1,
                editor.caretLine() + 1,
                {},
                m_lab.view()};
    for (const QString& title : m_docks.titlesIn(Qt::BottomDockWidgetArea)) {
        if (m_docks.panelTitled(title)->isInSight())
            scene.views.push_back(title.toStdString());
    }
    m_stagehand.note(scene);
    return scene;
}

void Presenter::addScene() {
    auto scenes = m_tabs.currentEditor() != nullptr ? loadScenes() : std::nullopt;
    if (!scenes)
        return;
    Scene scene = sceneNow();
    QDialog dialog(&m_window);
    dialog.setWindowTitle(tr("Add Scene %1").arg(scenes->size() + 1));
    auto* grid = new QGridLayout(&dialog);
    auto* title = new QLineEdit(qs(scene.title));
    title->setAccessibleName(tr("Title"));
    title->selectAll();
    grid->addWidget(new Label(tr("Title")), 0, 0);
    grid->addWidget(title, 1, 0, 1, -1);
    grid->addWidget(new Label(tr("Beside the code, show")), 2, 0, 1, -1);
    int count = 0;
    for (const QString& panel : m_docks.titlesIn(Qt::AllDockWidgetAreas)) {
        auto* box = new QCheckBox(panel);
        box->setChecked(std::ranges::count(scene.views, panel.toStdString()) > 0);
        grid->addWidget(box, 3 + count / 3, count % 3);
        ++count;
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    grid->addWidget(buttons, grid->rowCount(), 0, 1, 3);
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return;
    scene.title = title->text().toStdString();
    scene.views.clear();
    for (const QCheckBox* box : dialog.findChildren<QCheckBox*>()) {
        if (box->isChecked())
            scene.views.push_back(box->text().toStdString());
    }
    scenes->push_back(scene);
    Workspace& workspace = m_bench.workspace();
    const std::filesystem::path file = companionOf(m_bench.projectFile(), "scenes");
    workspace.setText(file, writeScenes(*scenes));
    if (const auto saved = workspace.find(file)->isDraft() ? Result<void>() : workspace.save(file);
        !saved)
        m_files.report(sentence(saved.error()));
}

void Presenter::editScenes() {
    const std::filesystem::path file = companionOf(m_bench.projectFile(), "scenes");
    if (const auto scenes = loadScenes(); scenes && scenes->empty())
        return m_files.report(
            tr("This project has no scenes yet. Teach > Add Scene keeps what is on show as one."));
    m_bench.assign(file, m_bench.entry());
    m_files.openText(file);
}

void Presenter::toggle() {
    if (isOn())
        return leave();
    const auto scenes = m_tabs.currentEditor() != nullptr ? loadScenes() : std::nullopt;
    if (!scenes)
        return;
    const bool resumes = *scenes == m_scenes && m_index + 1 < std::ssize(m_scenes);
    m_scenes = scenes->empty() ? std::vector{sceneNow()} : *scenes;
    m_folder = m_bench.projectFile().parent_path();
    m_layout = m_window.saveState();
    m_windowState = m_window.windowState();
    for (QToolBar* bar : m_window.findChildren<QToolBar*>(Qt::FindDirectChildrenOnly))
        bar->setVisible(bar == m_bar);
    // The keys of a hidden menu bar work only if the window has its menus too.
    m_window.addActions(m_window.menuBar()->actions());
    m_window.menuBar()->hide();
    // Panels in large type must not push the window beyond the screen.
    m_window.setMinimumSize(1, 1);
    m_window.showFullScreen();
    scaleType(presentedType);
    qApp->installEventFilter(this);
    showScene(resumes ? m_index : 0);
}

void Presenter::leave() {
    if (!isOn())
        return;
    qApp->removeEventFilter(this);
    scaleType(1 / presentedType);
    for (QAction* menu : m_window.menuBar()->actions())
        m_window.removeAction(menu);
    m_window.menuBar()->show();
    m_window.setWindowState(m_windowState);
    m_window.restoreState(std::exchange(m_layout, {}));
    m_window.setMinimumSize(0, 0);
    m_docks.updateTitleBars();
}

void Presenter::scaleType(double factor) {
    const auto scaled = [factor](QFont font) {
        font.setPointSizeF(font.pointSizeF() * factor);
        return font;
    };
    std::vector<std::pair<QWidget*, QFont>> fonts;
    for (QWidget* widget : QApplication::allWidgets()) {
        if (widget->testAttribute(Qt::WA_SetFont))
            fonts.emplace_back(widget, scaled(widget->font()));
    }
    setTypeScale(factor > 1 ? factor : 1);
    for (const auto& [widget, font] : fonts)
        widget->setFont(font);
}

void Presenter::showScene(int index) {
    if (index < 0 || index >= std::ssize(m_scenes))
        return;
    m_index = index;
    const Scene& scene = m_scenes[index];
    m_title->setText(qs(scene.title));
    m_place->setText(m_scenes.size() > 1 ? tr("%1 of %2").arg(index + 1).arg(m_scenes.size())
                                         : QString());
    QStringList views;
    for (const std::string& view : scene.views)
        views.append(qs(view));
    m_docks.showOnly(views);
    // Panels have the least size of their former shape until they have been laid out.
    QTimer::singleShot(0, this, [this] {
        if (isOn())
            m_docks.shareWidth();
    });
    if (CodeEditor* editor = m_files.openText((m_folder / scene.file).lexically_normal())) {
        editor->goTo(std::max(scene.line, 1), 1);
        editor->setFirstVisibleLine(scene.topLine - 1);
    }
    if (views.contains(m_docks.titleOf(&m_lab)))
        m_lab.restore(scene.lab);
    for (const QString& view : views)
        m_stagehand.restore(scene, view);
}

bool Presenter::eventFilter(QObject* watched, QEvent* event) {
    // The window fills the screen only a while after it is told to.
    if (watched == &m_window && event->type() == QEvent::Resize)
        m_docks.shareWidth();
    // The editor would keep these keys to itself.
    if (event->type() != QEvent::KeyPress || QApplication::activeWindow() != &m_window ||
        QApplication::activePopupWidget() != nullptr)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Escape)
        leave();
    else if (key == Qt::Key_PageDown || key == Qt::Key_PageUp)
        showScene(m_index + (key == Qt::Key_PageDown ? 1 : -1));
    else
        return false;
    return true;
}

} // namespace kiln
