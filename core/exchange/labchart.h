#pragma once

#include "exchange/chart.h"
#include "measure/study.h"
#include "project/knobs.h"

namespace kiln {

/// A result whose only position is that of a knob's value.
struct LabPoint {
    Measurement result;
    /// Timed only once, or while something else was compiling.
    bool provisional = false;
};

/// Time against the knob's values, with a line for each device and a cross for each failure.
[[nodiscard]] Chart chartOf(const Knob& knob, std::span<const LabPoint> points,
                            std::optional<std::size_t> current);

/// "correct · 1.24 ms ± 2%", or the reason for a failure.
[[nodiscard]] std::string describe(const LabPoint& point);

} // namespace kiln
