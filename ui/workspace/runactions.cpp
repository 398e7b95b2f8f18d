#include "lab/labpanel.h"
#include "launch/launchpanel.h"
#include "studies/comparepanel.h"
#include "studies/tunepanel.h"
#include "studies/whypanel.h"
#include "workspace/mainwindow.h"

namespace kiln {

RunActions MainWindow::makeRunActions() {
    const auto measuring = [this](auto* panel, const QIcon& picture, const QString& text,
                                  const char* keys, const QString& tip) {
        auto* action = new QAction(picture, text, this);
        action->setShortcut(QKeySequence(keys));
        action->setToolTip(QString("%1 (%2)").arg(tip, keys));
        action->setIconVisibleInMenu(false);
        connect(action, &QAction::triggered, this, [this, panel] {
            m_launch->commitTyping();
            m_docks.raise(panel);
            panel->start();
        });
        return action;
    };
    const RunActions actions{new QAction(icon("run", &Colors::onAccent), tr("&Run"), this),
                             new QAction(icon("stop"), tr("&Stop"), this),
                             new QAction(icon("shield"), tr("&Check"), this),
                             m_debugCommands.start(),
                             measuring(m_compare, icon("compare"), tr("Co&mpare"), "Ctrl+Shift+C",
                                       tr("Time devices and variants in turns")),
                             measuring(m_tune, icon("tune"), tr("Tu&ne"), "Ctrl+Shift+N",
                                       tr("Search for the fastest configuration")),
                             measuring(m_why, {}, tr("&Explain the Time"), "Ctrl+Shift+E",
                                       tr("Find what limits the kernels")),
                             new QAction(icon("live"), tr("&Live"), this)};
    actions.live->setCheckable(true);
    actions.live->setShortcut(QKeySequence("Ctrl+F5"));
    actions.live->setToolTip(tr("Run again after each edit that builds (Ctrl+F5)"));
    actions.live->setIconVisibleInMenu(false);
    connect(actions.live, &QAction::toggled, &m_live, &LiveMode::setOn);
    actions.run->setShortcuts({QKeySequence("F5"), QKeySequence("Ctrl+R")});
    actions.stop->setShortcut(QKeySequence("Shift+F5"));
    actions.check->setShortcut(QKeySequence("F7"));
    actions.run->setToolTip(tr("Build, run, verify, check bounds and time (F5)"));
    actions.stop->setToolTip(tr("Stop what is running (Shift+F5)"));
    actions.check->setToolTip(
        tr("Look for races and unwritten memory too, and count what each line does (F7)"));
    actions.stop->setEnabled(false);
    for (const auto& [action, job] :
         {std::pair(actions.run, &Workbench::run), std::pair(actions.check, &Workbench::check),
          std::pair(actions.stop, &Workbench::stop)}) {
        action->setIconVisibleInMenu(false);
        connect(action, &QAction::triggered, m_launch, &LaunchPanel::commitTyping);
        connect(action, &QAction::triggered, &m_bench, job);
    }
    const auto enableStop = [this, stop = actions.stop] {
        stop->setEnabled(m_bench.stage() || !m_traces.job().empty() || m_lab->lab().isRunning() ||
                         !m_lab->inspector().isIdle());
    };
    connect(&m_bench, &Workbench::stateChanged, this, enableStop);
    connect(actions.stop, &QAction::triggered, &m_traces, &TraceSession::stop);
    connect(&m_traces, &TraceSession::changed, this, enableStop);
    connect(&m_lab->lab(), &Lab::changed, this, enableStop);
    connect(&m_lab->inspector(), &Inspector::changed, this, enableStop);
    return actions;
}

} // namespace kiln
