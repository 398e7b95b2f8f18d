#pragma once

#include "plan/outcome.h"

namespace kiln {

/// "CL_INVALID_VALUE (-30): a value is out of range."
[[nodiscard]] std::string describeError(int code);

/// `Invalid` where the driver refused a request, `Crash` where the device failed under it.
[[nodiscard]] tl::unexpected<Failure> driverFailure(std::string_view call, int code);

} // namespace kiln
