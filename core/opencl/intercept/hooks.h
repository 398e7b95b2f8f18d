#pragma once

#include "opencl/intercept/next.h"

namespace kiln::intercept {

/// A table that records the calls that go through it, and passes them on to `next`. Without the
/// variable that names a folder for the records, it only passes them on.
[[nodiscard]] cl_icd_dispatch hookedTable();

} // namespace kiln::intercept
