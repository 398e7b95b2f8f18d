#pragma once

#include "language/analysis.h"
#include "project/project.h"

namespace kiln {

/// The device that a plan is for, among all that there are. Without one, only rules that hold for
/// every device are checked.
struct Target {
    std::span<const Device> devices;
    const Device* device = nullptr;
};

struct Planned {
    /// As much as could be resolved; it can run only if there is no error.
    Plan plan;
    Diagnostics problems;
    std::map<std::string, Number> parameters;
};

/// Resolves and validates a project. Paths in it are relative to `folder`.
[[nodiscard]] Planned makePlan(const Project& project, const Analysis& analysis,
                               const std::filesystem::path& folder, const Target& target);

} // namespace kiln
