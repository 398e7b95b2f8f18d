#include "check/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace kiln::check {
namespace {

template <class Word>
std::vector<Word> wordsOf(const Bytes& bytes) {
    std::vector<Word> words(bytes.size() / sizeof(Word));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Word));
    return words;
}

BytesQuery wholeOf(const CheckedPlan& checked, BufferId buffer) {
    return {buffer, {{0, checked.plan.buffers[buffer].bytes()}}};
}

struct CheckedPass {
    Log log;
    std::vector<Launched> launches;
    std::string printed;
    Nanoseconds duration{};
};

Outcome<CheckedPass> runPass(const CheckedPlan& checked, Worker& worker, Watch watch) {
    std::string printed;
    watch.onStage = [](Stage) {};
    watch.onPrinted = [&](const Printed& more) { printed += more.text; };
    return worker.call(RunPlan{checked.plan}, watch).and_then([&](const Pass& pass) {
        return worker.call(wholeOf(checked, checked.log), watch).map([&](const Bytes& log) {
            return CheckedPass{
                readLog(*checked.program, log), launchesIn(pass.timeline), std::move(printed),
                pass.timeline.total(EventKind::Kernel) + pass.timeline.total(EventKind::Fill)};
        });
    });
}

std::vector<LineCounts> countsIn(const Instrumented& program,
                                 std::span<const std::uint64_t> slots) {
    std::map<std::uint32_t, Counts> byOffset;
    for (std::size_t counter = 0; counter < program.counters.size(); ++counter) {
        std::uint64_t times = 0;
        for (std::size_t at = 1 + counter; at < slots.size(); at += program.slotWords())
            times += slots[at];
        for (const auto& [offset, counts] : program.counters[counter])
            byOffset[offset].add(counts, times);
    }
    std::vector<LineCounts> lines;
    for (const auto& [offset, counts] : byOffset) {
        if (const Location line = program.lineAt(offset);
            lines.empty() || lines.back().line != line)
            lines.push_back({line});
        lines.back().counts.add(counts);
    }
    return lines;
}

std::vector<Shortfall> shortfallsIn(const Instrumented& program, const Log& log) {
    std::vector<Shortfall> shortfalls;
    for (std::uint32_t index = 0; index < program.regions.size(); ++index) {
        const Region& region = program.regions[index];
        const auto fault = std::ranges::find_if(log.faults, [&](const Log::Fault& each) {
            return each.kind == FaultKind::Main && each.report.region == index;
        });
        if (!region.isArgument || log.reach[index] == 0 || fault == log.faults.end())
            continue;
        const syntax::Function& kernel = *region.variable->function;
        shortfalls.push_back(
            {kernel.name,
             static_cast<std::size_t>(std::ranges::find(kernel.parameters, region.variable) -
                                      kernel.parameters.begin()),
             log.reach[index], program.locate(*fault->site->node)});
    }
    return shortfalls;
}

} // namespace

Counts Checked::total() const {
    Counts sum;
    for (const LineCounts& line : counts)
        sum.add(line.counts);
    return sum;
}

Outcome<Checked> runChecked(const CheckedPlan& checked, Worker& worker, const Watch& watch,
                            std::span<const Code> wanted) {
    const Instrumented& program = *checked.program;
    return runPass(checked, worker, watch)
        .and_then([&](const CheckedPass& pass) -> Outcome<Checked> {
            Checked result{describeFaults(checked, pass.log, pass.launches, wanted),
                           {},
                           shortfallsIn(program, pass.log),
                           splitPrinted(pass.printed),
                           pass.duration};
            if (!program.probes.counts)
                return result;
            return worker.call(wholeOf(checked, checked.groupSlots), {watch.stop})
                .map([&](const Bytes& slots) {
                    result.counts = countsIn(program, wordsOf<std::uint64_t>(slots));
                    return result;
                });
        });
}

