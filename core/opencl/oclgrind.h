#pragma once

#include "opencl/api.h"

// What Kiln does for the Oclgrind simulator alone.
namespace kiln {

/// Turns its checks on, and has it log where `takeOclgrindLog` reads. It must come before a
/// context.
void configureOclgrind();

[[nodiscard]] bool isOclgrind(const cl::Device& device);

/// What it has logged since the last call.
[[nodiscard]] std::string takeOclgrindLog();

} // namespace kiln
