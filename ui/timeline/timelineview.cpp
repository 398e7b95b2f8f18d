#include "timeline/timelineview.h"

#include "common/widgets.h"
#include "exchange/studycharts.h"

#include <QScrollArea>
#include <QTimer>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace kiln {
namespace {

constexpr double shortestView = 200; // nanoseconds

} // namespace

TimelineView::TimelineView() {
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Timeline"));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void TimelineView::setLanes(std::shared_ptr<const Lanes> lanes) {
    m_lanes = std::move(lanes);
    m_matches.reset();
    m_selected.reset();
    m_dependents.clear();
    m_range.reset();
    arrange();
    zoomToFit();
    // Once the scroll area has its new size.
    QTimer::singleShot(0, this, [this] {
        if (!m_lanes->timeline().events.empty())
            scrollTo({false, 0});
    });
}

void TimelineView::setMatches(Matches matches, bool hidesOthers) {
    m_matches = std::move(matches);
    m_hidesOthers = hidesOthers;
    arrange();
    update();
}

void TimelineView::arrange() {
    constexpr double waitingHeight = 7;
    constexpr double rightMargin = 10;
    const std::vector<Lane>& lanes = m_lanes->all();
    const std::vector<Track>& tracks = shownTracks();
    m_gutter = 0;
    for (const Lane& lane : lanes)
        m_gutter =
            std::clamp<double>(fontMetrics().horizontalAdvance(qs(lane.name)) + 22, m_gutter, 170);
    m_view.width = std::max(1.0, width() - m_gutter - rightMargin);
    m_trackAreas.assign(tracks.size(), {});
    m_laneAreas.assign(lanes.size(), {});
    double y = rulerHeight();
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        QRectF& lane = m_laneAreas[track.lane];
        if (const bool isFirst = index == 0 || tracks[index - 1].lane != track.lane;
            isFirst && !lanes[track.lane].heading.empty())
            y += fontMetrics().height() + 4;
        if (lane.isNull())
            lane.moveTop(y);
        if (track.spans.empty() && &tracks != &m_lanes->tracks())
            continue;
        m_trackAreas[index] = {m_gutter, lane.isNull() ? y + lanePadding : y - lanePadding + 2,
                               m_view.width,
                               track.kind == Track::Kind::Waiting ? waitingHeight : rulerHeight()};
        y = m_trackAreas[index].bottom() + lanePadding;
        lane.setSize({static_cast<double>(width()), y - lane.top()});
    }
    setMinimumHeight(static_cast<int>(y));
    Q_EMIT viewChanged();
}

void TimelineView::moveTo(double start, double length) {
    const double end = std::max(shortestView, inNanoseconds(m_lanes->end()));
    m_view.length = std::clamp(length, shortestView, end);
    m_view.start = std::clamp(start, 0.0, end - m_view.length);
    update();
    Q_EMIT viewChanged();
}

void TimelineView::zoomToFit() {
    moveTo(0, inNanoseconds(m_lanes->end()));
}

void TimelineView::zoomTo(Stretch stretch) {
    moveTo(inNanoseconds(stretch.start - stretch.length() / 4),
           1.5 * inNanoseconds(stretch.length()));
}

void TimelineView::zoomBy(double factor, std::optional<double> x) {
    const double anchor =
        std::clamp(x.value_or(m_gutter + m_view.width / 2) - m_gutter, 0.0, m_view.width);
    const double length = std::max(m_view.length / factor, shortestView);
    moveTo(m_view.timeAt(anchor) - anchor / m_view.width * length, length);
}

void TimelineView::measure(std::optional<Stretch> range) {
    m_range = range;
    update();
    Q_EMIT viewChanged();
}

std::optional<std::uint32_t> TimelineView::selectedEvent() const {
    const std::uint32_t event = m_selected ? m_lanes->eventOf(*m_selected) : noIndex;
    return event != noIndex ? std::optional(event) : std::nullopt;
}

