#pragma once

#include "timeline/lanes.h"

// Where things stand on the timeline. Painting and hit-testing both use it; it needs no window.
namespace kiln {

/// The stretch of time on screen.
struct Viewport {
    double start = 0; ///< In nanoseconds.
    double length = 1;
    double width = 1; ///< In pixels.

    [[nodiscard]] double xOf(Nanoseconds time) const {
        return (static_cast<double>(time.count()) - start) / length * width;
    }
    [[nodiscard]] double timeAt(double x) const { return start + x / width * length; }
};

struct Bar {
    double left = 0;
    double right = 0;
    /// Its first span in the track, and how many it stands for.
    std::size_t first = 0;
    std::size_t count = 1;
};

/// Neighbouring spans narrower than three pixels fold into one counted bar, so the cost goes by
/// pixels and not by spans.
[[nodiscard]] std::vector<Bar> layOutTrack(const Lanes& lanes, const Track& track,
                                           const Viewport& view);

/// Round times, at least `spacing` pixels apart.
[[nodiscard]] std::vector<Nanoseconds> ticksOf(const Viewport& view, double spacing);
/// With as many digits as tell it from a time `step` later.
[[nodiscard]] std::string tickLabel(Nanoseconds time, Nanoseconds step);

} // namespace kiln
