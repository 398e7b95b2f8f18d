#include "buffers/bufferchart.h"

#include "common/widgets.h"
#include "data/units.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace kiln {
namespace {

constexpr std::uint32_t lineBins = 400;
constexpr std::uint32_t histogramBars = 64;
constexpr double fewestShown = 8;

QString shown(double value) {
    return QString::number(value, 'g', 7);
}

/// Ticks on round numbers, with enough digits to differ.
void setTicks(QValueAxis* axis, Range range, double wanted, bool whole) {
    const double step = std::max(roundStep((range.high - range.low) / wanted), whole ? 1.0 : 0.0);
    const double digits = std::log10(std::max(-range.low, range.high) / step) + 2;
    // Fixed ticks in between, because a new range with the old spacing could ask for millions.
    axis->setTickType(QValueAxis::TicksFixed);
    axis->setRange(range.low, range.high);
    axis->setTickAnchor(0);
    axis->setTickInterval(step);
    axis->setLabelFormat(whole ? QString("%.0f")
                               : QString("%.%1g").arg(std::clamp(static_cast<int>(digits), 6, 15)));
    axis->setTickType(QValueAxis::TicksDynamic);
}

} // namespace

BufferChart::BufferChart(Mode mode, Readout readout)
    : m_mode(mode),
      m_readout(std::move(readout)),
      m_upper(new QLineSeries(this)),
      m_lower(new QLineSeries(this)),
      m_area(new QAreaSeries(m_upper, m_lower)),
      m_x(new QValueAxis),
      m_y(new QValueAxis) {
    setFrameShape(QFrame::NoFrame);
    setAccessibleName(mode == Mode::Line ? tr("Line plot") : tr("Histogram"));
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({2, 6, 14, 0});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addSeries(m_area);
    chart()->addAxis(m_x, Qt::AlignBottom);
    chart()->addAxis(m_y, Qt::AlignLeft);
    m_x->setTitleText(mode == Mode::Line ? tr("Index") : tr("Value"));
    m_y->setTitleText(mode == Mode::Line ? tr("Value") : tr("Count"));
    for (QValueAxis* axis : {m_x, m_y}) {
        m_area->attachAxis(axis);
        axis->setLabelsFont(smallFont());
        axis->setTitleFont(smallFont());
        axis->setTruncateLabels(false);
    }
    applyTheme();
}

void BufferChart::applyTheme() {
    const Colors& theme = colors();
    setBackgroundBrush(theme.panel);
    m_area->setPen(QPen(theme.write, 1));
    m_area->setBrush(blend(theme.write, theme.panel, 0.45F));
    for (QValueAxis* axis : {m_x, m_y}) {
        axis->setLabelsColor(theme.dim);
        axis->setTitleBrush(theme.dim);
        axis->setLinePenColor(theme.border);
        axis->setGridLineColor(blend(theme.border, theme.panel, 0.6F));
    }
}

void BufferChart::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        applyTheme();
    QChartView::changeEvent(event);
}

void BufferChart::view(const Viewing& viewing) {
    const bool same = viewing.hasSameLayout(m_viewing);
    m_viewing = viewing;
    if (m_mode == Mode::Line)
        return showRange(same ? m_first : 0,
                         same ? m_count : static_cast<double>(viewing.buffer().elements()));
    m_line.ask(viewing.report->worker, HistogramQuery{viewing.series, histogramBars},
               [this](const Outcome<Histogram>& histogram) {
                   plotHistogram(histogram.value_or(Histogram()));
               });
}

void BufferChart::goTo(std::uint64_t element) {
    const double count = std::min<double>(m_count, 64);
    showRange(static_cast<double>(element) - count / 2, count);
}

void BufferChart::showRange(double first, double count) {
    if (m_mode != Mode::Line || !m_viewing.report)
        return;
    const auto total = static_cast<double>(m_viewing.buffer().elements());
    m_count = std::min(std::max(count, fewestShown), total);
    m_first = std::clamp(first, 0.0, total - m_count);
    const EnvelopeQuery query{m_viewing.series, static_cast<std::uint64_t>(m_first),
                              static_cast<std::uint64_t>(m_first + m_count), lineBins};
    m_line.ask(m_viewing.report->worker, query,
               [this, query](const Outcome<std::vector<Range>>& envelope) {
                   plotEnvelope(query, envelope.value_or(std::vector<Range>()));
               });
}

