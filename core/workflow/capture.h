#pragma once

#include "exchange/trace.h"
#include "plan/outcome.h"

#include <functional>

namespace kiln {

/// A launch that is to become a project.
struct WantedLaunch {
    std::string kernel;
    /// Among that kernel's, from 1.
    std::uint64_t number = 1;
    std::filesystem::path folder;
};

struct CaptureRequest {
    std::vector<std::string> command;
    /// Where it runs.
    std::filesystem::path folder;
    std::optional<WantedLaunch> wanted;
    /// Gets both of the program's outputs, and then it has no input. Otherwise it has Kiln's own.
    std::function<void(std::string_view)> onOutput;
    /// Asked now and then. The program is told to end, and killed if it does not.
    std::function<bool()> isStopped = [] { return false; };
};

constexpr int cannotStartStatus = 127;

struct Capture {
    /// As a shell gives it: 128 more than a fatal signal, and 127 if the program could not start.
    int exitStatus = 0;
    /// Absent if nothing was recorded, and then an error says why.
    std::optional<Trace> trace;
    /// The project, if a launch was extracted.
    std::filesystem::path project;
    Diagnostics diagnostics;
};

/// Refuses one whose program is not there, or whose project would replace another.
[[nodiscard]] Result<void> checkRequest(const CaptureRequest& request);

/// Runs a program with the capture layer in its ICD loader. It blocks.
[[nodiscard]] Capture capture(const CaptureRequest& request);

} // namespace kiln
