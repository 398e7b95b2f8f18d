#pragma once

#include "check/checker.h"
#include "worker/client/pool.h"
#include "workflow/setup.h"

#include <list>

// Checking and recording a set-up. These calls block, and use the pool's spare worker.
namespace kiln {

struct CheckReport {
    Status status = Status::Ok;
    /// Where the check has corrected guesses, the corrected one.
    std::shared_ptr<const Setup> setup;
    std::string device;
    /// The codes that were looked for.
    std::vector<Code> sought;
    /// The set-up's problems, the driver's, and what the check found.
    Diagnostics diagnostics;
    /// Absent if no checked pass finished.
    std::optional<check::Checked> checked;

    /// Whether all that was sought was covered, and nothing found.
    [[nodiscard]] bool isClean() const;
};

struct CheckRequest {
    std::vector<Code> sought{check::faultCodes.begin(), check::faultCodes.end()};
    bool counts = true;
};

/// What every run looks for.
[[nodiscard]] CheckRequest boundsCheck();

/// A set-up instrumented for a device, or the warning that says why it cannot be.
using PreparedCheck = tl::expected<check::CheckedPlan, Diagnostic>;

[[nodiscard]] PreparedCheck prepareCheck(const Setup& setup, const Device& device,
                                         const CheckRequest& request);
/// One checked pass. Whatever keeps it from finishing is in the report.
[[nodiscard]] CheckReport finishCheck(std::shared_ptr<const Setup> setup,
                                      const PreparedCheck& prepared, const CheckRequest& request,
                                      Worker& worker, const Watch& watch);

/// The bounds checks of the last few plans, so that a run repeats none.
class CheckMemory {
public:
    struct Entry {
        DeviceAddress device;
        Plan plan;
        std::optional<PreparedCheck> prepared;
        std::optional<CheckReport> report;
    };

    /// It stays valid until the next call.
    [[nodiscard]] Entry& entryFor(const Plan& plan, const Device& device);
    /// The set-up with the corrections that checks have already made to its guesses.
    [[nodiscard]] std::shared_ptr<const Setup> corrected(const std::shared_ptr<const Setup>& setup,
                                                         const Device& device);

private:
    std::list<Entry> m_recent;
};

/// Runs the instrumented kernels only, so a fault can neither crash nor hang the device.
[[nodiscard]] CheckReport checkSetup(std::shared_ptr<const Setup> setup, const Device& device,
                                     WorkerPool& pool, const CheckRequest& request,
                                     const Watch& watch);

/// An element, for which the store that left its value is wanted.
struct ElementId {
    BufferId buffer = 0;
    std::uint64_t element = 0;
};

/// What a recording is to show: a work-item from its start, a finding, or an element's writer.
using DebugTarget = std::variant<WorkItem, Witness, ElementId>;

struct Recorded {
    std::shared_ptr<const check::Recording> recording;
    WorkItem item;
    std::optional<Witness> witness;
    bool operator==(const Recorded&) const = default;
};

[[nodiscard]] Outcome<Recorded> record(const Setup& setup, const Device& device, WorkerPool& pool,
                                       const DebugTarget& target, const Watch& watch);

} // namespace kiln
