#pragma once

#include "check/checker.h"
#include "lab/rangelayout.h"

#include <QWidget>

namespace kiln {

/// The work-items of a launch in their groups. Painting costs pixels, not work-items.
class RangeView : public QWidget {
public:
    /// `onPoint` gets the position of the work-item that the mouse or the keys have come to.
    explicit RangeView(std::function<void(std::uint64_t)> onPoint);

    /// `survey` may be null.
    void present(const check::Launched& launch, std::shared_ptr<const check::Survey> survey,
                 std::uint64_t item);
    /// Colours by their turn the groups that had begun by this share of the launch; absent for
    /// none.
    void setProgress(std::optional<double> share);
    void zoom(double factor);
    void fit();
    /// Where a work-item is on the widget.
    [[nodiscard]] QRectF placeOf(std::uint64_t item) const {
        return transform().mapRect(m_layout.cellOf(item));
    }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// From cells to the widget.
    [[nodiscard]] QTransform transform() const {
        return {m_scale, 0, 0, m_scale, m_origin.x(), m_origin.y()};
    }
    void zoomAt(QPointF place, double factor);
    void pan(QPointF distance);
    [[nodiscard]] QImage cells() const;
    void paintLines(QPainter& painter) const;
    void paintIds(QPainter& painter) const;

    std::function<void(std::uint64_t)> m_onPoint;
    check::Launched m_launch;
    std::shared_ptr<const check::Survey> m_survey;
    RangeLayout m_layout;
    std::uint64_t m_item = 0;
    std::optional<double> m_progress;
    double m_scale = 1;
    double m_fittingScale = 1;
    QPointF m_origin;
    QPointF m_dragged;
};

} // namespace kiln
