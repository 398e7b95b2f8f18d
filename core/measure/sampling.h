#pragma once

#include "measure/timing.h"

#include <stop_token>

namespace kiln {

/// Times so many passes of something.
using PassTimer = std::function<Outcome<Samples>(std::uint32_t passes)>;

struct SamplingRule {
    Nanoseconds budget = std::chrono::seconds(2);
    /// A median of fewer rounds means little, so slow kernels may overrun the budget up to
    /// `patience`.
    std::size_t fewestRounds = 5;
    Nanoseconds patience = std::chrono::seconds(10);
    /// Ends it early, with the samples so far.
    std::stop_token enough;
};

struct Sampled {
    Outcome<Timing> timing;
    /// Beside the first that could be timed; absent for that one.
    std::optional<Relative> relative;
};

/// Times all in turns, so that whatever drifts meets each alike, until all are settled or the
/// budget is spent. One that fails drops out.
[[nodiscard]] std::vector<Sampled> sampleInTurns(std::span<const PassTimer> contenders,
                                                 const SamplingRule& rule);

/// Times one of many, only as long as it takes to tell whether it comes near the fastest so far.
[[nodiscard]] Outcome<Timing> screen(const PassTimer& time, Nanoseconds fastest);

/// The timing of one whose first pass was so slow that it needs no screening, even if other workers
/// have `disturbed` it.
[[nodiscard]] std::optional<Timing> lossAtFirstPass(Nanoseconds time, Nanoseconds fastest,
                                                    bool disturbed);

} // namespace kiln
