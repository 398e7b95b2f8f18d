#pragma once

#include "plan/outcome.h"
#include "worker/client/process.h"

// Puts the end of a worker into words.
namespace kiln {

/// For a process that has closed its stream.
[[nodiscard]] tl::unexpected<Failure> obituary(Process& process, Stage stage);
[[nodiscard]] tl::unexpected<Failure> timedOut(Stage stage, Nanoseconds limit);

} // namespace kiln
