#include "timeline/layout.h"

#include "data/units.h"
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kiln {

std::vector<Bar> layOutTrack(const Lanes& lanes, const Track& track, const Viewport& view) {
    constexpr double narrowest = 3;
    const std::span spans(track.spans);
    const auto stretchAt = [&](std::size_t position) {
        return lanes.stretchOf(track.kind, spans[position]);
    };
    // It looks near `from` first, which in a long track spares most trips to memory.
    const auto firstEndingAfter = [&](std::size_t from, double x,
                                      std::size_t reach) -> std::size_t {
        const auto endsBefore = [&](std::uint32_t index) {
            return view.xOf(lanes.stretchOf(track.kind, index).end) < x;
        };
        for (; from + reach < spans.size() && endsBefore(spans[from + reach]); reach *= 2)
            from += reach;
        return std::ranges::partition_point(
                   spans.subspan(from, std::min(reach, spans.size() - from)), endsBefore) -
               spans.begin();
    };
    std::vector<Bar> bars;
    for (std::size_t at = firstEndingAfter(0, 0, spans.size());
         at < spans.size() && view.xOf(stretchAt(at).start) <= view.width;) {
        const double left = view.xOf(stretchAt(at).start);
        const std::size_t next = std::max(
            at + 1, firstEndingAfter(at, left + narrowest, bars.empty() ? 1 : bars.back().count));
        bars.push_back(
            {left, std::max(view.xOf(stretchAt(next - 1).end), left + 1), at, next - at});
        at = next;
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
