#include "lab/devicediagram.h"

#include "common/widgets.h"
#include "data/text.h"

#include <QPainter>

#include <cmath>

namespace kiln {
namespace {

constexpr double boxGap = 8;

/// Gives what is left below the title.
QRectF paintBox(QPainter& painter, const QRectF& room, const QString& title, const QColor& color,
                float tint) {
    painter.setPen(blend(color, colors().panel, 0.7F));
    painter.setBrush(blend(color, colors().panel, tint));
    painter.drawRoundedRect(room, 6, 6);
    const QRectF inner = room.adjusted(boxGap, 5, -boxGap, -boxGap);
    painter.setFont(strongFont());
    painter.setPen(colors().text);
    painter.drawText(
        inner, Qt::TextSingleLine,
        painter.fontMetrics().elidedText(title, Qt::ElideRight, qRound(inner.width())));
    return inner.adjusted(0, painter.fontMetrics().height() + 2, 0, 0);
}

QRectF partOf(const QRectF& room, Qt::Orientation direction, double from, double to) {
    const double length = (direction == Qt::Horizontal ? room.width() : room.height()) + boxGap;
    return direction == Qt::Horizontal ? QRectF(room.left() + from * length, room.top(),
                                                (to - from) * length - boxGap, room.height())
                                       : QRectF(room.left(), room.top() + from * length,
                                                room.width(), (to - from) * length - boxGap);
}

} // namespace

DeviceDiagram::DeviceDiagram() {
    setAccessibleName(tr("Device diagram"));
    setMinimumSize(320, 150);
}

void DeviceDiagram::present(const Device& device, const LaunchShape& shape,
                            const std::vector<Resident>& residents) {
    const bool onChip =
        lowerCase(device.textOf("CL_DEVICE_LOCAL_MEM_TYPE")).find("global") == std::string::npos;
    m_spaces = {
        Space{tr("Private"), tr("for each work-item; mostly registers")},
        {tr("Global · %1").arg(qs(formatBytes(device.limits.globalBytes))),
         tr("for all work-items and the host")},
        {tr("Constant · %1").arg(qs(formatBytes(device.limits.constantBytes))),
         tr("kernels only read it")},
        {tr("Local · %1").arg(qs(formatBytes(device.limits.localBytes))),
         onChip ? tr("for each group; on the chip") : tr("for each group; here, ordinary memory")}};
    for (const Resident& resident : residents)
        m_spaces.at(static_cast<std::size_t>(resident.space))
            .residents.append(qs(resident.name + " · " + formatBytes(resident.bytes)));
    m_units = device.computeUnits;
    m_unitsTitle = qs(counted(m_units, "compute unit"));
    m_groupTitle = shape.local.empty()
                       ? tr("One of them runs a whole group")
                       : tr("One of them runs a group of %1").arg(qs(formatExtent(shape.local)));
    QStringList lines{m_unitsTitle};
    for (const Space& space : m_spaces)
        lines.append(space.title + ": " +
                     (space.residents.isEmpty() ? tr("nothing") : space.residents.join(", ")));
    setAccessibleDescription(lines.join('\n'));
    setToolTip(plainTip(lines.join('\n')));
    update();
}

void DeviceDiagram::paintSpace(QPainter& painter, const QRectF& room, const Space& space,
                               const QColor& color) {
    const QRectF inner = paintBox(painter, room, space.title, color, 0.12F);
    painter.setFont(smallFont());
    painter.setPen(colors().dim);
    QRectF used;
    painter.drawText(inner, Qt::TextWordWrap, space.size, &used);
    QPointF place(inner.left(), used.bottom() + 4);
    for (const QString& resident : space.residents) {
        const QSizeF size(
            std::min(inner.width(), painter.fontMetrics().horizontalAdvance(resident) + 12.0),
            painter.fontMetrics().height() + 4);
        if (place.x() + size.width() > inner.right())
            place = {inner.left(), place.y() + size.height() + 3};
        painter.setPen(colors().text);
        if (place.y() + size.height() > room.bottom())
            return painter.drawText(inner.bottomRight() - QPointF(8, 0), "…");
        painter.setPen(Qt::NoPen);
        painter.setBrush(blend(color, colors().panel, 0.38F));
        painter.drawRoundedRect(QRectF(place, size), 4, 4);
        painter.setPen(colors().text);
        painter.drawText(QRectF(place, size), Qt::AlignCenter, resident);
        place.rx() += size.width() + 4;
    }
}

void DeviceDiagram::paintUnits(QPainter& painter, const QRectF& room) const {
    double side = std::min(room.height(), 30.0);
    while (side > 2 && std::floor(room.width() / side) * std::floor(room.height() / side) <
                           static_cast<double>(m_units))
        --side;
    const auto across = static_cast<std::uint64_t>(std::max(1.0, room.width() / side));
    for (std::uint64_t unit = 0; unit < m_units; ++unit) {
        const std::uint64_t line = unit / across;
        painter.fillRect(QRectF(room.left() + static_cast<double>(unit % across) * side,
                                room.top() + static_cast<double>(line) * side, 0.85 * side,
                                0.85 * side),
                         unit == 0 ? colors().accent : blend(colors().dim, colors().panel, 0.45F));
    }
}

void DeviceDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const Colors& theme = colors();
    const auto space = [this](AddressSpace which) {
        return m_spaces.at(static_cast<std::size_t>(which));
    };
    const QRectF whole = QRectF(rect()).adjusted(8.5, 2.5, -8.5, -8.5);
    const QRectF memory = partOf(whole, Qt::Horizontal, 0, 0.38);
    paintSpace(painter, partOf(memory, Qt::Vertical, 0, 0.6), space(AddressSpace::Global),
               theme.write);
    paintSpace(painter, partOf(memory, Qt::Vertical, 0.6, 1), space(AddressSpace::Constant),
               theme.copy);
    const QRectF chip = partOf(whole, Qt::Horizontal, 0.38, 1);
    paintUnits(painter, paintBox(painter, partOf(chip, Qt::Vertical, 0, 0.32), m_unitsTitle,
                                 theme.dim, 0.04F));
    const QRectF unit =
        paintBox(painter, partOf(chip, Qt::Vertical, 0.32, 1), m_groupTitle, theme.accent, 0.03F);
    paintSpace(painter, partOf(unit, Qt::Horizontal, 0, 0.5), space(AddressSpace::Local),
               theme.read);
    paintSpace(painter, partOf(unit, Qt::Horizontal, 0.5, 1), space(AddressSpace::Private),
               theme.kernel);
}

} // namespace kiln
