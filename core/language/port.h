#pragma once

#include "plan/diagnostic.h"

namespace kiln {

struct Ported {
    std::string text;
    /// By line of the original. A note is the reason for a change, a warning is for what deserves
    /// a look, and an error for what has no counterpart and is left to be done by hand.
    Diagnostics remarks;
};

/// Whether it has one of CUDA's kernels or device functions.
[[nodiscard]] bool looksLikeCuda(std::string_view text);

/// From CUDA to OpenCL C 1.2, keeping comments and layout. `file` is only a name, and where to
/// look for headers, which are read but not ported.
[[nodiscard]] Ported portCuda(const std::string& file, std::string_view text);

} // namespace kiln
