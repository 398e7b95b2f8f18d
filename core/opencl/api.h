#pragma once

// The OpenCL 1.2 API, for this layer's sources only. Its errors are exceptions, which the layer's
// entry points turn into values.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "opencl/errors.h"

#include <memory>

namespace kiln {

/// The devices of every platform that the loader offers, in the order of their addresses.
[[nodiscard]] std::vector<cl::Device> loadedDevices();

/// From now on, the device at this position is so many of its compute units.
void narrowDevice(std::uint32_t position, std::uint64_t cores);

/// Runs `work`, which returns an `Outcome`, and turns what it throws into a failure.
template <class Work>
auto guarded(Work work) -> decltype(work()) {
    try {
        return work();
    } catch (const cl::Error& error) {
        return driverFailure(error.what(), error.err());
    } catch (const std::bad_alloc&) {
        return fail(Status::Crash, Code::Driver,
                    "the computer ran out of memory. Make the buffers smaller.");
    }
}

} // namespace kiln
