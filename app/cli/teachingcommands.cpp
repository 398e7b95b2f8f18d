#include "common.h"

#include "lessons/handout.h"
#include "workflow/grading.h"
#include "workflow/handingout.h"

#include <fmt/core.h>

#include <iostream>

#include <unistd.h>

namespace kiln::cli {
namespace {

std::optional<Lesson> lessonOf(const Options& options, Findings& findings) {
    auto lesson = loadLesson(std::filesystem::absolute(options.file).lexically_normal());
    if (!lesson)
        findings.add({Status::Invalid, lesson.error()});
    return lesson ? std::optional(std::move(*lesson)) : std::nullopt;
}

} // namespace

Findings gradeAnswers(const Options& options) {
    Findings findings;
    const auto lesson = lessonOf(options, findings);
    for (const std::filesystem::path& file : options.exports) {
        if (file.extension() != ".csv")
            findings.refuse(Code::Usage,
                            fmt::format("--export {}: its name must end in .csv.", file.string()));
    }
    WorkerPool pool;
    const Inventory inventory = pool.discover();
    const std::vector<const Device*> devices = chosenDevices(inventory, options, findings);
    if (!lesson || findings.status != Status::Ok)
        return findings;
    GradeRequest request{std::filesystem::absolute(options.file), options.answers};
    if (isatty(STDERR_FILENO) != 0)
        request.onProgress = [&](std::size_t done) {
            fmt::print(stderr, "{} of {}\033[K\r", done, options.answers.size());
        };
    const auto marks = grade(*lesson, request, *devices.front(), pool, watchFor(options));
    if (!marks) {
        findings.add(marks.error());
        return findings;
    }
    findings.devices = {*devices.front()};
    findings.marks = *marks;
    // An answer that cannot be used fails, but the call was right.
    for (const Marked& mark : *marks)
        findings.status = std::min(findings.status,
                                   mark.status <= Status::Invalid ? Status::Mismatch : mark.status);
    for (const std::filesystem::path& file : options.exports)
        write(file, csvOf(*marks), findings);
    return findings;
}

Findings handOut(const Options& options) {
    Findings findings;
    if (const auto lesson = lessonOf(options, findings))
        write(options.folder.empty() ? lesson->name + std::string(handoutEnding)
                                     : options.folder.string(),
              handoutOf(*lesson, options.withSolution), findings);
    return findings;
}

int attemptAnswer() {
    const std::string assignment(std::istreambuf_iterator<char>(std::cin), {});
    std::cout << attemptConfined(assignment);
    return 0;
}

} // namespace kiln::cli