void TimelineView::select(std::optional<SpanId> span) {
    if (std::exchange(m_selected, span) == span)
        return;
    m_dependents.clear();
    if (const auto event = selectedEvent())
        std::ranges::copy_if(m_lanes->timeline().waits, std::back_inserter(m_dependents),
                             [&](const Wait& wait) { return wait.on == *event; });
    if (span) {
        const Stretch stretch = m_lanes->stretchOf(*span);
        if (m_view.xOf(stretch.end) < 0 || m_view.xOf(stretch.start) > m_view.width)
            moveTo(inNanoseconds(stretch.start) - m_view.length / 2, m_view.length);
        if (const auto event = selectedEvent())
            scrollTo({false, *event});
        scrollTo(*span);
    }
    update();
    Q_EMIT selectionChanged();
}

void TimelineView::scrollTo(SpanId span) {
    if (auto* area = qobject_cast<QScrollArea*>(parentWidget()->parentWidget())) {
        const QRect row = rectOf(span).toRect();
        area->ensureVisible(0, row.bottom(), 0, static_cast<int>(lanePadding));
        area->ensureVisible(0, row.top(), 0, static_cast<int>(rulerHeight()));
    }
}

void TimelineView::findNext(bool forwards) {
    constexpr double leastShare = 1.0 / 40;
    const auto next =
        m_matches ? m_lanes->neighbourIn(*m_matches, m_selected, forwards) : std::nullopt;
    if (!next)
        return;
    const Stretch stretch = m_lanes->stretchOf(*next);
    if (const double length = inNanoseconds(stretch.length()) / leastShare; length < m_view.length)
        moveTo(inNanoseconds(stretch.start) - length / 2, length);
    select(next);
}

void TimelineView::stepAlong(bool forwards) {
    const std::uint32_t track = m_selected ? m_lanes->trackOf(*m_selected) : noIndex;
    const std::span tracks(shownTracks());
    select(m_lanes->neighbourIn(track != noIndex ? tracks.subspan(track, 1) : tracks, m_selected,
                                forwards));
}

void TimelineView::stepAcross(int rows) {
    if (!m_selected || m_lanes->trackOf(*m_selected) == noIndex)
        return stepAlong(true);
    const std::span tracks(shownTracks());
    const auto distance = [from = m_lanes->stretchOf(*m_selected).start, this](SpanId span) {
        return std::chrono::abs(m_lanes->stretchOf(span).start - from);
    };
    for (std::size_t row = std::ptrdiff_t{m_lanes->trackOf(*m_selected)} + rows;
         row < tracks.size(); row += rows) {
        const auto before = m_lanes->neighbourIn(tracks.subspan(row, 1), m_selected, false);
        const auto after = m_lanes->neighbourIn(tracks.subspan(row, 1), m_selected, true);
        if (before && after)
            return select(std::ranges::min(*after, *before, {}, distance));
    }
}

QRectF TimelineView::rectOf(SpanId span) const {
    const std::uint32_t track = m_lanes->trackOf(span);
    if (track == noIndex)
        return {};
    const Stretch stretch = m_lanes->stretchOf(span);
    const double left = std::clamp(m_view.xOf(stretch.start), -4.0, m_view.width + 4);
    return {m_gutter + left, m_trackAreas[track].top(),
            std::max(1.0, std::min(m_view.width + 4, m_view.xOf(stretch.end)) - left),
            m_trackAreas[track].height()};
}

Nanoseconds TimelineView::timeAt(QPointF position) const {
    return Nanoseconds(
        std::llround(m_view.timeAt(std::clamp(position.x() - m_gutter, 0.0, m_view.width))));
}

