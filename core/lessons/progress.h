#pragma once

#include "data/basics.h"

#include <map>

namespace kiln {

constexpr int progressFormat = 1;

struct Standing {
    bool passed = false;
    /// How many hints have been shown; one more than there are stands for the solution.
    std::size_t hints = 0;
    bool operator==(const Standing&) const = default;
};

/// By the lessons' names.
using Progress = std::map<std::string, Standing>;

[[nodiscard]] std::string writeProgress(const Progress& progress);
[[nodiscard]] Result<Progress> readProgress(std::string_view text);

} // namespace kiln
