#pragma once

#include "data/datatype.h"
#include "data/number.h"

namespace kiln {

/// A value passes within `absolute + relative * |expected|`, or within `ulp` representable steps.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
    std::uint64_t ulp = 0;
    /// Adds this share of the median magnitude of the surrounding block to `absolute`. A sum that
    /// cancels to nearly zero carries the rounding error of its neighbours' size, not of its own.
    double ofNeighbours = 0;

    bool operator==(const Tolerance&) const = default;
};

[[nodiscard]] Tolerance defaultTolerance(Scalar scalar);
[[nodiscard]] std::string describe(const Tolerance& tolerance);

/// One tolerance per field of a type; a field without one is not compared.
using Tolerances = std::vector<std::optional<Tolerance>>;

/// Neighbours are the stored scalars of one field in the same block of this many.
constexpr std::size_t comparisonBlock = 64;

struct Mismatch {
    std::uint64_t element = 0;
    std::uint32_t component = 0;
    Bytes actual;
    Bytes expected;
};

struct Comparison {
    std::uint64_t wrongElements = 0;
    /// How many of the wrong elements still hold poison.
    std::uint64_t unwrittenElements = 0;
    std::optional<Mismatch> first;
};

/// Two arrays of one type, and what counts as equal. An expected NaN matches any NaN; an
/// unexpected one never passes.
struct Comparer {
    const DataType& type;
    ByteView actual;
    ByteView expected;
    const Tolerances& tolerances;

    [[nodiscard]] Comparison compareAll() const;
    /// Takes `expected` as terms of another type. A wrong sum is one wrong element, and `first` has
    /// both sums as doubles.
    [[nodiscard]] Comparison compareSums(ElementType terms) const;

    /// For the elements in [first, last), the failing components, each numbered as
    /// `(element - first) * components + component`, in ascending order.
    [[nodiscard]] std::vector<std::uint64_t> wrongComponents(std::uint64_t first,
                                                             std::uint64_t last) const;

    /// The nearest wrong element after `from`, or before it, going round at the ends.
    [[nodiscard]] std::optional<std::uint64_t> nextWrong(std::uint64_t from, bool backward) const;
};

/// The sum of all components: exact for integers, and carried in extended precision for reals.
struct Total {
    Number sum;
    /// The root of the summed squares, which is the size that rounding errors go by.
    double magnitude = 0;
};

[[nodiscard]] Total totalOf(ElementType type, ByteView values);
[[nodiscard]] bool matches(const Total& actual, const Total& expected, const Tolerance& tolerance);

} // namespace kiln
