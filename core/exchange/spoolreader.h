#pragma once

#include "exchange/trace.h"
#include "plan/spool.h"

namespace kiln {

/// A launch as the capture layer took it. The contents of its memory are files beside the spool.
struct CapturedLaunch {
    std::string kernel;
    LaunchShape shape;
    /// Its source is empty if the program was not made from one.
    TracedProgram program;
    std::string folder;
    /// Each with a value's bytes.
    std::vector<std::pair<spool::Argument, std::string>> arguments;
};

struct Spooled {
    Trace trace;
    std::optional<CapturedLaunch> launch;
    /// How many loaded the layer.
    std::size_t processes = 0;
};

/// Joins what the processes have left in the folder, on one clock.
[[nodiscard]] Spooled readSpools(const std::filesystem::path& folder);

} // namespace kiln
