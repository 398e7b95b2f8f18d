#pragma once

#include "data/basics.h"
#include "plan/device.h"

#include <optional>

namespace kiln {

/// One size per dimension.
using Extent = std::vector<std::uint64_t>;

/// The indices of a position in an array of these sizes, the first running fastest.
[[nodiscard]] Extent unravel(std::uint64_t position, const Extent& sizes);
[[nodiscard]] std::uint64_t ravel(const Extent& indices, const Extent& sizes);

/// An NDRange, dimension 0 first.
struct LaunchShape {
    Extent global;
    Extent local;  ///< Empty: the driver's choice.
    Extent offset; ///< Empty: zeros.
    bool operator==(const LaunchShape&) const = default;
};

struct KernelLimits {
    DeviceLimits device;
    /// From `reqd_work_group_size`; empty without it.
    Extent requiredLocal;
};

enum class ShapeField : std::uint8_t { Global, Local, Offset };

struct LaunchProblem {
    ShapeField field = ShapeField::Global;
    std::string message;
};

/// Every rule that `shape` breaks, each tied to the field that can mend it.
[[nodiscard]] std::vector<LaunchProblem> checkShape(const LaunchShape& shape,
                                                    const KernelLimits& limits);

/// Why a group cannot have `bytes` of local memory, if it cannot.
[[nodiscard]] std::optional<std::string> checkLocalMemory(std::uint64_t bytes,
                                                          const DeviceLimits& limits);

/// "1,048,576 work-items in 4,096 groups of 256"
[[nodiscard]] std::string describe(const LaunchShape& shape);

} // namespace kiln
