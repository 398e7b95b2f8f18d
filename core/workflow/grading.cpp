#include "workflow/grading.h"

#include "data/files.h"
#include "data/parallel.h"
#include "lessons/sandbox.h"
#include "workflow/attempt.h"
#include "workflow/run.h"

#include <fmt/core.h>

namespace kiln {

using namespace std::chrono_literals;

Outcome<std::vector<Marked>> grade(const Lesson& lesson, const GradeRequest& request,
                                   const Device& device, WorkerPool& pool, const Watch& watch) {
    std::vector hidden{std::filesystem::is_directory(request.lessonPath)
                           ? request.lessonPath
                           : request.lessonPath.parent_path()};
    for (const std::filesystem::path& file : request.files)
        hidden.push_back(std::filesystem::absolute(file).parent_path());
    const auto sandbox = Sandbox::open(hidden);
    if (!sandbox)
        return fail(Status::Invalid, Code::Usage, sandbox.error());
    const auto marker = Marker::prepare(lesson, device, pool, watch);
    if (!marker)
        return tl::unexpected(marker.error());
    const Marker::Runner confined = [&](const Assignment& assignment) {
        // A trial has up to three passes, and their builds.
        const Nanoseconds limit = std::ssize(assignment.trials) * (3 * watch.timeLimit + 20s);
        return sandbox->run(attemptCommand, encode(assignment), limit, watch.stop)
            .and_then([](const std::string& reply) {
                return decodeAttempts(reply).map_error([](const std::string& reason) {
                    return fail(Status::Crash, Code::Crash, reason + ".").value();
                });
            });
    };
    std::vector<Marked> marks(request.files.size());
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    std::vector<int> graders(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
    inParallel(graders, [&](int) {
        for (std::size_t index = 0;
             !watch.stop.stop_requested() && (index = next++) < marks.size();) {
            const std::string file = request.files[index];
            const auto text = readFile(file, largestAnswer);
            marks[index] = text ? marker->mark(file, *text, confined)
                                : Marked{file,
                                         Status::Invalid,
                                         {{Severity::Error, Code::File,
                                           fmt::format("cannot read it: {}.", text.error())}},
                                         0,
                                         lesson.exercise.trials.size()};
            request.onProgress(++done);
        }
    });
    if (watch.stop.stop_requested())
        return tl::unexpected(Failure{Status::Stopped});
    if (std::ranges::count(marks, Status::NoDevice, &Marked::status) == std::ssize(marks))
        return fail(Status::NoDevice, Code::NoDevice,
                    "answers run on a CPU device that is installed under /usr/lib, and there is "
                    "none. Install PoCL: `sudo apt install pocl-opencl-icd`.");
    return marks;
}

std::string attemptConfined(std::string_view assignment) {
    Sandbox::limitThisProcess();
    WorkerPool pool;
    const Inventory inventory = pool.discover();
    const auto device = chooseDevice(inventory.devices, "cpu");
    return encode(
        device ? attempt(decodeAssignment(assignment).value(), inventory.devices[*device], pool, {})
               : Attempts{{Status::NoDevice, {noDeviceAdvice()}}});
}

} // namespace kiln
