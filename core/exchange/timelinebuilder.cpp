#include "exchange/timelinebuilder.h"

#include <algorithm>

namespace kiln {

void TimelineBuilder::startAtZero() {
    Nanoseconds first = Nanoseconds::max();
    for (const HostSpan& span : m_timeline.host)
        first = std::min(first, span.start);
    for (const Event& event : m_timeline.events)
        first = std::min(first, event.times.queued);
    for (HostSpan& span : m_timeline.host) {
        span.start -= first;
        span.end -= first;
    }
    for (Event& event : m_timeline.events)
        event.times = event.times.shiftedBy(-first);
}

HostActivity activityOfCall(std::string_view name) {
    if (name.starts_with("clEnqueue") || name == "clFlush")
        return HostActivity::Enqueue;
    if (name == "clFinish" || name == "clWaitForEvents")
        return HostActivity::Wait;
    return name.starts_with("clBuildProgram") || name.starts_with("clCompileProgram") ||
                   name.starts_with("clLinkProgram")
               ? HostActivity::Build
               : HostActivity::Prepare;
}

} // namespace kiln
