#include "common.h"

#include "data/files.h"
#include "workflow/generated.h"
#include "workflow/mending.h"
#include "workflow/portreview.h"

#include <fmt/core.h>

// The commands that read or change source text.
namespace kiln::cli {

Findings lint(const Options& options) {
    Findings findings;
    WorkerPool pool;
    const Inventory inventory = options.devices.empty() ? Inventory() : discover(pool, options);
    const auto devices = options.devices.empty() ? std::vector<const Device*>(1)
                                                 : chosenDevices(inventory, options, findings);
    if (devices.empty())
        return findings;
    const Target target{inventory.devices, devices.front()};
    const Mended mended = options.fixes ? mendMistakes(requestFor(options), target) : Mended();
    for (const auto& [file, text] : mended.texts)
        write(file, text, findings);
    if (findings.status == Status::Ok)
        findings.addOnce(Status::Ok, mended.notes);
    const Setup setup = loadSetup(requestFor(options), target);
    findings.kernels = setup.analysis.kernels;
    accept(setup, !setup.projectText.empty(), findings);
    return findings;
}

Findings port(const Options& options) {
    Findings findings;
    const std::filesystem::path file = std::filesystem::absolute(options.file).lexically_normal();
    const auto text = readFile(file);
    std::error_code ignored;
    if (!text)
        findings.refuse(Code::File,
                        fmt::format("cannot read {}: {}.", file.string(), text.error()));
    else if (text->find('\0') != std::string::npos)
        findings.refuse(Code::File, fmt::format("{} is not UTF-8 text. Save it as UTF-8.",
                                                file.filename().string()));
    else if (!looksLikeCuda(*text))
        findings.refuse(Code::Usage,
                        fmt::format("{} has no `__global__` or `__device__` function to port.",
                                    file.filename().string()));
    else if (!options.force && std::filesystem::is_regular_file(options.folder, ignored) &&
             std::filesystem::file_size(options.folder, ignored) > 0)
        findings.refuse(Code::File,
                        fmt::format("{} exists already and is left as it is. --force replaces it.",
                                    options.folder.string()));
    if (findings.status != Status::Ok)
        return findings;
    const Ported ported = portCuda(file, *text);
    findings.review = reviewOf(*text, ported);
    findings.add({hasErrors(ported.remarks) ? Status::BuildError : Status::Ok, ported.remarks});
    if (!options.folder.empty())
        write(options.folder, ported.text, findings);
    return findings;
}

Findings showGenerated(const Options& options) {
    Findings findings;
    WorkerPool pool;
    const Inventory inventory = discover(pool, options);
    for (const Device* device : chosenDevices(inventory, options, findings)) {
        findings.devices.push_back(*device);
        const Setup setup = loadSetup(requestFor(options), {inventory.devices, device});
        if (const auto listings =
                listGenerated(setup, *device, *pool.workerFor(device->address), watchFor(options)))
            std::ranges::copy(*listings, std::back_inserter(findings.listings));
        else
            findings.add(listings.error());
    }
    return findings;
}

} // namespace kiln::cli
