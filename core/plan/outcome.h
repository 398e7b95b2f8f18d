#pragma once

#include "data/summary.h"
#include "plan/event.h"
#include "plan/plan.h"

// What executing a plan gives.
namespace kiln {

/// How a job ended. Where several apply, the first does.
enum class Status : std::uint8_t {
    NoDevice,
    Invalid,
    BuildError,
    Fault,
    Crash,
    Timeout,
    Mismatch,
    Stopped,
    Ok
};

[[nodiscard]] std::string_view nameOf(Status status);
[[nodiscard]] int exitStatusOf(Status status);

[[nodiscard]] std::optional<Status> statusNamed(std::string_view name);

/// The code of a diagnostic that says why a job ended so.
[[nodiscard]] Code codeOf(Status status);

/// Why a job gave no result.
struct Failure {
    Status status = Status::Crash;
    Diagnostics diagnostics;
    std::string log; ///< The driver's own words, if it had any.
    bool operator==(const Failure&) const = default;
};

template <class T>
using Outcome = tl::expected<T, Failure>;

[[nodiscard]] tl::unexpected<Failure> fail(Status status, Code code, std::string message,
                                           FieldPath field = {});

/// What a worker is busy with, so that a crash or a hang can be put in words.
enum class Stage : std::uint8_t {
    Starting,
    Building,
    Filling,
    Computing,
    Running,
    Verifying,
    Checking,
    Recording,
    Profiling,
    Comparing,
    Tuning,
    Marking,
    Timing
};

/// "building the program"
[[nodiscard]] std::string_view describe(Stage stage);

struct Built {
    Diagnostics warnings;
    std::string log;
    /// What the driver took to build the user's program, whenever it did.
    Nanoseconds duration{};
    /// Whether that was before this job.
    bool reused = false;
};

struct BufferResult {
    std::vector<Summary> summaries; ///< One per field.
    bool changed = false;
};

/// Stores found in the padding around a buffer.
struct Overrun {
    BufferId buffer = 0;
    /// The lowest and highest element hit; negative before the buffer's start.
    std::int64_t first = 0;
    std::int64_t last = 0;
};

/// How a loop that waits for a buffer ended.
struct LoopResult {
    FieldPath origin;
    std::uint64_t rounds = 0;
    bool reachedCap = false;
};

/// What the driver says that a launch needs.
struct Footprint {
    std::string kernel;
    LaunchShape shape;
    std::uint64_t localBytes = 0;
    std::uint64_t privateBytes = 0;
    /// The multiple of the local size that suits the device.
    std::uint64_t preferredMultiple = 1;
};

/// One whole pass: upload, launch, download, verify.
struct Pass {
    Built build;
    Timeline timeline;
    std::vector<BufferResult> buffers; ///< One per buffer of the plan.
    /// One per expectation.
    std::vector<Comparison> comparisons;
    std::vector<Overrun> overruns;
    std::vector<LoopResult> loops;
    /// What a simulating driver reported.
    Diagnostics reports;
    /// Of the first launch of each kernel.
    std::vector<Footprint> footprints;
};

/// Whether a timed pass finds its data in the caches, as the pass before left it.
enum class Caches : std::uint8_t { Warm, Cold };

/// The summed kernel durations of timed passes.
struct Samples {
    std::vector<Nanoseconds> kernelTimes;
    /// For each, how much longer the host waited than all its commands took.
    std::vector<Nanoseconds> idleTimes;
    /// False where the host's clock had to stand in for the driver's.
    bool trusted = true;
};

} // namespace kiln
