#pragma once

#include "workflow/marker.h"

namespace kiln {

constexpr Nanoseconds answerTimeLimit = std::chrono::seconds(10);
constexpr std::uint64_t largestAnswer = std::uint64_t{1} << 20;

/// The command of `kiln-cli` that runs inside the sandbox.
constexpr auto attemptCommand = "attempt";

struct GradeRequest {
    /// Where the lesson lies, so that answers cannot look there.
    std::filesystem::path lessonPath;
    std::vector<std::filesystem::path> files;
    /// Called from any thread, with how many are marked.
    std::function<void(std::size_t)> onProgress = [](std::size_t) {};
};

/// Marks other people's files, each in a sandbox of its own. `device` computes what is expected.
/// It fails only if none can be marked.
[[nodiscard]] Outcome<std::vector<Marked>> grade(const Lesson& lesson, const GradeRequest& request,
                                                 const Device& device, WorkerPool& pool,
                                                 const Watch& watch);

/// What `attemptCommand` does: from an encoded assignment to the encoded attempts, on the CPU.
[[nodiscard]] std::string attemptConfined(std::string_view assignment);

} // namespace kiln
