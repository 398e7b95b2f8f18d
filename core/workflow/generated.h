#pragma once

#include "exchange/listing.h"
#include "worker/client/worker.h"
#include "workflow/setup.h"

namespace kiln {

/// Has the driver build the program with line information, and reads what it made: PTX, or LLVM IR
/// and the assembly for each launch. It runs no kernel, and blocks.
[[nodiscard]] Outcome<std::vector<Listing>> listGenerated(const Setup& setup, const Device& device,
                                                          Worker& worker, const Watch& watch);

} // namespace kiln
