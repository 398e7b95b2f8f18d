#include "opencl/recorder.h"

#include <algorithm>

namespace kiln {
namespace {

/// Zero where the driver has none, which makes the event untrusted.
Nanoseconds timestamp(const cl::Event& event, cl_profiling_info which) {
    cl_ulong value = 0;
    clGetEventProfilingInfo(event(), which, sizeof value, &value, nullptr);
    return Nanoseconds(value);
}

} // namespace

void Recorder::noteHost(std::string name, HostActivity activity, Nanoseconds start) {
    const Nanoseconds end = now();
    std::vector<HostSpan>& host = m_timeline.host;
    const bool repeats =
        !host.empty() && host.back().what->name == name && host.back().what->activity == activity;
    host.push_back({repeats ? host.back().what
                            : std::make_shared<const HostWork>(HostWork{std::move(name), activity}),
                    start, end});
}

void Recorder::noteCommand(Activity what, cl::Event handle, Nanoseconds start) {
    constexpr std::ptrdiff_t longestRound = 64;
    noteHost("enqueue", HostActivity::Enqueue, start);
    m_readings.push_back({.callStart = start,
                          .callEnd = m_timeline.host.back().end,
                          .mayBeUntimed = what.kind == EventKind::Map});
    m_handles.push_back(std::move(handle));
    std::vector<Event>& events = m_timeline.events;
    const auto reach = events.rbegin() + std::min(longestRound, std::ssize(events));
    const auto same = std::find_if(events.rbegin(), reach,
                                   [&](const Event& event) { return *event.what == what; });
    events.push_back(
        {same != reach ? same->what : std::make_shared<const Activity>(std::move(what))});
    events.back().call = m_timeline.host.size() - 1;
}

void Recorder::finish(std::span<const cl::CommandQueue> queues) {
    const Nanoseconds start = now();
    for (const cl::CommandQueue& queue : queues)
        queue.flush();
    for (const cl::CommandQueue& queue : queues)
        queue.finish();
    noteHost("wait for the device", HostActivity::Wait, start);

    for (std::size_t index = 0; index < m_handles.size(); ++index) {
        const cl::Event& event = m_handles[index];
        if (const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0)
            throw cl::Error(status, "a command");
        m_readings[index].device = {timestamp(event, CL_PROFILING_COMMAND_QUEUED),
                                    timestamp(event, CL_PROFILING_COMMAND_SUBMIT),
                                    timestamp(event, CL_PROFILING_COMMAND_START),
                                    timestamp(event, CL_PROFILING_COMMAND_END)};
    }
    const auto aligned = alignToHost(m_readings, m_timeline.host.back().end);
    for (std::size_t index = 0; index < aligned.size(); ++index) {
        m_timeline.events[index].times = aligned[index].times;
        m_timeline.events[index].trusted = aligned[index].trusted;
    }
}

} // namespace kiln
