#include "timeline/layout.h"

#include "data/units.h"
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr double narrowest = 3;
constexpr std::size_t mostRunningTracks = 8;
constexpr std::size_t mostWaitingTracks = 4;

/// Puts each span in the first track where it fits; one that fits nowhere is left out.
void pack(std::vector<Track::Span> spans, Track::Kind kind, std::size_t mostTracks, Lane& lane) {
    if (!std::ranges::is_sorted(spans, {}, &Track::Span::start))
        std::ranges::stable_sort(spans, {}, &Track::Span::start);
    std::vector<Track> tracks{{kind}};
    for (const Track::Span& span : spans) {
        const auto room = std::ranges::find_if(tracks, [&](const Track& track) {
            return track.spans.empty() || track.spans.back().end <= span.start;
        });
        if (room != tracks.end())
            room->spans.push_back(span);
        else if (tracks.size() < mostTracks)
            tracks.push_back({kind, {span}});
    }
    std::ranges::move(tracks, std::back_inserter(lane.tracks));
}

} // namespace

std::vector<Lane> lanesOf(const Timeline& timeline) {
    std::vector<Lane> lanes{{"Host"}};
    std::vector<Track::Span> host;
    host.reserve(timeline.host.size());
    for (std::uint32_t index = 0; index < timeline.host.size(); ++index)
        host.push_back({timeline.host[index].start, timeline.host[index].end, index});
    pack(std::move(host), Track::Kind::Host, mostRunningTracks, lanes.back());

    for (std::uint32_t queue = 0; queue < timeline.queues.size(); ++queue) {
        std::vector<Track::Span> running;
        std::vector<Track::Span> waiting;
        for (std::uint32_t index = 0; index < timeline.events.size(); ++index) {
            if (const Event& event = timeline.events[index]; event.what->queue == queue) {
                running.push_back({event.times.start, event.times.end, index});
                waiting.push_back({event.times.queued, event.times.start, index});
            }
        }
        Lane& lane = lanes.emplace_back(
            Lane{timeline.queues.size() == 1 ? "Queue" : "Queue " + timeline.queues[queue]});
        pack(std::move(running), Track::Kind::Running, mostRunningTracks, lane);
        pack(std::move(waiting), Track::Kind::Waiting, mostWaitingTracks, lane);
    }
    return lanes;
}

std::vector<Bar> layOutTrack(const Track& track, const Viewport& view) {
    const auto& spans = track.spans;
    const auto firstEndingAfter = [&](auto from, double x) {
        return std::partition_point(
            from, spans.end(), [&](const Track::Span& span) { return view.xOf(span.end) < x; });
    };
    std::vector<Bar> bars;
    for (auto span = firstEndingAfter(spans.begin(), 0);
         span != spans.end() && view.xOf(span->start) <= view.width;) {
        const double left = view.xOf(span->start);
        const auto next = std::max(span + 1, firstEndingAfter(span, left + narrowest));
        bars.push_back({left, std::max(view.xOf(std::prev(next)->end), left + 1),
                        static_cast<std::size_t>(span - spans.begin()),
                        static_cast<std::size_t>(next - span)});
        span = next;
    }
    return bars;
}

std::vector<Nanoseconds> ticksOf(const Viewport& view, double spacing) {
    const double least = std::max(1.0, view.length / view.width * spacing);
    const std::int64_t step = std::llround(roundStep(least));
    std::vector<Nanoseconds> ticks;
    for (std::int64_t time = (std::llround(std::max(0.0, view.start)) + step - 1) / step * step;
         static_cast<double>(time) <= view.start + view.length; time += step)
        ticks.emplace_back(time);
    return ticks;
}

std::string tickLabel(Nanoseconds time, Nanoseconds step) {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    const auto digitsOf = [](Nanoseconds value) {
        return static_cast<int>(std::to_string(value.count()).size()) - 1;
    };
    const int unit = std::min(digitsOf(std::max(time, step)) / 3, 3);
    return fmt::format("{:.{}f} {}", static_cast<double>(time.count()) / std::pow(1000, unit),
                       std::max(0, 3 * unit - digitsOf(step)), units.at(unit));
}

} // namespace kiln
