#include "opencl/intercept/snapshot.h"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>

namespace kiln::intercept {
namespace {

template <class Handle>
Handle handleIn(const std::string& bytes) {
    std::array<char, sizeof(void*)> own{};
    bytes.copy(own.data(), own.size());
    return std::bit_cast<Handle>(own);
}

} // namespace

Snapshot::Snapshot(cl_command_queue queue, std::span<const SetArgument> arguments,
                   std::span<const cl_event> waits)
    : m_context(infoOf<cl_context>(next.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
      m_device(infoOf<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)) {
    for (const SetArgument& argument : arguments) {
        Taken taken{{argument.type, argument.size}, argument.bytes};
        if (argument.type == spool::Argument::Type::Memory)
            describeMemory(taken, handleIn<cl_mem>(argument.bytes));
        if (argument.type == spool::Argument::Type::Sampler) {
            const auto ask = [&](cl_uint which) {
                return infoOf<cl_uint>(next.clGetSamplerInfo, handleIn<cl_sampler>(argument.bytes),
                                       which);
            };
            taken.record.normalized = ask(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE;
            taken.record.linear = ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR;
            taken.record.addressing = ask(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE;
        }
        m_arguments.push_back(std::move(taken));
    }
    next.clEnqueueBarrierWithWaitList(queue, waits.size(), waits.empty() ? nullptr : waits.data(),
                                      nullptr);
    copyAll(queue, false, nullptr);
}

Snapshot::~Snapshot() {
    for (const Taken& taken : m_arguments) {
        for (cl_mem copy : taken.copies) {
            if (copy != nullptr)
                next.clReleaseMemObject(copy);
        }
    }
    if (m_done != nullptr)
        next.clReleaseEvent(m_done);
}

void Snapshot::describeMemory(Taken& taken, cl_mem memory) const {
    spool::Argument& record = taken.record;
    record.memory = std::ranges::find(m_arguments, memory, &Taken::memory) - m_arguments.begin();
    taken.memory = record.memory == m_arguments.size() ? memory : nullptr;
    record.size = infoOf<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_SIZE);
    const auto type = infoOf<cl_mem_object_type>(next.clGetMemObjectInfo, memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER)
        return;
    const auto ask = [&](cl_uint which) {
        return std::max<std::size_t>(1, infoOf<std::size_t>(next.clGetImageInfo, memory, which));
    };
    record.region = {
        ask(CL_IMAGE_WIDTH),
        ask(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT),
        ask(type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH)};
    record.size =
        record.region[0] * record.region[1] * record.region[2] * ask(CL_IMAGE_ELEMENT_SIZE);
    const auto format = infoOf<cl_image_format>(next.clGetImageInfo, memory, CL_IMAGE_FORMAT);
    record.order = format.image_channel_order;
    record.channel = format.image_channel_data_type;
}

void Snapshot::copyAll(cl_command_queue queue, bool after, cl_event* done) {
    constexpr std::array<std::size_t, 3> origin{};
    for (Taken& taken : m_arguments) {
        if (taken.memory == nullptr)
            continue;
        cl_mem copy = taken.copies.at(after ? 1 : 0) =
            next.clCreateBuffer(m_context, CL_MEM_READ_WRITE, taken.record.size, nullptr, nullptr);
        const cl_int code = taken.record.order == 0
                                ? next.clEnqueueCopyBuffer(queue, taken.memory, copy, 0, 0,
                                                           taken.record.size, 0, nullptr, nullptr)
                                : next.clEnqueueCopyImageToBuffer(
                                      queue, taken.memory, copy, origin.data(),
                                      taken.record.region.data(), 0, 0, nullptr, nullptr);
        m_failed = m_failed || code != CL_SUCCESS;
    }
    next.clEnqueueBarrierWithWaitList(queue, 0, nullptr, done);
}

void Snapshot::noteLaunched(cl_command_queue queue, std::uint32_t command) {
    m_command = command;
    next.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
    copyAll(queue, true, &m_done);
    next.clFlush(queue);
}

bool Snapshot::isComplete() const {
    return m_done != nullptr && infoOf<cl_int>(next.clGetEventInfo, m_done,
                                               CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
}

bool Snapshot::writeContents(const std::string& folder) const {
    constexpr std::size_t pieceBytes = std::size_t{4} << 20;
    cl_command_queue queue = next.clCreateCommandQueue(m_context, m_device, 0, nullptr);
    std::vector<char> piece(pieceBytes);
    bool sound = !m_failed;
    for (const Taken& taken : m_arguments) {
        for (std::size_t side = 0; sound && taken.memory != nullptr && side < taken.copies.size();
             ++side) {
            std::ofstream file(folder + "/" + spool::contentsFile(taken.record.memory, side == 1),
                               std::ios::binary);
            for (std::size_t offset = 0; sound && offset < taken.record.size;
                 offset += pieceBytes) {
                const std::size_t size =
                    std::min<std::size_t>(pieceBytes, taken.record.size - offset);
                sound =
                    next.clEnqueueReadBuffer(queue, taken.copies.at(side), CL_TRUE, offset, size,
                                             piece.data(), 0, nullptr, nullptr) == CL_SUCCESS &&
                    file.write(piece.data(), static_cast<std::streamsize>(size)).flush();
            }
        }
    }
    next.clReleaseCommandQueue(queue);
    return sound;
}

void Snapshot::appendTo(Journal& journal) const {
    for (const Taken& taken : m_arguments)
        journal.append(taken.record, taken.bytes);
    std::error_code ignored;
    journal.append(spool::Extracted{m_command}, std::filesystem::current_path(ignored).native());
}

} // namespace kiln::intercept
