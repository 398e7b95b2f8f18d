#include "common/widgets.h"
#include "timeline/timelineview.h"

#include <QPaintEvent>
#include <QPainter>

#include <cmath>

namespace kiln {

/// Paints the view once.
class TimelineView::Painting {
public:
    Painting(TimelineView& view, const QRectF& exposed)
        : m_owner(view),
          m_lanes(*view.m_lanes),
          m_view(view.m_view),
          m_exposed(exposed),
          m_painter(&view) {}

    void paint() {
        m_painter.fillRect(m_exposed, m_theme.panel);
        paintLanes();
        m_painter.setFont(smallFont());
        const std::vector<Nanoseconds> ticks = ticksOf(m_view, 90);
        for (const Nanoseconds tick : ticks)
            m_painter.fillRect(QRectF(std::round(xOf(tick)), 0, 1, m_owner.height()), m_grid);
        m_painter.setClipRect(QRectF(m_owner.m_gutter - 1, 0, m_view.width + 3, m_owner.height()));
        if (m_owner.m_matches && !m_owner.m_hidesOthers)
            paintTracks(m_lanes.tracks(), true);
        paintTracks(m_owner.m_matches ? *m_owner.m_matches : m_lanes.tracks(), m_owner.m_stale);
        paintLinks();
        m_painter.setClipping(false);
        paintHeadings();
        paintRuler(ticks);
        if (m_owner.m_range)
            paintRange(*m_owner.m_range);
    }

private:
    /// With more commands in sight, their arrows would hide them.
    static constexpr std::size_t mostLinked = 24;

    [[nodiscard]] double xOf(Nanoseconds time) const { return m_owner.m_gutter + m_view.xOf(time); }
    [[nodiscard]] QString elided(const QString& text, double room) const {
        return m_painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(room));
    }

    void paintLanes() {
        m_painter.setPen(m_theme.dim);
        for (std::size_t index = 0; index < m_lanes.all().size(); ++index) {
            const QRectF area = m_owner.m_laneAreas[index];
            if (!area.intersects(m_exposed))
                continue;
            m_painter.fillRect(area, index % 2 == 0 ? m_theme.currentLine : m_theme.panel);
            const QRectF title(10, area.top() + lanePadding, m_owner.m_gutter - 14,
                               m_owner.rulerHeight());
            m_painter.drawText(title, Qt::AlignVCenter,
                               elided(qs(m_lanes.all()[index].name), title.width()));
        }
    }

    void paintHeadings() {
        const double height = m_owner.fontMetrics().height() + 4;
        m_painter.setPen(m_theme.text);
        for (std::size_t index = 0; index < m_lanes.all().size(); ++index) {
            const QRectF area(10, m_owner.m_laneAreas[index].top() - height, m_owner.width() - 20,
                              height);
            if (const std::string& heading = m_lanes.all()[index].heading;
                !heading.empty() && area.intersects(m_exposed))
                m_painter.drawText(area, Qt::AlignBottom, elided(qs(heading), area.width()));
        }
    }

    void paintRuler(const std::vector<Nanoseconds>& ticks) {
        const double top = -m_owner.y();
        m_painter.fillRect(QRectF(0, top, m_owner.width(), m_owner.rulerHeight()), m_theme.panel);
        m_painter.setPen(m_theme.dim);
        double free = 0;
        for (const Nanoseconds tick : ticks) {
            const double x = std::round(xOf(tick));
            m_painter.fillRect(QRectF(x, top + 6, 1, m_owner.rulerHeight() - 6), m_grid);
            const QString label =
                qs(tickLabel(tick, ticks.size() > 1 ? ticks[1] - ticks[0] : Nanoseconds(1)));
            if (const double end = x + 4 + m_painter.fontMetrics().horizontalAdvance(label);
                x >= free && end < m_owner.width()) {
                m_painter.drawText(QPointF(x + 4, top + m_owner.fontMetrics().ascent() + 4), label);
                free = end;
            }
        }
    }

    void paintRange(Stretch range) {
        const auto edgeOf = [&](Nanoseconds time) {
            return std::clamp(xOf(time), m_owner.m_gutter, m_owner.m_gutter + m_view.width);
        };
        const QRectF band(QPointF(edgeOf(range.start), -m_owner.y()),
                          QPointF(edgeOf(range.end), m_owner.height()));
        QColor tint = m_theme.accent;
        tint.setAlphaF(0.14F);
        m_painter.fillRect(band, tint);
        for (const double x : {band.left(), band.right()})
            m_painter.fillRect(QRectF(x, band.top(), 1, band.height()), m_theme.accent);
        const QString label = qs(formatDuration(range.length()));
        QRectF tag(0, band.top() + 2, m_painter.fontMetrics().horizontalAdvance(label) + 12,
                   m_owner.rulerHeight() - 4);
        tag.moveLeft(std::min(band.center().x() - tag.width() / 2, m_owner.width() - tag.width()));
        m_painter.fillRect(tag, m_theme.accent);
        m_painter.setPen(m_theme.onAccent);
        m_painter.drawText(tag, Qt::AlignCenter, label);
    }

    void paintTracks(const std::vector<Track>& tracks, bool pale) {
        m_commandsInSight.clear();
        m_crowded = false;
        for (std::size_t index = 0; index < tracks.size(); ++index) {
            const Track& track = tracks[index];
            const QRectF row = m_owner.m_trackAreas[index];
            if (!row.intersects(m_exposed))
                continue;
            for (const Bar& bar : layOutTrack(m_lanes, track, m_view)) {
                const double left = std::max(bar.left, -2.0);
                const double width = std::min(bar.right, m_view.width + 2) - left;
                const QRectF area(row.left() + left, row.top(), width > 4 ? width - 1 : width,
                                  row.height());
                const std::uint32_t span = track.spans[bar.first];
                track.kind == Track::Kind::Waiting
                    ? paintWaiting(m_lanes.timeline().events[span], area, pale)
                    : paintBar({track.kind == Track::Kind::Host, span}, area, pale, bar.count);
            }
        }
    }