void BufferChart::plotEnvelope(const EnvelopeQuery& query, const std::vector<Range>& envelope) {
    const auto startOf = [query, bins = envelope.size()](std::size_t bin) {
        return query.first + bin * (query.last - query.first) / bins;
    };
    QList<QPointF> upper;
    QList<QPointF> lower;
    Range extent{HUGE_VAL, -HUGE_VAL};
    for (std::size_t bin = 0; bin < envelope.size(); ++bin) {
        if (const Range& range = envelope[bin]; range.low <= range.high) {
            upper.append({static_cast<double>(startOf(bin)), range.high});
            lower.append({static_cast<double>(startOf(bin)), range.low});
            extent = {std::min(extent.low, range.low), std::max(extent.high, range.high)};
        }
    }
    m_upper->replace(upper);
    m_lower->replace(lower);
    setAxes({static_cast<double>(query.first),
             static_cast<double>(std::max(query.last - 1, query.first + 1))},
            extent);
    m_bins = envelope.size();
    m_describe = [=](std::size_t bin) {
        if (startOf(bin + 1) - startOf(bin) == 1)
            return QString("[%1] = %2")
                .arg(startOf(bin))
                .arg(envelope[bin].low <= envelope[bin].high ? shown(envelope[bin].low)
                                                             : tr("not finite"));
        return tr("[%1] to [%2]: from %3 to %4")
            .arg(startOf(bin))
            .arg(startOf(bin + 1) - 1)
            .arg(shown(envelope[bin].low), shown(envelope[bin].high));
    };
}

void BufferChart::plotHistogram(const Histogram& histogram) {
    const auto edgeOf = [range = histogram.range, bars = histogram.counts.size()](std::size_t bar) {
        return std::lerp(range.low, range.high,
                         static_cast<double>(bar) / static_cast<double>(bars));
    };
    QList<QPointF> outline;
    double tallest = 1;
    for (std::size_t bar = 0; bar < histogram.counts.size(); ++bar) {
        const auto count = static_cast<double>(histogram.counts[bar]);
        outline.append({{edgeOf(bar), 0},
                        {edgeOf(bar), count},
                        {edgeOf(bar + 1), count},
                        {edgeOf(bar + 1), 0}});
        tallest = std::max(tallest, count);
    }
    m_upper->replace(outline);
    m_lower->replace(outline.isEmpty() ? outline : QList{outline.front(), outline.back()});
    setAxes(histogram.range, {0, tallest});
    m_bins = histogram.counts.size();
    m_describe = [=](std::size_t bar) {
        return tr("%1 from %2 to %3")
            .arg(qs(counted(histogram.counts[bar], "value")), shown(edgeOf(bar)),
                 shown(edgeOf(bar + 1)));
    };
}

void BufferChart::setAxes(Range x, Range y) {
    const auto usable = [](Range range) {
        constexpr double largest = 1e300;
        if (!(range.low <= range.high))
            return Range{0, 1};
        range = {std::max(range.low, -largest), std::min(range.high, largest)};
        const double least = std::max(1e-9 * std::max(-range.low, range.high), 1e-11);
        const double margin = range.high == range.low ? std::max(1.0, least) : least;
        return range.high - range.low < least ? Range{range.low - margin, range.high + margin}
                                              : range;
    };
    y = usable(y);
    const double headroom = (y.high - y.low) * 0.05;
    setTicks(m_x, usable(x), 8, m_mode == Mode::Line);
    setTicks(m_y, {m_mode == Mode::Line ? y.low - headroom : 0, y.high + headroom}, 4,
             m_mode == Mode::Histogram);
}

double BufferChart::shareAt(QPointF position) const {
    return (position.x() - chart()->plotArea().left()) / std::max(1.0, chart()->plotArea().width());
}

void BufferChart::wheelEvent(QWheelEvent* event) {
    const double share = std::clamp(shareAt(event->position()), 0.0, 1.0);
    const double count =
        std::max(fewestShown, m_count / std::pow(1.5, event->angleDelta().y() / 120.0));
    showRange(m_first + share * (m_count - count), count);
}

void BufferChart::mousePressEvent(QMouseEvent* event) {
    m_grabbed = m_first + shareAt(event->position()) * m_count;
}

void BufferChart::mouseMoveEvent(QMouseEvent* event) {
    const double share = shareAt(event->position());
    if (event->buttons().testFlag(Qt::LeftButton))
        showRange(m_grabbed - share * m_count, m_count);
    m_readout(share >= 0 && share < 1 && m_bins > 0
                  ? m_describe(static_cast<std::size_t>(share * static_cast<double>(m_bins)))
                  : QString());
}

void BufferChart::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    showRange(0, HUGE_VAL);
}

} // namespace kiln
