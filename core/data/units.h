#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The one home of how quantities are written.
namespace kiln {

using Nanoseconds = std::chrono::nanoseconds;

/// "1,048,576"
[[nodiscard]] std::string formatCount(std::uint64_t count);
/// "512", "49k", "1.3M"
[[nodiscard]] std::string formatBriefly(std::uint64_t count);
/// "1 element", "24 elements"
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
/// "512 B", "48 KiB", "21.5 GiB"
[[nodiscard]] std::string formatBytes(std::uint64_t bytes);
/// Three significant digits: "870 ns", "1.24 ms", "30.0 s"
[[nodiscard]] std::string formatDuration(Nanoseconds duration);
/// "41.2 GB/s"
[[nodiscard]] std::string formatRate(std::uint64_t bytes, Nanoseconds duration);
/// "256 × 512"
[[nodiscard]] std::string formatExtent(std::span<const std::uint64_t> sizes);

/// The smallest 1, 2 or 5 times a power of ten that is at least `least`: a spacing for ticks.
[[nodiscard]] double roundStep(double least);

} // namespace kiln
