#pragma once

#include "plan/outcome.h"

namespace kiln {

/// The libraries that the OpenCL loader would load, in the order of their ICD files. It follows
/// the loader's `OCL_ICD_VENDORS`, `OPENCL_VENDOR_PATH` and `OCL_ICD_FILENAMES`.
[[nodiscard]] std::vector<std::string> registeredDrivers();

/// A note for each well-known driver that is installed but not among `registered`.
[[nodiscard]] Diagnostics unregisteredDrivers(std::span<const std::string> registered);

/// Makes `library` the only driver of this process and describes its devices. Call it once, before
/// any other OpenCL call.
[[nodiscard]] Outcome<std::vector<Device>> loadDriver(const std::string& library);

} // namespace kiln
