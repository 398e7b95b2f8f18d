#include "timeline/timelinepanel.h"

#include "workflow/verdict.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollArea>
#include <QSplitter>

namespace kiln {
namespace {

/// Tells the three phases of a command apart.
class Legend : public QWidget {
public:
    Legend() {
        setFont(smallFont());
        setFixedHeight(fontMetrics().height() + 8);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const std::array phases{std::pair(tr("queued"), 2), std::pair(tr("submitted"), 7),
                                std::pair(tr("running"), 13)};
        QPainter painter(this);
        painter.setPen(colors().dim);
        int x = 10;
        for (const auto& [name, thickness] : phases) {
            painter.fillRect(x, (height() - thickness) / 2, 18, thickness,
                             blend(colors().dim, colors().panel, thickness == 7 ? 0.55F : 1));
            painter.drawText(QRect(x + 23, 0, width(), height()), Qt::AlignVCenter, name);
            x += 37 + fontMetrics().horizontalAdvance(name);
        }
        const QString help = tr("Wheel: zoom · Drag: pan · Double-click: fit");
        if (x + fontMetrics().horizontalAdvance(help) + 20 < width())
            painter.drawText(rect().adjusted(0, 0, -10, 0), Qt::AlignVCenter | Qt::AlignRight,
                             help);
    }
};

} // namespace

TimelinePanel::TimelinePanel(Workbench& bench, Selection& selection)
    : m_bench(bench),
      m_pass(new Segments({tr("Warm Pass"), tr("First Pass")}, [this] { invalidate(); })) {
    m_pass->button(0)->setToolTip(tr("A later pass, with nothing left to compile"));
    m_pass->button(1)->setToolTip(
        tr("The first pass, with the build and the driver's compile at the first launch"));
    QHBoxLayout* top =
        row({nullptr, m_pass, iconButton("add", tr("Zoom in (+)"), [this] { m_view->zoomBy(2); }),
             iconButton("minus", tr("Zoom out (-)"), [this] { m_view->zoomBy(0.5); }),
             iconButton("fit", tr("Show everything (0)"), [this] { m_view->zoomToFit(); })},
            {10, 6, 8, 4});
    top->insertLayout(0, m_costs);

    auto* lanes = new QScrollArea;
    lanes->setFrameShape(QFrame::NoFrame);
    lanes->setWidgetResizable(true);
    lanes->setFocusPolicy(Qt::NoFocus);
    lanes->setWidget(m_view);
    auto* chart = new QWidget;
    stack(chart, {lanes})->addWidget(new Legend);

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
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setDefaultSectionSize(
        m_table->fontMetrics().horizontalAdvance("Submitted") + 14);
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);

    auto* splitter = new QSplitter;
    splitter->addWidget(chart);
    splitter->addWidget(m_table);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({640, 340});
    stack(content(), {top, splitter});

    connect(&bench, &Workbench::stateChanged, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::reportChanged, this, &LazyPanel::invalidate);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                m_view->selectEvent(current.isValid() ? std::optional(current.row())
                                                      : std::nullopt);
            });
    connect(m_view, &TimelineView::selectionChanged, this, [this, &selection] {
        const auto event = m_view->selectedEvent();
        m_table->setCurrentIndex(event ? m_events->index(static_cast<int>(*event), 0)
                                       : QModelIndex());
        selection.selectField(event ? m_shown->events[*event].what->origin : FieldPath());
    });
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
        m_view->setTimeline(m_shown);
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
