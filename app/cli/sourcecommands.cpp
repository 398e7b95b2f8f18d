#include "common.h"

#include "data/files.h"
#include "workflow/generated.h"
#include "workflow/portreview.h"

#include <fmt/core.h>

#include <algorithm>

// The commands that read or change source text.
namespace kiln::cli {
namespace {

/// Makes the fixes of the mistakes that Kiln has named, and returns whether there were any. Clang's
/// own fixes are guesses, and those of warnings change results, so both are left to the user.
bool mendMistakes(const Setup& setup, Findings& findings) {
    std::vector<TextEdit> edits;
    for (const Diagnostic& problem : setup.analysis.diagnostics) {
        if (problem.code == Code::Mistake && !problem.fixes.empty())
            std::ranges::copy(problem.fixes.front().edits, std::back_inserter(edits));
    }
    for (const std::filesystem::path& file : setup.analysis.files) {
        // Unwrapping would leave nothing of a host program.
        if (file.extension() != ".cl")
            std::erase_if(edits,
                          [&](const TextEdit& edit) { return edit.old == setup.texts.at(file); });
        if (std::ranges::count(edits, file.string(), &TextEdit::file) == 0)
            continue;
        std::erase(findings.written, file);
        write(file, applyEdits(file, setup.texts.at(file), edits), findings);
    }
    return !edits.empty() && findings.status == Status::Ok;
}

} // namespace

Findings lint(const Options& options) {
    Findings findings;
    WorkerPool pool;
    const Inventory inventory = options.devices.empty() ? Inventory() : discover(pool, options);
    const auto devices = options.devices.empty() ? std::vector<const Device*>(1)
                                                 : chosenDevices(inventory, options, findings);
    if (devices.empty())
        return findings;
    const auto load = [&] {
        return loadSetup(requestFor(options), {inventory.devices, devices.front()});
    };
    Setup setup = load();
    // One mistake hides others.
    constexpr int mostRounds = 20;
    for (int round = 0; options.fixes && round < mostRounds && mendMistakes(setup, findings);
         ++round)
        setup = load();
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
