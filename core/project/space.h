#pragma once

#include "project/planner.h"

namespace kiln {

constexpr std::size_t mostConfigurations = 100000;

/// The configurations that tuning chooses from.
struct Space {
    struct Axis {
        std::string name;
        std::vector<Number> values;
        /// Set if it is a dimension of the local size itself, and not a parameter.
        std::optional<std::size_t> dimension;
    };

    std::vector<Axis> axes;
    /// Those that meet the constraints: for each axis, the position of a value.
    std::vector<std::vector<std::size_t>> points;
    /// Whether these are local sizes that Kiln offers, because the project sweeps nothing.
    bool offered = false;

    /// The project in one configuration.
    [[nodiscard]] Project apply(Project project, std::span<const std::size_t> point) const;
};

/// `plan` is that of the project as it stands.
[[nodiscard]] tl::expected<Space, Diagnostics> spaceOf(const Project& project, const Plan& plan,
                                                       const DeviceLimits& limits);

/// The project as a variant has it. Arguments that its kernel adds are still to be guessed.
[[nodiscard]] Result<Project> withVariant(Project project, const Variant& variant);

/// Kernel Tuner's convention: parameters named `block_size_x`, `_y` and `_z` are macros, and the
/// local size of launches that give none, whose global size is then rounded up to it.
void followBlockSizes(Project& project);
[[nodiscard]] bool isBlockSize(std::string_view name);

} // namespace kiln
