#include "common.h"

#include "data/datafile.h"
#include "data/text.h"
#include "exchange/trace.h"
#include "workflow/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

std::optional<Extent> itemOf(const Options& options, Findings& findings) {
    const auto id = check::parseId(options.item);
    if (!id && !options.item.empty())
        findings.refuse(Code::Usage, fmt::format("--item {}: {}", options.item, id.error()));
    return id ? std::optional(*id) : std::nullopt;
}

std::vector<SaveQuery> savesFor(const Options& options, const Setup& setup, Findings& findings) {
    std::vector<SaveQuery> saves;
    for (const std::string& save : options.saves) {
        const std::string name = save.substr(0, save.find('='));
        const std::string file = save.substr(std::min(save.size(), name.size() + 1));
        const Buffer* buffer = findNamed(setup.plan.buffers, name);
        if (file.empty())
            findings.refuse(Code::Usage, fmt::format("--save {}: write BUFFER=FILE.", save));
        else if (const auto format = dataFormatOf(file); !format)
            findings.refuse(Code::Usage, fmt::format("--save {}: {}.", save, format.error()));
        else if (buffer != nullptr)
            saves.push_back(
                {static_cast<BufferId>(buffer - setup.plan.buffers.data()), fs::absolute(file)});
        else if (!hasErrors(setup.problems) && !hasErrors(setup.analysis.diagnostics))
            findings.refuse(Code::Usage,
                            fmt::format("--save {}: there is no buffer `{}`.{}", save, name,
                                        suggestName(name, namesOf(setup.plan.buffers))));
    }
    return saves;
}

void writeOutputs(const Options& options, const RunReport& report, std::span<const SaveQuery> saves,
                  Findings& findings) {
    for (const SaveQuery& save : saves)
        saveBuffer(report, save)
            .map([&](Done) { findings.written.emplace_back(save.path); })
            .or_else([&](const Failure& failure) { findings.add(failure); });
    if (!options.trace.empty())
        write(options.trace, chromeTrace(report.pass()->timeline, report.device), findings);
    if (!options.binary.empty())
        report.worker->call(BinaryQuery{}, {})
            .map([&](const std::string& bytes) { write(options.binary, bytes, findings); })
            .or_else([&](const Failure& failure) { findings.add(failure); });
}

} // namespace

Findings listDevices(const Options& options) {
    WorkerPool pool;
    const Inventory inventory = discover(pool, options, true);
    Findings findings{.deviceDetail =
                          options.brief ? Findings::Detail::Summary : Findings::Detail::Everything};
    const std::vector<const Device*> chosen = chosenDevices(inventory, options, findings);
    if (chosen.empty())
        return findings;
    findings.diagnostics = inventory.problems;
    for (const Device& device : inventory.devices) {
        if (options.devices.empty() || std::ranges::count(chosen, &device) > 0)
            findings.devices.push_back(device);
    }
    return findings;
}

Findings init(const Options& options) {
    Findings findings;
    SetupRequest request = requestFor(options);
    const fs::path file = projectFileFor(request.file);
    std::error_code ignored;
    if (isProjectFile(request.file))
        findings.refuse(Code::Usage, "`init` takes a kernel's source file, not a project.");
    else if (fs::exists(file, ignored) && !options.force)
        findings.refuse(Code::File,
                        fmt::format("{} exists already and is left as it is. --force replaces it.",
                                    file.filename().string()));
    if (findings.status != Status::Ok)
        return findings;
    request.unsaved[file] = "";
    if (const Setup setup = loadSetup(request, {}); accept(setup, true, findings))
        write(file,
              "# Guessed by Kiln. The comments give its reasons.\n" +
                  writeProject(setup.project, setup.guesses),
              findings);
    return findings;
}

Findings run(const Options& options) {
    Findings findings;
    WorkerPool pool;
    const Inventory inventory = discover(pool, options);
    const auto item = itemOf(options, findings);
    for (const Device* device : chosenDevices(inventory, options, findings)) {
        const auto setup =
            std::make_shared<Setup>(loadSetup(requestFor(options), {inventory.devices, device}));
        const bool first = findings.runs.empty();
        const std::vector<SaveQuery> saves =
            first ? savesFor(options, *setup, findings) : std::vector<SaveQuery>();
        if (first && findings.status != Status::Ok)
            break;
        findings.devices.push_back(*device);
        RunReport& report = findings.runs.emplace_back(
            kiln::run(setup, *device, pool,
                      {.watch = watchFor(options), .checksBounds = !options.unchecked}));
        findings.addOnce(report.status, report.diagnostics);
        if (item)
            report.printed.text =
                report.checked ? check::printedBy(report.checked->printed, *item) : "";
        if (first && report.pass() != nullptr)
            writeOutputs(options, report, saves, findings);
    }
    return findings;
}

Findings checkKernels(const Options& options) {
    Findings findings{.listsCounts = options.counts};
    WorkerPool pool;
    const Inventory inventory = discover(pool, options);
    const CheckRequest request =
        options.only.empty() ? CheckRequest() : CheckRequest{options.only, options.counts};
    for (const Device* device : chosenDevices(inventory, options, findings)) {
        findings.devices.push_back(*device);
        const CheckReport& report = findings.checks.emplace_back(checkSetup(
            std::make_shared<Setup>(loadSetup(requestFor(options), {inventory.devices, device})),
            *device, pool, request, watchFor(options)));
        findings.addOnce(report.status, report.diagnostics);
    }
    return findings;
}

Findings debug(const Options& options) {
    Findings findings;
    WorkerPool pool;
    const Inventory inventory = discover(pool, options);
    const WorkItem item{options.launch, "", itemOf(options, findings).value_or(Extent())};
    const std::vector<const Device*> devices = chosenDevices(inventory, options, findings);
    if (findings.status != Status::Ok)
        return findings;
    findings.devices.push_back(*devices.front());
    const Setup setup = loadSetup(requestFor(options), {inventory.devices, devices.front()});
    if (const auto recorded = record(setup, *devices.front(), pool, item, watchFor(options))) {
        findings.debugger.emplace(recorded->recording, item);
        if (recorded->recording->isCutShort())
            findings.diagnostics.push_back(
                {Severity::Warning, Code::Unchecked, check::recordingCapNotice()});
    } else {
        findings.add(recorded.error());
    }
    return findings;
}

Findings showWarps(const Options& options) {
    Findings findings = debug(options);
    findings.model = options.model;
    return findings;
}

Findings exportHost(const Options& options) {
    Findings findings;
    const Setup setup = loadSetup(requestFor(options), {});
    if (!accept(setup, true, findings))
        return findings;
    const HostProgram program =
        generateHost({setup.project, setup.plan, setup.parameters}, options.language);
    if (auto files = saveHost(program, options.folder))
        findings.written = std::move(*files);
    else
        findings.refuse(Code::File, files.error());
    return findings;
}

} // namespace kiln::cli
