#include "exchange/trace.h"

#include "data/text.h"
#include "exchange/jsonlist.h"
#include "exchange/timelinebuilder.h"
#include "exchange/traceitem.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace kiln {
namespace {

std::optional<Nanoseconds> timeIn(double microseconds) {
    constexpr double longest = 4e15;
    return std::abs(microseconds) < longest
               ? std::optional(Nanoseconds(std::llround(microseconds * 1000)))
               : std::nullopt;
}

/// Kiln says it in the category. The Intercept Layer gives a queue a thread that is no whole
/// number, and a transfer the name of its function.
std::optional<EventKind> kindOfCommand(const TraceItem& item) {
    using enum EventKind;
    for (const EventKind kind : {Kernel, Write, Read, Copy, Fill, Map}) {
        if (item.category == nameOf(kind))
            return kind;
    }
    const TraceId& thread = item.track.second;
    if (item.category == "host" ||
        (thread.text.empty() && thread.number >= 0 && thread.number == std::floor(thread.number)))
        return std::nullopt;
    for (const auto& [word, kind] : {std::pair("Read", Read),
                                     {"Write", Write},
                                     {"Fill", Fill},
                                     {"Map", Map},
                                     {"Unmap", Map},
                                     {"", Copy}}) {
        if (item.name.starts_with("clEnqueue") && item.name.find(word) != std::string_view::npos)
            return kind;
    }
    return Kernel;
}

class TraceReader {
public:
    TraceReader(Trace& trace, std::size_t bytes)
        : m_trace(trace), m_timeline(trace.timeline), m_builder(trace.timeline) {
        // Pages that stay untouched cost nothing, whereas growing would take twice the memory.
        constexpr std::size_t leastBytes = 64;
        m_timeline.host.reserve(std::min(bytes / leastBytes, mostTraceEvents));
        m_timeline.events.reserve(m_timeline.host.capacity());
    }

    bool add(simdjson::dom::object object) {
        TraceItem item(object);
        if (item.phase == "M")
            addMetadata(item);
        else if (item.phase == "X")
            addSpan(item);
        else if (item.phase == "B")
            m_open[item.track].emplace_back(item.name, item.start);
        else if (item.phase == "E" && !m_open[item.track].empty())
            addEnded(item);
        if (m_timeline.host.size() + m_timeline.events.size() >= mostTraceEvents ||
            m_threads.size() + m_queues.size() > mostLanes)
            m_refusal = fmt::format("it has more than {} events, or {} threads and queues",
                                    formatCount(mostTraceEvents), formatCount(mostLanes));
        return m_refusal.empty();
    }

    Result<void> finish() {
        if (!m_refusal.empty())
            return failure(m_refusal);
        if (m_timeless > 0)
            m_trace.gaps.push_back(fmt::format("Left out for want of a valid time: {}.",
                                               counted(m_timeless, "event")));
        nameLanes();
        link();
        m_builder.startAtZero();
        return {};
    }

private:
    static constexpr std::size_t mostLanes = 4096;

    void addMetadata(const TraceItem& item) {
        const auto textsOf = [&](const char* key, std::vector<std::string>& texts) {
            forEachIn(item.argument(key),
                      [&](JsonValue each) { texts.emplace_back(textIn(each)); });
        };
        if (item.name == "process_name") {
            m_processNames[item.track.first] = item.textOf("name");
        } else if (item.name == "thread_name") {
            m_threadNames[item.track] = item.textOf("name");
        } else if (item.name == "kiln_program") {
            m_programs[item.program] = m_timeline.programs.size();
            m_timeline.programs.push_back({item.textOf("source"), item.textOf("options")});
        } else if (const auto format =
                       item.name == "kiln_trace" ? item.argument("format") : std::nullopt) {
            if (numberIn(*format) != traceFormat)
                m_refusal = fmt::format(
                    "it has another format than {}, which this version of Kiln reads", traceFormat);
            textsOf("command", m_trace.command);
            textsOf("gaps", m_trace.gaps);
            m_trace.folder = item.textOf("folder");
        }
    }

    void addEnded(TraceItem& item) {
        const auto [name, start] = m_open[item.track].back();
        m_open[item.track].pop_back();
        item.name = name;
        item.duration = item.start - start;
        item.start = start;
        addSpan(item);
    }

    [[nodiscard]] std::uint32_t programOf(const TraceItem& item) const {
        return m_programs.contains(item.program) ? m_programs.at(item.program) : noIndex;
    }

