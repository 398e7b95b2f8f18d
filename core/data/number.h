#pragma once

#include "data/basics.h"
#include "data/elementtype.h"

#include <variant>

namespace kiln {

/// Wide enough for both `long` and `ulong`.
__extension__ using Integer = __int128;

/// Any value of any scalar type, held exactly.
using Number = std::variant<Integer, double>;

[[nodiscard]] double toDouble(const Number& number);
/// The number as an integer, unless it has a fraction or lies beyond 64 bits.
[[nodiscard]] std::optional<Integer> toInteger(const Number& number);
[[nodiscard]] std::string toText(const Number& number);

/// Reads a decimal or hexadecimal integer, a real, `inf` or `nan`; all of `text` must be it.
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text);

/// Writes `number` as a `scalar`. Reals round to the nearest; whatever does not fit is refused.
[[nodiscard]] Result<void> storeNumber(const Number& number, Scalar scalar, MutableBytes target);
[[nodiscard]] Number loadNumber(Scalar scalar, ByteView source);

/// The shortest text that reads back as the same `scalar`.
[[nodiscard]] std::string formatScalar(Scalar scalar, ByteView source);
/// `left - right`: exact for integers, and to three digits for reals.
[[nodiscard]] std::string formatDifference(const Number& left, const Number& right);
/// The bits of a `scalar`: "0x3F800000".
[[nodiscard]] std::string formatBits(Scalar scalar, ByteView source);

} // namespace kiln
