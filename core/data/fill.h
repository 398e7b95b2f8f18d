#pragma once

#include "data/datatype.h"

#include <string_view>

namespace kiln {

/// Uniform reals in [low, high).
struct RandomReals {
    double low = 0;
    double high = 1;
    std::uint64_t seed = 0;
    bool operator==(const RandomReals&) const = default;
};

/// Uniform integers from `low`, in two's complement, over `count` values; 0 stands for 2^64.
struct RandomIntegers {
    std::uint64_t low = 0;
    std::uint64_t count = 0;
    std::uint64_t seed = 0;
    bool operator==(const RandomIntegers&) const = default;
};

/// Output number `index` of SplitMix64 started at `seed`. Stored projects depend on these values.
[[nodiscard]] constexpr std::uint64_t randomBits(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// The seed of a buffer that names none: the 64-bit FNV-1a hash of its name.
[[nodiscard]] std::uint64_t defaultSeed(std::string_view bufferName);

/// The bytes of an element that nothing has written.
[[nodiscard]] Bytes poisonOf(const DataType& type);

void fillRepeating(MutableBytes target, ByteView pattern);
void fillRandom(MutableBytes target, ElementType type, const RandomReals& random);
void fillRandom(MutableBytes target, ElementType type, const RandomIntegers& random);

} // namespace kiln
