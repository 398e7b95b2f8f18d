#pragma once

namespace kiln {

/// Answers requests from standard input on standard output, and ends the process when the input
/// closes, even in the middle of a kernel.
[[noreturn]] void serve();

} // namespace kiln
