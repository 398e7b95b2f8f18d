#include "opencl/memory.h"

#include "opencl/oclgrind.h"

#include <sys/mman.h>

#include <algorithm>

namespace kiln {
namespace {

/// A multiple of every device's buffer alignment.
constexpr std::size_t paddingBytes = 65536;

constexpr std::array<std::size_t, 3> corner{};

void check(cl_int code, const char* call) {
    if (code != CL_SUCCESS)
        throw cl::Error(code, call);
}

/// Calls an enqueue function, whose last three arguments are always these.
template <class Function, class... Arguments>
void enqueue(const char* name, Function function, DeviceMemory::Order order,
             Arguments... arguments) {
    const bool waits = order.after != nullptr && !order.after->empty();
    check(function(arguments..., waits ? order.after->size() : 0,
                   waits ? &order.after->front()() : nullptr,
                   order.done != nullptr ? &(*order.done)() : nullptr),
          name);
}

#define KILN_ENQUEUE(function, ...) enqueue(#function, function, order, queue(), __VA_ARGS__)

cl_mem_flags flagsOf(const MemoryOptions& options) {
    constexpr std::array<cl_mem_flags, 3> access{CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
                                                 CL_MEM_WRITE_ONLY};
    constexpr std::array<cl_mem_flags, 3> pointer{0, CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR};
    return access.at(static_cast<std::size_t>(options.access)) |
           pointer.at(static_cast<std::size_t>(options.hostPointer));
}

} // namespace

HostMemory::HostMemory(std::size_t size) {
    void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        throw std::bad_alloc();
    // First touching small pages costs more than filling them. Compiling ahead forks the process
    // and needs none of this memory.
    madvise(data, size, MADV_HUGEPAGE);
    madvise(data, size, MADV_DONTFORK);
    m_data = {static_cast<std::uint8_t*>(data), Unmap{size}};
}

void HostMemory::Unmap::operator()(std::uint8_t* data) const {
    munmap(data, size);
}

DeviceMemory::DeviceMemory(const cl::CommandQueue& queue, const Buffer& buffer)
    : m_size(buffer.bytes()), m_elementSize(buffer.type.size) {
    if (buffer.memory.hostPointer == HostPointer::Use)
        m_used = HostMemory(m_size + 2 * paddingBytes);
    if (buffer.image)
        createImage(queue.getInfo<CL_QUEUE_CONTEXT>(), flagsOf(buffer.memory), *buffer.image,
                    buffer.shape);
    else
        createBuffer(queue, flagsOf(buffer.memory), buffer);
}

void DeviceMemory::createImage(const cl::Context& context, cl_mem_flags flags, const Image& image,
                               const Extent& shape) {
    constexpr std::array<cl_mem_object_type, 5> types{
        CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D,
        CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};
    std::array<std::size_t, 3> region{1, 1, 1};
    std::ranges::reverse_copy(shape, region.begin());
    m_region = region;
    const cl_image_format format{image.format.orderCode, image.format.channelCode};
    cl_image_desc description{};
    description.image_type = types.at(static_cast<std::size_t>(image.kind));
    description.image_width = region[0];
    description.image_height = image.kind == ImageKind::LineArray ? 1 : region[1];
    description.image_depth = image.kind == ImageKind::Volume ? region[2] : 1;
    description.image_array_size =
        image.kind == ImageKind::LineArray || image.kind == ImageKind::PlaneArray ? shape.front()
                                                                                  : 0;
    cl_int code = CL_SUCCESS;
    m_memory = clCreateImage(context(), flags, &format, &description, m_used.bytes().data(), &code);
    check(code, "clCreateImage");
}

void DeviceMemory::createBuffer(const cl::CommandQueue& queue, cl_mem_flags flags,
                                const Buffer& buffer) {
    const auto context = queue.getInfo<CL_QUEUE_CONTEXT>();
    const auto device = queue.getInfo<CL_QUEUE_DEVICE>();
    // Padding would hide an overrun from a simulator.
    if (buffer.deviceOnly || isOclgrind(device) ||
        m_size + 2 * paddingBytes > device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
        m_memory = cl::Buffer(context, flags, m_size, m_used.bytes().data());
        return;
    }
    // Canaries differ between buffers and are ordinary numbers, so that what an unguarded kernel
    // computes from one buffer's padding changes the padding that it is stored in.
    m_canary.resize(paddingBytes);
    const std::uint64_t seed = defaultSeed("canary " + buffer.name);
    if (const Scalar scalar = buffer.type.fields.front().type.scalar; isReal(scalar))
        fillRandom(m_canary, {scalar}, RandomReals{2, 100, seed});
    else
        fillRandom(m_canary, {Scalar::ULong}, RandomIntegers{0, 0, seed});

    m_padded = cl::Buffer(context, flags, m_size + 2 * paddingBytes, m_used.bytes().data());
    const cl_buffer_region region{paddingBytes, m_size};
    m_memory = m_padded.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    for (const std::size_t offset : {std::size_t{0}, paddingBytes + m_size})
        queue.enqueueWriteBuffer(m_padded, CL_TRUE, offset, paddingBytes, m_canary.data());
}

void DeviceMemory::write(const cl::CommandQueue& queue, ByteView source, Order order) const {
    const cl_bool blocks = order.done == nullptr ? CL_TRUE : CL_FALSE;
    if (m_region)
        KILN_ENQUEUE(clEnqueueWriteImage, m_memory(), blocks, corner.data(), m_region->data(), 0, 0,
                     source.data());
    else
        KILN_ENQUEUE(clEnqueueWriteBuffer, m_memory(), blocks, 0, source.size(), source.data());
}

void DeviceMemory::read(const cl::CommandQueue& queue, MutableBytes target, Order order,
                        std::size_t offset) const {
    const cl_bool blocks = order.done == nullptr ? CL_TRUE : CL_FALSE;
    if (m_region)
        KILN_ENQUEUE(clEnqueueReadImage, m_memory(), blocks, corner.data(), m_region->data(), 0, 0,
                     target.data());
    else
        KILN_ENQUEUE(clEnqueueReadBuffer, m_memory(), blocks, offset, target.size(), target.data());
}

void DeviceMemory::copyTo(const cl::CommandQueue& queue, const DeviceMemory& target,
                          Order order) const {
    cl_mem to = target.m_memory();
    if (m_region && target.m_region)
        KILN_ENQUEUE(clEnqueueCopyImage, m_memory(), to, corner.data(), corner.data(),
                     m_region->data());
    else if (m_region)
        KILN_ENQUEUE(clEnqueueCopyImageToBuffer, m_memory(), to, corner.data(), m_region->data(),
                     0);
    else if (target.m_region)
        KILN_ENQUEUE(clEnqueueCopyBufferToImage, m_memory(), to, 0, corner.data(),
                     target.m_region->data());
    else
        KILN_ENQUEUE(clEnqueueCopyBuffer, m_memory(), to, 0, 0, m_size);
}

void DeviceMemory::fill(const cl::CommandQueue& queue, ByteView pattern, Order order) const {
    KILN_ENQUEUE(clEnqueueFillBuffer, m_memory(), pattern.data(), pattern.size(), 0, m_size);
}

MutableBytes DeviceMemory::map(const cl::CommandQueue& queue, bool forWriting, Order order) const {
    void* mapped = queue.enqueueMapBuffer(cl::Buffer(m_memory(), true), CL_TRUE,
                                          forWriting ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ,
                                          0, m_size, order.after, order.done);
    return {static_cast<std::uint8_t*>(mapped), m_size};
}

std::optional<Overrun> DeviceMemory::findOverrun(const cl::CommandQueue& queue, BufferId id) const {
    if (m_canary.empty())
        return std::nullopt;
    Bytes found(paddingBytes);
    for (const std::size_t offset : {paddingBytes + m_size, std::size_t{0}}) {
        queue.enqueueReadBuffer(m_padded, CL_TRUE, offset, paddingBytes, found.data());
        if (found == m_canary)
            continue;
        const auto elementAt = [&](auto byte) {
            const std::int64_t fromStart =
                static_cast<std::int64_t>(offset - paddingBytes) + (byte - found.begin());
            return floorDivide(fromStart, static_cast<std::int64_t>(m_elementSize));
        };
        const auto first = std::mismatch(found.begin(), found.end(), m_canary.begin()).first;
        const auto last = std::mismatch(found.rbegin(), found.rend(), m_canary.rbegin()).first;
        return Overrun{id, elementAt(first), elementAt(last.base() - 1)};
    }
    return std::nullopt;
}

} // namespace kiln
