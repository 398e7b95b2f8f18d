#pragma once

#include "measure/study.h"
#include "project/space.h"

namespace kiln {

/// Differs between plans that differ in anything: sources, options, launches, data or expectations.
[[nodiscard]] std::size_t fingerprintOf(const Plan& plan);

/// A search's results in the user's cache, added as they come, so that it can be resumed. There is
/// one for each starting plan, device and driver, so after an edit none of it is found.
class TuningJournal {
public:
    TuningJournal(const Plan& start, const Device& device, Caches caches);

    /// The points of `space` that it has a result for.
    [[nodiscard]] std::vector<std::size_t> pointsAmong(const Space& space) const;
    /// Gives `result` the outcome of the plan with this fingerprint, if there is one.
    [[nodiscard]] bool recall(std::size_t key, Measurement& result) const;
    void add(std::size_t key, const std::string& settings, const Measurement& result);

private:
    std::filesystem::path m_file;
    std::map<std::size_t, Measurement> m_results;
    std::vector<std::string> m_settings;
};

} // namespace kiln
