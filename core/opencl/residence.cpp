#include "opencl/residence.h"

namespace kiln {

bool Residence::suits(const cl::Device& device, std::span<const Buffer> buffers) {
    constexpr std::uint64_t largestShare = 8;
    std::uint64_t bytes = 0;
    for (const Buffer& buffer : buffers)
        bytes += buffer.bytes();
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0 &&
           bytes <= device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / largestShare;
}

ProgramSource Residence::comparer() {
    return {R"(
__kernel void compare(__global const uchar* a, __global const uchar* b, ulong size, __global int* differs) {
    const size_t i = get_global_id(0);
    if (i < size / 16 && any(((__global const uint4*)a)[i] != ((__global const uint4*)b)[i]))
        *differs = 1;
    if (i < size % 16 && a[size - 1 - i] != b[size - 1 - i])
        *differs = 1;
}
)"};
}

void Residence::keep(Copies& copies, Buffer buffer, const DeviceMemory& memory) {
    buffer.memory = {};
    buffer.deviceOnly = true;
    memory.copyTo(m_queue, copies.try_emplace(buffer.name, m_queue, buffer).first->second, {});
    m_queue.finish();
}

void Residence::restore(const Buffer& buffer, const DeviceMemory& memory, ByteView start) {
    if (const auto kept = m_starts.find(buffer.name); kept != m_starts.end())
        return kept->second.copyTo(m_queue, memory, {});
    memory.write(m_queue, start, {});
    keep(m_starts, buffer, memory);
}

void Residence::keepResult(const Buffer& buffer, const DeviceMemory& memory) {
    // A kernel cannot take the others as plain bytes to read.
    if (!buffer.image && buffer.memory.access != KernelAccess::WriteOnly)
        keep(m_results, buffer, memory);
}

bool Residence::holdsResult(const Buffer& buffer, const DeviceMemory& memory,
                            BuiltProgram& comparer) {
    constexpr std::uint64_t group = 64;
    const auto kept = m_results.find(buffer.name);
    if (kept == m_results.end())
        return false;
    cl_int differs = 0;
    if (m_differs() == nullptr)
        m_differs =
            cl::Buffer(m_queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, sizeof differs);
    cl::Kernel& kernel = comparer.kernel("compare");
    kernel.setArg(0, memory.handle());
    kernel.setArg(1, kept->second.handle());
    kernel.setArg(2, cl_ulong{buffer.bytes()});
    kernel.setArg(3, m_differs);
    m_queue.enqueueFillBuffer(m_differs, differs, 0, sizeof differs);
    m_queue.enqueueNDRangeKernel(kernel, cl::NullRange, roundUp(buffer.bytes() / 16 + 1, group));
    m_queue.enqueueReadBuffer(m_differs, CL_TRUE, 0, sizeof differs, &differs);
    return differs == 0;
}

} // namespace kiln
