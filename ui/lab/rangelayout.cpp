#include "lab/rangelayout.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kiln {

RangeLayout::RangeLayout(const LaunchShape& shape, double aspect)
    : m_items(volumeOf(shape.global)), m_columns(shape.global.front()) {
    std::ranges::copy(shape.local, m_local.begin());
    if (shape.global.size() == 1) {
        const auto wanted =
            static_cast<std::uint64_t>(std::sqrt(static_cast<double>(m_items) * aspect));
        m_columns = std::min(m_items, m_local[0] * std::bit_floor(std::max<std::uint64_t>(
                                                       1, wanted * 3 / 2 / m_local[0])));
    }
    m_sliceRows = shape.global.size() == 3 ? shape.global[1] : rows();
}

std::optional<std::uint64_t> RangeLayout::itemAt(QPointF cell) const {
    if (cell.x() < 0 || cell.y() < 0 || cell.x() >= static_cast<double>(m_columns))
        return std::nullopt;
    const std::uint64_t item =
        static_cast<std::uint64_t>(cell.y()) * m_columns + static_cast<std::uint64_t>(cell.x());
    return item < m_items ? std::optional(item) : std::nullopt;
}

QRectF RangeLayout::cellOf(std::uint64_t item) const {
    const std::uint64_t row = item / m_columns;
    return {static_cast<double>(item % m_columns), static_cast<double>(row), 1, 1};
}

QRectF RangeLayout::groupAround(std::uint64_t item) const {
    const std::uint64_t column = item % m_columns;
    const std::uint64_t row = item / m_columns;
    return {static_cast<double>(column - column % m_local[0]),
            static_cast<double>(row - row % m_local[1]), static_cast<double>(m_local[0]),
            static_cast<double>(m_local[1])};
}

std::uint64_t RangeLayout::groupOfRow(std::uint64_t row) const {
    return (row / m_sliceRows / m_local[2] * (m_sliceRows / m_local[1]) +
            row % m_sliceRows / m_local[1]) *
           (m_columns / m_local[0]);
}

} // namespace kiln
