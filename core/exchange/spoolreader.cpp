#include "exchange/spoolreader.h"

#include "data/files.h"
#include "exchange/timelinebuilder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <ranges>
#include <set>

namespace kiln {
namespace {

/// Reads one process's records. A stray store of that process may have changed any of them.
class SpoolReader {
public:
    SpoolReader(Spooled& result, TimelineBuilder& builder, std::string process)
        : m_result(result),
          m_timeline(result.trace.timeline),
          m_builder(builder),
          m_process(std::move(process)) {}

    void read(MappedFile& file) try {
        const std::string_view bytes = file.bytes();
        for (std::size_t at = 0; at + sizeof(spool::Head) <= bytes.size();) {
            spool::Head head;
            std::memcpy(&head, &bytes[at], sizeof head);
            if (head.kind == spool::Kind::End)
                break;
            dispatch<spool::Name, spool::Queue, spool::Program, spool::Kernel, spool::Call,
                     spool::Command, spool::Times, spool::Argument, spool::Extracted>(
                head.kind, bytes.substr(at + sizeof head, head.size));
            if (head.kind == spool::Kind::NoRoom)
                m_result.trace.gaps.emplace_back(
                    "The disk became full, so the rest of the run is missing.");
            at += spool::padded(sizeof head + head.size);
            file.forgetBefore(at);
        }
    } catch (const std::out_of_range&) {
        m_result.trace.gaps.emplace_back(
            "The program overwrote Kiln's records, so the rest of the run is missing.");
    }

    /// Moves the commands' times onto the host's clock. Device clocks drift, so their offset
    /// follows the least that keeps each command queued during its own call.
    void alignClocks() {
        std::map<std::uint64_t, Nanoseconds> offsets;
        for (const auto& [index, number] : m_commands) {
            if (number == noIndex || m_timeline.events[index].times == Timestamps())
                continue;
            Event& event = m_timeline.events[index];
            const HostSpan& call = m_timeline.host[event.call];
            KnownQueue& queue = m_queues[number];
            if (!event.times.isOrdered()) {
                event.times = {call.start, call.end, call.end, call.end};
                event.trusted = event.what->kind == EventKind::Map;
                continue;
            }
            Nanoseconds& offset =
                offsets.try_emplace(queue.device, Nanoseconds::min()).first->second;
            const Nanoseconds earlier =
                std::exchange(offset, std::clamp(offset, call.start - event.times.queued,
                                                 call.end - event.times.queued));
            event.times = event.times.shiftedBy(offset);
            // A step of the offset must not make commands overlap that did not.
            if (const Nanoseconds early = queue.busyUntil - event.times.start;
                queue.inOrder && early > Nanoseconds(0) && earlier != Nanoseconds::min()) {
                event.times.start += early;
                event.times.end += early;
            }
            queue.busyUntil = event.times.end;
        }
    }

private:
    struct KnownQueue {
        std::uint64_t device = 0;
        bool inOrder = true;
        std::string deviceName;
        /// In the timeline, once it has a command.
        std::uint32_t index = noIndex;
        std::uint32_t lastEvent = noIndex;
        Nanoseconds busyUntil{};
    };
    struct KnownCommand {
        /// For a marker, the last event of its queue, and no queue.
        std::uint32_t event = noIndex;
        std::uint32_t queue = noIndex;
    };

    template <class... Records>
    void dispatch(spool::Kind kind, std::string_view bytes) {
        const auto take = [&]<class Record>(Record record) {
            const std::string_view tail = bytes.substr(sizeof record);
            std::memcpy(static_cast<void*>(&record), bytes.data(), sizeof record);
            add(record, tail);
        };
        ((kind == Records::kind ? take(Records()) : void()), ...);
    }

    void add(spool::Name /*record*/, std::string_view tail) { m_names.emplace_back(tail); }
    void add(const spool::Queue& record, std::string_view tail) {
        m_queues.push_back({record.device, record.inOrder != 0, std::string(tail)});
    }
    void add(spool::Program /*record*/, std::string_view tail) {
        m_programs.emplace_back(m_sources.try_emplace(std::string(tail)).first, noIndex);
    }
    void add(const spool::Argument& record, std::string_view tail) {
        m_arguments.emplace_back(record, tail);
    }

