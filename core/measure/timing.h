#pragma once

#include "worker/client/worker.h"

namespace kiln {

/// The kernels' time per pass, over warmed passes that each start from the same buffer contents.
struct Timing {
    Nanoseconds median{};
    /// Half the range between the quartiles, as a share of the median.
    double spread = 0;
    std::size_t samples = 0;
    /// False where the host's clock had to stand in for the driver's.
    bool trusted = true;
};

[[nodiscard]] Timing summarize(Samples samples);

/// "1.24 ms ± 2%"
[[nodiscard]] std::string describe(const Timing& timing);

/// Times the plan that `worker` ran last. `enough` ends it early, with the samples so far.
[[nodiscard]] Outcome<Timing> timeKernels(Worker& worker, const Watch& watch,
                                          const std::stop_token& enough);

} // namespace kiln
