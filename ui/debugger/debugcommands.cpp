#include "debugger/debugcommands.h"

#include "editor/editormarks.h"

#include <QAction>
#include <QInputDialog>

namespace kiln {

using check::Debugger;

DebugCommands::DebugCommands(Workbench& bench, DebugSession& session, EditorTabs& tabs,
                             FileCommands& files)
    : m_bench(bench),
      m_session(session),
      m_tabs(tabs),
      m_files(files),
      m_start(add("debug", tr("&Debug"), "F6", [this] { m_session.restart(); })),
      m_end(add("close", tr("&End Debugging"), "Shift+F6", [this] { m_session.end(); })) {
    m_start->setToolTip(tr("Record a work-group, and step through it (F6)"));
    addMoves();
    m_breakpointActions = {
        add(nullptr, tr("Toggle Break&point"), "F9",
            [this] {
                if (CodeEditor* editor = m_tabs.currentEditor())
                    EditorMarks::of(*editor).toggleBreakpoint(editor->caretLine() + 1);
            }),
        add(nullptr, tr("Breakpoint with Con&dition…"), "Shift+F9", [this] { editCondition(); })};
    connect(&session, &DebugSession::changed, this, &DebugCommands::showStep);
    connect(&tabs, &EditorTabs::currentChanged, this, &DebugCommands::showMarks);
    connect(&bench, &Workbench::problemsChanged, this, &DebugCommands::showMarks);
    showStep();
}

QAction* DebugCommands::add(const char* iconName, const QString& text, const char* keys,
                            const std::function<void()>& act) {
    auto* action = new QAction(iconName != nullptr ? icon(iconName) : QIcon(), text, this);
    action->setShortcut(QKeySequence(keys));
    action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), keys));
    action->setIconVisibleInMenu(false);
    connect(action, &QAction::triggered, this, act);
    return action;
}

void DebugCommands::addMoves() {
    constexpr auto back = Debugger::Direction::Backward;
    constexpr auto ahead = Debugger::Direction::Forward;
    const auto move = [this](Debugger::Move kind, Debugger::Direction direction) {
        return [=, this] {
            m_session.act([=](Debugger& debugger) {
                debugger.move(kind, direction);
                return Result<void>();
            });
        };
    };
    const auto runTo = [this](Debugger::Direction direction) {
        return [=, this] {
            m_session.act(
                [&](Debugger& debugger) { return debugger.runTo(breakpoints(), direction); });
        };
    };
    m_moves = {
        add("rewind", tr("Back to Breakpoint"), "Shift+F8", runTo(back)),
        add("barrier-back", tr("Back to Barrier"), "Ctrl+Shift+B",
            move(Debugger::Move::Barrier, back)),
        add("step-back-into", tr("Step Back Into"), "Shift+F11", move(Debugger::Move::Into, back)),
        add("step-back", tr("Step &Back"), "Shift+F10", move(Debugger::Move::Over, back)),
        add("step-over", tr("Step &Over"), "F10", move(Debugger::Move::Over, ahead)),
        add("step-into", tr("Step &Into"), "F11", move(Debugger::Move::Into, ahead)),
        add("step-out", tr("Step Ou&t"), "Ctrl+F11", move(Debugger::Move::Out, ahead)),
        add("barrier-next", tr("&Next Barrier"), "Ctrl+B", move(Debugger::Move::Barrier, ahead)),
        add("continue", tr("&Continue to Breakpoint"), "F8", runTo(ahead))};
}

std::vector<check::Breakpoint> DebugCommands::breakpoints() const {
    std::vector<check::Breakpoint> all;
    for (const std::filesystem::path& file : m_tabs.files()) {
        for (const auto& [line, condition] : EditorMarks::of(*m_tabs.editorOf(file)).breakpoints())
            all.push_back({{file, line, 1}, condition});
    }
    return all;
}

void DebugCommands::editCondition() {
    CodeEditor* editor = m_tabs.currentEditor();
    if (editor == nullptr)
        return;
    const std::uint32_t line = editor->caretLine() + 1;
    auto* dialog = new QInputDialog(editor);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Breakpoint at Line %1").arg(line));
    dialog->setLabelText(tr("Stop if this holds for a work-item of the group,\nsuch as: j == 3 && "
                            "get_local_id(0) > 7")
                             .replace("&", "&&"));
    dialog->setTextValue(qs(EditorMarks::of(*editor).breakpoints()[line]));
    connect(dialog, &QInputDialog::textValueSelected, editor, [editor, line](const QString& text) {
        EditorMarks::of(*editor).setBreakpoint(line, text.trimmed().toStdString());
    });
    dialog->open();
}

void DebugCommands::setShowsCounts(bool shows) {
    m_showsCounts = shows;
    showMarks();
}

void DebugCommands::showStep() {
    const Debugger* debugger = m_session.debugger();
    for (QAction* action : m_moves + QList{m_end})
        action->setEnabled(debugger != nullptr);
    if (debugger != nullptr && debugger->line().file != m_tabs.currentFile())
        m_files.openText(debugger->line().file);
    showMarks();
}

void DebugCommands::showMarks() {
    CodeEditor* editor = m_tabs.currentEditor();
    const std::string file = m_tabs.currentFile();
    if (editor == nullptr || isProjectFile(file))
        return;
    const Debugger* debugger = m_session.debugger();
    std::map<std::uint32_t, check::Counts> counts;
    // While debugging, the values need the room.
    if (const CheckReport* report = m_bench.currentCheck();
        m_showsCounts && debugger == nullptr && report != nullptr && report->checked) {
        for (const auto& [line, ofLine] : report->checked->counts) {
            if (line.file == file)
                counts[line.line].add(ofLine);
        }
    }
    EditorMarks::of(*editor).showCounts(std::move(counts));
    if (debugger != nullptr && debugger->line().file == file)
        EditorMarks::of(*editor).showStep(debugger->line().line, debugger->remarks());
    else
        EditorMarks::of(*editor).showStep(0, {});
}

} // namespace kiln
