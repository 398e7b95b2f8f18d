#pragma once

#include "workflow/run.h"

// What a pass means, in the words that the IDE and the command line share.
namespace kiln {

struct Verdict {
    Status status = Status::Ok;
    Diagnostics findings;
};

/// By overruns, expectations and a simulator's reports alone.
[[nodiscard]] Verdict judgeResults(const Plan& plan, const Pass& pass);
[[nodiscard]] Verdict judgePass(const Setup& setup, const Pass& pass);

/// "correct", "ran", "wrong result", "crashed"
[[nodiscard]] std::string_view verdictWord(const RunReport& report);

/// "correct · 1.24 ms ± 2% · 41 GB/s"
[[nodiscard]] std::string headline(const RunReport& report);

/// "no faults found", "race", "partly checked"
[[nodiscard]] std::string_view verdictWord(const CheckReport& report);

/// "race · 2 findings"
[[nodiscard]] std::string headline(const CheckReport& report);

/// "2,048 loads, 512 stores, 10.0 KiB of global memory and 4,096 floating-point operations"
[[nodiscard]] std::string describe(const check::Counts& counts);

/// How a buffer fared against what is expected of it.
struct BufferVerdict {
    bool right = false;
    std::string text;
};

/// Nothing where nothing is expected of the buffer.
[[nodiscard]] std::optional<BufferVerdict> verdictOn(const Plan& plan, const Pass& pass,
                                                     BufferId buffer);

/// One line of where the time went.
struct Cost {
    std::string label;
    std::string value;
    std::string detail;
};

/// Build, first-launch compile, transfers and kernel time, each by itself.
[[nodiscard]] std::vector<Cost> costsOf(const RunReport& report);

[[nodiscard]] Diagnostics describeOffers(std::span<const MacroOffer> offers);

/// Where the kernel is defined, if the plan launches only one.
[[nodiscard]] Location onlyKernel(const Setup& setup);
/// Puts there the diagnostics that have no place of their own, such as a crash.
void placeAtKernel(const Setup& setup, std::span<Diagnostic> diagnostics);

} // namespace kiln
