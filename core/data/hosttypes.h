#pragma once

#include "data/basics.h"
#include "data/elementtype.h"

#include <Imath/half.h>

#include <bit>
#include <concepts>
#include <cstring>

// The C++ types behind OpenCL's scalars, for the loops of this layer.
namespace kiln {

using Half = Imath::half;

template <class T>
concept Real = !std::integral<T>;

/// Calls `action` with a zero of the C++ type that matches `scalar`.
template <class Action>
auto withHostType(Scalar scalar, Action action) {
    switch (scalar) {
    case Scalar::Char:
        return action(std::int8_t{});
    case Scalar::UChar:
        return action(std::uint8_t{});
    case Scalar::Short:
        return action(std::int16_t{});
    case Scalar::UShort:
        return action(std::uint16_t{});
    case Scalar::Int:
        return action(std::int32_t{});
    case Scalar::UInt:
        return action(std::uint32_t{});
    case Scalar::Long:
        return action(std::int64_t{});
    case Scalar::ULong:
        return action(std::uint64_t{});
    case Scalar::Half:
        return action(Half(0.0F));
    case Scalar::Float:
        return action(float{});
    case Scalar::Double:
        break;
    }
    return action(double{});
}

/// The unsigned integer as wide as `T`.
template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
[[nodiscard]] T load(const std::uint8_t* bytes, std::size_t index = 0) {
    BitsOf<T> bits;
    std::memcpy(&bits, bytes + index * sizeof(T), sizeof(T));
    return std::bit_cast<T>(bits);
}

template <class T>
void store(T value, std::uint8_t* bytes, std::size_t index = 0) {
    std::memcpy(bytes + index * sizeof(T), &value, sizeof(T));
}

/// What marks a value that nothing wrote: a NaN with a payload of its own, or 0xA5 bytes.
template <class T>
[[nodiscard]] constexpr BitsOf<T> poisonBits() {
    if constexpr (std::same_as<T, Half>)
        return 0x7EA5;
    else if constexpr (std::same_as<T, float>)
        return 0x7FE5A5A5;
    else if constexpr (std::same_as<T, double>)
        return 0x7FFDA5A5A5A5A5A5;
    else
        return static_cast<BitsOf<T>>(0xA5A5A5A5A5A5A5A5);
}

} // namespace kiln
