#include "timeline/timelineview.h"

#include "common/widgets.h"

#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace kiln {
namespace {

constexpr double lanePadding = 5;
constexpr double waitingHeight = 7;
constexpr double rightMargin = 10;
constexpr double shortestView = 200; // nanoseconds

QString durationOf(Nanoseconds from, Nanoseconds to) {
    return qs(formatDuration(to - from));
}

} // namespace

TimelineView::TimelineView() {
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Timeline"));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void TimelineView::setTimeline(std::shared_ptr<const Timeline> timeline) {
    m_timeline = std::move(timeline);
    m_lanes = lanesOf(*m_timeline);
    m_selected.reset();
    m_end = shortestView;
    for (const HostSpan& span : m_timeline->host)
        m_end = std::max(m_end, static_cast<double>(span.end.count()));
    arrange();
    zoomToFit();
}

void TimelineView::arrange() {
    const double barHeight = fontMetrics().height() + 8;
    m_gutter = 0;
    for (const Lane& lane : m_lanes)
        m_gutter =
            std::clamp<double>(fontMetrics().horizontalAdvance(qs(lane.name)) + 22, m_gutter, 150);
    m_view.width = std::max(1.0, width() - m_gutter - rightMargin);
    m_rows.clear();
    m_laneAreas.clear();
    double y = barHeight;
    for (const Lane& lane : m_lanes) {
        const double top = std::exchange(y, y + lanePadding);
        for (const Track& track : lane.tracks) {
            m_rows.push_back({&track,
                              {m_gutter, y, m_view.width,
                               track.kind == Track::Kind::Waiting ? waitingHeight : barHeight}});
            y += m_rows.back().area.height() + 2;
        }
        y += lanePadding - 2;
        m_laneAreas.emplace_back(0, top, width(), y - top);
    }
    setMinimumHeight(static_cast<int>(y));
}

void TimelineView::moveTo(double start, double length) {
    m_view.length = std::clamp(length, shortestView, m_end);
    m_view.start = std::clamp(start, 0.0, m_end - m_view.length);
    update();
}

void TimelineView::zoomToFit() {
    moveTo(0, m_end);
}

void TimelineView::zoomBy(double factor, std::optional<double> x) {
    const double anchor =
        std::clamp(x.value_or(m_gutter + m_view.width / 2) - m_gutter, 0.0, m_view.width);
    const double length = std::clamp(m_view.length / factor, shortestView, m_end);
    moveTo(m_view.timeAt(anchor) - anchor / m_view.width * length, length);
}

void TimelineView::selectEvent(std::optional<std::uint32_t> event) {
    if (std::exchange(m_selected, event) == event)
        return;
    if (event) {
        const Timestamps& times = m_timeline->events[*event].times;
        if (m_view.xOf(times.end) < 0 || m_view.xOf(times.start) > m_view.width)
            moveTo(static_cast<double>(times.start.count()) - m_view.length / 2, m_view.length);
    }
    update();
    Q_EMIT selectionChanged();
}

QRectF TimelineView::rectOf(std::uint32_t event) const {
    const Timestamps& times = m_timeline->events[event].times;
    for (const Row& row : m_rows) {
        const auto starting =
            std::ranges::equal_range(row.track->spans, times.start, {}, &Track::Span::start);
        if (row.track->kind == Track::Kind::Running &&
            std::ranges::count(starting, event, &Track::Span::index) > 0) {
            const double left = std::max(-4.0, m_view.xOf(times.start));
            return {m_gutter + left, row.area.top(),
                    std::max(1.0, std::min(m_view.width + 4, m_view.xOf(times.end)) - left),
                    row.area.height()};
        }
    }
    return {};
}

std::optional<TimelineView::Hit> TimelineView::hitAt(QPointF position) const {
    constexpr double reach = 3;
    const double x = position.x() - m_gutter;
    const auto distance = [x](const Bar& bar) {
        return std::max({0.0, bar.left - x, x - bar.right});
    };
    for (const Row& row : m_rows) {
        const std::vector<Bar> bars = row.area.adjusted(0, -1, 0, 1).contains(position)
                                          ? layOutTrack(*row.track, m_view)
                                          : std::vector<Bar>();
        if (const auto nearest = std::ranges::min_element(bars, {}, distance);
            nearest != bars.end() && distance(*nearest) <= reach)
            return Hit{row.track, *nearest};
    }
    return std::nullopt;
}

