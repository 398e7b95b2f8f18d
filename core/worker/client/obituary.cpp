#include "worker/client/obituary.h"

#include "data/text.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace kiln {
namespace {

bool runsKernels(Stage stage) {
    return stage != Stage::Starting && stage != Stage::Building && stage != Stage::Filling;
}

std::string_view likelyCause(Stage stage, int signal) {
    if (signal == SIGKILL)
        return "The system or another program killed it, perhaps for lack of memory.";
    if (!runsKernels(stage))
        return "The fault lies in the driver.";
    if (signal == SIGILL || signal == SIGTRAP)
        return "The compiler found behaviour that is always undefined, such as a store through a "
               "null pointer.";
    if (signal == SIGABRT)
        return "The driver gave up, most often because a kernel wrote outside a buffer.";
    return "Look for an index far outside a buffer, recursion, very large private arrays, or a "
           "barrier that only some work-items reach.";
}

} // namespace

tl::unexpected<Failure> obituary(Process& process, Stage stage) {
    const Process::Exit exit = process.reap();
    const std::string& errorOutput = process.errorOutput();
    const std::string how = exit.signal != 0
                                ? fmt::format("crashed ({})", lowerCase(strsignal(exit.signal)))
                                : fmt::format("exited with status {}", exit.code);
    std::string message = fmt::format("the device's process {} while {}. {}", how, describe(stage),
                                      likelyCause(stage, exit.signal));
    // Of a signal that the kernel raised, standard error knows nothing.
    if (const auto lines = split(errorOutput, "\n");
        !lines.empty() && (exit.signal == SIGABRT || exit.signal == 0))
        message += " Its last words: " + lines.back();
    auto failed = fail(Status::Crash, Code::Crash, message);
    failed.value().log = errorOutput;
    return failed;
}

tl::unexpected<Failure> timedOut(Stage stage, Nanoseconds limit) {
    return fail(Status::Timeout, Code::Timeout,
                fmt::format("stopped after {} of {}. {}", formatDuration(limit), describe(stage),
                            runsKernels(stage)
                                ? "Look for a loop that never ends, or raise the time limit."
                                : "The driver did not answer."));
}

tl::unexpected<Failure> lostLine(Process& process, Stage stage, const Machine& machine) {
    process.reap();
    const std::vector<std::string> lines = split(process.errorOutput(), "\r\n");
    return fail(Status::Crash, Code::Crash,
                fmt::format("the worker on {} ended, or the connection dropped, while {}.{}",
                            machine.name, describe(stage),
                            lines.empty() ? ""
                                          : fmt::format(" `{}` says: {}", machine.command.front(),
                                                        lines.back())));
}

} // namespace kiln
