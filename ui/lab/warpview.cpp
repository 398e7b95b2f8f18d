#include "lab/warpview.h"

#include "common/widgets.h"

#include <QPainter>

#include <set>

namespace kiln {
namespace {

using check::Lane;
using check::WarpModel;

constexpr double warpRim = 10;
constexpr double laneHeight = 12;

} // namespace

WarpView::WarpView() {
    setAccessibleName(tr("Access pattern"));
    setMinimumSize(200, 90);
}

void WarpView::present(const check::WarpSite& site, std::vector<Lane> lanes, WarpModel model) {
    m_kind = site.kind;
    m_bytes = site.site->bytes;
    m_lanes = std::move(lanes);
    m_model = model;
    update();
}

void WarpView::clear() {
    m_kind.reset();
    update();
}

QRectF WarpView::laneBox(std::uint32_t lane) const {
    const double each = (width() - 2 * warpRim) / m_model.width;
    return {warpRim + lane * each, fontMetrics().height() + 2.0, each - 1, laneHeight};
}

void WarpView::link(QPainter& painter, const Lane& lane, QPointF target) const {
    painter.setPen(blend(colors().write, colors().panel, 0.6F));
    painter.drawLine(QPointF(laneBox(lane.number).center().x(), laneBox(lane.number).bottom()),
                     target);
}

QString WarpView::paintSegments(QPainter& painter, const QRectF& room) const {
    const std::int64_t size = m_model.segmentBytes();
    const auto bytes = static_cast<std::int64_t>(m_bytes);
    // Each segment's left edge, in segments; a jump in memory is half a segment wide.
    std::map<std::int64_t, double> edges;
    for (const Lane& lane : m_lanes) {
        for (std::int64_t segment = lane.offset / size; segment * size < lane.offset + bytes;
             ++segment)
            edges[segment];
    }
    double end = 0;
    for (auto& [segment, edge] : edges) {
        edge = end + (end > 0 && !edges.contains(segment - 1) ? 0.5 : 0);
        end = edge + 1;
    }
    const double each = std::min(room.width() / end, room.width() / 4);
    const double top = room.bottom() - 2 * laneHeight;
    const auto placeOf = [&](std::int64_t byte) {
        return room.center().x() +
               each * (edges.at(byte / size) - end / 2 +
                       static_cast<double>(byte % size) / static_cast<double>(size));
    };
    for (const auto& [segment, edge] : edges)
        painter.fillRect(QRectF(placeOf(segment * size), top, each, 2 * laneHeight),
                         blend(colors().dim, colors().panel, 0.22F));
    for (const Lane& lane : m_lanes) {
        const QRectF used(
            placeOf(lane.offset), top,
            std::max(1.5, each * static_cast<double>(bytes) / static_cast<double>(size) - 0.5),
            2 * laneHeight);
        painter.fillRect(used, colors().write);
        link(painter, lane, {used.center().x(), top});
    }
    painter.setPen(colors().text);
    for (const auto& [segment, edge] : each >= 12 ? edges : decltype(edges)())
        painter.drawRect(QRectF(placeOf(segment * size), top, each, 2 * laneHeight));
    return tr("A box is a transaction of %1 bytes. Grey is moved in vain.").arg(size);
}

QString WarpView::paintBanks(QPainter& painter, const QRectF& room) const {
    std::array<std::set<std::int64_t>, WarpModel::banks> words;
    for (const Lane& lane : m_lanes) {
        for (std::int64_t word = lane.offset / WarpModel::bankBytes;
             word * WarpModel::bankBytes < lane.offset + static_cast<std::int64_t>(m_bytes); ++word)
            words.at(word % WarpModel::banks).insert(word);
    }
    const auto deepest =
        static_cast<double>(std::ranges::max(words, {}, &std::set<std::int64_t>::size).size());
    const QSizeF each(room.width() / WarpModel::banks,
                      std::min(laneHeight, 0.6 * room.height() / deepest));
    const double top = room.bottom() - deepest * each.height();
    for (std::uint32_t bank = 0; bank < WarpModel::banks; ++bank) {
        const double left = room.left() + bank * each.width();
        painter.fillRect(QRectF(left, top, each.width() - 1, deepest * each.height()),
                         blend(colors().dim, colors().panel, 0.15F));
        for (std::uint32_t turn = 0; turn < words.at(bank).size(); ++turn)
            painter.fillRect(QRectF(left, top + turn * each.height(), each.width() - 1,
                                    std::max(1.0, each.height() - 1)),
                             turn == 0 ? colors().write : colors().accent);
    }
    for (const Lane& lane : m_lanes) {
        const std::int64_t bank = lane.offset / WarpModel::bankBytes % WarpModel::banks;
        link(painter, lane, {room.left() + (static_cast<double>(bank) + 0.5) * each.width(), top});
    }
    return tr("A column is a bank, which serves one word a turn.");
}

QString WarpView::paintWays(QPainter& painter, const QRectF& room) const {
    double top = room.top();
    for (const bool taken : {true, false}) {
        const auto count = std::ranges::count(m_lanes, taken, &Lane::taken);
        if (count == 0)
            continue;
        painter.setPen(colors().text);
        painter.drawText(
            QPointF(room.left(), top += painter.fontMetrics().height() + 2),
            (taken ? tr("True: %1") : tr("False: %1")).arg(qs(counted(count, "lane"))));
        for (const Lane& lane : m_lanes) {
            const QRectF box = laneBox(lane.number);
            painter.fillRect(QRectF(box.left(), top + 4, box.width(), laneHeight),
                             lane.taken != taken ? blend(colors().dim, colors().panel, 0.15F)
                             : taken             ? colors().write
                                                 : colors().accent);
        }
        top += laneHeight + 4;
    }
    return tr("A warp runs each way that any lane takes. The others wait.");
}

void WarpView::paintEvent(QPaintEvent* /*event*/) {
    if (!m_kind)
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    for (std::uint32_t lane = 0; lane < m_model.width; ++lane)
        painter.fillRect(laneBox(lane), std::ranges::count(m_lanes, lane, &Lane::number) > 0
                                            ? colors().write
                                            : blend(colors().dim, colors().panel, 0.15F));
    const QRectF frame = QRectF(rect()).adjusted(warpRim, 2, -warpRim, -2);
    const QRectF room = frame.adjusted(0, laneBox(0).bottom(), 0, -fontMetrics().height() - 2);
    const QString caption = m_lanes.empty() ? tr("No lane of this warp comes here.")
                            : m_kind == check::WarpSite::Kind::Global ? paintSegments(painter, room)
                            : m_kind == check::WarpSite::Kind::Local  ? paintBanks(painter, room)
                                                                      : paintWays(painter, room);
    painter.setPen(colors().dim);
    painter.drawText(frame, Qt::AlignTop | Qt::AlignLeft, tr("Lane 0"));
    painter.drawText(frame, Qt::AlignTop | Qt::AlignRight, QString::number(m_model.width - 1));
    painter.drawText(
        frame, Qt::AlignBottom | Qt::AlignLeft,
        painter.fontMetrics().elidedText(caption, Qt::ElideRight, qRound(frame.width())));
}

} // namespace kiln
