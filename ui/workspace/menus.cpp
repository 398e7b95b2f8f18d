#include "workspace/menus.h"

#include "lab/presenter.h"
#include "lessons/lessonpanel.h"
#include "traces/tracepanel.h"
#include "workflow/livemode.h"
#include "workspace/codemenu.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

namespace kiln {
namespace {

constexpr auto themeKey = "theme";
constexpr auto timeLimitKey = "timeLimit";
constexpr auto checksBoundsKey = "checksBounds";
constexpr auto countsKey = "showsCounts";

QString tr(const char* text) {
    return QObject::tr(text);
}

/// A submenu of which one entry is on. The setting `key` keeps which.
void addChoice(QMenu* menu, const QString& title, const QStringList& texts, QSettings& settings,
               const char* key, int byDefault, const std::function<void(int)>& apply) {
    QMenu* choices = menu->addMenu(title);
    auto* group = new QActionGroup(choices);
    const int saved =
        std::clamp(settings.value(key, byDefault).toInt(), 0, static_cast<int>(texts.size()) - 1);
    for (int index = 0; index < texts.size(); ++index) {
        QAction* action = choices->addAction(texts[index], [=, &settings] {
            settings.setValue(key, index);
            apply(index);
        });
        action->setCheckable(true);
        action->setChecked(index == saved);
        group->addAction(action);
    }
    apply(saved);
}

/// An entry that is on until the user turns it off, which the setting `key` keeps.
void addSwitch(QMenu* menu, const QString& text, QSettings& settings, const char* key,
               const std::function<void(bool)>& apply) {
    QAction* action = menu->addAction(text, [=, &settings](bool on) {
        settings.setValue(key, on);
        apply(on);
    });
    action->setCheckable(true);
    action->setChecked(settings.value(key, true).toBool());
    apply(action->isChecked());
}

void addFileMenu(const MenuTargets& to) {
    FileCommands& files = to.files;
    QMenu* menu = to.window.menuBar()->addMenu(tr("&File"));
    const auto addBundled = [&](const QString& title, const std::vector<Bundled>& all) {
        QMenu* list = menu->addMenu(title);
        for (const Bundled& bundled : all)
            list->addAction(bundled.title, [&] { files.openBundled(bundled); });
        return list;
    };
    addBundled(tr("&New"), templates())->actions().front()->setShortcut(QKeySequence::New);
    menu->addAction(tr("&Open…"), QKeySequence::Open, &files, &FileCommands::chooseAndOpen);
    QMenu* recent = menu->addMenu(tr("Open &Recent"));
    addBundled(tr("Open &Example"), examples());
    menu->addSeparator();
    menu->addAction(tr("&Save"), QKeySequence::Save, [&files] { files.save(); });
    menu->addAction(tr("Save &As…"), QKeySequence("Ctrl+Shift+S"), [&files] { files.saveAs(); });
    menu->addAction(tr("Save A&ll"), &files, &FileCommands::saveAll);
    menu->addSeparator();
    const std::array ofResults{
        menu->addAction(tr("Save &Trace…"), &files, &FileCommands::saveTrace),
        menu->addAction(tr("Save Program &Binary…"), &files, &FileCommands::saveBinary)};
    menu->addSeparator();
    menu->addAction(tr("&Close"), QKeySequence("Ctrl+W"),
                    [to] { to.files.close(to.tabs.currentFile()); });
    menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), &to.window, &QWidget::close);

    QObject::connect(menu, &QMenu::aboutToShow, recent, [=] {
        recent->clear();
        for (const QString& name : to.files.recentFiles())
            recent->addAction(QString(name).replace('&', "&&"),
                              [to, name] { to.files.open(toPath(name)); });
        recent->setEnabled(!recent->isEmpty());
        for (QAction* action : ofResults)
            action->setEnabled(to.bench.results() != nullptr);
    });
}

/// Sends a command to the text field or editor that has the focus.
void addTextCommand(QMenu* menu, const QString& text, const QKeySequence& keys, const char* slot) {
    menu->addAction(text, keys, [slot] {
        QWidget* focused = QApplication::focusWidget();
        if (qobject_cast<QLineEdit*>(focused) != nullptr ||
            qobject_cast<CodeEditor*>(focused) != nullptr)
            QMetaObject::invokeMethod(focused, slot);
    });
}

