#pragma once

#include "data/datatype.h"

// A buffer of any size, reduced to what a view of a few thousand pixels can show.
namespace kiln {

/// One component of every element, or its difference from that of another array.
struct Series {
    ByteView elements;
    ByteView minus; ///< Empty, or as long as `elements`.
    std::size_t stride = 0;
    Component component;

    [[nodiscard]] std::uint64_t size() const { return elements.size() / stride; }
    /// Fills `values` from element `first` on.
    void read(std::uint64_t first, std::span<double> values) const;
};

/// Over the finite values; `low` is above `high` where there is none.
struct Range {
    double low = 0;
    double high = 0;
};

/// The range in each of `bins` equal runs of the elements [first, last).
[[nodiscard]] std::vector<Range> envelopeOf(const Series& series, std::uint64_t first,
                                            std::uint64_t last, std::uint32_t bins);

struct Histogram {
    /// The left edge of the first bar and the right edge of the last.
    Range range;
    std::vector<std::uint64_t> counts;
};

/// At most `bars` bars. For integers, each bar covers the same number of whole values.
[[nodiscard]] Histogram histogramOf(const Series& series, std::uint32_t bars);

/// Every `step`-th cell of a rectangle, in an array seen as rows of `rowLength` elements.
struct Window {
    std::uint64_t rowLength = 1;
    std::uint64_t left = 0;
    std::uint64_t top = 0;
    std::uint32_t width = 0; ///< In samples.
    std::uint32_t height = 0;
    std::uint64_t step = 1;
    bool operator==(const Window&) const = default;
};

/// The window's samples, row by row; NaN outside the array.
[[nodiscard]] std::vector<double> sample(const Series& series, const Window& window);

} // namespace kiln