    void paintBar(SpanId span, const QRectF& area, bool pale, std::size_t count) {
        const Timeline& timeline = m_lanes.timeline();
        const Activity* command = span.isCall ? nullptr : timeline.events[span.index].what.get();
        const QColor fill = pale          ? blend(m_theme.host, m_theme.panel,
                                         m_owner.m_stale && !span.isCall ? 0.45F : 0.2F)
                            : span.isCall ? m_theme.of(timeline.host[span.index].what->activity)
                                          : m_theme.of(command->kind);
        m_painter.fillRect(area, fill);
        m_crowded =
            m_crowded || (!span.isCall && (count > 1 || m_commandsInSight.size() == mostLinked));
        if (!span.isCall && !m_crowded)
            m_commandsInSight.push_back(span.index);
        if (count > 1 || area.width() < 28)
            return;
        QString label = qs(span.isCall ? timeline.host[span.index].what->name
                           : command->kind == EventKind::Kernel ? command->name
                                                                : command->title());
        const QString timed = label + "  " + qs(formatDuration(m_lanes.stretchOf(span).length()));
        const double room = area.width() - 8;
        if (span.isCall && m_painter.fontMetrics().horizontalAdvance(label) > room)
            label.remove(QLatin1String("clEnqueue"));
        m_painter.setPen(pale ? m_theme.dim : inkOn(fill));
        m_painter.drawText(
            area.adjusted(4, 0, -2, 0), Qt::AlignVCenter,
            m_painter.fontMetrics().horizontalAdvance(timed) <= room ? timed : elided(label, room));
    }

    /// Queued is a thin line, and submitted a thick one.
    void paintWaiting(const Event& event, const QRectF& area, bool pale) {
        const QColor color =
            pale ? blend(m_theme.host, m_theme.panel, 0.4F) : m_theme.of(event.what->kind);
        const double submit = std::clamp(xOf(event.times.submit), area.left(), area.right());
        m_painter.fillRect(QRectF(area.left(), area.center().y() - 1, submit - area.left(), 1.5),
                           color);
        m_painter.fillRect(QRectF(area.left(), area.top(), 1, area.height()), color);
        m_painter.fillRect(
            QRectF(submit, area.top(), std::max(1.0, area.right() - submit), area.height()),
            blend(color, m_theme.panel, 0.55F));
    }

    /// From a call to its command, and from each command to those that wait for it.
    void paintLinks() {
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.setPen(QPen(blend(m_theme.dim, m_theme.panel, 0.6F), 1));
        for (const std::uint32_t event : m_crowded ? std::span<std::uint32_t>() : m_commandsInSight)
            paintArrowsTo(event);
        m_painter.setPen(QPen(m_theme.text, 1));
        if (const auto event = m_owner.selectedEvent())
            paintArrowsTo(*event);
        for (const Wait& wait : std::span(m_owner.m_dependents)
                                    .first(std::min(m_owner.m_dependents.size(), mostLinked)))
            paintArrow({false, wait.on}, wait.event);
        m_painter.setRenderHint(QPainter::Antialiasing, false);
        m_painter.setPen(QPen(m_theme.text, 2));
        m_painter.setBrush(Qt::NoBrush);
        if (const QRectF chosen =
                m_owner.m_selected ? m_owner.rectOf(*m_owner.m_selected) : QRectF();
            chosen.isValid())
            m_painter.drawRect(chosen);
    }

    void paintArrowsTo(std::uint32_t event) {
        const Timeline& timeline = m_lanes.timeline();
        if (timeline.events[event].call != noIndex)
            paintArrow({true, timeline.events[event].call}, event);
        const std::span waits(std::ranges::equal_range(timeline.waits, event, {}, &Wait::event));
        for (const Wait& wait : waits.first(std::min(waits.size(), mostLinked)))
            paintArrow({false, wait.on}, event);
    }

    void paintArrow(SpanId source, std::uint32_t event) {
        constexpr double headLength = 6;
        constexpr double headAngle = 24;
        const QRectF from = m_owner.rectOf(source);
        const QRectF to = m_owner.rectOf({false, event});
        if (!from.isValid() || !to.isValid())
            return;
        const QLineF back(source.isCall ? to.topLeft() : QPointF(to.left(), to.center().y()),
                          source.isCall ? from.bottomLeft()
                                        : QPointF(from.right(), from.center().y()));
        if (back.length() < headLength)
            return;
        const auto barb = [&](double angle) {
            return back.p1() + QLineF::fromPolar(headLength, back.angle() + angle).p2();
        };
        m_painter.drawLine(back);
        m_painter.setBrush(m_painter.pen().color());
        m_painter.drawConvexPolygon(QPolygonF{back.p1(), barb(headAngle), barb(-headAngle)});
    }

    const TimelineView& m_owner;
    const Lanes& m_lanes;
    const Viewport& m_view;
    const Colors& m_theme = colors();
    QColor m_grid = blend(m_theme.border, m_theme.panel, 0.6F);
    QRectF m_exposed;
    QPainter m_painter;
    std::vector<std::uint32_t> m_commandsInSight;
    bool m_crowded = false;
};

void TimelineView::paintEvent(QPaintEvent* event) {
    Painting(*this, event->rect()).paint();
}

} // namespace kiln