    void add(const spool::Kernel& record, std::string_view tail) {
        const std::pair kernel(std::string(tail), record.program != spool::none
                                                      ? m_programs.at(record.program).second
                                                      : noIndex);
        m_kernels.push_back(&*m_distinctKernels.insert(kernel).first);
    }

    void add(const spool::Times& record, std::string_view /*tail*/) {
        if (const KnownCommand& command = m_commands.at(record.command); command.queue != noIndex)
            m_timeline.events[command.event].times =
                record.times == Timestamps() ? Timestamps{.end = Nanoseconds(1)} : record.times;
    }

    void add(const spool::Extracted& record, std::string_view tail) {
        const Activity& what = *m_timeline.events.at(m_commands.at(record.command).event).what;
        m_result.launch = {what.name, what.shape,
                           what.program != noIndex ? m_timeline.programs[what.program]
                                                   : TracedProgram(),
                           std::string(tail), m_arguments};
    }

    void add(const spool::Call& call, std::string_view tail) {
        std::uint32_t built = noIndex;
        if (call.program != spool::none && !m_programs.at(call.program).first->first.empty()) {
            auto& [source, index] = m_programs[call.program];
            const auto [known, fresh] =
                source->second.try_emplace(std::string(tail), m_timeline.programs.size());
            if (fresh)
                m_timeline.programs.push_back({source->first, std::string(tail)});
            built = index = known->second;
        }
        addCall(call, false, built);
    }

    std::uint32_t addCall(const spool::Call& call, bool blocks, std::uint32_t program) {
        const auto [known, fresh] = m_threads.try_emplace(call.thread, m_timeline.threads.size());
        if (fresh)
            m_timeline.threads.push_back(
                m_process +
                (m_threads.size() == 1 ? "Host" : fmt::format("Thread {}", m_threads.size())));
        const std::uint32_t thread = known->second;
        const std::string& name = m_names.at(call.name);
        const std::string failure = call.error == 0 ? ""
                                    : call.error == spool::unknownError
                                        ? std::string(failedCall)
                                        : fmt::format("{} with {}", failedCall, call.error);
        m_key.clear();
        return m_builder.addCall(
            extendKey(m_key, call.name, thread, call.bytes, blocks, program, call.error),
            [&] {
                return HostWork{name + failure, blocks ? HostActivity::Wait : activityOfCall(name),
                                thread, call.bytes, program};
            },
            call.start, std::max(call.start, call.end));
    }

    [[nodiscard]] Activity activityOf(const spool::Command& command, EventKind kind,
                                      std::uint32_t queue) const {
        Activity what{.kind = kind, .queue = queue, .bytes = command.call.bytes};
        if (command.kernel == spool::none) {
            what.name = what.bytes != 0          ? formatBytes(what.bytes)
                        : kind == EventKind::Map ? "(unmap)"
                                                 : "of objects";
            return what;
        }
        std::tie(what.name, what.program) = *m_kernels.at(command.kernel);
        const auto sizesOf = [&](const std::array<std::uint64_t, 3>& sizes) {
            return sizes == std::array<std::uint64_t, 3>()
                       ? Extent()
                       : Extent(sizes.begin(),
                                sizes.begin() +
                                    std::min<std::size_t>(command.dimensions, sizes.size()));
        };
        what.shape = {sizesOf(command.global), sizesOf(command.local), sizesOf(command.offset)};
        return what;
    }

    void add(const spool::Command& command, std::string_view tail) {
        KnownQueue& queue = m_queues.at(command.queue);
        const std::uint32_t call = addCall(command.call, command.blocks != 0, noIndex);
        if (command.isMarker != 0) {
            m_commands.push_back({queue.lastEvent});
            return;
        }
        if (queue.index == noIndex)
            addLane(queue);
        const EventKind kind = std::min(command.work, EventKind::Map);
        const auto kernel = reinterpret_cast<std::uintptr_t>(
            command.kernel != spool::none ? m_kernels.at(command.kernel) : nullptr);
        m_key.clear();
        m_builder
            .addEvent(extendKey(m_key, kind, queue.index, kernel, command.call.bytes,
                                command.dimensions, command.global, command.local, command.offset),
                      [&] { return activityOf(command, kind, queue.index); })
            .call = call;
        queue.lastEvent = m_timeline.events.size() - 1;
        for (std::uint32_t other = 0; tail.size() >= sizeof other;
             tail.remove_prefix(sizeof other)) {
            std::memcpy(&other, &tail.front(), sizeof other);
            if (m_commands.at(other).event != noIndex)
                m_timeline.waits.push_back({queue.lastEvent, m_commands[other].event});
        }
        m_commands.push_back({queue.lastEvent, command.queue});
    }

