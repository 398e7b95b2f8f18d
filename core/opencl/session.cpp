#include "opencl/session.h"

#include <algorithm>

namespace kiln {
namespace {

cl::NDRange rangeOf(const Extent& sizes) {
    switch (sizes.size()) {
    case 1:
        return {sizes[0]};
    case 2:
        return {sizes[0], sizes[1]};
    case 3:
        return {sizes[0], sizes[1], sizes[2]};
    default:
        return cl::NullRange;
    }
}

cl::Context contextFor(std::span<const std::uint32_t> positions) {
    const std::vector<cl::Device> all = loadedDevices();
    std::vector<cl::Device> chosen;
    for (const std::uint32_t position : positions)
        chosen.push_back(all.at(position));
    return {chosen};
}

} // namespace

void enqueueLaunch(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                   const LaunchShape& shape, DeviceMemory::Order order) {
    queue.enqueueNDRangeKernel(kernel, rangeOf(shape.offset), rangeOf(shape.global),
                               rangeOf(shape.local), order.after, order.done);
}

Session::Session(std::vector<std::uint32_t> devices, std::string_view prelude)
    : m_devices(std::move(devices)),
      m_context(contextFor(m_devices)),
      m_cache(m_context, prelude),
      m_housekeeping(m_context, loadedDevices().at(m_devices.front())) {}

Outcome<void> Session::load(const Plan& plan, Programs programs, const StageListener& onStage) {
    Plan previous = std::exchange(m_plan, plan);
    if (const auto own = std::exchange(m_ownProgram, {}))
        previous.programs.front() = *own;
    m_programs = std::move(programs);
    m_holders.clear();
    auto loaded = guarded([&] {
        if (plan.queues != previous.queues)
            createQueues();
        return loadContents(previous, onStage).and_then([this] { return checkSteps(); });
    });
    if (!loaded) {
        m_plan = {};
        m_slots.clear();
        m_expected.clear();
        m_residence.reset();
    }
    return loaded;
}

Outcome<void> Session::adopt(const Steps& steps) {
    return m_cache.build(steps.program).and_then([&](const auto& program) {
        m_ownProgram = m_ownProgram.value_or(m_plan.programs.front());
        m_programs.front() = program;
        m_plan.programs.front() = steps.program;
        m_plan.commands = steps.commands;
        return checkSteps();
    });
}

Outcome<void> Session::checkSteps() {
    const auto device = m_housekeeping.getInfo<CL_QUEUE_DEVICE>();
    m_footprints.clear();
    for (const Launch* launch : m_plan.steps()) {
        const cl::Kernel& kernel = bind(*launch, [this](const Argument& argument) {
            return m_slots[std::get<BufferArgument>(argument).buffer].device.handle();
        });
        if (auto fits = checkResources(*launch, kernel); !fits)
            return fits;
        if (std::ranges::count(m_footprints, launch->kernel, &Footprint::kernel) == 0)
            m_footprints.push_back(
                {launch->kernel, launch->shape,
                 kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device),
                 kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device),
                 kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device)});
    }
    return {};
}

void Session::uploadAll() {
    for (const Slot& slot : m_slots) {
        if (!slot.start.bytes().empty())
            slot.device.write(m_housekeeping, slot.start.bytes(), {});
    }
}

void Session::restore(BufferId buffer) {
    const Slot& slot = m_slots[buffer];
    if (m_residence)
        m_residence->restore(m_plan.buffers[buffer], slot.device, slot.start.bytes());
    else
        slot.device.write(m_housekeeping, slot.start.bytes(), {});
}

void Session::adoptOwnResults() {
    for (std::size_t index = 0; index < m_expected.size(); ++index) {
        if (const Expectation& expectation = m_plan.expectations[index]; expectation.ofOwnResult)
            std::ranges::copy(m_slots[expectation.buffer].latest(),
                              m_expected[index].bytes().begin());
    }
}

void Session::keepResults() {
    for (const Expectation& expectation : m_plan.expectations) {
        if (m_residence)
            m_residence->keepResult(m_plan.buffers[expectation.buffer],
                                    m_slots[m_holders[expectation.buffer]].device);
    }
}

