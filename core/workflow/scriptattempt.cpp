#include "workflow/attempt.h"

#include "data/files.h"
#include "data/text.h"
#include "workflow/workspace.h"

#include <QTemporaryDir>
#include <fmt/format.h>

#include <regex>

namespace kiln {
namespace {

/// It takes a folder, and then NAME:TYPE:SHAPE for each input and output.
constexpr auto scriptHarness = R"(
import os, runpy, sys
import numpy as np
os.chdir(sys.argv[1])
ports = [(index, *word.split(":")) for index, word in enumerate(sys.argv[2:])]
inputs = {name: np.fromfile(f"in{index}", kind).reshape([int(size) for size in shape.split(",")])
          for index, name, kind, shape, _ in ports if os.path.exists(f"in{index}")}
script = runpy.run_path("answer.py")
if "compute" not in script:
    sys.exit("the script has no function `compute`.")
results = script["compute"](open("source.cl").read(), **inputs)
wanted = [port for port in ports if port[4] == "true"]
for (index, name, kind, _, _), result in zip(wanted, results if len(wanted) > 1 else [results]):
    if not isinstance(result, np.ndarray) or result.dtype != kind:
        sys.exit(f"`compute` must return `{name}` as a NumPy array of {kind}.")
    result.tofile(f"out{index}")
)";

/// Loading Python, NumPy and the driver's compiler.
constexpr auto scriptStart = std::chrono::seconds(20);

Diagnostic scriptErrorIn(const std::string& errors, const std::string& file) {
    static const std::regex place(R"(File "answer\.py", line (\d+))");
    const std::vector<std::string> lines = split(errors, "\n");
    Diagnostic error{Severity::Error, Code::Crash,
                     lines.empty() ? "the script crashed." : lines.back()};
    // An exception's text may go on for many lines.
    for (const std::string& line : lines)
        error.message =
            !line.starts_with(' ') && line.find("Error: ") < line.find(' ') ? line : error.message;
    if (error.message.ends_with(':') || error.message.ends_with(": "))
        error.message.resize(error.message.rfind(':'));
    if (error.message.find("INVALID_ARG_SIZE") != std::string::npos)
        error.message += ". Give that argument the kernel's type, as with `np.float32(x)`.";
    if (error.message.starts_with("ModuleNotFoundError"))
        error.message += ". Scripts get NumPy and PyOpenCL: `sudo apt install python3-pyopencl`.";
    for (std::sregex_iterator match(errors.begin(), errors.end(), place);
         match != std::sregex_iterator(); ++match)
        error.location = {file,
                          static_cast<std::uint32_t>(
                              toInteger(parseNumber((*match)[1].str()).value_or(0.0)).value_or(0)),
                          1};
    return error;
}

} // namespace

Attempted attemptScript(const Assignment& assignment, const AssignedTrial& trial,
                        const std::stop_token& stop) {
    const QTemporaryDir temporary;
    const std::filesystem::path folder = toPath(temporary.path());
    LessonFiles files{{"answer.py", assignment.files.at(assignment.answerName)},
                      {"source.cl", trial.source}};
    std::vector<std::string> arguments{"-I", "-c", scriptHarness, folder};
    for (std::size_t index = 0; index < trial.ports.size(); ++index) {
        const Port& port = trial.ports[index];
        arguments.push_back(fmt::format("{}:{}:{}:{}", port.name, port.type,
                                        fmt::join(port.shape, ","), port.wanted));
        if (!port.start.empty())
            files[fmt::format("in{}", index)] = {port.start.begin(), port.start.end()};
    }
    for (const auto& [name, text] : files) {
        if (const auto written = temporary.isValid() ? writeFile(folder / name, text)
                                                     : failure("there is no folder for them");
            !written)
            return {Status::Invalid,
                    {{Severity::Error, Code::File,
                      fmt::format("cannot write temporary files: {}.", written.error())}}};
    }
    const auto finished = runToEnd("/usr/bin/python3", arguments, "",
                                   {assignment.timeLimit + scriptStart, largestTextFile, stop});
    if (!finished)
        return {finished.error().status, finished.error().diagnostics};
    if (finished->exit.code != 0 || finished->exit.signal != 0)
        return {Status::Crash,
                {scriptErrorIn(finished->exit.signal != 0 ? "" : finished->errors,
                               assignment.answerName)}};
    Attempted attempted;
    for (std::size_t index = 0; index < trial.ports.size(); ++index) {
        const std::string bytes =
            readFile(folder / fmt::format("out{}", index), largestLesson).value_or("");
        attempted.results.emplace_back(bytes.begin(), bytes.end());
    }
    return attempted;
}

} // namespace kiln
