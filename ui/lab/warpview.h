#pragma once

#include "check/warps.h"

#include <QWidget>

namespace kiln {

/// One request of one warp: its lanes, and the pieces of memory or the banks that they go to.
class WarpView : public QWidget {
public:
    WarpView();
    void present(const check::WarpSite& site, std::vector<check::Lane> lanes,
                 check::WarpModel model);
    void clear();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QRectF laneBox(std::uint32_t lane) const;
    /// Each gives its caption.
    QString paintSegments(QPainter& painter, const QRectF& room) const;
    QString paintBanks(QPainter& painter, const QRectF& room) const;
    QString paintWays(QPainter& painter, const QRectF& room) const;
    void link(QPainter& painter, const check::Lane& lane, QPointF target) const;

    std::optional<check::WarpSite::Kind> m_kind;
    std::uint64_t m_bytes = 0;
    std::vector<check::Lane> m_lanes;
    check::WarpModel m_model;
};

} // namespace kiln
