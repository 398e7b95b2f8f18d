#include "exchange/trace.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>
#include <unordered_map>

namespace kiln {
namespace {

constexpr int hostProcess = 1;
constexpr int firstDeviceProcess = 2;

std::string jsonText(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// There may be many millions of events, so the text that several share is made once.
class TraceWriter {
public:
    TraceWriter(std::ostream& stream, const Timeline& timeline)
        : m_stream(stream), m_timeline(timeline) {}

    void write(const Trace& trace) {
        m_stream << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n'
                 << jsonText({{"ph", "M"},
                              {"name", "kiln_trace"},
                              {"pid", hostProcess},
                              {"args",
                               {{"format", traceFormat},
                                {"command", trace.command},
                                {"folder", trace.folder},
                                {"gaps", trace.gaps}}}});
        label("process_name", hostProcess, 0, "Host");
        for (std::size_t thread = 0; thread < m_timeline.threads.size(); ++thread)
            label("thread_name", hostProcess, thread, m_timeline.threads[thread]);
        for (std::size_t queue = 0; queue < m_timeline.queues.size(); ++queue) {
            label("process_name", processOf(queue), 0, m_timeline.deviceOfQueue[queue]);
            label("thread_name", processOf(queue), queue, "Queue " + m_timeline.queues[queue]);
        }
        for (std::size_t index = 0; const auto& [source, options] : m_timeline.programs)
            m_stream << ",\n"
                     << jsonText(
                            {{"ph", "M"},
                             {"name", "kiln_program"},
                             {"pid", hostProcess},
                             {"args",
                              {{"program", index++}, {"source", source}, {"options", options}}}});
        writeCalls();
        writeEvents();
        flush();
        m_stream << "\n]}\n";
    }

private:
    [[nodiscard]] std::ptrdiff_t processOf(std::size_t queue) const {
        const auto& devices = m_timeline.deviceOfQueue;
        return firstDeviceProcess + (std::ranges::find(devices, devices[queue]) - devices.begin());
    }

    void label(const char* what, std::ptrdiff_t process, std::size_t thread,
               const std::string& name) {
        m_stream << ",\n"
                 << jsonText({{"ph", "M"},
                              {"name", what},
                              {"pid", process},
                              {"tid", thread},
                              {"args", {{"name", name}}}});
    }

    void flush() {
        m_stream.write(m_text.data(), std::ssize(m_text));
        m_text.clear();
    }

    void add(std::string_view text) { m_text += text; }

    void addTime(std::string_view key, Nanoseconds time) {
        add(key);
        fmt::format_to(std::back_inserter(m_text), FMT_COMPILE("{}{}.{:03}"),
                       time.count() < 0 ? "-" : "", std::abs(time.count()) / 1000,
                       std::abs(time.count()) % 1000);
    }

    void addNumber(std::string_view key, std::size_t number) {
        add(key);
        add(fmt::format_int(number).c_str());
    }

    /// What comes before a span's times, and the arguments that end it.
    using Frame = std::pair<std::string, std::string>;

    void begin(const Frame& frame, Nanoseconds start, Nanoseconds end) {
        if (constexpr std::size_t plenty = 1 << 16; m_text.size() > plenty)
            flush();
        add(frame.first);
        addTime(R"(,"ts":)", start);
        addTime(R"(,"dur":)", end - start);
    }

    static std::string openingOf(const std::string& name, std::string_view category,
                                 std::ptrdiff_t process, std::size_t thread) {
        return fmt::format(",\n"
                           R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{})",
                           jsonText(name), category, process, thread);
    }

    void writeCalls() {
        std::vector<bool> enqueues(m_timeline.host.size());
        for (const Event& event : m_timeline.events) {
            if (event.call != noIndex)
                enqueues[event.call] = true;
        }
        std::unordered_map<const HostWork*, Frame> frames;
        for (std::size_t index = 0; index < m_timeline.host.size(); ++index) {
            const HostSpan& span = m_timeline.host[index];
            const HostWork& work = *span.what;
            const auto [frame, fresh] = frames.try_emplace(&work);
            if (fresh) {
                nlohmann::json arguments{{"activity", nameOf(work.activity)}};
                if (work.bytes != 0)
                    arguments["bytes"] = work.bytes;
                if (work.program != noIndex)
                    arguments["program"] = work.program;
                frame->second = {openingOf(work.name, "host", hostProcess, work.thread),
                                 R"(,"args":)" + jsonText(arguments) + "}"};
            }
            begin(frame->second, span.start, span.end);
            if (enqueues[index])
                addNumber(R"(,"flow_out":true,"bind_id":)", index + 1);
            add(frame->second.second);
        }
    }

    [[nodiscard]] Frame frameOf(const Activity& what) const {
        nlohmann::json arguments{{"bytes", what.bytes}};
        if (what.kind == EventKind::Kernel)
            arguments.update({{"global", what.shape.global}, {"local", what.shape.local}});
        if (!what.shape.offset.empty())
            arguments["offset"] = what.shape.offset;
        if (what.program != noIndex)
            arguments["program"] = what.program;
        return {openingOf(what.name, nameOf(what.kind), processOf(what.queue), what.queue),
                "," + jsonText(arguments).substr(1) + "}"};
    }

    void writeEvents() {
        std::unordered_map<const Activity*, Frame> frames;
        auto wait = m_timeline.waits.begin();
        for (std::uint32_t index = 0; index < m_timeline.events.size(); ++index) {
            const Event& event = m_timeline.events[index];
            const auto [frame, fresh] = frames.try_emplace(event.what.get());
            if (fresh)
                frame->second = frameOf(*event.what);
            begin(frame->second, event.times.start, event.times.end);
            if (event.call != noIndex)
                addNumber(R"(,"flow_in":true,"bind_id":)", event.call + std::size_t{1});
            addTime(R"(,"args":{"queued_us":)", event.times.queued);
            addTime(R"(,"submit_us":)", event.times.submit);
            bool listing = false;
            for (; wait != m_timeline.waits.end() && wait->event == index; ++wait)
                addNumber(std::exchange(listing, true) ? "," : R"(,"after":[)",
                          m_timeline.events[wait->on].call + std::size_t{1});
            add(listing ? "]" : "");
            add(event.trusted ? "" : R"(,"trusted":false)");
            add(frame->second.second);
        }
    }

    std::ostream& m_stream;
    const Timeline& m_timeline;
    std::string m_text;
};

} // namespace

void writeTrace(std::ostream& stream, const Trace& trace) {
    TraceWriter(stream, trace.timeline).write(trace);
}

std::string chromeTrace(Timeline timeline, const std::string& device) {
    timeline.deviceOfQueue.assign(timeline.queues.size(), device);
    std::ostringstream stream;
    writeTrace(stream, {std::move(timeline)});
    return std::move(stream).str();
}

} // namespace kiln
