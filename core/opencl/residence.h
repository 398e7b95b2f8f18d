#pragma once

#include "opencl/memory.h"
#include "opencl/programs.h"

namespace kiln {

/// Copies of a plan's buffers on a device with memory of its own, which spare a pass the transfers.
/// On a GPU those often take a hundred times as long as the kernels.
class Residence {
public:
    /// Whether the device gains by the copies, and has room for them.
    [[nodiscard]] static bool suits(const cl::Device& device, std::span<const Buffer> buffers);
    /// The program that `holdsResult` needs.
    [[nodiscard]] static ProgramSource comparer();

    explicit Residence(cl::CommandQueue queue) : m_queue(std::move(queue)) {}

    /// Gives `memory` its starting contents, which cross the bus only the first time.
    void restore(const Buffer& buffer, const DeviceMemory& memory, ByteView start);

    /// Keeps what `memory` holds as the buffer's result.
    void keepResult(const Buffer& buffer, const DeviceMemory& memory);
    /// Whether `memory` holds the kept result, bit for bit.
    [[nodiscard]] bool holdsResult(const Buffer& buffer, const DeviceMemory& memory,
                                   BuiltProgram& comparer);

private:
    using Copies = std::map<std::string, DeviceMemory>;
    void keep(Copies& copies, Buffer buffer, const DeviceMemory& memory);

    cl::CommandQueue m_queue;
    Copies m_starts;
    Copies m_results;
    cl::Buffer m_differs;
};

} // namespace kiln
