#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

enum class Scalar : std::uint8_t {
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double
};

[[nodiscard]] std::string_view nameOf(Scalar scalar);
[[nodiscard]] std::size_t sizeOf(Scalar scalar);
[[nodiscard]] bool isReal(Scalar scalar);

/// An OpenCL C scalar or vector type.
struct ElementType {
    Scalar scalar = Scalar::Float;
    std::uint8_t lanes = 1;

    /// Lanes in memory: a 3-vector takes the room of four.
    [[nodiscard]] std::size_t storedLanes() const { return lanes == 3 ? 4 : lanes; }
    [[nodiscard]] std::size_t size() const { return storedLanes() * sizeOf(scalar); }
    [[nodiscard]] std::string name() const;
    /// `x` to `w` for up to four lanes, `s0` to `sF` for more, and nothing for a scalar.
    [[nodiscard]] std::string laneName(std::size_t lane) const;

    bool operator==(const ElementType&) const = default;
};

[[nodiscard]] std::vector<ElementType> allElementTypes();

/// Reads a name such as `float4`, `uchar` or `unsigned int`, in any letter case.
[[nodiscard]] std::optional<ElementType> parseElementType(std::string_view name);

} // namespace kiln
