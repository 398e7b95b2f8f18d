#pragma once

#include "check/instrumented.h"

namespace kiln::check {

/// An ordinary plan, whose kernels are the instrumented ones and which has buffers for them.
struct CheckedPlan {
    Plan plan;
    std::shared_ptr<const Instrumented> program;
    BufferId log = 0;
    BufferId groupSlots = 0;
    BufferId tape = 0;
    BufferId survey = 0;
    /// For a user's buffer, the one that says who last wrote each of its granules.
    std::map<BufferId, BufferId> marks;
    /// The parameters that are given a buffer which starts at zero only because it has no fill, and
    /// whose first kernel already reads it.
    std::vector<const syntax::Variable*> assumedZero;
    /// The program's, and what does not fit the device.
    Diagnostics unchecked;

    /// Launches each kernel in each of its shapes, and has it return at once. That makes a driver
    /// compile all that the check will need; no user's code runs and no memory is needed.
    [[nodiscard]] Plan rehearsal() const;
};

/// What a recording is to tell.
struct Focus {
    /// The work-item whose group is recorded.
    std::optional<WorkItem> item;
    /// The buffer whose writers are marked.
    std::optional<BufferId> buffer;
    /// With a survey's probes: that no other group of the item's kernel runs, and nothing is
    /// surveyed.
    bool alone = false;
};

[[nodiscard]] CheckedPlan planCheck(const Plan& plan, std::span<const Kernel> kernels,
                                    std::shared_ptr<const Instrumented> program,
                                    const Device& device, const Focus& focus = {});

} // namespace kiln::check