    void addSpan(TraceItem& item) {
        const auto start = timeIn(item.start);
        const auto duration = timeIn(item.duration);
        if (!start || !duration || *duration < Nanoseconds(0)) {
            ++m_timeless;
            return;
        }
        m_key = item.name;
        extendKey(m_key.append(1, '\0').append(item.activity).append(1, '\0'), item.bytes,
                  item.program);
        if (const auto kind = kindOfCommand(item))
            return addCommand(item, *kind, *start, *start + *duration);
        const std::uint32_t thread =
            m_threads.try_emplace(item.track, m_threads.size()).first->second;
        const std::uint32_t index = m_builder.addCall(
            extendKey(m_key, thread),
            [&] {
                return HostWork{
                    std::string(item.name),
                    hostActivityNamed(item.activity).value_or(activityOfCall(item.name)), thread,
                    item.bytes, programOf(item)};
            },
            *start, *start + *duration);
        if (item.link != noIndex)
            m_calls.emplace_back(item.link, index);
    }

    void addCommand(TraceItem& item, EventKind kind, Nanoseconds start, Nanoseconds end) {
        TraceId& thread = item.track.second;
        // The Intercept Layer can write a command as three stages, and give each kernel a thread.
        if (item.category.empty() &&
            (item.name.ends_with(" (Queued)") || item.name.ends_with(" (Submitted)"))) {
            (item.name.ends_with("(Queued)") ? m_queued : m_submitted) = item.start;
            return;
        }
        if (constexpr std::string_view running = " (Execution)"; item.name.ends_with(running)) {
            item.name.remove_suffix(running.size());
            item.queued = m_queued;
            item.submit = m_submitted;
            // Then the queue's number is the fraction.
            thread.number = std::round(10 * std::fmod(thread.number, 1));
        }
        thread = {std::trunc(thread.number), thread.text == item.name ? "" : thread.text};
        const std::uint32_t queue = m_queues.try_emplace(item.track, m_queues.size()).first->second;
        for (const auto* list : {&item.global, &item.local, &item.offset}) {
            forEachIn(*list, [this](JsonValue size) { extendKey(m_key, wholeIn(size, 0)); });
            m_key += '|';
        }
        Event& event = m_builder.addEvent(extendKey(m_key, queue, kind), [&] {
            Activity what{.name = std::string(item.name),
                          .kind = kind,
                          .queue = queue,
                          .bytes = item.bytes,
                          .program = programOf(item)};
            for (const auto& [list, sizes] : {std::pair(&item.global, &what.shape.global),
                                              {&item.local, &what.shape.local},
                                              {&item.offset, &what.shape.offset}})
                forEachIn(*list,
                          [kept = sizes](JsonValue size) { kept->push_back(wholeIn(size, 0)); });
            if (what.shape.local.size() != what.shape.global.size() ||
                std::ranges::count(what.shape.local, 0) > 0)
                what.shape.local.clear();
            return what;
        });
        const Nanoseconds queued = std::min(timeIn(item.queued).value_or(start), start);
        event.times = {queued, std::clamp(timeIn(item.submit).value_or(start), queued, start),
                       start, end};
        event.trusted = item.trusted;
        event.call = item.link;
        forEachIn(item.after, [this](JsonValue other) {
            m_timeline.waits.push_back({static_cast<std::uint32_t>(m_timeline.events.size() - 1),
                                        static_cast<std::uint32_t>(wholeIn(other, noIndex))});
        });
    }

    /// So far, events and waits hold the file's own numbers.
    void link() {
        using Links = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
        const auto sort = [](Links& links) {
            if (!std::ranges::is_sorted(links))
                std::ranges::sort(links);
        };
        // Most come in order.
        const auto lookUp = [](const Links& links, std::uint32_t link,
                               Links::const_iterator& hint) {
            if (hint == links.end() || hint->first != link)
                hint = std::ranges::lower_bound(links, link, {}, &Links::value_type::first);
            return hint != links.end() && hint->first == link ? hint++->second : noIndex;
        };
        Links commands;
        sort(m_calls);
        auto hint = m_calls.cbegin();
        for (std::uint32_t index = 0; Event & event : m_timeline.events) {
            if (!m_timeline.waits.empty() && event.call != noIndex)
                commands.emplace_back(event.call, index);
            event.call = lookUp(m_calls, event.call, hint);
            ++index;
        }
        sort(commands);
        hint = commands.cbegin();
        for (Wait& wait : m_timeline.waits)
            wait.on = lookUp(commands, wait.on, hint);
        std::erase_if(m_timeline.waits, [](const Wait& wait) { return wait.on == noIndex; });
    }

