#pragma once

#include "workflow/candidates.h"
#include "workflow/check.h"

#include <future>

namespace kiln {

/// A configuration, ready for a station.
struct Entry {
    std::shared_ptr<const Setup> setup;
    Candidate candidate;
};

/// The end of a search: the fastest take turns, and the first of them to pass the bounds check
/// wins.
class Final {
public:
    /// `enter` gives the entry for a result of the study.
    Final(Study& study, std::function<Entry(std::size_t)> enter, WorkerPool& pool, Watch watch);

    /// Whether a time is near enough to the fastest for the final.
    [[nodiscard]] static bool qualifies(Nanoseconds time, Nanoseconds fastest);

    /// Starts to prepare the check of a likely winner, if that disturbs no timing.
    void foresee(const std::shared_ptr<const Setup>& setup, bool builds);

    /// `start` is the project as it stands.
    void hold(const Device& device, Station& station, const Candidate& start, const Watch& limited);

private:
    struct Finalist {
        std::size_t result = 0;
        Entry entry;
    };

    std::vector<Finalist> takeTurns(Station& station, const Candidate& start, const Watch& limited);
    CheckReport check(const std::shared_ptr<const Setup>& setup, const Device& device);

    Study& m_study;
    std::function<Entry(std::size_t)> m_enter;
    WorkerPool& m_pool;
    Watch m_watch;
    /// The worker that builds checks into the driver's cache; null where none is foreseen.
    std::shared_ptr<Worker> m_builder;
    std::map<std::shared_ptr<const Setup>, std::shared_future<PreparedCheck>> m_foreseen;
};

} // namespace kiln
