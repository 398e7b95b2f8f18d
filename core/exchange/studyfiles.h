#pragma once

#include "exchange/runrecord.h"
#include "measure/explanation.h"

#include <filesystem>

namespace kiln {

/// A study's results as text; the first row has the columns' names.
struct ResultTable {
    std::vector<std::vector<std::string>> rows;
    /// For each column, `<` or `>`.
    std::string alignment;
    /// For each row after the first, the position of its result.
    std::vector<std::size_t> results;
};

[[nodiscard]] ResultTable tableOf(const Study& study);

/// Times are in nanoseconds.
[[nodiscard]] std::string csvOf(const Study& study);
/// An object with `results`, and whichever of `best`, `start` and `break_even` the study has.
[[nodiscard]] std::string jsonOf(const Study& study);
[[nodiscard]] std::string jsonOf(const Explanation& explanation);

/// One page that needs no other file. `run` gives the sources and the set-up.
[[nodiscard]] std::string htmlOf(const Study& study, const RunRecord& run);
[[nodiscard]] std::string htmlOf(const Explanation& explanation, const RunRecord& run);

/// What a file of this name holds: `.csv`, `.json`, `.html`, or the main chart as `.svg`.
[[nodiscard]] Result<std::string> exportOf(const Study& study, const RunRecord& run,
                                           const std::filesystem::path& file);
[[nodiscard]] Result<std::string> exportOf(const Explanation& explanation, const RunRecord& run,
                                           const std::filesystem::path& file);

[[nodiscard]] std::string writeProfile(const Profile& profile);
[[nodiscard]] Result<Profile> readProfile(std::string_view text);

} // namespace kiln