    void nameLanes() {
        m_timeline.threads.resize(m_threads.size());
        for (const auto& [track, index] : m_threads)
            m_timeline.threads[index] = m_threadNames.contains(track) ? m_threadNames[track]
                                        : m_threads.size() == 1       ? "Host"
                                                                : "Thread " + track.second.name();
        m_timeline.queues.resize(m_queues.size());
        m_timeline.deviceOfQueue.resize(m_queues.size());
        for (const auto& [track, index] : m_queues) {
            const auto named = m_threadNames.lower_bound(track);
            const bool isOwn = named != m_threadNames.end() && named->first.first == track.first &&
                               std::trunc(named->first.second.number) == track.second.number &&
                               named->first.second.text == track.second.text;
            const std::string name = isOwn ? named->second : "";
            // The Intercept Layer's: "IOQ 0x5581 DEVICE".
            const std::size_t device = name.starts_with("IOQ ") || name.starts_with("OOQ ")
                                           ? name.find(' ', 4)
                                           : std::string::npos;
            m_timeline.queues[index] =
                name.starts_with("Queue ") ? name.substr(name.find(' ') + 1) : track.second.name();
            m_timeline.deviceOfQueue[index] =
                device != std::string::npos ? name.substr(device + 1)
                : name.starts_with("Queue ") && m_processNames.contains(track.first)
                    ? m_processNames[track.first]
                    : "Device";
        }
    }

    Trace& m_trace;
    Timeline& m_timeline;
    TimelineBuilder m_builder;
    std::string m_key;
    std::map<TrackId, std::uint32_t> m_threads;
    std::map<TrackId, std::uint32_t> m_queues;
    std::map<TraceId, std::string> m_processNames;
    std::map<TrackId, std::string> m_threadNames;
    std::map<std::uint32_t, std::uint32_t> m_programs;
    std::map<TrackId, std::vector<std::pair<std::string, double>>> m_open;
    /// The file's number for a command, and the position of its call.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> m_calls;
    double m_queued = NAN;
    double m_submitted = NAN;
    std::uint64_t m_timeless = 0;
    std::string m_refusal;
};

/// After the bracket that opens the list of events.
std::optional<std::size_t> startOfEvents(std::string_view text) {
    const std::size_t first = text.find_first_not_of(
        " \t\r\n", text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    if (first == std::string_view::npos || (text[first] != '[' && text[first] != '{'))
        return std::nullopt;
    const std::size_t bracket =
        text[first] == '[' ? first : text.find('[', text.find("\"traceEvents\""));
    return bracket != std::string_view::npos ? std::optional(bracket + 1) : std::nullopt;
}

} // namespace

Result<Trace> readTrace(const std::filesystem::path& file, const std::stop_token& stop) {
    auto mapped = MappedFile::open(file);
    if (!mapped)
        return failure(mapped.error());
    const std::string_view text = mapped->bytes();
    const auto start = startOfEvents(text);
    if (!start)
        return failure("it is not Chrome trace JSON in UTF-8, which is a list of events or has one "
                       "under `traceEvents`");
    Trace trace;
    TraceReader reader(trace, text.size());
    // The format lets a bare list go without its closing bracket.
    const bool isBare = text.substr(0, *start).find('{') == std::string_view::npos;
    const ListDamage damage = forEachObject(*mapped, *start, [&](simdjson::dom::object item) {
        return reader.add(item) && !stop.stop_requested();
    });
    if (damage.stretches > 0)
        trace.gaps.push_back(
            fmt::format("The file is damaged: {} in {} could not be read, the first at byte {}.",
                        formatBytes(damage.bytes), counted(damage.stretches, "place"),
                        formatCount(damage.first)));
    if (damage.unclosed && !isBare)
        trace.gaps.emplace_back("The file is cut short, so its last events are missing.");
    if (const auto finished = reader.finish(); !finished)
        return failure(finished.error());
    if (trace.timeline.host.empty() && trace.timeline.events.empty())
        return failure(trace.gaps.empty() ? "it has no events with a duration"
                                          : "it is damaged, and none of its events can be read");
    return trace;
}

} // namespace kiln
