#pragma once

#include "plan/outcome.h"
#include "worker/client/process.h"

// Puts the end of a worker into words.
namespace kiln {

/// For a process that has closed its stream.
[[nodiscard]] tl::unexpected<Failure> obituary(Process& process, Stage stage);
[[nodiscard]] tl::unexpected<Failure> timedOut(Stage stage, Nanoseconds limit);
/// Of a worker on another machine, only its launcher's end can be seen.
[[nodiscard]] tl::unexpected<Failure> lostLine(Process& process, Stage stage,
                                               const Machine& machine);

} // namespace kiln