QString TimelineView::tipAt(QPointF position) const {
    const auto hit = hitAt(position);
    if (!hit)
        return {};
    if (hit->bar.count > 1)
        return tr("%1 spans. Zoom in to tell them apart.").arg(qs(formatCount(hit->bar.count)));
    if (hit->track->kind == Track::Kind::Host) {
        const HostSpan& span = m_timeline->host[hit->index()];
        return tr("Host: %1\n%2").arg(qs(span.name), durationOf(span.start, span.end));
    }
    const Event& event = m_timeline->events[hit->index()];
    const auto& [queued, submit, start, end] = event.times;
    const std::string size =
        event.what->kind == EventKind::Kernel
            ? describe(event.what->shape)
            : formatBytes(event.what->bytes) + " at " + formatRate(event.what->bytes, end - start);
    return tr("%1 %2\n%3\nQueued for %4, submitted for %5, running for %6%7")
        .arg(qs(nameOf(event.what->kind)), qs(event.what->name), qs(size),
             durationOf(queued, submit), durationOf(submit, start), durationOf(start, end),
             event.trusted
                 ? QString()
                 : tr("\nThe driver's timestamps were impossible; these are the host's."));
}

bool TimelineView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())).replace("pre-wrap", "pre"),
                       this);
    return true;
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    const Colors& theme = colors();
    QPainter painter(this);
    painter.fillRect(rect(), theme.panel);
    for (std::size_t index = 0; index < m_lanes.size(); ++index) {
        const QRectF area = m_laneAreas[index];
        painter.fillRect(area, index % 2 == 0 ? theme.currentLine : theme.panel);
        painter.setPen(theme.dim);
        const QRectF title(10, area.top() + lanePadding, m_gutter - 14,
                           m_rows.front().area.height());
        painter.drawText(title, Qt::AlignVCenter,
                         fontMetrics().elidedText(qs(m_lanes[index].name), Qt::ElideRight,
                                                  static_cast<int>(title.width())));
    }
    painter.setFont(smallFont());
    painter.setClipRect(QRectF(m_gutter, 0, width(), height()));
    paintRuler(painter);
    painter.setClipRect(QRectF(m_gutter - 1, 0, m_view.width + 3, height()));
    for (const Row& row : m_rows) {
        for (const Bar& bar : layOutTrack(*row.track, m_view))
            paintBar(painter, row, bar);
    }
    if (const QRectF chosen = m_selected ? rectOf(*m_selected) : QRectF(); chosen.isValid()) {
        // The selected command shows its wait in any case, as a line that leads up to it.
        const double queued =
            std::max(-4.0, m_view.xOf(m_timeline->events[*m_selected].times.queued)) + m_gutter;
        painter.setPen(QPen(theme.text, 1, Qt::DotLine));
        painter.drawLine(QPointF(queued, chosen.bottom() + 1),
                         QPointF(chosen.left(), chosen.bottom() + 1));
        painter.setPen(QPen(theme.text, 2));
        painter.drawRect(chosen);
    }
}

void TimelineView::paintRuler(QPainter& painter) const {
    const std::vector<Nanoseconds> ticks = ticksOf(m_view, 80);
    for (const Nanoseconds tick : ticks) {
        const double x = std::round(m_gutter + m_view.xOf(tick));
        painter.fillRect(QRectF(x, 6, 1, height()), blend(colors().border, colors().panel, 0.6F));
        const QString label =
            qs(tickLabel(tick, ticks.size() > 1 ? ticks[1] - ticks[0] : Nanoseconds(1)));
        painter.setPen(colors().dim);
        if (x + 4 + painter.fontMetrics().horizontalAdvance(label) < width())
            painter.drawText(QPointF(x + 4, fontMetrics().ascent() + 4), label);
    }
}

