#pragma once

#include "timeline/layout.h"

#include <QWidget>

namespace kiln {

/// Lanes of calls and commands over time. The wheel zooms, dragging pans, and a click selects.
class TimelineView : public QWidget {
    Q_OBJECT
public:
    /// What a search has found: the lanes' tracks, with fewer spans.
    using Matches = std::shared_ptr<const std::vector<Track>>;

    TimelineView();

    void setLanes(std::shared_ptr<const Lanes> lanes);
    [[nodiscard]] const std::shared_ptr<const Lanes>& lanes() const { return m_lanes; }
    /// The other spans turn pale, or go. Null ends the search.
    void setMatches(Matches matches, bool hidesOthers);
    /// A stale timeline is drawn in grey.
    void setStale(bool stale) {
        m_stale = stale;
        update();
    }

    [[nodiscard]] std::optional<SpanId> selected() const { return m_selected; }
    /// For a selected call, the command that it enqueued.
    [[nodiscard]] std::optional<std::uint32_t> selectedEvent() const;
    /// Also pans until the span is in view.
    void select(std::optional<SpanId> span);
    /// Selects the next match, and zooms in until it can be seen.
    void findNext(bool forwards);
    [[nodiscard]] std::optional<Stretch> range() const { return m_range; }

    /// Where a call, or a command's running phase, is drawn.
    [[nodiscard]] QRectF rectOf(SpanId span) const;
    [[nodiscard]] QString tipAt(QPointF position) const;

    [[nodiscard]] const Viewport& viewport() const { return m_view; }
    [[nodiscard]] double gutter() const { return m_gutter; }
    void moveTo(double start, double length);
    void zoomToFit();
    void zoomTo(Stretch stretch);
    /// Keeps the time at `x`, or in the middle, where it is.
    void zoomBy(double factor, std::optional<double> x = {});
    void measure(std::optional<Stretch> range);

Q_SIGNALS:
    void selectionChanged();
    /// The selection was clicked, or Enter pressed on it.
    void activated();
    void viewChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    /// The ruler stays in sight while the lanes scroll.
    void moveEvent(QMoveEvent* /*event*/) override { update(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Painting;

    struct Hit {
        SpanId first;
        Bar bar;
    };

    [[nodiscard]] const std::vector<Track>& shownTracks() const {
        return m_hidesOthers && m_matches ? *m_matches : m_lanes->tracks();
    }
    [[nodiscard]] double rulerHeight() const { return fontMetrics().height() + 8; }
    [[nodiscard]] Nanoseconds timeAt(QPointF position) const;
    [[nodiscard]] std::optional<Hit> hitAt(QPointF position) const;
    void arrange();
    void scrollTo(SpanId span);
    void stepAlong(bool forwards);
    void stepAcross(int rows);

    std::shared_ptr<const Lanes> m_lanes = std::make_shared<Lanes>(std::make_shared<Timeline>());
    Matches m_matches;
    bool m_hidesOthers = false;
    /// Of each track and each lane; empty for those that are hidden.
    std::vector<QRectF> m_trackAreas;
    std::vector<QRectF> m_laneAreas;
    Viewport m_view;
    double m_gutter = 0;
    std::optional<SpanId> m_selected;
    /// The waits that others have for the selected command.
    std::vector<Wait> m_dependents;
    std::optional<Stretch> m_range;
    QPointF m_pressed;
    double m_startWhenPressed = 0;
    bool m_dragged = false;
    bool m_measuring = false;
    bool m_stale = false;
};

constexpr double lanePadding = 5;

} // namespace kiln
