#pragma once

#include "workflow/history.h"
#include "workflow/workbench.h"

namespace kiln {

/// Adds each finished run to its project's history. Files are read and written on a thread of its
/// own.
class HistoryKeeper : public QObject {
    Q_OBJECT
public:
    struct Listing {
        std::filesystem::path project;
        std::vector<RunRecord> runs;
        /// A position among the runs.
        std::optional<std::size_t> baseline;
    };

    explicit HistoryKeeper(Workbench& bench);

    /// Reads the active project's history.
    void list(const std::function<void(const Listing&)>& done);
    void pin(std::optional<History::Id> run);
    /// Gives the open files a run's texts, as unsaved edits. What they held becomes an entry of the
    /// history first, unless it is the latest.
    void restore(const RunRecord& run);

Q_SIGNALS:
    void changed();
    void failed(const std::string& reason);

private:
    void noteRun();
    void change(const std::filesystem::path& project,
                const std::function<Result<void>(const History&)>& write);

    Workbench& m_bench;
    Background m_files;
};

} // namespace kiln
