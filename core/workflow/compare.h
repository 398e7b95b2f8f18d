#pragma once

#include "exchange/runrecord.h"
#include "worker/client/pool.h"
#include "workflow/candidates.h"

namespace kiln {

constexpr std::size_t mostSizes = 64;

struct CompareRequest {
    /// Each with all of the machine's devices that a project's queues may name.
    std::vector<Device> devices;
    std::vector<Device> inventory;
    /// Kernels to compare in the project's only launch, in place of its variants.
    std::vector<std::string> kernels;
    /// An earlier run, which is made again beside the set-up in place of its variants.
    std::optional<RunRecord> baseline;
    /// By how much the set-up may be slower than the baseline, as a share.
    double tolerance = 0.05;
    /// A parameter and its values.
    std::optional<Study::Axis> sizes;
    /// Splits the first device, from one core up to all.
    bool byCores = false;
    Caches caches = Caches::Warm;
    /// For sampling, shared out over the sizes.
    Nanoseconds budget = SamplingRule().budget;
    /// Adds what is recorded beside the project for other devices.
    bool showsRecorded = false;
};

/// Runs every variant on every device, verifies them, and times them in turns. It blocks.
[[nodiscard]] Study compare(const Setup& setup, const CompareRequest& request, WorkerPool& pool,
                            const StudyControl& control);

/// Reads "64, 256, 1024", or "64..1024" for each doubling between the two.
[[nodiscard]] Result<std::vector<Number>> parseSizes(std::string_view text);

} // namespace kiln
