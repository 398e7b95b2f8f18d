#include "timeline/timelinechart.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollArea>

namespace kiln {
namespace {

/// Tells the three phases of a command apart.
class PhaseLegend : public QWidget {
public:
    PhaseLegend() {
        setFont(smallFont());
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    }

    [[nodiscard]] QSize sizeHint() const override {
        int width = 0;
        for (const auto& [name, thickness] : m_phases)
            width += widthOf(name);
        return {width, 0};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(colors().dim);
        for (int x = 0; const auto& [name, thickness] : m_phases) {
            painter.fillRect(x, (height() - thickness) / 2, 14, thickness,
                             blend(colors().dim, colors().panel, thickness == 7 ? 0.55F : 1));
            painter.drawText(QRect(x + 18, 0, width(), height()), Qt::AlignVCenter, name);
            x += widthOf(name);
        }
    }

private:
    [[nodiscard]] int widthOf(const QString& name) const {
        return 28 + fontMetrics().horizontalAdvance(name);
    }

    std::array<std::pair<QString, int>, 3> m_phases{
        {{tr("queued"), 2}, {tr("submitted"), 7}, {tr("running"), 13}}};
};

/// How busy the host and the devices are over the whole time, and which part is in view.
class OverviewStrip : public QWidget {
public:
    explicit OverviewStrip(TimelineView& view) : m_view(view) {
        setFixedHeight(22);
        setAccessibleName(tr("Overview"));
        setToolTip(tr(
            "The whole time: the host's work above, the devices' below. Drag to move the view."));
        connect(&view, &TimelineView::viewChanged, this, qOverload<>(&QWidget::update));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QRectF area = strip();
        painter.fillRect(area, colors().currentLine);
        const double step = area.width() / Lanes::loadBins;
        for (const bool host : {true, false}) {
            const double room = area.height() * (host ? 0.35 : 0.65);
            for (double x = area.left(); const float load : m_view.lanes()->loadOf(host)) {
                const double height = load > 0 ? std::clamp(load * room, 1.5, room) : 0;
                painter.fillRect(QRectF(x, host ? area.top() : area.bottom() - height,
                                        std::max(1.0, step), height),
                                 host ? colors().host : colors().kernel);
                x += step;
            }
        }
        const double scale = area.width() / whole();
        const QRectF shown(area.left() + m_view.viewport().start * scale, area.top(),
                           std::clamp(m_view.viewport().length * scale, 2.0, area.width()),
                           area.height());
        QColor veil = colors().panel;
        veil.setAlphaF(0.6F);
        painter.fillRect(QRectF(area.topLeft(), shown.bottomLeft()), veil);
        painter.fillRect(QRectF(shown.topRight(), area.bottomRight()), veil);
        painter.setPen(m_view.viewport().length < whole() ? colors().accent : colors().border);
        painter.drawRect(shown);
        painter.setFont(smallFont());
        painter.setPen(colors().dim);
        painter.drawText(QRectF(10, 0, area.left() - 10, height()), Qt::AlignVCenter, tr("All"));
    }

    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override {
        const double length = m_view.viewport().length;
        m_view.moveTo((event->position().x() - strip().left()) / strip().width() * whole() -
                          length / 2,
                      length);
    }

private:
    [[nodiscard]] QRectF strip() const {
        return {m_view.gutter(), 2, m_view.viewport().width, height() - 4.0};
    }
    [[nodiscard]] double whole() const {
        return static_cast<double>(m_view.lanes()->end().count());
    }

    TimelineView& m_view;
};

} // namespace

TimelineChart::TimelineChart()
    : m_legend(new PhaseLegend),
      m_only(toggleButton(tr("Only These"), tr("Hide all that does not match"),
                          [this] { search(); })) {
    m_tools->setLayout(
        row({iconButton("add", tr("Zoom in (+)"), [this] { m_view->zoomBy(2); }),
             iconButton("minus", tr("Zoom out (-)"), [this] { m_view->zoomBy(0.5); }),
             iconButton("fit", tr("Show everything (0)"), [this] { m_view->zoomToFit(); })},
            {}));
    auto* lanes = new QScrollArea;
    lanes->setFrameShape(QFrame::NoFrame);
    lanes->setWidgetResizable(true);
    lanes->setFocusPolicy(Qt::NoFocus);
    lanes->setWidget(m_view);
    m_query->setAccessibleName(tr("Find in the timeline"));
    m_query->setPlaceholderText(tr("Find by name"));
    m_query->setToolTip(tr("Enter goes to the next match, and Shift+Enter to the one before"));
    m_query->setClearButtonEnabled(true);
    m_query->setFixedWidth(150);
    m_status->setFont(smallFont());
    m_found->setFont(smallFont());
    QHBoxLayout* foot = row({m_legend, m_status, m_found, m_only, m_query}, {10, 2, 8, 3});
    foot->setStretch(1, 1);
    stack(this, {new OverviewStrip(*m_view), lanes})->addLayout(foot);

    connect(m_query, &QLineEdit::textChanged, this, &TimelineChart::search);
    connect(m_query, &QLineEdit::returnPressed, this, [this] {
        m_view->findNext(!QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
    });
    connect(m_view, &TimelineView::selectionChanged, this, &TimelineChart::showStatus);
    connect(m_view, &TimelineView::viewChanged, this, &TimelineChart::showStatus);
    search();
}

void TimelineChart::resizeEvent(QResizeEvent* /*event*/) {
    m_legend->setVisible(width() > 3 * m_legend->sizeHint().width());
}

void TimelineChart::setLanes(std::shared_ptr<const Lanes> lanes) {
    m_view->setLanes(std::move(lanes));
    search();
}

void TimelineChart::search() {
    const QString query = m_query->text().trimmed();
    m_only->setHidden(query.isEmpty());
    m_found->setHidden(query.isEmpty());
    if (query.isEmpty())
        return m_view->setMatches({}, false);
    m_searches.start(
        [lanes = m_view->lanes(), query] {
            return std::make_shared<const std::vector<Track>>(lanes->matching(query.toStdString()));
        },
        [this, lanes = m_view->lanes(), query](const TimelineView::Matches& matches) {
            if (lanes != m_view->lanes() || query != m_query->text().trimmed())
                return;
            std::size_t count = 0;
            for (const Track& track : *matches)
                count += track.kind != Track::Kind::Waiting ? track.spans.size() : 0;
            m_found->setText(tr("%1 found").arg(qs(formatCount(count))));
            m_view->setMatches(matches, m_only->isChecked());
        });
}

void TimelineChart::showStatus() {
    const Lanes& lanes = *m_view->lanes();
    const auto span = m_view->selected();
    const QString chosen =
        span ? qs(describe(lanes.timeline(), *span)).replace("\n", " · ") : QString();
    if (const auto range = m_view->range())
        m_status->setText(tr("%1 from %2 on; %3 start in it. %4")
                              .arg(qs(formatDuration(range->length())),
                                   qs(formatDuration(range->start)),
                                   qs(counted(lanes.commandsIn(*range), "command")), chosen));
    else if (span)
        m_status->setText(chosen);
    else
        m_status->setText(tr("Wheel: zoom · Drag: pan · Shift+drag: measure"));
}

} // namespace kiln
