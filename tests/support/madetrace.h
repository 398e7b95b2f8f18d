#pragma once

#include "exchange/trace.h"

namespace kiln::test {

/// A made-up program's: two threads that feed two queues with transfers and twelve kernels. Each of
/// its commands has a call, and every fourth waits for the one before.
[[nodiscard]] Trace madeTrace(std::uint32_t commands);

} // namespace kiln::test
