#pragma once

#include "plan/shape.h"

#include <QRectF>

namespace kiln {

/// An NDRange on a plane of cells, one for each work-item in the order of their positions. One
/// dimension is wrapped into rows of whole groups, and the slices of three lie below each other.
class RangeLayout {
public:
    RangeLayout() = default;
    /// `aspect` is the width over the height that a wrapped range is to have.
    RangeLayout(const LaunchShape& shape, double aspect);

    [[nodiscard]] std::uint64_t columns() const { return m_columns; }
    [[nodiscard]] std::uint64_t rows() const { return (m_items + m_columns - 1) / m_columns; }
    /// A group's sides, in cells.
    [[nodiscard]] std::uint64_t groupColumns() const { return m_local[0]; }
    [[nodiscard]] std::uint64_t groupRows() const { return m_local[1]; }

    [[nodiscard]] std::optional<std::uint64_t> itemAt(QPointF cell) const;
    [[nodiscard]] QRectF cellOf(std::uint64_t item) const;
    [[nodiscard]] QRectF groupAround(std::uint64_t item) const;
    /// A cell's group is the sum of these two, dimension 0 running fastest.
    [[nodiscard]] std::uint64_t groupOfColumn(std::uint64_t column) const {
        return column / m_local[0];
    }
    [[nodiscard]] std::uint64_t groupOfRow(std::uint64_t row) const;

private:
    std::uint64_t m_items = 0;
    std::uint64_t m_columns = 1;
    std::uint64_t m_sliceRows = 1;
    std::array<std::uint64_t, 3> m_local{1, 1, 1};
};

} // namespace kiln
