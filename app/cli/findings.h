#pragma once

#include "check/debugger.h"
#include "check/warps.h"
#include "exchange/listing.h"
#include "exchange/tracetables.h"
#include "language/port.h"
#include "lessons/marks.h"
#include "measure/explanation.h"
#include "workflow/run.h"

namespace kiln::cli {

/// What a command has to say, before it is put as tables or as JSON.
struct Findings {
    Status status = Status::Ok;
    Diagnostics diagnostics;
    std::vector<Device> devices;
    /// Whether the devices are the point of the command, and how much of them is wanted.
    enum class Detail : std::uint8_t { None, Summary, Everything } deviceDetail = Detail::None;
    std::vector<Kernel> kernels;
    std::vector<RunReport> runs;
    std::vector<CheckReport> checks;
    /// Whether the checks' counts are to be listed in text.
    bool listsCounts = false;
    /// At the first step of the work-item that is to be listed.
    std::optional<check::Debugger> debugger;
    /// With a model, the debugger's group is shown by its warps instead.
    std::optional<check::WarpModel> model;
    /// A port as a diff, with its reasons.
    std::optional<Ported> review;
    std::vector<Listing> listings;
    std::optional<TraceSummary> trace;
    std::optional<TraceSummary> otherTrace;
    /// That of a program that was captured. Standard output is then its own.
    std::optional<int> exitStatus;
    std::vector<Marked> marks;
    std::optional<Study> study;
    std::optional<Explanation> explanation;
    /// One for each device.
    std::vector<Profile> profiles;
    std::vector<std::filesystem::path> written;

    /// Keeps the status that takes precedence.
    void add(const Failure& failure) {
        status = std::min(status, failure.status);
        append(diagnostics, failure.diagnostics);
    }
    /// Adds what a device found, less what another has.
    void addOnce(Status found, const Diagnostics& more) {
        status = std::min(status, found);
        std::ranges::copy_if(more, std::back_inserter(diagnostics),
                             [&](const Diagnostic& diagnostic) {
                                 return std::ranges::count(diagnostics, diagnostic) == 0;
                             });
    }
    void refuse(Code code, std::string message) {
        add(fail(Status::Invalid, code, std::move(message)).value());
    }
};

void printText(const Findings& findings);
void printJson(const Findings& findings);

} // namespace kiln::cli
