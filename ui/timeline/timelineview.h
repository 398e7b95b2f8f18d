#pragma once

#include "timeline/layout.h"

#include <QWidget>

#include <memory>

namespace kiln {

/// Lanes of commands over time. The wheel zooms, dragging pans, and a click selects.
class TimelineView : public QWidget {
    Q_OBJECT
public:
    TimelineView();

    void setTimeline(std::shared_ptr<const Timeline> timeline);
    /// A stale timeline is drawn in grey.
    void setStale(bool stale) {
        m_stale = stale;
        update();
    }
    [[nodiscard]] const Viewport& viewport() const { return m_view; }
    [[nodiscard]] std::optional<std::uint32_t> selectedEvent() const { return m_selected; }
    /// Also pans until the event is in view.
    void selectEvent(std::optional<std::uint32_t> event);
    /// Where an event's running phase is drawn.
    [[nodiscard]] QRectF rectOf(std::uint32_t event) const;
    [[nodiscard]] QString tipAt(QPointF position) const;

    void zoomToFit();
    /// Keeps the time at `x`, or in the middle, where it is.
    void zoomBy(double factor, std::optional<double> x = {});

Q_SIGNALS:
    void selectionChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// A track and where it lies.
    struct Row {
        const Track* track;
        QRectF area;
    };

    struct Hit {
        const Track* track;
        Bar bar;
        [[nodiscard]] std::uint32_t index() const { return track->spans[bar.first].index; }
    };

    void arrange();
    void moveTo(double start, double length);
    [[nodiscard]] std::optional<Hit> hitAt(QPointF position) const;
    void paintRuler(QPainter& painter) const;
    void paintBar(QPainter& painter, const Row& row, const Bar& bar) const;
    void paintWaiting(QPainter& painter, const Event& event, const QRectF& area) const;

    std::shared_ptr<const Timeline> m_timeline;
    std::vector<Lane> m_lanes;
    std::vector<Row> m_rows;
    std::vector<QRectF> m_laneAreas;
    Viewport m_view;
    double m_end = 1;
    double m_gutter = 0;
    std::optional<std::uint32_t> m_selected;
    QPointF m_pressed;
    double m_startWhenPressed = 0;
    bool m_dragged = false;
    bool m_stale = false;
};

} // namespace kiln