bool Session::holdsKeptResults() {
    return m_residence && std::ranges::all_of(m_plan.expectations, [&](const Expectation& each) {
               buildOwnPrograms();
               return m_comparer &&
                      m_residence->holdsResult(m_plan.buffers[each.buffer],
                                               m_slots[m_holders[each.buffer]].device, *m_comparer);
           });
}

void Session::buildOwnPrograms() {
    if (!m_comparer && Residence::suits(m_housekeeping.getInfo<CL_QUEUE_DEVICE>(), {}))
        m_comparer = m_cache.build(Residence::comparer()).value_or(nullptr);
}

void Session::evictCaches() {
    // NVIDIA reports a cache of 4 MiB where it has 50 MB.
    constexpr std::uint64_t leastBytes = std::uint64_t{128} << 20;
    constexpr std::uint64_t group = 64;
    const auto device = m_housekeeping.getInfo<CL_QUEUE_DEVICE>();
    const std::uint64_t bytes =
        std::min(std::max(leastBytes, 2 * device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()),
                 device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / 2);
    if (m_evictor() == nullptr)
        m_evictor = cl::Buffer(m_context, CL_MEM_READ_WRITE, bytes);
    if (const auto program = m_cache.build(
            {"__kernel void evict(__global uint4* a) { a[get_global_id(0)] += 1; }\n"})) {
        cl::Kernel& kernel = (*program)->kernel("evict");
        kernel.setArg(0, m_evictor);
        enqueueLaunch(m_housekeeping, kernel, {{bytes / sizeof(cl_uint4) / group * group}, {group}},
                      {});
        m_housekeeping.finish();
    }
}

void Session::createQueues() {
    const std::vector<cl::Device> all = loadedDevices();
    m_queues.clear();
    for (const Queue& queue : m_plan.queues)
        m_queues.emplace_back(m_context, all.at(queue.device),
                              CL_QUEUE_PROFILING_ENABLE |
                                  (queue.outOfOrder ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
}

// PoCL accepts a launch with too much local memory and then aborts.
Outcome<void> Session::checkResources(const Launch& launch, const cl::Kernel& kernel) const {
    const auto device = m_housekeeping.getInfo<CL_QUEUE_DEVICE>();
    // NVIDIA counts a few bytes of its own in the figure, and refuses real excess by itself.
    const std::uint64_t driversShare =
        device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_GPU ? 64 : 0;
    const std::uint64_t bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    const std::uint64_t room = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    if (const auto problem = checkLocalMemory(bytes, {.localBytes = room});
        problem && bytes > room + driversShare)
        return fail(Status::Invalid, Code::Launch, *problem, launch.origin);
    return {};
}

cl::Kernel& Session::bind(const Launch& launch, const MemoryOf& memoryOf) {
    const auto samplerFor = [this](const Sampler& wanted) {
        if (const auto known =
                std::ranges::find(m_samplers, wanted, &std::pair<Sampler, cl::Sampler>::first);
            known != m_samplers.end())
            return known->second;
        const cl::Sampler made(m_context, wanted.normalized ? CL_TRUE : CL_FALSE,
                               CL_ADDRESS_NONE + static_cast<cl_uint>(wanted.addressing),
                               wanted.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
        return m_samplers.emplace_back(wanted, made).second;
    };
    cl::Kernel& kernel = m_programs[launch.program]->kernel(launch.kernel);
    for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
        const Argument& argument = launch.arguments[index];
        std::visit(
            Overloaded{
                [&](const ValueArgument& value) {
                    kernel.setArg(index, value.bytes.size(), value.bytes.data());
                },
                [&](const NullArgument&) { kernel.setArg(index, sizeof(cl_mem), nullptr); },
                [&](const LocalArgument& local) { kernel.setArg(index, cl::Local(local.bytes)); },
                [&](const Sampler& sampler) { kernel.setArg(index, samplerFor(sampler)); },
                [&](const auto&) { kernel.setArg(index, memoryOf(argument)); }},
            argument);
    }
    return kernel;
}

} // namespace kiln
