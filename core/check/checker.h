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

/// The last store to an element of the buffer that is the focus of `checked`.
[[nodiscard]] Outcome<Witness> findWriter(const CheckedPlan& checked, BufferId buffer,
                                          std::uint64_t element, Worker& worker,
                                          const Watch& watch);

} // namespace kiln::check
