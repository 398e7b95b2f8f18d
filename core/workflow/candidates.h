#pragma once

#include "measure/station.h"
#include "measure/study.h"
#include "workflow/setup.h"

// What comparing and tuning share: from set-ups to candidates whose results are all verified.
namespace kiln {

struct StudyControl {
    Watch watch;
    /// Called from the thread that runs the study, with the results so far.
    std::function<void(const Study&)> onProgress = [](const Study&) {};
};

/// What other set-ups are held to: the expectations of one or, if it has none, its results.
class Yardstick {
public:
    explicit Yardstick(std::shared_ptr<const Setup> setup);

    [[nodiscard]] const Setup& setup() const { return *m_setup; }
    [[nodiscard]] bool needsResults() const { return m_plan->expectations.empty(); }
    /// Has each worker compute this set-up's results for itself, so that they need not travel.
    void expectOwnResults();
    /// Whether they must travel after all, because `other` cannot share the buffers.
    [[nodiscard]] bool needsResultsFor(const Setup& other) const;
    /// Takes the results of the pass that the station has just made of this set-up.
    [[nodiscard]] Outcome<void> adoptResults(Station& station, const Watch& watch);

    /// It shares the yardstick's buffers and expected results wherever they are the same.
    [[nodiscard]] Outcome<Candidate> candidateFor(const Setup& other) const;

private:
    [[nodiscard]] bool sharesBuffersWith(const Plan& plan) const;

    std::shared_ptr<const Setup> m_setup;
    std::shared_ptr<const Plan> m_plan;
    bool m_byResults = false;
};

/// The set-up's project, less the macros that its sources never name: they must not cost a build.
[[nodiscard]] Project withoutIdleMacros(const Setup& setup);

/// Gives a result the status of a pass, or of the failure to make one.
void judge(const Outcome<Pass>& pass, const Candidate& candidate, Measurement& result);
void noteFailure(const Failure& failure, Measurement& result);

/// Where a study failed by a build, says at their lines what is wrong with the sources.
void blameSource(const Setup& setup, Study& study);

} // namespace kiln
