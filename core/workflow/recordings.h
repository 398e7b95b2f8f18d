#pragma once

#include "exchange/recordedtimes.h"
#include "workflow/setup.h"

// Results recorded on one machine, which lie beside a project as `NAME.recorded.json`.
namespace kiln {

/// A number for the code, the launches and the data, which is the same on every machine and in
/// every release. 0 for a set-up that cannot run.
[[nodiscard]] std::uint64_t identityOf(const Setup& setup);

/// `NAME.KIND.json` for `NAME.kiln.toml`.
[[nodiscard]] std::filesystem::path companionOf(const std::filesystem::path& projectFile,
                                                std::string_view kind);

/// None if the file does not exist.
[[nodiscard]] Result<RecordedTimes> recordedTimesOf(const Setup& setup);
/// Adds the results to the project's file, which it gives.
[[nodiscard]] Result<std::filesystem::path> keepAsRecorded(const Setup& setup,
                                                           std::span<const Measurement> results);

/// Adds to a study the recorded results of other devices for what it has measured.
void addRecorded(Study& study, const Setup& setup);

} // namespace kiln
