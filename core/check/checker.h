#pragma once

#include "check/findings.h"
#include "check/printed.h"
#include "check/recording.h"
#include "worker/client/worker.h"

// Runs checked plans on a worker, and reads what they leave.
namespace kiln::check {

struct LineCounts {
    Location line;
    Counts counts;
};

/// A kernel's pointer argument that was used beyond its end.
struct Shortfall {
    std::string kernel;
    std::size_t argument = 0;
    std::uint64_t bytesNeeded = 0;
    Location location;
};

struct Survey {
    Launched launch;
    /// For each group, how many began before it. Empty if there are too many.
    std::vector<std::uint32_t> turns;
    /// A bit for each work-item, by its position in the launch: whether it touched global memory.
    std::vector<std::uint32_t> busy;
    std::uint64_t idleItems = 0;

    [[nodiscard]] bool isIdle(std::uint64_t position) const {
        return (busy[position / 32] >> position % 32 & 1) == 0;
    }
};

struct Checked {
    Diagnostics findings;
    /// Over the whole pass, in the order of the program; empty unless they were probed.
    std::vector<LineCounts> counts;
    std::vector<Shortfall> shortfalls;
    std::vector<Printing> printed;
    /// The kernels' time on the device, with that for clearing shadows.
    Nanoseconds duration{};

    [[nodiscard]] Counts total() const;
};

[[nodiscard]] Outcome<Checked> runChecked(const CheckedPlan& checked, Worker& worker,
                                          const Watch& watch,
                                          std::span<const Code> wanted = faultCodes);

/// `checked` has `item` as its focus.
[[nodiscard]] Outcome<std::shared_ptr<const Recording>>
runRecording(const CheckedPlan& checked, const WorkItem& item, Worker& worker, const Watch& watch);

/// What the groups and work-items of a launch did, which `runRecording` has just surveyed.
[[nodiscard]] Outcome<Survey> readSurvey(const CheckedPlan& checked, const Launched& launch,
                                         Worker& worker, const Watch& watch);

/// The last store to an element of the buffer that is the focus of `checked`.
[[nodiscard]] Outcome<Witness> findWriter(const CheckedPlan& checked, BufferId buffer,
                                          std::uint64_t element, Worker& worker,
                                          const Watch& watch);

} // namespace kiln::check