void addEditMenu(const MenuTargets& to) {
    QMenu* menu = to.window.menuBar()->addMenu(tr("&Edit"));
    // In the editor these undo typing; anywhere else, changes to the set-up.
    const auto history = [to](bool back) {
        return [to, back] {
            CodeEditor* editor = to.tabs.currentEditor();
            if (editor != nullptr && editor->hasFocus())
                back ? editor->undo() : editor->redo();
            else
                back ? to.setupEditor.history().undo() : to.setupEditor.history().redo();
        };
    };
    menu->addAction(tr("&Undo"), QKeySequence::Undo, history(true));
    menu->addAction(tr("&Redo"), history(false))
        ->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu->addSeparator();
    addTextCommand(menu, tr("Cu&t"), QKeySequence::Cut, "cut");
    addTextCommand(menu, tr("&Copy"), {}, "copy");
    menu->actions().back()->setText(
        tr("&Copy\tCtrl+C")); // As a shortcut it would take the key from the tables.
    addTextCommand(menu, tr("&Paste"), QKeySequence::Paste, "paste");
    addTextCommand(menu, tr("Select &All"), QKeySequence::SelectAll, "selectAll");
    menu->addSeparator();
    FindBar& find = to.tabs.findBar();
    menu->addAction(tr("&Find…"), QKeySequence::Find, [&find] { find.open(false); });
    menu->addAction(tr("R&eplace…"), QKeySequence("Ctrl+H"), [&find] { find.open(true); });
    menu->addAction(tr("Find &Next"), QKeySequence("F3"), [&find] { find.findNext(false); });
    menu->addAction(tr("Find Pre&vious"), QKeySequence("Shift+F3"),
                    [&find] { find.findNext(true); });
    menu->addAction(tr("&Go to Line…"), QKeySequence("Ctrl+L"), [&find] { find.openForLine(); });
}

void addViewMenu(const MenuTargets& to) {
    QMenu* menu = to.window.menuBar()->addMenu(tr("&View"));
    const auto onEditor = [to](const std::function<void(CodeEditor&)>& act) {
        return [to, act] {
            if (CodeEditor* editor = to.tabs.currentEditor())
                act(*editor);
        };
    };
    menu->addAction(tr("Command Pal&ette…"), QKeySequence("Ctrl+Shift+P"),
                    [&window = to.window] { showCommandPalette(window); });
    menu->addSeparator();
    menu->addAction(tr("&Editor"), QKeySequence("Alt+0"),
                    onEditor([](CodeEditor& editor) { editor.setFocus(); }));
    menu->addActions(to.docks.actions());
    menu->addAction(tr("&Set-up as Text"), &to.files, &FileCommands::showProjectText);
    menu->addSeparator();
    menu->addAction(tr("&Next Tab"), QKeySequence("Ctrl+PgDown"), [to] { to.tabs.showNext(1); });
    menu->addAction(tr("&Previous Tab"), QKeySequence("Ctrl+PgUp"), [to] { to.tabs.showNext(-1); });
    menu->addAction(tr("&Larger Text"), onEditor([](CodeEditor& editor) { editor.zoomIn(); }))
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    menu->addAction(tr("S&maller Text"), QKeySequence::ZoomOut,
                    onEditor([](CodeEditor& editor) { editor.zoomOut(); }));
    menu->addSeparator();
    addSwitch(menu, tr("&Counts in the Margin"), to.settings, countsKey,
              [&debug = to.debug](bool on) { debug.setShowsCounts(on); });
    addChoice(menu, tr("&Theme"), {tr("Follow the Desktop"), tr("Light"), tr("Dark")}, to.settings,
              themeKey, 0,
              [&theme = to.theme](int index) { theme.setMode(static_cast<Theme::Mode>(index)); });
    menu->addAction(tr("Tall &Bottom Panel"), QKeySequence("Ctrl+J"), &to.docks,
                    &Docks::toggleTall);
    menu->addAction(tr("&Reset Layout"), &to.docks, &Docks::reset);
}

