#include "debugger/debugpanel.h"

#include <QHeaderView>
#include <QSplitter>

namespace kiln {
namespace {

constexpr std::size_t mostLocalCells = 16384;
constexpr int headingHeight = 30;

QString idText(const Extent& id) {
    return qs(check::formatId(id)).mid(1).chopped(1);
}

QWidget* headed(std::initializer_list<QWidget*> heading, QWidget* body,
                QWidget* part = new QWidget) {
    auto* top = new QWidget;
    top->setLayout(row(heading, {10, 0, 8, 0}));
    top->setFixedHeight(headingHeight);
    stack(part, {top, body});
    return part;
}

} // namespace

DebugPanel::DebugPanel(Workbench& bench, DebugSession& session, const DebugCommands& commands)
    : m_bench(bench), m_session(session) {
    m_variables->setAccessibleName(tr("Variables"));
    m_variables->setFrameShape(QFrame::NoFrame);
    m_variables->setFont(codeFont());
    m_variables->setColumnCount(2);
    m_variables->setHeaderHidden(true);
    m_variables->setIndentation(7);
    m_variables->setUniformRowHeights(true);
    m_variables->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_calls->setAccessibleName(tr("Calls"));
    auto* localTitle = new Label(tr("Local memory"));
    for (Label* title : {m_calls, m_acrossTitle, localTitle})
        title->setFont(strongFont());
    m_acrossTitle->setToolTip(
        tr("Tinted work-items run the present line. Click one to follow it."));
    localTitle->setToolTip(
        tr("Tinted elements have just changed. Nothing has written those with a question mark."));

    auto* splitter = new QSplitter;
    splitter->addWidget(headed({m_calls}, m_variables));
    splitter->addWidget(headed(
        {m_acrossTitle, new Label(tr("tinted: run this line"), &Colors::dim), nullptr}, m_across));
    splitter->addWidget(headed({localTitle, m_arrays, m_localNote, nullptr}, m_local, m_localPart));
    splitter->setSizes({220, 340, 420});
    stack(content(), {controls(commands), m_notice, splitter});

    const auto change = [this](const std::function<void(check::Debugger&)>& how) {
        m_session.act([&](check::Debugger& debugger) {
            how(debugger);
            return Result<void>();
        });
    };
    m_across->onChosen(
        [change](std::size_t item) { change([item](auto& debugger) { debugger.follow(item); }); });
    connect(m_slider, &QSlider::valueChanged, this,
            [change](int moment) { change([moment](auto& debugger) { debugger.seek(moment); }); });
    connect(m_variables, &QTreeWidget::currentItemChanged, this,
            [this](const QTreeWidgetItem* item) {
                m_picked = item != nullptr ? item->text(0) : m_picked;
                invalidate();
            });
    connect(m_arrays, &QComboBox::activated, this, &LazyPanel::invalidate);
    connect(&session, &DebugSession::changed, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::stateChanged, this, &LazyPanel::invalidate);
}

QLayout* DebugPanel::controls(const DebugCommands& commands) {
    const auto buttonFor = [](QAction* action) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setIconSize({18, 18});
        return button;
    };
    m_slider->setAccessibleName(tr("Step"));
    m_slider->setMinimumWidth(60);
    for (const auto& [field, name] :
         {std::pair(m_launch, tr("Launch to record")), std::pair(m_group, tr("Group")),
          std::pair(m_item, tr("Work-item"))}) {
        field->setAccessibleName(name);
        field->setFixedWidth(field == m_launch ? 52 : 84);
        connect(field, &QLineEdit::returnPressed, this, [this, edited = field] { choose(edited); });
    }
    QHBoxLayout* line =
        row({m_slider, m_launchLabel, m_launch, new Label(tr("Group"), &Colors::dim), m_group,
             new Label(tr("Work-item"), &Colors::dim), m_item, buttonFor(commands.end())},
            {6, 5, 6, 3});
    line->setStretch(0, 1);
    auto* moves = new QHBoxLayout;
    moves->setSpacing(0);
    for (QAction* action : commands.moves())
        moves->addWidget(buttonFor(action));
    line->insertLayout(0, moves);
    return line;
}

void DebugPanel::choose(const QWidget* edited) {
    const check::Recording& recording = m_session.debugger()->recording();
    const check::Launched& launch = recording.launch();
    if (edited == m_launch) {
        const uint number = m_launch->text().trimmed().toUInt();
        if (number == 0 || number > launch.among)
            return m_notice->present(Severity::Error,
                                     tr("The pass has launches 1 to %1.").arg(launch.among));
        return m_session.show(
            WorkItem{number, {}, recording.workItem(m_session.debugger()->item()).id});
    }
    const auto target = check::parseId((edited == m_group ? m_group : m_item)->text().toStdString())
                            .and_then([&](const Extent& id) {
                                return edited == m_group
                                           ? launch.firstOfGroup(id)
                                           : WorkItem{launch.number, launch.kernel, id};
                            });
    if (target)
        m_session.show(*target);
    else
        m_notice->present(Severity::Error, sentence(target.error()));
}

