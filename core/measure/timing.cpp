#include "measure/timing.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

using namespace std::chrono_literals;

/// The result is on screen before timing starts, so this is how long the time lags behind it.
constexpr Nanoseconds budget = 100ms;
constexpr std::size_t mostSamples = 101;
/// A median of fewer means little, so slow kernels may overrun the budget up to the second limit.
constexpr std::size_t wantedSamples = 5;
constexpr Nanoseconds patience = 2s;
/// Between batches, the worker can answer the views.
constexpr Nanoseconds longestBatch = 10ms;

/// How many passes to time next; 0 when there are enough.
std::uint32_t nextBatch(std::size_t done, Nanoseconds spent) {
    const Nanoseconds perPass = spent / done;
    if (done >= mostSamples || spent + perPass > (done < wantedSamples ? patience : budget))
        return 0;
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(
        longestBatch / std::max(perPass, 1ns), 1, static_cast<std::int64_t>(mostSamples - done)));
}

} // namespace

Timing summarize(Samples samples) {
    std::vector<Nanoseconds>& times = samples.kernelTimes;
    std::ranges::sort(times);
    const std::size_t last = times.size() - 1;
    const Nanoseconds median = (times[last / 2] + times[(last + 1) / 2]) / 2;
    const Nanoseconds between = times[last - last / 4] - times[last / 4];
    return {median, 0.5 * between / std::max(median, 1ns), times.size(), samples.trusted};
}

std::string describe(const Timing& timing) {
    if (timing.samples < 3)
        return formatDuration(timing.median);
    if (timing.spread >= 1)
        return formatDuration(timing.median) + ", unsteady";
    return fmt::format("{} ± {:.0f}%", formatDuration(timing.median), 100 * timing.spread);
}

Outcome<Timing> timeKernels(Worker& worker, const Watch& watch, const std::stop_token& enough) {
    const auto began = std::chrono::steady_clock::now();
    Samples all;
    Nanoseconds spent{};
    for (std::uint32_t count = 1; count > 0;
         count = enough.stop_requested() ? 0 : nextBatch(all.kernelTimes.size(), spent)) {
        const auto batch = worker.call(TimePasses{count}, watch);
        if (!batch)
            return tl::unexpected(batch.error());
        all.kernelTimes.insert(all.kernelTimes.end(), batch->kernelTimes.begin(),
                               batch->kernelTimes.end());
        all.trusted = all.trusted && batch->trusted;
        spent = std::chrono::steady_clock::now() - began;
    }
    return summarize(std::move(all));
}

} // namespace kiln