void addRunMenu(const MenuTargets& to) {
    using namespace std::chrono_literals;
    QMenu* menu = to.window.menuBar()->addMenu(tr("&Run"));
    menu->addActions({to.actions.run, to.actions.check, to.actions.stop});
    menu->addSeparator();
    menu->addActions({to.actions.compare, to.actions.tune, to.actions.explain});
    menu->addAction(tr("Capture a &Program…"), QKeySequence("Ctrl+Shift+R"), [to] {
        to.docks.raise(&to.trace);
        to.trace.askToCapture();
    });
    menu->addSeparator();
    menu->addAction(to.actions.live);
    // Nothing keeps this one: it is to be a decision each time.
    menu->addAction(tr("Live on &Any Device, a GPU Too"),
                    [&live = to.live](bool on) { live.setTrustsAnyDevice(on); })
        ->setCheckable(true);
    menu->addSeparator();
    addSwitch(menu, tr("Check &Bounds after Each Change"), to.settings, checksBoundsKey,
              [&bench = to.bench](bool on) { bench.setChecksBounds(on); });
    addChoice(menu, tr("&Time Limit for a Pass"),
              {tr("2 Seconds"), tr("30 Seconds"), tr("5 Minutes"), tr("A Day")}, to.settings,
              timeLimitKey, 1, [&bench = to.bench](int index) {
                  bench.setTimeLimit(
                      std::array<Nanoseconds, 4>{2s, defaultTimeLimit, 5min, 24h}.at(index));
              });
    menu->addAction(tr("Rescan &Devices"), [&bench = to.bench] { bench.rescan(); });
}

void addDebugMenu(const MenuTargets& to) {
    QMenu* menu = to.window.menuBar()->addMenu(tr("&Debug"));
    menu->addActions({to.debug.start(), to.debug.end()});
    menu->addSeparator();
    menu->addActions(to.debug.moves());
    menu->addSeparator();
    menu->addActions(to.debug.breakpointActions());
}

void addTeachMenu(const MenuTargets& to) {
    QMenu* menu = to.window.menuBar()->addMenu(tr("&Teach"));
    const auto addForLessons = [&](const QString& text, const QKeySequence& keys,
                                   void (LessonPanel::*act)()) {
        menu->addAction(text, keys, [to, act] {
            to.docks.raise(&to.lessons);
            (to.lessons.*act)();
        });
    };
    addForLessons(tr("&Check My Answer"), QKeySequence("Ctrl+Return"), &LessonPanel::check);
    addForLessons(tr("&Open Lesson…"), {}, &LessonPanel::chooseAndOpen);
    addForLessons(tr("&Hand Out This Lesson…"), {}, &LessonPanel::handOut);
    addForLessons(tr("&Grade Answers…"), {}, &LessonPanel::grade);
    menu->addSeparator();
    menu->addAction(tr("&Present"), QKeySequence("F4"), &to.presenter, &Presenter::toggle);
    menu->addAction(tr("&Add Scene…"), QKeySequence("Shift+F4"), &to.presenter,
                    &Presenter::addScene);
    menu->addAction(tr("&Edit Scenes"), &to.presenter, &Presenter::editScenes);
}

} // namespace

void createMenus(const MenuTargets& targets) {
    addFileMenu(targets);
    addEditMenu(targets);
    addCodeMenu(targets);
    addViewMenu(targets);
    addRunMenu(targets);
    addDebugMenu(targets);
    addTeachMenu(targets);
    targets.window.menuBar()
        ->addMenu(tr("&Help"))
        ->addAction(tr("&About Kiln"), [&window = targets.window] {
            QMessageBox::about(
                &window, tr("About Kiln"),
                tr("<h3>Kiln %1</h3>An IDE for writing and profiling OpenCL kernels.")
                    .arg(QApplication::applicationVersion()));
        });
}

Theme::Mode savedThemeMode(const QSettings& settings) {
    return static_cast<Theme::Mode>(std::clamp(settings.value(themeKey).toInt(), 0, 2));
}

} // namespace kiln
