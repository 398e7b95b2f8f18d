#pragma once

#include "check/instrumented.h"
#include "measure/profile.h"
#include "measure/study.h"

namespace kiln {

/// A pass's time, beside what it does and what its device can do.
struct Explanation {
    struct KernelUse {
        Footprint footprint;
        /// Where the driver tells: registers for each work-item, and the share of a compute unit's
        /// work-items that can be resident.
        std::optional<std::uint64_t> registers;
        std::optional<double> occupancy;
    };

    Device device;
    Profile profile;
    Measurement measured;
    check::Counts counts;
    /// What must cross the memory bus if caches are perfect: each buffer once, but no more than is
    /// counted.
    std::uint64_t leastBytes = 0;
    std::uint64_t launches = 0;
    bool usesDoubles = false;
    std::vector<KernelUse> kernels;

    /// Floating-point ones or, in a kernel with none, integer ones.
    [[nodiscard]] double operations() const;
    [[nodiscard]] double peak() const {
        return usesDoubles && counts.floatOperations > 0 ? profile.doubleOperations
                                                         : profile.floatOperations;
    }
    [[nodiscard]] double seconds() const;
};

/// `log` is that of a build with NVIDIA's `-cl-nv-verbose`, or empty.
[[nodiscard]] Explanation::KernelUse useOf(const Footprint& footprint, const Device& device,
                                           std::string_view log);

[[nodiscard]] std::vector<DeviceFact> factsOf(const Explanation& explanation);
/// What follows from the numbers, the weightiest first.
[[nodiscard]] std::vector<std::string> conclusionsOf(const Explanation& explanation);

} // namespace kiln
