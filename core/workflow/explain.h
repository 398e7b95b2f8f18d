#pragma once

#include "measure/explanation.h"
#include "worker/client/pool.h"
#include "workflow/setup.h"

namespace kiln {

/// From the user's cache, unless it has none for this device and driver or `afresh` is set.
[[nodiscard]] Outcome<Profile> profileOf(const Device& device, bool afresh, const Watch& watch);

/// Counts what a pass does, times it, and sets that beside the device's profile. It blocks.
[[nodiscard]] Outcome<Explanation> explain(const std::shared_ptr<const Setup>& setup,
                                           const Device& device, Caches caches, WorkerPool& pool,
                                           const Watch& watch);

} // namespace kiln
