#pragma once

#include "project/project.h"
#include "project/roles.h"
#include "project/valuation.h"

namespace kiln {

/// An expression that the user wrote, and its value.
struct Given {
    std::string text;
    std::int64_t value = 0;
};

/// What a guess must build on.
struct Givens {
    const Project& project;
    std::map<std::string, Number> parameters;
    /// By the name of a `Setting`.
    std::map<std::string, Given> settings;
    std::vector<Given> global;
    std::vector<Given> local;
};

struct GuessedParameter {
    std::string name;
    std::int64_t value = 0;
    std::string reason;
};

/// A launch, and memory that is large enough for it.
struct Sizing {
    struct Axis {
        Formula global;
        Formula local;
        /// Whether the kernel checks its id here, so that the launch may be rounded up.
        bool guarded = false;
        std::string reason;
    };

    /// Of the memory behind an argument.
    struct Extents {
        std::vector<Formula> shape;
        /// False if some index could not be followed.
        bool certain = true;
    };

    Valuation valuation;
    std::vector<GuessedParameter> parameters;
    std::vector<Axis> axes;
    std::string localReason;
    /// Where ids start, so that `i - 1` stays inside the buffers.
    std::int64_t offset = 0;
    /// Random integers lie below this.
    std::int64_t dataRange = 0;
    /// One per argument; empty for a value.
    std::vector<Extents> extents;
};

/// Tries local sizes and scales until the kernel stays within its own arrays and is quick to run.
[[nodiscard]] Sizing chooseSizing(const Kernel& kernel, const Roles& roles, const Givens& givens);

} // namespace kiln
