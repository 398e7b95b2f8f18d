#include "data/units.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include <algorithm>

namespace kiln {
namespace {

std::string threeDigits(double value) {
    const double size = std::abs(value);
    const int decimals = static_cast<int>(size < 99.95) + static_cast<int>(size < 9.995);
    return fmt::format("{:.{}f}", value, decimals);
}

/// Divides by `step` until the value is small; with `exact`, a whole number gets no decimals.
std::string scaled(double value, double step, std::span<const std::string_view> units, bool exact) {
    std::size_t unit = 0;
    for (; std::abs(value) >= step - 0.5 && unit + 1 < units.size(); ++unit)
        value /= step;
    const bool whole = unit == 0 || (exact && value == std::floor(value));
    return fmt::format("{} {}", whole ? fmt::format("{:.0f}", value) : threeDigits(value),
                       units[unit]);
}

} // namespace

std::string formatCount(std::uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatBriefly(std::uint64_t count) {
    auto scaled = static_cast<double>(count);
    std::size_t steps = 0;
    for (; scaled >= 999.5; ++steps)
        scaled /= 1000;
    return steps == 0 ? std::to_string(count)
                      : fmt::format("{:.{}f}{}", scaled, scaled < 9.95 ? 1 : 0, " kMGTPE"[steps]);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    std::string_view ending;
    if (count != 1)
        ending = noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s";
    return fmt::format("{} {}{}", formatCount(count), noun, ending);
}

std::string formatBytes(std::uint64_t bytes) {
    constexpr std::array<std::string_view, 7> units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    return scaled(static_cast<double>(bytes), 1024, units, true);
}

std::string formatDuration(Nanoseconds duration) {
    constexpr std::array<std::string_view, 4> units{"ns", "µs", "ms", "s"};
    return scaled(static_cast<double>(duration.count()), 1000, units, false);
}

std::string formatRate(std::uint64_t bytes, Nanoseconds duration) {
    constexpr std::array<std::string_view, 5> units{"B/s", "kB/s", "MB/s", "GB/s", "TB/s"};
    const std::chrono::duration<double> seconds = std::max(duration, Nanoseconds(1));
    return scaled(static_cast<double>(bytes) / seconds.count(), 1000, units, false);
}

std::string formatExtent(std::span<const std::uint64_t> sizes) {
    return fmt::format("{}", fmt::join(sizes, " × "));
}

double roundStep(double least) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const std::array steps{decade, 2 * decade, 5 * decade, 10 * decade, 20 * decade};
    return *std::ranges::lower_bound(steps, least);
}

} // namespace kiln
