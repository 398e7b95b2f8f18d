#pragma once

#include "opencl/api.h"

namespace kiln {

/// Uninitialised host memory for a buffer's contents.
class HostMemory {
public:
    HostMemory() = default;
    explicit HostMemory(std::size_t size);

    [[nodiscard]] MutableBytes bytes() const { return {m_data.get(), m_data.get_deleter().size}; }

private:
    struct Unmap {
        std::size_t size;
        void operator()(std::uint8_t* data) const;
    };
    std::unique_ptr<std::uint8_t, Unmap> m_data{nullptr, Unmap{0}};
};

/// A buffer or an image on the device. A buffer lies between two stretches of canary bytes: a small
/// overrun is silent on every driver and damages the heap on a CPU, but here it can be reported.
class DeviceMemory {
public:
    /// What an enqueue call waits for, and where it leaves its event. Without `done` it blocks.
    struct Order {
        const std::vector<cl::Event>* after = nullptr;
        cl::Event* done = nullptr;
    };

    DeviceMemory(const cl::CommandQueue& queue, const Buffer& buffer);

    [[nodiscard]] const cl::Memory& handle() const { return m_memory; }

    void write(const cl::CommandQueue& queue, ByteView source, Order order) const;
    /// Reads any part of a buffer, but only the whole of an image.
    void read(const cl::CommandQueue& queue, MutableBytes target, Order order,
              std::size_t offset = 0) const;
    void copyTo(const cl::CommandQueue& queue, const DeviceMemory& target, Order order) const;
    void fill(const cl::CommandQueue& queue, ByteView pattern, Order order) const;
    /// Blocks until the whole of a buffer can be read, or overwritten.
    [[nodiscard]] MutableBytes map(const cl::CommandQueue& queue, bool forWriting,
                                   Order order) const;

    [[nodiscard]] std::optional<Overrun> findOverrun(const cl::CommandQueue& queue,
                                                     BufferId id) const;

private:
    void createImage(const cl::Context& context, cl_mem_flags flags, const Image& image,
                     const Extent& shape);
    void createBuffer(const cl::CommandQueue& queue, cl_mem_flags flags, const Buffer& buffer);

    std::size_t m_size;
    std::size_t m_elementSize;
    /// An image's sides; absent for a buffer.
    std::optional<std::array<std::size_t, 3>> m_region;
    HostMemory m_used;
    Bytes m_canary;
    cl::Buffer m_padded;
    cl::Memory m_memory;
};

} // namespace kiln
