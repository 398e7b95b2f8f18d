#pragma once

#include "plan/device.h"

// OpenCL's handle types, declared here so that each source can choose its version of the headers.
struct _cl_platform_id; // NOLINT(bugprone-reserved-identifier)
struct _cl_device_id;   // NOLINT(bugprone-reserved-identifier)

namespace kiln {

/// Every property of the core API up to OpenCL 3.0 that the driver answers.
[[nodiscard]] std::vector<Property> queryProperties(_cl_platform_id* platform,
                                                    _cl_device_id* device);

} // namespace kiln
