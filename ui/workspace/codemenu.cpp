#include "workspace/codemenu.h"

#include "common/quickpick.h"
#include "editor/completer.h"
#include "editor/hints.h"
#include "editor/referencepanel.h"
#include "workspace/codecommands.h"
#include "workspace/portcommands.h"

#include <QMenuBar>

namespace kiln {
namespace {

void addCommands(const QMenu& menu, const QString& path, std::vector<QuickPick::Choice>& choices) {
    for (QAction* action : menu.actions()) {
        const QString text =
            path + action->text().section('\t', 0, 0).replace(QRegularExpression("&(.)"), "\\1");
        if (action->isSeparator() || !action->isEnabled())
            continue;
        if (action->menu() != nullptr)
            addCommands(*action->menu(), text + ": ", choices);
        else
            choices.push_back({{text, action->shortcut().toString(QKeySequence::NativeText)},
                               [kept = QPointer(action)] {
                                   if (kept)
                                       kept->trigger();
                               }});
    }
}

} // namespace

void showCommandPalette(QMainWindow& window) {
    std::vector<QuickPick::Choice> choices;
    for (const QAction* title : window.menuBar()->actions()) {
        Q_EMIT title->menu()->aboutToShow();
        addCommands(*title->menu(), {}, choices);
    }
    QuickPick::choose(window, QObject::tr("Run a command"), std::move(choices));
}

void addCodeMenu(const MenuTargets& to) {
    const auto tr = [](const char* text) { return QObject::tr(text); };
    auto* completer = new Completer(to.window, to.bench, to.tabs);
    auto* hints = new Hints(to.window, to.bench, to.tabs);
    const auto onEditor = [&tabs = to.tabs](void (CodeEditor::*act)()) {
        return [&tabs, act] {
            if (CodeEditor* editor = tabs.currentEditor())
                (editor->*act)();
        };
    };
    QMenu* menu = to.window.menuBar()->addMenu(tr("&Code"));
    menu->addAction(tr("&Complete"), QKeySequence("Ctrl+Space"), completer, &Completer::offer);
    menu->addAction(tr("&What Is This?"), QKeySequence("Ctrl+I"), hints, &Hints::explain);
    menu->addAction(tr("Look &Up in the Reference"), QKeySequence("F1"), [to] {
        to.docks.raise(&to.reference);
        to.reference.search(to.tabs.currentSource() != nullptr
                                ? qs(to.tabs.currentSource()->wordAtCaret())
                                : QString());
    });
    menu->addSeparator();
    menu->addAction(tr("Go to &Definition"), QKeySequence("F12"), &to.code,
                    &CodeCommands::goToDefinition);
    menu->addAction(tr("Go &Back"), QKeySequence("Alt+Left"), &to.code, &CodeCommands::goBack);
    menu->addAction(tr("Find R&eferences"), QKeySequence("Shift+F12"), &to.code,
                    &CodeCommands::findReferences);
    menu->addAction(tr("Go to &Symbol…"), QKeySequence("Ctrl+Shift+O"), &to.code,
                    &CodeCommands::goToSymbol);
    menu->addAction(tr("Go to &Matching Brace"), QKeySequence("Ctrl+M"),
                    onEditor(&CodeEditor::moveToMatchingBrace));
    menu->addSeparator();
    menu->addAction(tr("Fi&x"), &to.code, &CodeCommands::chooseFix)
        ->setShortcuts({QKeySequence("Alt+Return"), QKeySequence("Ctrl+.")});
    menu->addAction(tr("&Rename…"), QKeySequence("F2"), &to.code, &CodeCommands::rename);
    menu->addAction(tr("&Format"), QKeySequence("Ctrl+Shift+I"), &to.code, &CodeCommands::format);
    menu->addAction(tr("&Toggle Comment"), QKeySequence("Ctrl+/"),
                    onEditor(&CodeEditor::toggleComment));
    menu->addAction(tr("Fold or Unfold &Here"), QKeySequence("Ctrl+Shift+K"),
                    onEditor(&CodeEditor::toggleFold));
    menu->addAction(tr("Fold or Unfold &All"), onEditor(&CodeEditor::toggleAllFolds));
    menu->addSeparator();
    menu->addAction(tr("&Port from CUDA…"), &to.port, &PortCommands::review);
    to.tabs.setContextActions(menu->actions());
}

} // namespace kiln
