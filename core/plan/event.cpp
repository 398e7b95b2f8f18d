#include "plan/event.h"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

/// Device clocks tick coarsely (1 µs on NVIDIA) and drift, so a small contradiction is no fault.
Nanoseconds allowance(Nanoseconds finished) {
    return std::chrono::microseconds(200) + finished / 100;
}

constexpr std::array<std::string_view, 5> activityNames{"build", "prepare", "enqueue", "wait",
                                                        "verify"};

} // namespace

std::string_view nameOf(EventKind kind) {
    constexpr std::array<std::string_view, 6> names{"kernel", "write", "read",
                                                    "copy",   "fill",  "map"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(HostActivity activity) {
    return activityNames.at(static_cast<std::size_t>(activity));
}

std::optional<HostActivity> hostActivityNamed(std::string_view name) {
    const auto* const found = std::ranges::find(activityNames, name);
    return found != activityNames.end()
               ? std::optional(static_cast<HostActivity>(found - activityNames.begin()))
               : std::nullopt;
}

Nanoseconds Timeline::end() const {
    Nanoseconds last{};
    for (const HostSpan& span : host)
        last = std::max(last, span.end);
    for (const Event& event : events)
        last = std::max(last, event.times.end);
    return last;
}

Nanoseconds Timeline::total(EventKind kind) const {
    Nanoseconds sum{};
    for (const Event& event : events)
        sum += event.what->kind == kind ? event.times.duration() : Nanoseconds(0);
    return sum;
}

std::uint64_t Timeline::bytes(EventKind kind) const {
    std::uint64_t sum = 0;
    for (const Event& event : events)
        sum += event.what->kind == kind ? event.what->bytes : 0;
    return sum;
}

bool Timeline::isTrusted() const {
    return std::ranges::all_of(events, &Event::trusted);
}

Nanoseconds Timeline::uploadTime() const {
    Nanoseconds sum{};
    Nanoseconds pending{};
    for (const Event& event : events) {
        if (event.what->kind == EventKind::Kernel)
            sum += std::exchange(pending, {});
        else if (event.what->kind == EventKind::Write || event.what->kind == EventKind::Map)
            pending += event.times.duration();
    }
    return sum;
}

Nanoseconds Timeline::launchDelay() const {
    Nanoseconds delay{};
    Nanoseconds busyUntil{};
    for (const Event& event : events) {
        const Nanoseconds ready = std::max(event.times.submit, busyUntil);
        if (event.what->kind == EventKind::Kernel)
            delay += std::max(event.times.start - ready, Nanoseconds(0));
        busyUntil = std::max(busyUntil, event.times.end);
    }
    return delay;
}

std::vector<AlignedTimes> alignToHost(std::span<const ClockReading> readings,
                                      Nanoseconds finished) {
    // The smallest offset at which no command is queued before its call began.
    Nanoseconds offset = Nanoseconds::min();
    for (const ClockReading& reading : readings) {
        if (reading.device.isOrdered())
            offset = std::max(offset, reading.callStart - reading.device.queued);
    }
    std::vector<AlignedTimes> aligned;
    for (const auto& [device, callStart, callEnd, mayBeUntimed] : readings) {
        if (device.isOrdered() && device.end + offset <= finished + allowance(finished))
            aligned.push_back({device.shiftedBy(offset)});
        else if (mayBeUntimed && device.queued == Nanoseconds(0))
            aligned.push_back({{callStart, callEnd, callEnd, callEnd}});
        else
            aligned.push_back({{callStart, callEnd, callEnd, finished}, false});
    }
    return aligned;
}

} // namespace kiln