    void addLane(KnownQueue& queue) {
        // Devices of one kind share their name.
        std::vector<std::uint64_t>& twins = m_devicesByName[queue.deviceName];
        if (std::ranges::count(twins, queue.device) == 0)
            twins.push_back(queue.device);
        const auto position = std::ranges::find(twins, queue.device) - twins.begin();
        queue.index = m_timeline.queues.size();
        m_timeline.queues.push_back(std::to_string(queue.index + 1) +
                                    (queue.inOrder ? "" : ", out of order"));
        m_timeline.deviceOfQueue.push_back(
            position == 0 ? queue.deviceName
                          : fmt::format("{} #{}", queue.deviceName, position + 1));
    }

    /// For each source, the timeline's program by its options.
    using Sources = std::map<std::string, std::map<std::string, std::uint32_t>>;
    using NamedKernel = std::pair<std::string, std::uint32_t>;

    Spooled& m_result;
    Timeline& m_timeline;
    TimelineBuilder& m_builder;
    std::string m_process;
    std::string m_key;
    std::vector<std::string> m_names;
    std::vector<KnownQueue> m_queues;
    std::map<std::string, std::vector<std::uint64_t>> m_devicesByName;
    Sources m_sources;
    /// Each with the timeline's program that it was last built as.
    std::vector<std::pair<Sources::iterator, std::uint32_t>> m_programs;
    std::set<NamedKernel> m_distinctKernels;
    std::vector<const NamedKernel*> m_kernels;
    std::vector<KnownCommand> m_commands;
    std::map<std::uint32_t, std::uint32_t> m_threads;
    std::vector<std::pair<spool::Argument, std::string>> m_arguments;
};

/// Commands that never ended have no times.
void dropUnfinished(Trace& trace) {
    Timeline& timeline = trace.timeline;
    const auto isUnfinished = [](const Event& event) { return event.times == Timestamps(); };
    const auto first = std::ranges::find_if(timeline.events, isUnfinished);
    if (first == timeline.events.end())
        return;
    trace.gaps.push_back(fmt::format(
        "Only the call is shown for {} whose end was not seen. The last is {}.",
        counted(std::ranges::count_if(timeline.events, isUnfinished), "command"),
        std::ranges::find_if(timeline.events | std::views::reverse, isUnfinished)->what->title()));
    std::vector<std::uint32_t> moved;
    moved.reserve(timeline.events.size());
    for (std::uint32_t kept = 0; const Event& event : timeline.events)
        moved.push_back(isUnfinished(event) ? noIndex : kept++);
    for (Wait& wait : timeline.waits)
        wait = {moved[wait.event], moved[wait.on]};
    std::erase_if(timeline.waits,
                  [](const Wait& wait) { return wait.event == noIndex || wait.on == noIndex; });
    std::erase_if(timeline.events, isUnfinished);
}

} // namespace

Spooled readSpools(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> spools;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().extension() == spool::ending)
            spools.push_back(entry.path());
    }
    Spooled result{.processes = spools.size()};
    std::erase_if(spools, [&](const std::filesystem::path& file) {
        return std::filesystem::file_size(file, ignored) == 0;
    });
    std::ranges::sort(spools);
    TimelineBuilder builder(result.trace.timeline);
    for (std::size_t number = 1; const std::filesystem::path& path : spools) {
        SpoolReader reader(result, builder,
                           spools.size() > 1 ? fmt::format("Process {} · ", number++) : "");
        MappedFile::open(path).map([&](MappedFile file) { reader.read(file); });
        reader.alignClocks();
    }
    dropUnfinished(result.trace);
    builder.startAtZero();
    return result;
}

} // namespace kiln
