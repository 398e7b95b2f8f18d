#pragma once

#include "check/checkedplan.h"
#include "check/launches.h"

namespace kiln::check {

/// What a checked pass left in its log.
struct Log {
    struct Fault {
        const Site* site = nullptr;
        FaultKind kind = FaultKind::Main;
        /// How many work-items had it, in the first launch in which any did, and the lowest of
        /// them.
        std::uint32_t items = 0;
        Report report{};
    };

    std::vector<Fault> faults;
    /// For each region, how many bytes into it the farthest bad access reached.
    std::vector<std::uint32_t> reach;
    bool outOfEpochs = false;
    std::uint32_t recordedLaunch = 0;
    std::uint64_t recordedShape = 0;
};

[[nodiscard]] Log readLog(const Instrumented& program, ByteView bytes);

/// The codes that a check can report.
inline constexpr std::array faultCodes{Code::OutOfBounds, Code::Race, Code::Uninitialized,
                                       Code::DivergentBarrier, Code::DivisionByZero};

/// The faults with the `wanted` codes, in words and at their lines, and what was not checked.
[[nodiscard]] Diagnostics describeFaults(const CheckedPlan& checked, const Log& log,
                                         std::span<const Launched> launches,
                                         std::span<const Code> wanted);

} // namespace kiln::check
