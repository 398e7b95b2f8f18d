#include "opencl/intercept/watcher.h"

#include <charconv>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kiln::intercept {
namespace {

Timestamps timesOf(cl_event event) {
    const auto ask = [&](cl_uint which) {
        return Nanoseconds(infoOf<cl_ulong>(next.clGetEventProfilingInfo, event, which));
    };
    return {ask(CL_PROFILING_COMMAND_QUEUED), ask(CL_PROFILING_COMMAND_SUBMIT),
            ask(CL_PROFILING_COMMAND_START), ask(CL_PROFILING_COMMAND_END)};
}

std::atomic<std::uint64_t>* sharedCounter(const std::string& path) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    void* memory =
        posix_fallocate(file, 0, sizeof(std::uint64_t)) == 0
            ? mmap(nullptr, sizeof(std::uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
            : MAP_FAILED;
    close(file);
    return memory != MAP_FAILED ? static_cast<std::atomic<std::uint64_t>*>(memory) : nullptr;
}

} // namespace

Watcher::Watcher(std::string folder, std::string_view wantedLaunch)
    : m_folder(std::move(folder)), m_journal(m_folder) {
    if (const std::size_t colon = wantedLaunch.find(':'); colon != std::string_view::npos) {
        m_wantedKernel = wantedLaunch.substr(0, colon);
        std::from_chars(wantedLaunch.begin() + colon + 1, wantedLaunch.end(), m_wantedNumber);
        m_wantedLaunches = sharedCounter(m_folder + "/" + spool::counterFile);
    }
}

void Watcher::abandon() {
    m_abandoned = true;
    m_journal.abandon();
    // The thread that held it is not in this process.
    new (&m_lock) std::mutex;
}

/// Under the lock.
void Watcher::complete(spool::Call& call, const char* name) {
    static thread_local const auto thread = static_cast<std::uint32_t>(gettid());
    const auto [known, fresh] = m_names.try_emplace(name, m_names.size());
    if (fresh)
        m_journal.append(spool::Name{}, name);
    call.name = known->second;
    call.thread = thread;
}

std::uint32_t Watcher::numberOf(cl_program program) const {
    const auto known = m_programs.find(program);
    return known != m_programs.end() ? known->second : spool::none;
}

void Watcher::noteCall(const char* name, Nanoseconds start, cl_int error, std::uint64_t bytes) {
    spool::Call call{.start = start, .end = now(), .bytes = bytes, .error = error};
    const std::scoped_lock lock(m_lock);
    complete(call, name);
    m_journal.append(call);
}

void Watcher::noteBuild(const char* name, Nanoseconds start, cl_int error, cl_program program,
                        const char* options) {
    spool::Call call{.start = start, .end = now(), .error = error};
    const std::scoped_lock lock(m_lock);
    complete(call, name);
    call.program = numberOf(program);
    m_journal.append(call, options != nullptr ? options : "");
}

void Watcher::noteQueue(cl_command_queue queue, bool wantsProfiling) {
    auto* const device = infoOf<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    const auto properties =
        infoOf<cl_command_queue_properties>(next.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    const std::string name = textOf(next.clGetDeviceInfo, device, CL_DEVICE_NAME);
    const std::scoped_lock lock(m_lock);
    m_queues[queue] = {m_queueCount++, !wantsProfiling};
    m_journal.append(spool::Queue{reinterpret_cast<std::uintptr_t>(device),
                                  (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0},
                     name);
}

bool Watcher::hidesProfiling(cl_command_queue queue) {
    const std::scoped_lock lock(m_lock);
    const auto known = m_queues.find(queue);
    return known != m_queues.end() && known->second.hidesProfiling;
}

void Watcher::noteProgram(cl_program program, std::string_view source) {
    const std::scoped_lock lock(m_lock);
    m_programs[program] = m_programCount++;
    m_journal.append(spool::Program{}, source);
}

void Watcher::noteKernel(cl_kernel kernel, cl_kernel original) {
    const std::string name = textOf(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    auto* const program = infoOf<cl_program>(next.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    const auto count = infoOf<cl_uint>(next.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    const std::scoped_lock lock(m_lock);
    KnownKernel known{m_kernelCount++, name == m_wantedKernel,
                      original != nullptr ? m_kernels[original].arguments
                                          : std::vector<SetArgument>()};
    known.arguments.resize(known.isWanted ? count : 0);
    m_kernels[kernel] = std::move(known);
    m_journal.append(spool::Kernel{numberOf(program)}, name);
}

void Watcher::noteObject(const void* handle, spool::Argument::Type type) {
    const std::scoped_lock lock(m_lock);
    m_events.erase(handle);
    if (extracts())
        m_objects[handle] = type;
}

void Watcher::noteArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    using Type = spool::Argument::Type;
    const std::scoped_lock lock(m_lock);
    std::vector<SetArgument>& arguments = m_kernels[kernel].arguments;
    if (index >= arguments.size())
        return;
    if (value == nullptr) {
        arguments[index] = {size == 0 ? Type::Unknown : Type::NoValue, size};
        return;
    }
    const auto object = size == sizeof(void*)
                            ? m_objects.find(*static_cast<const void* const*>(value))
                            : m_objects.end();
    arguments[index] = {object != m_objects.end() ? object->second : Type::Value,
                        size,
                        {static_cast<const char*>(value), size}};
}

std::unique_ptr<Snapshot> Watcher::snapshotFor(const Enqueued& launch) {
    std::unique_lock lock(m_lock);
    const KnownKernel& kernel = m_kernels[launch.kernel];
    if (!kernel.isWanted || ++*m_wantedLaunches != m_wantedNumber)
        return nullptr;
    const std::vector<SetArgument> arguments = kernel.arguments;
    lock.unlock();
    return std::make_unique<Snapshot>(launch.queue, arguments, launch.waits);
}

void Watcher::noteRefused(const Enqueued& launch) {
    const std::scoped_lock lock(m_lock);
    if (extracts() && m_kernels[launch.kernel].isWanted)
        --*m_wantedLaunches;
}

void Watcher::noteCommand(spool::Command& command, Enqueued& enqueued) {
    // On NVIDIA, reading events between launches slows these down, so it is left to the program's
    // own waits where it can be.
    constexpr std::uint32_t mostUncollected = 4096;
    constexpr std::chrono::milliseconds longestUncollected{50};
    std::vector<std::uint32_t> waits;
    std::unique_lock lock(m_lock);
    complete(command.call, enqueued.name);
    command.queue = m_queues[enqueued.queue].number;
    command.kernel = enqueued.kernel != nullptr ? m_kernels[enqueued.kernel].number : spool::none;
    for (cl_event wait : enqueued.waits) {
        if (const auto known = m_events.find(wait); known != m_events.end())
            waits.push_back(known->second);
    }
    const std::uint32_t number = m_commandCount++;
    m_journal.append(command,
                     {reinterpret_cast<const char*>(waits.data()), std::span(waits).size_bytes()});
    if (enqueued.programHasEvent)
        m_events[enqueued.event] = number;
    m_pending.push_back({enqueued.event, number});
    const bool isDue = number - m_collectedAt.first >= mostUncollected ||
                       command.call.end - m_collectedAt.second > longestUncollected;
    lock.unlock();
    if (enqueued.snapshot) {
        enqueued.snapshot->noteLaunched(enqueued.queue, number);
        const std::scoped_lock again(m_lock);
        m_snapshot = std::move(enqueued.snapshot);
    }
    if (command.blocks || isDue)
        collect(2);
}

void Watcher::collect(std::size_t mostUnfinished) {
    if (m_abandoned)
        return;
    std::unique_lock lock(m_lock);
    m_collectedAt = {m_commandCount - 1, now()};
    for (std::size_t left = m_pending.size(); left > 0 && mostUnfinished > 0 && !m_pending.empty();
         --left) {
        const Pending oldest = m_pending.front();
        m_pending.pop_front();
        lock.unlock();
        const auto status =
            infoOf<cl_int>(next.clGetEventInfo, oldest.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        const auto times =
            status == CL_COMPLETE ? std::optional(timesOf(oldest.event)) : std::nullopt;
        if (status <= CL_COMPLETE)
            next.clReleaseEvent(oldest.event);
        lock.lock();
        if (times)
            m_journal.append(spool::Times{oldest.command, *times});
        // It goes to the back, so that a queue that stands still hides no other.
        if (status > CL_COMPLETE) {
            m_pending.push_back(oldest);
            --mostUnfinished;
        }
    }
    const bool waiting = m_snapshot != nullptr;
    lock.unlock();
    if (waiting)
        saveSnapshot();
}

void Watcher::saveSnapshot() {
    std::unique_lock lock(m_lock);
    std::unique_ptr<Snapshot> snapshot = std::move(m_snapshot);
    lock.unlock();
    if (!snapshot)
        return;
    const bool complete = snapshot->isComplete();
    const bool written = complete && snapshot->writeContents(m_folder);
    lock.lock();
    if (written)
        snapshot->appendTo(m_journal);
    if (!complete)
        m_snapshot = std::move(snapshot);
    lock.unlock();
}

} // namespace kiln::intercept
