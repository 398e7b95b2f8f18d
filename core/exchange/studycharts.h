#pragma once

#include "exchange/chart.h"
#include "exchange/runrecord.h"
#include "measure/explanation.h"

namespace kiln {

/// At least 1, so that it has a logarithm.
[[nodiscard]] double inNanoseconds(Nanoseconds time);
[[nodiscard]] ChartAxis timeAxis(bool logarithmic);

/// The main one first; none while nothing has been timed.
[[nodiscard]] std::vector<Chart> chartsOf(const Study& study);
[[nodiscard]] Chart rooflineOf(const Explanation& explanation);
/// Time over edits. `baseline` is a position among the runs.
[[nodiscard]] Chart chartOf(std::span<const RunRecord> runs, std::optional<std::size_t> baseline);

} // namespace kiln
