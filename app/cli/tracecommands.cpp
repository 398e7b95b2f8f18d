#include "common.h"

#include "data/files.h"
#include "workflow/capture.h"

#include <fmt/core.h>

#include <csignal>

namespace kiln::cli {
namespace {

volatile std::sig_atomic_t toldToEnd = 0;

void save(const Trace& trace, const std::filesystem::path& file, Findings& findings) {
    if (const auto written =
            writeFile(file, [&](std::ostream& stream) { writeTrace(stream, trace); }))
        findings.written.push_back(file);
    else
        findings.refuse(Code::File,
                        fmt::format("cannot write {}: {}.", file.string(), written.error()));
}

void noteGaps(const Trace& trace, const std::filesystem::path& file, Findings& findings) {
    for (const std::string& gap : trace.gaps)
        findings.diagnostics.push_back({Severity::Warning, Code::File, gap, {}, {file}});
}

std::optional<Trace> openTrace(const std::filesystem::path& file, Findings& findings) {
    auto trace = readTrace(file);
    if (trace)
        noteGaps(*trace, file, findings);
    else
        findings.refuse(Code::File,
                        fmt::format("cannot read {}: {}.", file.string(), trace.error()));
    return trace ? std::optional(std::move(*trace)) : std::nullopt;
}

} // namespace

Findings captureProgram(const Options& options) {
    Findings findings;
    std::error_code ignored;
    // A long run must not be lost to a mistyped name.
    if (options.trace.empty() && options.launchToExtract.empty())
        findings.refuse(Code::Usage, "give --trace FILE, or --extract KERNEL -o DIR.");
    else if (!options.trace.empty() &&
             !std::filesystem::is_directory(std::filesystem::absolute(options.trace).parent_path(),
                                            ignored))
        findings.refuse(Code::File, fmt::format("cannot write {}: there is no such folder.",
                                                options.trace.string()));
    else if (options.trace.extension() != ".json" &&
             std::filesystem::is_regular_file(options.trace, ignored))
        findings.refuse(Code::File,
                        fmt::format("{} exists, and a trace replaces only a .json file.",
                                    options.trace.string()));
    if (findings.status != Status::Ok)
        return findings;
    CaptureRequest request{.command = options.command,
                           .folder = std::filesystem::current_path(),
                           .isStopped = [] { return toldToEnd != 0; }};
    if (const std::string& wanted = options.launchToExtract; !wanted.empty()) {
        const std::size_t colon = wanted.find(':');
        const Integer number =
            colon == std::string::npos
                ? 1
                : toInteger(parseNumber(wanted.substr(colon + 1)).value_or(0.0)).value_or(0);
        request.wanted = {wanted.substr(0, colon),
                          static_cast<std::uint64_t>(std::max<Integer>(number, 0)),
                          std::filesystem::absolute(options.folder).lexically_normal()};
    }
    if (options.json)
        request.onOutput = [](std::string_view text) { fmt::print(stderr, "{}", text); };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        std::signal(signal, [](int) { toldToEnd = 1; });
    const Capture captured = capture(request);
    findings.exitStatus = captured.exitStatus;
    findings.add(
        {hasErrors(captured.diagnostics) ? Status::Invalid : Status::Ok, captured.diagnostics});
    if (captured.trace) {
        noteGaps(*captured.trace, options.trace, findings);
        if (options.json)
            findings.trace = summarize(captured.trace->timeline);
        if (!options.trace.empty())
            save(*captured.trace, options.trace, findings);
    }
    if (!captured.project.empty())
        findings.written.push_back(captured.project);
    return findings;
}

Findings showTrace(const Options& options) {
    Findings findings;
    if (const auto trace = openTrace(options.file, findings)) {
        findings.trace = summarize(trace->timeline);
        if (!options.trace.empty())
            save(*trace, options.trace, findings);
    }
    if (const auto other =
            options.baseline.empty() ? std::nullopt : openTrace(options.baseline, findings))
        findings.otherTrace = summarize(other->timeline);
    return findings;
}

} // namespace kiln::cli