std::optional<TimelineView::Hit> TimelineView::hitAt(QPointF position) const {
    constexpr double reach = 3;
    const auto area = std::ranges::find_if(m_trackAreas, [&](const QRectF& each) {
        return each.adjusted(0, -1, 0, 1).contains(position);
    });
    if (area == m_trackAreas.end())
        return std::nullopt;
    const Track& track = shownTracks()[area - m_trackAreas.begin()];
    const auto distance = [x = position.x() - m_gutter](const Bar& bar) {
        return std::max({0.0, bar.left - x, x - bar.right});
    };
    const std::vector<Bar> bars = layOutTrack(*m_lanes, track, m_view);
    const auto nearest = std::ranges::min_element(bars, {}, distance);
    if (nearest == bars.end() || distance(*nearest) > reach)
        return std::nullopt;
    return Hit{{track.kind == Track::Kind::Host, track.spans[nearest->first]}, *nearest};
}

QString TimelineView::tipAt(QPointF position) const {
    const auto hit = hitAt(position);
    if (hit && hit->bar.count > 1)
        return tr("%1 spans. Zoom in to tell them apart.").arg(qs(formatCount(hit->bar.count)));
    return hit ? qs(describe(m_lanes->timeline(), hit->first)) : QString();
}

bool TimelineView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())).replace("pre-wrap", "pre"),
                       this);
    return true;
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->position().x() < m_gutter)
        event->ignore(); // It scrolls the lanes.
    else if (const int sideways =
                 event->modifiers().testFlag(Qt::ShiftModifier) ? turn.y() : turn.x();
             sideways != 0)
        moveTo(m_view.start - sideways / 1200.0 * m_view.length, m_view.length);
    else
        zoomBy(std::pow(1.3, turn.y() / 120.0), event->position().x());
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->position();
    m_startWhenPressed = m_view.start;
    m_dragged = false;
    m_measuring =
        event->modifiers().testFlag(Qt::ShiftModifier) || m_pressed.y() + y() < rulerHeight();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const double distance = event->position().x() - m_pressed.x();
    m_dragged = m_dragged || std::abs(distance) > 4;
    if (m_dragged && m_measuring)
        measure(std::make_from_tuple<Stretch>(
            std::minmax({timeAt(m_pressed), timeAt(event->position())})));
    else if (m_dragged)
        moveTo(m_startWhenPressed - distance / m_view.width * m_view.length, m_view.length);
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (m_dragged)
        return;
    const auto hit = hitAt(event->position());
    measure({});
    select(hit ? std::optional(hit->first) : std::nullopt);
    if (hit && hit->bar.count == 1)
        Q_EMIT activated();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    m_dragged = true; // The release that follows selects nothing.
    const auto hit = hitAt(event->position());
    hit ? zoomTo({timeAt({m_gutter + hit->bar.left, 0}), timeAt({m_gutter + hit->bar.right, 0})})
        : zoomToFit();
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int step = event->key() == Qt::Key_Left || event->key() == Qt::Key_Up ? -1 : 1;
    const auto chosen = m_selected ? std::optional(m_lanes->stretchOf(*m_selected)) : std::nullopt;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_Minus:
        return zoomBy(event->key() == Qt::Key_Minus ? 1 / 1.5 : 1.5,
                      m_selected ? std::optional(rectOf(*m_selected).center().x()) : std::nullopt);
    case Qt::Key_Home:
    case Qt::Key_0:
        return zoomToFit();
    case Qt::Key_Z:
        return zoomTo(m_range.value_or(chosen.value_or(Stretch{{}, m_lanes->end()})));
    case Qt::Key_M:
        return measure(m_range && chosen ? Stretch{std::min(m_range->start, chosen->start),
                                                   std::max(m_range->end, chosen->end)}
                                         : chosen);
    case Qt::Key_Escape:
        return m_range ? measure({}) : select({});
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return Q_EMIT activated();
    case Qt::Key_Up:
    case Qt::Key_Down:
        return stepAcross(step);
    case Qt::Key_Left:
    case Qt::Key_Right:
        return event->modifiers().testFlag(Qt::ShiftModifier)
                   ? moveTo(m_view.start + step * m_view.length / 5, m_view.length)
                   : stepAlong(step > 0);
    default:
        QWidget::keyPressEvent(event);
    }
}

} // namespace kiln
