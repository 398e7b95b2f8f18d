#include "timeline/timelinepanel.h"

#include "common/halves.h"
#include "data/text.h"
#include "workflow/verdict.h"

#include <QHeaderView>

namespace kiln {

TimelinePanel::TimelinePanel(Workbench& bench, Selection& selection)
    : m_bench(bench),
      m_pass(new Segments({tr("Warm Pass"), tr("First Pass")}, [this] { invalidate(); })) {
    m_pass->button(0)->setToolTip(tr("A later pass, with nothing left to compile"));
    m_pass->button(1)->setToolTip(
        tr("The first pass, with the build and the driver's compile at the first launch"));
    m_top = row({}, {10, 6, 8, 4});
    QHBoxLayout* costs = row({nullptr}, {});
    costs->insertLayout(0, m_costs);
    m_top->addLayout(costs, 1);
    m_top->addLayout(row({m_pass, nullptr, m_chart->tools()}, {}));

    m_table->setModel(m_events);
    m_table->setAccessibleName(tr("Events"));
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setFont(smallFont());
    m_table->setIconSize({9, 9});
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->verticalHeader()->hide();
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);

    stack(content(), {m_top, new Halves(m_chart, m_table, 65)});

    connect(&bench, &Workbench::stateChanged, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::reportChanged, this, &LazyPanel::invalidate);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                if (const auto event = static_cast<std::uint32_t>(current.row());
                    current.isValid() && m_view->selectedEvent() != event)
                    m_view->select(SpanId{false, event});
            });
    connect(m_view, &TimelineView::selectionChanged, this, [this, &selection] {
        const auto event = m_view->selectedEvent();
        m_table->setCurrentIndex(event ? m_events->index(static_cast<int>(*event), 0)
                                       : QModelIndex());
        selection.selectField(event ? m_shown->events[*event].what->origin : FieldPath());
    });
    connect(m_view, &TimelineView::activated, this, [this, &selection] {
        const auto event = m_view->selectedEvent();
        const Activity* what =
            event && m_bench.setup() ? m_shown->events[*event].what.get() : nullptr;
        if (const Kernel* kernel = what != nullptr && what->kind == EventKind::Kernel
                                       ? findNamed(m_bench.setup()->analysis.kernels, what->name)
                                       : nullptr) {
            Q_EMIT selection.revealRequested({.location = kernel->location});
            m_view->setFocus();
        }
    });
}

/// A presentation changes both the panel's shape and its type.
void TimelinePanel::resizeEvent(QResizeEvent* /*event*/) {
    m_top->setDirection(typeScale() > 1 ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setDefaultSectionSize(
        m_table->fontMetrics().horizontalAdvance("Submitted") + 14);
}

void TimelinePanel::refresh() {
    const auto& report = m_bench.results();
    if (!report)
        return showEmpty(
            tr("No timeline yet"),
            tr("Run the kernel to see every transfer and launch, and where the time goes."),
            tr("Run (F5)"), [this] { m_bench.run(); });
    const auto& pass =
        m_pass->current() == 0 && report->warmPass ? report->warmPass : report->firstPass;
    if (m_shown.get() != &pass->timeline) {
        m_shown = {pass, &pass->timeline};
        m_chart->setLanes(std::make_shared<Lanes>(m_shown));
        m_events->setTimeline(m_shown);
    }
    m_view->setStale(m_bench.areResultsStale());
    showCosts(*report);
    showContent();
}

void TimelinePanel::showCosts(const RunReport& report) {
    const std::vector<Cost> costs = costsOf(report);
    while (m_costs->count() < 2 * std::ssize(costs)) {
        auto* value = new Label;
        value->setFont(strongFont());
        value->setContentsMargins(0, 0, 10, 0);
        m_costs->addWidget(new Label({}, &Colors::dim));
        m_costs->addWidget(value);
    }
    for (int index = 0; index < m_costs->count(); ++index) {
        auto* label = static_cast<Label*>(m_costs->itemAt(index)->widget());
        const Cost* cost = index / 2 < std::ssize(costs) ? &costs[index / 2] : nullptr;
        label->setVisible(cost != nullptr);
        if (cost != nullptr) {
            label->setText(qs(index % 2 == 0 ? cost->label : cost->value));
            label->setToolTip(qs(cost->label + ": " + cost->detail));
            label->setColor(index % 2 == 0 || m_bench.areResultsStale() ? &Colors::dim
                                                                        : &Colors::text);
        }
    }
}

} // namespace kiln