void DebugPanel::refresh() {
    const check::Debugger* debugger = m_session.debugger();
    const auto& notice = m_session.notice();
    if (m_bench.stage() == Stage::Recording && debugger == nullptr)
        return showEmpty(tr("Recording…"),
                         tr("The kernels run once, and one work-group notes all that it does."));
    if (debugger == nullptr)
        return showEmpty(notice ? tr("Nothing to step through") : tr("No recording"),
                         notice ? sentence(notice->message)
                                : tr("Record a work-group to step through it, forward and back, "
                                     "with the values of all its work-items."),
                         tr("Record (F6)"), [this] { m_session.restart(); });
    showContent();
    notice ? m_notice->present(notice->severity, sentence(notice->message)) : m_notice->hide();
    showPlace(*debugger);
    showVariables(*debugger);
    showLocalMemory(*debugger);
}

void DebugPanel::showPlace(const check::Debugger& debugger) {
    const check::Recording& recording = debugger.recording();
    const check::Launched& launch = recording.launch();
    const QSignalBlocker quietSlider(m_slider);
    m_slider->setMaximum(static_cast<int>(recording.moments().size()) - 1);
    m_slider->setValue(static_cast<int>(debugger.moment()));
    m_slider->setToolTip(tr("Step %1 of the group's %2")
                             .arg(qs(formatCount(debugger.moment() + 1)),
                                  qs(formatCount(recording.moments().size()))));
    m_launch->setText(QString::number(launch.number));
    m_launch->setToolTip(tr("Which of the pass's %1 launches").arg(launch.among));
    for (QWidget* part : std::array<QWidget*, 2>{m_launchLabel, m_launch})
        part->setVisible(launch.among > 1);
    m_group->setText(idText(recording.group()));
    m_group->setToolTip(tr("One of %1 groups. Type another, and press Enter.")
                            .arg(qs(formatExtent(launch.groups()))));
    m_item->setText(idText(recording.workItem(debugger.item()).id));
    m_item->setToolTip(tr("Its global id. Type another, and press Enter."));

    QStringList calls;
    for (const check::Debugger::Frame& frame : debugger.calls())
        calls.append(QString("%1:%2").arg(qs(frame.function)).arg(frame.line.line));
    m_calls->setText(calls.join(" ← ") + (recording.takesPart(debugger.item(), debugger.moment())
                                              ? QString()
                                              : tr(", not run by this one")));
}

void DebugPanel::showVariables(const check::Debugger& debugger) {
    const std::vector<check::Debugger::Named> variables = debugger.variables();
    const QSignalBlocker quiet(m_variables);
    while (m_variables->topLevelItemCount() > std::ssize(variables))
        delete m_variables->takeTopLevelItem(0);
    int shown = static_cast<int>(variables.size()) - 1;
    for (int index = 0; const auto& [variable, value] : variables) {
        QTreeWidgetItem* item = index < m_variables->topLevelItemCount()
                                    ? m_variables->topLevelItem(index)
                                    : new QTreeWidgetItem(m_variables);
        item->setText(0, qs(variable->name));
        item->setText(1, " " + qs(value));
        item->setToolTip(1, plainTip(qs(value)));
        shown = item->text(0) == m_picked ? index : shown;
        ++index;
    }
    m_variables->setCurrentItem(m_variables->topLevelItem(shown));
    m_acrossTitle->setText(
        shown < 0 ? tr("No variable yet")
                  : tr("%1 across the group").arg(qs(variables[shown].variable->name)));
    const Extent& local = debugger.recording().launch().shape.local;
    m_across->present(shown < 0 ? std::vector<check::Debugger::Cell>()
                                : debugger.acrossGroup(*variables[shown].variable),
                      volumeOf(local) > local.front() ? static_cast<int>(local.front()) : 0,
                      debugger.item());
}

void DebugPanel::showLocalMemory(const check::Debugger& debugger) {
    const std::vector<check::Region> regions = debugger.recording().localRegions();
    m_localPart->setVisible(!regions.empty());
    if (regions.empty())
        return;
    QStringList names;
    for (const check::Region& region : regions)
        names.append(qs(region.variable->name));
    setItems(m_arrays, names);
    const check::Region& region = regions.at(std::max(0, m_arrays->currentIndex()));
    std::vector<check::Debugger::Cell> cells = debugger.localMemory(region, mostLocalCells);
    m_localNote->setText(cells.size() == mostLocalCells
                             ? tr("the first %1").arg(qs(formatCount(mostLocalCells)))
                             : QString());
    const Extent lengths = region.type().extents();
    m_local->present(std::move(cells), lengths.size() > (region.isArgument ? 0U : 1U)
                                           ? static_cast<int>(lengths.back())
                                           : 0);
}

} // namespace kiln