void TimelineView::paintBar(QPainter& painter, const Row& row, const Bar& bar) const {
    const Colors& theme = colors();
    const std::uint32_t index = row.track->spans[bar.first].index;
    const double left = std::max(bar.left, -2.0);
    const double width = std::min(bar.right, m_view.width + 2) - left;
    const QRectF area(m_gutter + left, row.area.top(), width > 4 ? width - 1 : width,
                      row.area.height());
    if (row.track->kind == Track::Kind::Waiting)
        return paintWaiting(painter, m_timeline->events[index], area);

    const bool host = row.track->kind == Track::Kind::Host;
    const QColor fill = host ? theme.of(m_timeline->host[index].activity)
                             : theme.of(m_timeline->events[index].what->kind);
    painter.fillRect(area, m_stale ? blend(theme.host, theme.panel, host ? 0.25F : 0.45F) : fill);
    if (bar.count > 1 || area.width() < 28)
        return;
    const Track::Span& span = row.track->spans[bar.first];
    QString label = qs(host ? m_timeline->host[index].name : m_timeline->events[index].what->name);
    if (!host && m_timeline->events[index].what->kind != EventKind::Kernel)
        label.prepend(qs(nameOf(m_timeline->events[index].what->kind)) + " ");
    const QString timed = label + "  " + durationOf(span.start, span.end);
    const int room = static_cast<int>(area.width()) - 8;
    painter.setPen(m_stale ? theme.text : inkOn(fill));
    painter.drawText(area.adjusted(4, 0, -2, 0), Qt::AlignVCenter,
                     painter.fontMetrics().horizontalAdvance(timed) <= room
                         ? timed
                         : painter.fontMetrics().elidedText(label, Qt::ElideRight, room));
}

/// Queued is a thin line, and submitted a thick one.
void TimelineView::paintWaiting(QPainter& painter, const Event& event, const QRectF& area) const {
    const QColor color = m_stale ? colors().host : colors().of(event.what->kind);
    const double submit =
        std::clamp(m_gutter + m_view.xOf(event.times.submit), area.left(), area.right());
    painter.fillRect(QRectF(area.left(), area.center().y() - 1, submit - area.left(), 1.5), color);
    painter.fillRect(QRectF(area.left(), area.top(), 1, area.height()), color);
    painter.fillRect(
        QRectF(submit, area.top(), std::max(1.0, area.right() - submit), area.height()),
        blend(color, colors().panel, 0.55F));
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (const int sideways = event->modifiers().testFlag(Qt::ShiftModifier) ? turn.y() : turn.x();
        sideways != 0)
        moveTo(m_view.start - sideways / 1200.0 * m_view.length, m_view.length);
    else
        zoomBy(std::pow(1.3, turn.y() / 120.0), event->position().x());
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->position();
    m_startWhenPressed = m_view.start;
    m_dragged = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const double distance = event->position().x() - m_pressed.x();
    m_dragged = m_dragged || std::abs(distance) > 4;
    if (m_dragged)
        moveTo(m_startWhenPressed - distance / m_view.width * m_view.length, m_view.length);
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto hit = hitAt(event->position()); !m_dragged)
        selectEvent(hit && hit->track->kind != Track::Kind::Host ? std::optional(hit->index())
                                                                 : std::nullopt);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    m_dragged = true; // The release that follows selects nothing.
    const auto hit = hitAt(event->position());
    if (!hit)
        return zoomToFit();
    const double length = (hit->bar.right - hit->bar.left) / m_view.width * m_view.length;
    moveTo(m_view.timeAt(hit->bar.left) - length / 4, length * 1.5);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const auto count = static_cast<std::uint32_t>(m_timeline ? m_timeline->events.size() : 0);
    const int step = event->key() == Qt::Key_Left ? -1 : 1;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(1.5);
    case Qt::Key_Minus:
        return zoomBy(1 / 1.5);
    case Qt::Key_Home:
    case Qt::Key_0:
        return zoomToFit();
    case Qt::Key_Left:
    case Qt::Key_Right:
        if (event->modifiers().testFlag(Qt::ShiftModifier))
            moveTo(m_view.start + step * m_view.length / 5, m_view.length);
        else if (count > 0)
            selectEvent(m_selected ? (*m_selected + count + step) % count : 0);
        return;
    default:
        QWidget::keyPressEvent(event);
    }
}

} // namespace kiln
