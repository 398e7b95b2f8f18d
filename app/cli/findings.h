#pragma once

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
    std::vector<std::filesystem::path> written;

    /// Keeps the status that takes precedence.
    void add(const Failure& failure) {
        status = std::min(status, failure.status);
        append(diagnostics, failure.diagnostics);
    }
    void refuse(Code code, std::string message) {
        add(fail(Status::Invalid, code, std::move(message)).value());
    }
};

void printText(const Findings& findings);
void printJson(const Findings& findings);

} // namespace kiln::cli
