#pragma once

#include "project/planner.h"

namespace kiln {

/// What a slider turns: a parameter, or one dimension of a launch whose size is no parameter.
struct Knob {
    enum class Role : std::uint8_t { Local, Global, Other };

    /// A parameter's, or else `local_x`, `global_y` and so on.
    std::string name;
    Role role = Role::Other;
    /// Absent for a parameter.
    std::optional<std::size_t> dimension;
    /// Ascending. A local size of 0 is the driver's choice.
    std::vector<Number> values;
    /// The position of the project's own value.
    std::size_t own = 0;

    /// "Local size x", "Global size (N)"
    [[nodiscard]] std::string label() const;
    [[nodiscard]] std::string textOf(std::size_t position) const;
    bool operator==(const Knob&) const = default;
};

/// For each knob, the position of a value.
using Settings = std::vector<std::size_t>;

/// Local sizes first. A parameter that follows from others has no knob, unless it has a sweep.
[[nodiscard]] std::vector<Knob> knobsOf(const Project& project, const Plan& plan,
                                        const DeviceLimits& limits);
[[nodiscard]] Settings ownSettings(std::span<const Knob> knobs);
[[nodiscard]] Project withSettings(Project project, std::span<const Knob> knobs,
                                   const Settings& settings);

} // namespace kiln
