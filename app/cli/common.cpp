#include "common.h"

#include "data/files.h"
#include "project/machines.h"
#include "workflow/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::cli {

namespace fs = std::filesystem;

SetupRequest requestFor(const Options& options) {
    SetupRequest request{.file = fs::absolute(options.file).lexically_normal(),
                         .overrides = options.overrides};
    request.overrides.kernel = options.kernels.empty() ? "" : options.kernels.front();
    return request;
}

Watch watchFor(const Options& options) {
    return {.timeLimit = std::chrono::duration_cast<Nanoseconds>(
                std::chrono::duration<double>(options.timeoutSeconds))};
}

std::vector<const Device*> chosenDevices(const Inventory& inventory, const Options& options,
                                         Findings& findings) {
    std::vector<const Device*> chosen;
    for (const std::string& wanted :
         options.devices.empty() ? std::vector<std::string>(1) : options.devices) {
        const auto found = chooseDevice(inventory.devices, wanted);
        if (!found) {
            findings.add({Status::NoDevice,
                          {inventory.devices.empty()
                               ? noDeviceAdvice()
                               : Diagnostic{Severity::Error, Code::NoDevice, found.error()}}});
            append(findings.diagnostics, inventory.problems);
            return {};
        }
        chosen.push_back(&inventory.devices[*found]);
    }
    return chosen;
}

Inventory discover(WorkerPool& pool, const Options& options, bool everywhere) {
    Inventory inventory = pool.discover();
    const auto isHere = [&](const std::string& wanted) {
        return chooseDevice(inventory.devices, wanted).has_value();
    };
    if (!everywhere && !inventory.devices.empty() && std::ranges::all_of(options.devices, isHere))
        return inventory;
    inventory.add(discoverRemote(readMachines(inventory.problems)));
    return inventory;
}

bool accept(const Setup& setup, bool withProblems, Findings& findings) {
    if (hasErrors(setup.analysis.diagnostics) && setup.hasProgram()) {
        findings.add({Status::BuildError, setup.analysis.diagnostics});
        append(findings.diagnostics, describeOffers(setup.offers));
        return false;
    }
    if (setup.hasProgram())
        append(findings.diagnostics, setup.analysis.diagnostics);
    Diagnostics problems = setup.problems;
    std::erase_if(problems, [&](const Diagnostic& problem) {
        return !withProblems && setup.hasProgram() && problem.code != Code::Usage;
    });
    findings.add({hasErrors(problems) ? Status::Invalid : Status::Ok, problems});
    return !hasErrors(problems);
}

void write(const fs::path& file, const Result<std::string>& bytes, Findings& findings) {
    if (const auto written =
            bytes.and_then([&](const std::string& text) { return writeFile(file, text); }))
        findings.written.push_back(file);
    else
        findings.refuse(Code::File,
                        fmt::format("cannot write {}: {}.", file.string(), written.error()));
}

} // namespace kiln::cli
