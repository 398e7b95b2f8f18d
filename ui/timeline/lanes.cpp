#include "timeline/lanes.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace kiln {

Lanes::Lanes(std::shared_ptr<const Timeline> timeline)
    : m_timeline(std::move(timeline)),
      m_end(std::max(m_timeline->end(), Nanoseconds(1))),
      m_trackOfCall(m_timeline->host.size(), noIndex),
      m_trackOfEvent(m_timeline->events.size(), noIndex),
      m_eventOfCall(m_timeline->host.size(), noIndex) {
    const Timeline& all = *m_timeline;
    std::vector<std::vector<std::uint32_t>> ofThread(std::max<std::size_t>(1, all.threads.size()));
    for (std::uint32_t index = 0; const HostSpan& span : all.host) {
        ofThread[span.what->thread].push_back(index++);
        if (span.what->activity != HostActivity::Wait)
            addLoad(m_hostLoad, {span.start, span.end});
    }
    for (std::size_t thread = 0; thread < ofThread.size() && !all.host.empty(); ++thread) {
        m_lanes.push_back({all.threads.empty() ? "Host" : all.threads[thread]});
        addTracks(ofThread[thread], Track::Kind::Host);
    }
    ofThread.clear();

    std::vector<std::vector<std::uint32_t>> ofQueue(all.queues.size());
    for (std::uint32_t index = 0; const Event& event : all.events) {
        if (event.call != noIndex)
            m_eventOfCall[event.call] = index;
        ofQueue[event.what->queue].push_back(index++);
        addLoad(m_deviceLoad, {event.times.start, event.times.end});
    }
    const auto deviceOf = [&](std::size_t queue) {
        return all.deviceOfQueue.empty() ? std::string() : all.deviceOfQueue[queue];
    };
    std::vector<std::size_t> queues(all.queues.size());
    std::iota(queues.begin(), queues.end(), 0);
    std::ranges::stable_sort(queues, {}, deviceOf);
    for (std::string device; const std::size_t queue : queues) {
        const bool isFirst = std::exchange(device, deviceOf(queue)) != deviceOf(queue);
        m_lanes.push_back(
            {queues.size() == 1 ? "Queue" : "Queue " + all.queues[queue], isFirst ? device : ""});
        addTracks(ofQueue[queue], Track::Kind::Running);
        addTracks(ofQueue[queue], Track::Kind::Waiting);
    }
}

void Lanes::addLoad(Load& load, Stretch stretch) const {
    const double scale = loadBins / static_cast<double>(m_end.count());
    const double from = std::max(0.0, static_cast<double>(stretch.start.count()) * scale);
    const double to = static_cast<double>(stretch.end.count()) * scale;
    for (auto bin = static_cast<std::size_t>(from); bin < loadBins && static_cast<double>(bin) < to;
         ++bin)
        load.at(bin) += static_cast<float>(std::min(to, static_cast<double>(bin + 1)) -
                                           std::max(from, static_cast<double>(bin)));
}

/// Puts each span in the first track where it fits; one that fits nowhere is left out.
void Lanes::addTracks(std::vector<std::uint32_t>& spans, Track::Kind kind) {
    const std::size_t mostTracks = kind == Track::Kind::Waiting ? 4 : 64;
    const auto startOf = [&](std::uint32_t index) { return stretchOf(kind, index).start; };
    if (!std::ranges::is_sorted(spans, {}, startOf))
        std::ranges::stable_sort(spans, {}, startOf);
    const std::size_t first = m_tracks.size();
    const Track empty{kind, static_cast<std::uint32_t>(m_lanes.size() - 1)};
    m_tracks.push_back(empty);
    std::vector<Nanoseconds> ends{Nanoseconds::min()};
    for (const std::uint32_t index : spans) {
        const auto [start, end] = stretchOf(kind, index);
        const std::size_t row =
            std::ranges::find_if(ends, [from = start](Nanoseconds busy) { return busy <= from; }) -
            ends.begin();
        if (row == mostTracks)
            continue;
        if (row == ends.size()) {
            ends.emplace_back();
            m_tracks.push_back(empty);
        }
        ends[row] = end;
        m_tracks[first + row].spans.push_back(index);
        if (kind != Track::Kind::Waiting)
            (kind == Track::Kind::Host ? m_trackOfCall : m_trackOfEvent)[index] = first + row;
    }
}