Outcome<std::shared_ptr<const Recording>>
runRecording(const CheckedPlan& checked, const WorkItem& item, Worker& worker, const Watch& watch) {
    constexpr std::uint64_t word = sizeof(std::uint32_t);
    const auto pass = runPass(checked, worker, watch);
    if (!pass)
        return tl::unexpected(pass.error());
    if (item.launch > pass->launches.size())
        return fail(Status::Invalid, Code::Usage,
                    fmt::format("there is no launch {}: a pass has {}.", item.launch,
                                pass->launches.size()));
    if (pass->log.recordedLaunch == 0) {
        const Launched& meant = pass->launches.at(std::max(item.launch, 1U) - 1);
        return fail(
            Status::Invalid, Code::Usage,
            fmt::format("there is no work-item {}: the first one is {}, and the last one is {}.",
                        formatId(item.id), formatId(meant.itemAt(0).id),
                        formatId(meant.itemAt(volumeOf(meant.shape.global) - 1).id)));
    }
    const Launched launch =
        pass->launches[pass->log.recordedLaunch - 1].withGroupShape(pass->log.recordedShape);
    const std::uint64_t items = volumeOf(launch.shape.local);
    return worker.call(BytesQuery{checked.tape, {{0, items * word}}}, {watch.stop})
        .and_then([&](const Bytes& head) {
            const std::vector<std::uint32_t> lengths = wordsOf<std::uint32_t>(head);
            BytesQuery used{checked.tape};
            for (std::uint64_t index = 0; index < items; ++index)
                used.stretches.push_back({(items + index * (tapeWords / items - 1)) * word,
                                          (lengths[index] & ~cutShort) * word});
            return worker.call(used, {watch.stop}).map([&](const Bytes& tape) {
                return std::make_shared<const Recording>(checked.program, launch,
                                                         launch.groupOf(item), lengths,
                                                         wordsOf<std::uint32_t>(tape));
            });
        });
}

Outcome<Survey> readSurvey(const CheckedPlan& checked, const Launched& launch, Worker& worker,
                           const Watch& watch) {
    return worker.call(wholeOf(checked, checked.survey), {watch.stop}).map([&](const Bytes& bytes) {
        const std::vector<std::uint32_t> words = wordsOf<std::uint32_t>(bytes);
        const auto groups = static_cast<std::ptrdiff_t>(volumeOf(launch.groups()));
        Survey survey{
            launch,
            {words.begin() + 1, words.begin() + 1 + (groups <= mostOrderedGroups ? groups : 0)},
            {words.begin() + 1 + mostOrderedGroups, words.end()},
            volumeOf(launch.shape.global)};
        for (const std::uint32_t word : survey.busy)
            survey.idleItems -= std::popcount(word);
        return survey;
    });
}

Outcome<Witness> findWriter(const CheckedPlan& checked, BufferId buffer, std::uint64_t element,
                            Worker& worker, const Watch& watch) {
    const Instrumented& program = *checked.program;
    const Buffer& described = checked.plan.buffers[buffer];
    if (!checked.marks.contains(buffer))
        return tl::unexpected(Failure{Status::Invalid, {checked.unchecked.back()}});
    const auto pass = runPass(checked, worker, watch);
    if (!pass)
        return tl::unexpected(pass.error());
    const std::uint32_t shift = program.global.shift;
    const std::uint64_t first = described.image ? element : element * described.type.size >> shift;
    const std::uint64_t count =
        described.image ? 1 : program.global.granules(described.type.size - 1);
    return worker.call(BytesQuery{checked.marks.at(buffer), {{8 * first, 8 * count}}}, {watch.stop})
        .and_then([&](const Bytes& bytes) -> Outcome<Witness> {
            const std::vector<std::uint64_t> marks = wordsOf<std::uint64_t>(bytes);
            // Of an element written in parts, the first part that a kernel wrote.
            const auto mark =
                std::ranges::find_if(marks, [](auto each) { return each != markOfHost; });
            if (mark == marks.end())
                return fail(
                    Status::Invalid, Code::Usage,
                    fmt::format("no work-item wrote {}.", described.nameOfElement(element)));
            const Extent parts = unravel(
                *mark, {1 << markSiteShift, 1 << (markLaunchShift - markSiteShift), UINT32_MAX});
            const auto offset = static_cast<std::int64_t>(
                std::max((first + (mark - marks.begin())) << shift, element * described.type.size));
            const Site& site = program.sites.at(parts[1]);
            return Witness{pass->launches.at(parts[2] - 1).itemAt(parts[0]), site.node->begin,
                           site.kind == Site::Kind::Access ? std::optional(offset) : std::nullopt,
                           true};
        });
}

} // namespace kiln::check
