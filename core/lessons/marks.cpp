#include "lessons/marks.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {

std::string_view Marked::word() const {
    constexpr std::array<std::string_view, 9> words{"no device",    "unusable", "does not build",
                                                    "fault",        "crashed",  "timed out",
                                                    "wrong result", "stopped",  "passed"};
    return status == Status::Mismatch && !diagnostics.empty() &&
                   diagnostics.front().code == Code::Lesson
               ? "too costly"
               : words.at(static_cast<std::size_t>(status));
}

std::vector<std::vector<std::string>> tableOf(std::span<const Marked> marks) {
    std::vector<std::vector<std::string>> rows{{"File", "Mark", "Trials passed", "Line", "Reason"}};
    for (const Marked& mark : marks) {
        const Diagnostic reason =
            mark.diagnostics.empty() ? Diagnostic() : mark.diagnostics.front();
        rows.push_back({mark.file, std::string(mark.word()),
                        fmt::format("{} of {}", mark.trialsPassed, mark.trials),
                        reason.location.line == 0 ? "" : std::to_string(reason.location.line),
                        reason.message});
    }
    return rows;
}

std::string csvOf(std::span<const Marked> marks) {
    std::string text;
    for (std::vector<std::string>& row : tableOf(marks)) {
        std::ranges::transform(row, row.begin(), csvText);
        text += fmt::format("{}\n", fmt::join(row, ","));
    }
    return text;
}

} // namespace kiln
