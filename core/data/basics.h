#pragma once

#include <tl/expected.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace kiln {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;
using MutableBytes = std::span<std::uint8_t>;

/// A value, or a sentence for the user that says why there is none.
template <class T>
using Result = tl::expected<T, std::string>;

[[nodiscard]] inline tl::unexpected<std::string> failure(std::string message) {
    return tl::unexpected(std::move(message));
}

/// Joins lambdas into one visitor for `std::visit`.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

[[nodiscard]] constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

[[nodiscard]] constexpr std::int64_t floorDivide(std::int64_t value, std::int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// The product of the sizes; it saturates instead of wrapping.
[[nodiscard]] constexpr std::uint64_t volumeOf(std::span<const std::uint64_t> sizes) {
    std::uint64_t volume = 1;
    for (const std::uint64_t size : sizes) {
        if (__builtin_mul_overflow(volume, size, &volume))
            volume = UINT64_MAX;
    }
    return volume;
}

} // namespace kiln
