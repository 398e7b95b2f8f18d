#pragma once

#include "lessons/assignment.h"
#include "worker/client/pool.h"

// Runs a learner's answer, with the rights of this process.
namespace kiln {

[[nodiscard]] Attempts attempt(const Assignment& assignment, const Device& device, WorkerPool& pool,
                               const std::stop_token& stop);

/// Calls `compute` of a Python script, which chooses its own device.
[[nodiscard]] Attempted attemptScript(const Assignment& assignment, const AssignedTrial& trial,
                                      const std::stop_token& stop);

} // namespace kiln
