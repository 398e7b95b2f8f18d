#pragma once

#include "exchange/studyfiles.h"
#include "measure/tracesummary.h"

// A trace's summary in words, for the window and the command line alike.
namespace kiln {

/// A row for each tally.
[[nodiscard]] ResultTable tableOf(const TraceSummary& summary);
/// A row for each title that either has, those whose totals differ most first.
[[nodiscard]] ResultTable comparisonOf(const TraceSummary& summary, const TraceSummary& other);

/// A sentence, and the stretch of the timeline that it speaks of.
struct TraceRemark {
    std::string text;
    Stretch where;
    bool isFinding = false;
};

/// The findings, and then each device's use and its longest gaps.
[[nodiscard]] std::vector<TraceRemark> remarksOn(const TraceSummary& summary);

[[nodiscard]] std::string jsonOf(const TraceSummary& summary);

} // namespace kiln
