#pragma once

#include "exchange/runrecord.h"
#include "workflow/setup.h"

namespace kiln {

[[nodiscard]] RunRecord recordOf(const Setup& setup, std::string device, std::string verdict,
                                 std::optional<Timing> timing);

[[nodiscard]] Result<RunRecord> loadRunRecord(const std::filesystem::path& file);

/// A record's sources, at the places that they have beside a project.
[[nodiscard]] UnsavedFiles textsOf(const RunRecord& record,
                                   const std::filesystem::path& projectFile);

/// What changed in the sources and the set-up, as a unified diff.
[[nodiscard]] std::string diffOf(const RunRecord& from, const RunRecord& to);

constexpr std::size_t runsKept = 200;

/// A project's runs, one file each among the user's data.
class History {
public:
    explicit History(const std::filesystem::path& projectFile);

    /// Oldest first. A file that cannot be read is left out, and left alone.
    [[nodiscard]] std::vector<RunRecord> runs() const;
    /// Past `runsKept`, the oldest go, but never the baseline.
    [[nodiscard]] Result<void> add(const RunRecord& record) const;

    /// The time of the run that is pinned.
    using Id = decltype(RunRecord::time);
    [[nodiscard]] std::optional<Id> baseline() const;
    [[nodiscard]] Result<void> pin(std::optional<Id> run) const;

private:
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
    [[nodiscard]] std::filesystem::path fileOf(Id run) const;

    std::filesystem::path m_folder;
};

} // namespace kiln
