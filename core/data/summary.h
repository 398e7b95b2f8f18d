#pragma once

#include "data/datatype.h"

namespace kiln {

/// What one field of a buffer holds, over all its lanes.
struct Summary {
    /// One scalar each; empty when there is no number at all.
    Bytes minimum;
    Bytes maximum;
    std::uint64_t nans = 0;
    /// Components that still hold poison. They count towards nothing else.
    std::uint64_t unwritten = 0;
};

/// Whether a value that looks like poison is one. Poison is also a fair `char` or `short`, so a
/// buffer of those counts as unwritten only when all of it is.
enum class Poisoned : bool { No, Yes };

/// One summary per field.
[[nodiscard]] std::vector<Summary> summarize(const DataType& type, ByteView contents,
                                             Poisoned poisoned);

/// "0 to 255, 3 NaN, 24 never written"
[[nodiscard]] std::string describe(const Summary& summary, Scalar scalar);
/// The same for a plain type; for a struct, only what is amiss.
[[nodiscard]] std::string describe(std::span<const Summary> summaries, const DataType& type);

} // namespace kiln
