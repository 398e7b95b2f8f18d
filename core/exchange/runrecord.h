#pragma once

#include "measure/timing.h"

#include <map>

namespace kiln {

constexpr int runRecordFormat = 1;

/// A run with all that is needed to make it again, but for data files.
struct RunRecord {
    std::chrono::sys_time<std::chrono::milliseconds> time;
    std::string device;
    /// As the verdict had it: "correct", "wrong result".
    std::string verdict;
    std::optional<Timing> timing;
    /// The sources and headers, by their paths from the project's folder.
    std::map<std::string, std::string> files;
    /// The project file as it was typed, or empty if there was none; and the set-up in full, with
    /// whatever was guessed or set from outside.
    std::string projectText;
    std::string setup;
};

[[nodiscard]] std::string writeRunRecord(const RunRecord& record);
[[nodiscard]] Result<RunRecord> readRunRecord(std::string_view text);

} // namespace kiln
