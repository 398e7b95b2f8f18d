#include "measure/tracesummary.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace kiln {
namespace {

void describeTimes(std::vector<Nanoseconds>& times, Tally& tally) {
    tally.count = times.size();
    const auto [shortest, longest] = std::ranges::minmax(times);
    const auto middle = times.begin() + std::ssize(times) / 2;
    std::ranges::nth_element(times, middle);
    std::tie(tally.shortest, tally.median, tally.longest) = std::tie(shortest, *middle, longest);
    if (times.size() % 2 == 0)
        tally.median = (tally.median + *std::max_element(times.begin(), middle)) / 2;
    std::array<Nanoseconds, std::tuple_size_v<decltype(tally.spread)> - 1> bounds{};
    const double least = 1.0 + static_cast<double>(shortest.count());
    for (std::size_t bin = 0; bin < bounds.size(); ++bin)
        bounds.at(bin) = Nanoseconds(
            std::llround(least * std::pow((1.0 + static_cast<double>(longest.count())) / least,
                                          static_cast<double>(bin + 1) / tally.spread.size())));
    for (const Nanoseconds time : times) {
        tally.total += time;
        ++tally.spread.at(
            std::ranges::count_if(bounds, [time](Nanoseconds bound) { return bound <= time; }));
    }
}

template <class Item, class Begin, class Duration>
void addTallies(const std::vector<Item>& items, Begin begin, Duration durationOf,
                std::vector<Tally>& all) {
    using Group = std::pair<Tally, std::vector<Nanoseconds>>;
    std::map<std::string, Group> groups;
    std::unordered_map<const void*, Group*> groupOf;
    for (const Item& item : items) {
        Group*& group = groupOf[item.what.get()];
        if (group == nullptr) {
            const Tally fresh = begin(*item.what);
            group = &groups.try_emplace(fresh.title, fresh, 0).first->second;
        }
        group->first.bytes += item.what->bytes;
        group->second.push_back(durationOf(item));
    }
    const auto earlier = std::ssize(all);
    for (auto& [title, group] : groups)
        describeTimes(group.second, all.emplace_back(group.first));
    std::ranges::sort(all.begin() + earlier, all.end(), std::greater(), &Tally::total);
}

DeviceUse useOf(const Timeline& timeline, const std::string& device) {
    constexpr std::size_t mostGaps = 5;
    std::vector<char> isOwn;
    std::ranges::transform(timeline.deviceOfQueue, std::back_inserter(isOwn),
                           [&](const std::string& name) { return name == device; });
    std::vector<std::uint32_t> order;
    for (std::uint32_t index = 0; index < timeline.events.size(); ++index) {
        if (isOwn[timeline.events[index].what->queue] != 0)
            order.push_back(index);
    }
    const auto startOf = [&](std::uint32_t index) { return timeline.events[index].times.start; };
    if (!std::ranges::is_sorted(order, {}, startOf))
        std::ranges::stable_sort(order, {}, startOf);
    DeviceUse use{device};
    if (order.empty())
        return use;
    use.active = {startOf(order.front()), startOf(order.front())};
    Nanoseconds overlapsUntil = use.active.start;
    for (const std::uint32_t index : order) {
        const Timestamps& times = timeline.events[index].times;
        if (const Stretch gap{use.active.end, times.start};
            gap.length() >
            (use.gaps.size() < mostGaps ? Nanoseconds(0) : use.gaps.back().length())) {
            use.gaps.insert(
                std::ranges::upper_bound(use.gaps, gap.length(), std::greater(), &Stretch::length),
                gap);
            use.gaps.resize(std::min(use.gaps.size(), mostGaps));
        }
        const Nanoseconds shared = std::min(times.end, use.active.end);
        use.overlap += std::max(Nanoseconds(0), shared - std::max(times.start, overlapsUntil));
        overlapsUntil = std::max(overlapsUntil, shared);
        use.busy += std::max(Nanoseconds(0), times.end - std::max(times.start, use.active.end));
        use.active.end = std::max(use.active.end, times.end);
    }
    return use;
}

} // namespace

TraceSummary summarize(const Timeline& timeline) {
    TraceSummary summary{timeline.end()};
    addTallies(
        timeline.events,
        [](const Activity& what) { return Tally{what.title(), what.name, what.kind}; },
        [](const Event& event) { return event.times.duration(); }, summary.tallies);
    addTallies(
        timeline.host, [](const HostWork& what) { return Tally{what.title(), what.name}; },
        [](const HostSpan& span) { return span.end - span.start; }, summary.tallies);
    for (const std::string& device : timeline.deviceOfQueue) {
        if (std::ranges::count(summary.devices, device, &DeviceUse::name) == 0)
            summary.devices.push_back(useOf(timeline, device));
    }
    summary.findings = findingsIn(timeline, summary);
    return summary;
}

} // namespace kiln
