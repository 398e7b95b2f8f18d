#include "exchange/trace.h"

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using Json = nlohmann::json;

constexpr int hostProcess = 1;
constexpr int deviceProcess = 2;

double microseconds(Nanoseconds time) {
    return std::chrono::duration<double, std::micro>(time).count();
}

Json label(const char* what, int process, std::size_t thread, const std::string& name) {
    return {
        {"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

Json span(const std::string& name, std::string_view category, int process, std::size_t thread,
          Nanoseconds start, Nanoseconds end) {
    return {{"ph", "X"},
            {"name", name},
            {"cat", category},
            {"pid", process},
            {"tid", thread},
            {"ts", microseconds(start)},
            {"dur", microseconds(end - start)}};
}

} // namespace

std::string chromeTrace(const Timeline& timeline, const std::string& device) {
    Json events = Json::array({label("process_name", hostProcess, 0, "Host"),
                               label("process_name", deviceProcess, 0, device)});
    for (std::size_t queue = 0; queue < timeline.queues.size(); ++queue)
        events.push_back(
            label("thread_name", deviceProcess, queue, "Queue " + timeline.queues[queue]));
    for (const HostSpan& host : timeline.host)
        events.push_back(span(host.name, "host", hostProcess, 0, host.start, host.end));
    for (const Event& event : timeline.events) {
        Json& added =
            events.emplace_back(span(event.what->name, nameOf(event.what->kind), deviceProcess,
                                     event.what->queue, event.times.start, event.times.end));
        added["args"] = {{"queued_us", microseconds(event.times.queued)},
                         {"submit_us", microseconds(event.times.submit)},
                         {"bytes", event.what->bytes}};
        if (event.what->kind == EventKind::Kernel)
            added["args"].update(
                {{"global", event.what->shape.global}, {"local", event.what->shape.local}});
    }
    return Json{{"traceEvents", std::move(events)}, {"displayTimeUnit", "ns"}}.dump(
               -1, ' ', false, Json::error_handler_t::replace) +
           "\n";
}

} // namespace kiln
