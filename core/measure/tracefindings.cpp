#include "measure/tracesummary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace kiln {
namespace {

using FindingKind = TraceFinding::Kind;

/// Fewer repetitions than this are no pattern.
constexpr std::uint64_t habit = 10;
constexpr std::size_t mostOfAKind = 3;

/// Other tools' traces have the kernel's name after the function's.
bool isLaunchCall(std::string_view name) {
    return name.starts_with("clEnqueueNDRangeKernel") || name.starts_with("clEnqueueTask");
}

/// Waiting is harmless where kernels are long, so the device must also have stood idle for it.
void findWaits(const Timeline& timeline, const TraceSummary& summary,
               std::vector<TraceFinding>& found) {
    std::vector<const HostSpan*> lastLaunch(std::max<std::size_t>(1, timeline.threads.size()));
    std::uint64_t launches = 0;
    std::uint64_t waited = 0;
    Stretch where;
    for (const HostSpan& span : timeline.host) {
        const HostSpan*& launch = lastLaunch[span.what->thread];
        if (span.what->activity == HostActivity::Enqueue && isLaunchCall(span.what->name)) {
            ++launches;
            launch = &span;
        } else if (span.what->activity == HostActivity::Wait && launch != nullptr) {
            ++waited;
            where = {waited == habit / 2 ? launch->start : where.start,
                     waited <= habit ? span.end : where.end};
            launch = nullptr;
        }
    }
    const auto busiest = std::ranges::max_element(summary.devices, {}, &DeviceUse::busy);
    if (waited < habit || 10 * waited < 9 * launches || busiest == summary.devices.end())
        return;
    if (const double idle = 1 - static_cast<double>(busiest->busy.count()) /
                                    static_cast<double>(busiest->active.length().count());
        idle >= 0.1)
        found.push_back(
            {FindingKind::WaitsAfterLaunches,
             fmt::format(
                 "The host waits after {} of {} launches, and the device stands idle for {:.0f}% "
                 "of the time from its first command to its last. Enqueue more before waiting.",
                 formatCount(waited), formatCount(launches), 100 * idle),
             where});
}

/// The calls that repeat one another.
struct Repeats {
    std::uint64_t count = 0;
    Nanoseconds spent{};
    Stretch where;

    void add(const HostSpan& span) {
        spent += count > 0 ? span.end - span.start : Nanoseconds(0);
        where = {count == 0 ? span.start : where.start, count < 3 ? span.end : where.end};
        ++count;
    }
};

template <class Key, class Describe>
void addDearest(const std::map<Key, Repeats>& all, std::uint64_t least, FindingKind kind,
                Describe describe, std::vector<TraceFinding>& found) {
    std::vector<std::pair<Key, Repeats>> listed(all.begin(), all.end());
    std::erase_if(listed, [&](const auto& each) { return each.second.count < least; });
    std::ranges::sort(listed, std::greater(), [](const auto& each) { return each.second.spent; });
    for (const auto& [key, repeats] : std::span(listed).first(std::min(listed.size(), mostOfAKind)))
        found.push_back({kind, describe(key, repeats), repeats.where});
}

void findRepeats(const Timeline& timeline, std::vector<TraceFinding>& found) {
    std::map<std::uint32_t, Repeats> builds;
    std::map<std::uint64_t, Repeats> buffers;
    std::map<std::string_view, Repeats> failures;
    // Buffers that are made together, before any work, are no loop.
    std::vector<std::set<std::uint64_t>> madeByThread(
        std::max<std::size_t>(1, timeline.threads.size()));
    for (const HostSpan& span : timeline.host) {
        const HostWork& work = *span.what;
        std::set<std::uint64_t>& madeSinceWork = madeByThread[work.thread];
        if (work.name.find(failedCall) != std::string::npos)
            failures[work.name].add(span);
        else if (work.activity == HostActivity::Build && work.program != noIndex)
            builds[work.program].add(span);
        else if (work.activity == HostActivity::Prepare &&
                 work.name.starts_with("clCreateBuffer") && madeSinceWork.insert(work.bytes).second)
            buffers[work.bytes].add(span);
        else if (!madeSinceWork.empty() && isLaunchCall(work.name))
            madeSinceWork.clear();
    }
    addDearest(
        failures, 1, FindingKind::FailedCall,
        [](std::string_view name, const Repeats& repeats) {
            return fmt::format("The call {}: {}.", name, counted(repeats.count, "time"));
        },
        found);
    addDearest(
        builds, 2, FindingKind::RepeatedBuild,
        [&](std::uint32_t program, const Repeats& repeats) {
            const auto launch = std::ranges::find(
                timeline.events, program, [](const Event& event) { return event.what->program; });
            return fmt::format("{} is built {} times with the same options, which costs {} more "
                               "than once. Keep the program.",
                               launch != timeline.events.end()
                                   ? fmt::format("The source of `{}`", launch->what->name)
                                   : "One source",
                               formatCount(repeats.count), formatDuration(repeats.spent));
        },
        found);
    addDearest(
        buffers, habit, FindingKind::BuffersInLoop,
        [](std::uint64_t bytes, const Repeats& repeats) {
            return fmt::format("A buffer{} is made anew between launches {} times. The calls take "
                               "{}, and drivers allocate again at its first use. Keep the buffer.",
                               bytes != 0 ? " of " + formatBytes(bytes) : "",
                               formatCount(repeats.count), formatDuration(repeats.spent));
        },
        found);
}

/// A launch's overhead is its call, and the shortest wait that any launch had from then to its
/// start.
void findSmallLaunches(const Timeline& timeline, const TraceSummary& summary,
                       std::vector<TraceFinding>& found) {
    Nanoseconds latency = Nanoseconds::max();
    for (const Event& event : timeline.events) {
        if (event.what->kind == EventKind::Kernel && event.trusted)
            latency = std::min(latency, event.times.start - event.times.queued);
    }
    const auto call = std::ranges::find_if(summary.tallies, [](const Tally& tally) {
        return !tally.kind && isLaunchCall(tally.name);
    });
    if (call == summary.tallies.end() || latency == Nanoseconds::max())
        return;
    std::size_t listed = 0;
    for (const Tally& tally : summary.tallies) {
        if (tally.kind != EventKind::Kernel || tally.count < habit ||
            tally.median >= call->median + latency || listed++ >= mostOfAKind)
            continue;
        const std::string& name = tally.name;
        const Timestamps& first =
            std::ranges::find(timeline.events, name, [](const Event& event) -> const std::string& {
                return event.what->name;
            })->times;
        found.push_back(
            {FindingKind::SmallLaunches,
             fmt::format("`{}` runs for {} but costs at least {} to launch, {} times. Give each "
                         "launch more work.",
                         name, formatDuration(tally.median), formatDuration(call->median + latency),
                         formatCount(tally.count)),
             {first.queued, first.end + habit * (call->median + latency)}});
    }
}

} // namespace

std::string_view nameOf(TraceFinding::Kind kind) {
    constexpr std::array<std::string_view, 5> names{"waits-after-launches", "repeated-build",
                                                    "buffers-in-loop", "small-launches",
                                                    "failed-call"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<TraceFinding> findingsIn(const Timeline& timeline, const TraceSummary& summary) {
    std::vector<TraceFinding> found;
    findWaits(timeline, summary, found);
    findRepeats(timeline, found);
    findSmallLaunches(timeline, summary, found);
    return found;
}

} // namespace kiln
