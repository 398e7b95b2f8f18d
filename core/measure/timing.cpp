#include "measure/timing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

using namespace std::chrono_literals;

/// Timing is settled when the median's interval is within this share of it on either side.
constexpr double settledWithin = 0.01;
constexpr std::size_t fewestToSettle = 10;
/// With fewer ticks of the timer in a pass, more samples would only repeat its rounding.
constexpr std::int64_t fewestTicks = 20;

template <class Value>
Value medianOf(const std::vector<Value>& sorted) {
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

/// The rank of the sample that bounds the median from below, whatever the distribution. `sigmas` is
/// for the normal approximation of the binomial.
std::size_t boundingRank(std::size_t count, double sigmas) {
    const auto samples = static_cast<double>(count);
    return static_cast<std::size_t>(
        std::max(0.0, std::floor((samples - 1 - sigmas * std::sqrt(samples)) / 2)));
}

/// A driver may report times far too short to be true: the host waited much longer every time.
bool contradictsHost(const Samples& samples) {
    constexpr int mostOverheadFactor = 20;
    return samples.idleTimes.size() >= 3 &&
           std::ranges::min(samples.idleTimes) >
               20ms + mostOverheadFactor * std::ranges::max(samples.kernelTimes);
}

} // namespace

std::string_view nameOf(Ending ending) {
    constexpr std::array<std::string_view, 4> names{"settled", "out of time", "timer too coarse",
                                                    "clearly slower"};
    return names.at(static_cast<std::size_t>(ending));
}

std::string_view nameOf(Speed speed) {
    constexpr std::array<std::string_view, 3> names{"faster", "slower", "unclear"};
    return names.at(static_cast<std::size_t>(speed));
}

Timing summarize(const Samples& samples) {
    Timing timing{.samples = samples.kernelTimes, .trusted = samples.trusted};
    std::vector<Nanoseconds>& times = timing.samples;
    if (contradictsHost(samples)) {
        std::ranges::transform(times, samples.idleTimes, times.begin(), std::plus());
        timing.trusted = false;
    }
    std::ranges::sort(times);
    const std::size_t last = times.size() - 1;
    const std::size_t rank = boundingRank(times.size(), 1.96);
    timing.median = medianOf(times);
    timing.low = times[rank];
    timing.high = times[last - rank];
    timing.spread = 0.5 * (times[last - last / 4] - times[last / 4]) / std::max(timing.median, 1ns);

    std::int64_t tick = 0;
    for (const Nanoseconds time : times)
        tick = std::gcd(tick, time.count());
    if (times.size() >= fewestToSettle && timing.median.count() <= fewestTicks * tick)
        timing.ending = Ending::TimerTooCoarse;
    else if (times.size() >= fewestToSettle &&
             timing.high - timing.low <= 2 * settledWithin * timing.median)
        timing.ending = Ending::Settled;
    return timing;
}

std::string describe(const Timing& timing) {
    std::string median = (timing.trusted ? "" : "at most ") + formatDuration(timing.median);
    if (timing.samples.size() < 3)
        return median;
    if (timing.spread >= 1)
        return median + ", unsteady";
    return fmt::format("{} ± {:.0f}%", median, 100 * timing.spread);
}

std::string describeSampling(const Timing& timing) {
    return fmt::format("median of {}, {} to {}; {}{}",
                       counted(timing.samples.size(), "warmed pass"), formatDuration(timing.low),
                       formatDuration(timing.high), nameOf(timing.ending),
                       timing.trusted ? "" : "; by the host's clock");
}

Relative relate(std::span<const Nanoseconds> own, std::span<const Nanoseconds> other) {
    std::vector<double> ratios;
    for (std::size_t round = 0; round < std::min(own.size(), other.size()); ++round)
        ratios.push_back(1.0 * std::max(other[round], 1ns) / std::max(own[round], 1ns));
    std::ranges::sort(ratios);
    const std::size_t rank = boundingRank(ratios.size(), 2.58);
    Relative relative{medianOf(ratios), ratios[rank], ratios[ratios.size() - 1 - rank]};
    // Few rounds can agree by chance, so they must agree on more.
    const double gap = ratios.size() >= 8   ? leastGap
                       : ratios.size() >= 5 ? 1.1
                       : ratios.size() >= 3 ? 1.5
                                            : INFINITY;
    if (relative.low > gap)
        relative.verdict = Speed::Faster;
    else if (relative.high < 1 / gap)
        relative.verdict = Speed::Slower;
    return relative;
}

std::string describeSpeedUp(double ratio) {
    const double factor = std::max(ratio, 1 / ratio);
    const std::string gap = factor < 1.5 ? fmt::format("{:.0f}%", 100 * (factor - 1))
                                         : fmt::format("{:.{}f}×", factor, factor < 10 ? 1 : 0);
    return fmt::format("{} {}", gap, nameOf(ratio > 1 ? Speed::Faster : Speed::Slower));
}

std::string describe(const Relative& relative) {
    return relative.verdict == Speed::Unclear ? "unclear" : describeSpeedUp(relative.speedUp);
}

} // namespace kiln
