#pragma once

#include "plan/outcome.h"

namespace kiln {

/// How one answer did.
struct Marked {
    std::string file;
    Status status = Status::Ok;
    /// Why it did not pass; the main reason first.
    Diagnostics diagnostics;
    std::size_t trialsPassed = 0;
    std::size_t trials = 0;

    /// "passed", "wrong result", "too costly"
    [[nodiscard]] std::string_view word() const;
    bool operator==(const Marked&) const = default;
};

/// The first row has the columns' names.
[[nodiscard]] std::vector<std::vector<std::string>> tableOf(std::span<const Marked> marks);
[[nodiscard]] std::string csvOf(std::span<const Marked> marks);

} // namespace kiln