std::vector<Track> Lanes::matching(std::string_view text) const {
    const std::string wanted = lowerCase(text);
    std::unordered_map<const void*, bool> known;
    const auto matches = [&](const auto& what) {
        const auto [found, fresh] = known.try_emplace(&what);
        if (fresh)
            found->second = lowerCase(what.title()).find(wanted) != std::string::npos;
        return found->second;
    };
    std::vector<Track> tracks;
    for (const Track& track : m_tracks) {
        std::ranges::copy_if(
            track.spans,
            std::back_inserter(tracks.emplace_back(Track{track.kind, track.lane}).spans),
            [&](std::uint32_t index) {
                return track.kind == Track::Kind::Host ? matches(*m_timeline->host[index].what)
                                                       : matches(*m_timeline->events[index].what);
            });
    }
    return tracks;
}

std::optional<SpanId> Lanes::neighbourIn(std::span<const Track> tracks, std::optional<SpanId> from,
                                         bool forwards) const {
    const auto keyOf = [this](SpanId span) {
        return std::tuple(stretchOf(span).start, !span.isCall, span.index);
    };
    std::optional<SpanId> best;
    for (const Track& track : tracks) {
        const bool isCall = track.kind == Track::Kind::Host;
        const auto split = std::ranges::partition_point(track.spans, [&](std::uint32_t index) {
            return !from      ? !forwards
                   : forwards ? keyOf({isCall, index}) <= keyOf(*from)
                              : keyOf({isCall, index}) < keyOf(*from);
        });
        if (track.kind == Track::Kind::Waiting ||
            split == (forwards ? track.spans.end() : track.spans.begin()))
            continue;
        if (const SpanId next{isCall, forwards ? *split : *std::prev(split)};
            !best || (keyOf(next) < keyOf(*best)) == forwards)
            best = next;
    }
    return best || !from ? best : neighbourIn(tracks, {}, forwards);
}

std::size_t Lanes::commandsIn(Stretch stretch) const {
    const auto startOf = [this](std::uint32_t index) {
        return m_timeline->events[index].times.start;
    };
    std::size_t count = 0;
    for (const Track& track : m_tracks) {
        if (track.kind == Track::Kind::Running)
            count += std::ranges::lower_bound(track.spans, stretch.end, {}, startOf) -
                     std::ranges::lower_bound(track.spans, stretch.start, {}, startOf);
    }
    return count;
}

std::string describe(const Timeline& timeline, SpanId span) {
    if (span.isCall) {
        const auto& [work, start, end] = timeline.host[span.index];
        return fmt::format("{}{}\n{}", work->title(),
                           work->bytes != 0 ? " of " + formatBytes(work->bytes) : "",
                           formatDuration(end - start));
    }
    const Event& event = timeline.events[span.index];
    const Activity& what = *event.what;
    const auto& [queued, submit, start, end] = event.times;
    const std::string size = !what.shape.global.empty() ? describe(what.shape) + "\n"
                             : what.bytes != 0          ? formatBytes(what.bytes) + " at " +
                                                     formatRate(what.bytes, end - start) + "\n"
                                               : "";
    return fmt::format(
        "{}\n{}Queued for {}, submitted for {}, running for {}{}", what.title(), size,
        formatDuration(submit - queued), formatDuration(start - submit),
        formatDuration(end - start),
        event.trusted ? "" : "\nThe driver's timestamps were impossible; these are the host's.");
}

} // namespace kiln
