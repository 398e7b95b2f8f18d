#pragma once

#include "measure/sampling.h"
#include "workflow/check.h"

namespace kiln {

struct RunReport {
    Status status = Status::Ok;
    /// Where the check has corrected guesses, the corrected one.
    std::shared_ptr<const Setup> setup;
    std::string device;
    /// The set-up's problems, the driver's, and what the run found.
    Diagnostics diagnostics;
    std::string buildLog;
    Printed printed;
    /// The pass that shows build and first-launch costs, and a later one without them.
    std::shared_ptr<const Pass> firstPass;
    std::shared_ptr<const Pass> warmPass;
    std::optional<Timing> timing;
    /// Whether the bounds check is still to come, and what it saw.
    bool provisional = false;
    std::optional<check::Checked> checked;
    /// Holds the buffers, and answers queries about them.
    std::shared_ptr<Worker> worker;

    /// The pass whose buffers the worker holds; null if none finished.
    [[nodiscard]] const Pass* pass() const { return warmPass ? warmPass.get() : firstPass.get(); }
    /// Whether an expectation was met. A run without one is never called correct.
    [[nodiscard]] bool verified() const {
        return status == Status::Ok && !provisional && firstPass && !firstPass->comparisons.empty();
    }
};

struct RunControl {
    Watch watch;
    /// Asks the run to leave out what remains of its timing; unlike a stop, it spares the worker.
    std::stop_token superseded;
    /// Called with the first pass's result, and again once that is no longer provisional.
    std::function<void(const RunReport&)> onResult = [](const RunReport&) {};
    bool checksBounds = true;
    /// May be null.
    CheckMemory* memory = nullptr;
};

/// Builds, runs, verifies, checks bounds and times. It blocks.
[[nodiscard]] RunReport run(std::shared_ptr<const Setup> setup, const Device& device,
                            WorkerPool& pool, const RunControl& control);

/// Writes a buffer of the report's last pass to a file on this machine. It blocks.
[[nodiscard]] Outcome<Done> saveBuffer(const RunReport& report, const SaveQuery& query);

/// Builds without running anything, so that a later run need not. Gives the driver's diagnostics,
/// reconciled with clang's.
[[nodiscard]] Diagnostics compileAhead(const Setup& setup, const Device& device, WorkerPool& pool,
                                       const Watch& watch);

/// Likewise for the bounds check, in the background.
void compileCheckAhead(const Setup& setup, const Device& device, WorkerPool& pool,
                       CheckMemory& memory);

/// What to tell someone who has no device.
[[nodiscard]] Diagnostic noDeviceAdvice();

} // namespace kiln
