#pragma once

#include "plan/event.h"

#include <filesystem>
#include <iosfwd>
#include <stop_token>

// Timelines as Chrome trace JSON, which Perfetto opens. Device commands are `X` events whose `cat`
// is their kind.
namespace kiln {

constexpr int traceFormat = 1;
constexpr std::size_t mostTraceEvents = 100'000'000;

/// A timeline that stands by itself.
struct Trace {
    Timeline timeline;
    /// What was captured, and where it ran.
    std::vector<std::string> command;
    std::string folder;
    /// Sentences on what is missing.
    std::vector<std::string> gaps;
};

void writeTrace(std::ostream& stream, const Trace& trace);
/// Of one of Kiln's own passes.
[[nodiscard]] std::string chromeTrace(Timeline timeline, const std::string& device);

/// Reads Kiln's traces, the OpenCL Intercept Layer's, and the spans of any other. Of a damaged file
/// it takes what it can, and says so among the gaps. It is in tracereader.cpp.
[[nodiscard]] Result<Trace> readTrace(const std::filesystem::path& file,
                                      const std::stop_token& stop = {});

} // namespace kiln
