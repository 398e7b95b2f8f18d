#include "common.h"

#include "data/text.h"
#include "exchange/studyfiles.h"
#include "workflow/compare.h"
#include "workflow/explain.h"
#include "workflow/history.h"
#include "workflow/recordings.h"
#include "workflow/slide.h"
#include "workflow/tune.h"

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace kiln::cli {
namespace {

/// A command's workers, devices and set-up. It is usable if `findings` is still `Ok`.
struct Bench {
    WorkerPool pool;
    Inventory inventory;
    std::vector<Device> devices;
    std::shared_ptr<const Setup> setup;

    Bench(const Options& options, Findings& findings, bool everywhere = false)
        : inventory(discover(pool, options, everywhere)) {
        for (const Device* device : chosenDevices(inventory, options, findings))
            devices.push_back(*device);
        for (const std::filesystem::path& file : options.exports) {
            if (const auto sample = exportOf(Study{.results = {{.timing = Timing()}}}, {}, file);
                !sample)
                findings.refuse(Code::Usage,
                                fmt::format("--export {}: {}.", file.string(), sample.error()));
            else if (loadRunRecord(file))
                findings.refuse(
                    Code::Usage,
                    fmt::format("--export {}: that is a baseline, which it would replace.",
                                file.string()));
        }
        if (findings.status == Status::Ok)
            setup = std::make_shared<const Setup>(
                loadSetup(requestFor(options), {inventory.devices, devices.data()}));
    }

    [[nodiscard]] RunRecord record() const {
        return recordOf(*setup, devices.front().name, "", {});
    }
};

Caches cachesFor(const Options& options) {
    return options.cold ? Caches::Cold : Caches::Warm;
}

StudyControl controlFor(const Options& options) {
    StudyControl control{watchFor(options)};
    if (isatty(STDERR_FILENO) != 0)
        control.onProgress = [](const Study& study) {
            fmt::print(stderr, "{} of {}\033[K\r", study.results.size(), study.planned);
        };
    return control;
}

void adopt(Study study, const Bench& bench, const Options& options, Findings& findings) {
    findings.addOnce(study.status, study.diagnostics);
    findings.devices = study.devices;
    if (options.records && !study.results.empty())
        keepAsRecorded(*bench.setup, study.results)
            .map([&](const std::filesystem::path& file) { findings.written.push_back(file); })
            .or_else([&](const std::string& reason) { findings.refuse(Code::File, reason); });
    for (const std::filesystem::path& file :
         study.results.empty() ? decltype(options.exports)() : options.exports)
        write(file, exportOf(study, bench.record(), file), findings);
    findings.study = std::move(study);
}

CompareRequest compareRequestFor(const Options& options, Findings& findings) {
    CompareRequest request{.kernels = options.kernels.size() > 1 ? options.kernels
                                                                 : std::vector<std::string>(),
                           .tolerance = options.tolerancePercent / 100,
                           .byCores = options.byCores,
                           .caches = cachesFor(options),
                           .budget = std::chrono::duration_cast<Nanoseconds>(
                               std::chrono::duration<double>(options.budgetSeconds)),
                           .showsRecorded = options.showsRecorded};
    if (const std::size_t equals = options.sizes.find('='); !options.sizes.empty()) {
        const auto sizes = equals == std::string::npos
                               ? failure("write NAME=SIZES, as in N=64..4096.")
                               : parseSizes(options.sizes.substr(equals + 1));
        if (sizes)
            request.sizes = {options.sizes.substr(0, equals), *sizes};
        else
            findings.refuse(Code::Usage,
                            fmt::format("--over {}: {}", options.sizes, sizes.error()));
    }
    if (std::error_code ignored; std::filesystem::exists(options.savedBaseline, ignored) &&
                                 !loadRunRecord(options.savedBaseline))
        findings.refuse(Code::Usage,
                        fmt::format("--save-baseline {}: that file exists, and is no baseline.",
                                    options.savedBaseline.string()));
    if (!options.baseline.empty()) {
        if (auto baseline = loadRunRecord(options.baseline))
            request.baseline = std::move(*baseline);
        else
            findings.refuse(Code::File, fmt::format("cannot use {}: {}.", options.baseline.string(),
                                                    baseline.error()));
    }
    return request;
}

} // namespace

Findings compareAll(const Options& options) {
    Findings findings;
    CompareRequest request = compareRequestFor(options, findings);
    const bool onAll = options.devices.empty() && !request.baseline && !request.byCores;
    Bench bench(options, findings, onAll);
    if (findings.status != Status::Ok)
        return findings;
    request.inventory = bench.inventory.devices;
    request.devices = bench.devices;
    if (onAll) {
        std::ranges::copy_if(
            request.inventory, std::back_inserter(request.devices), [&](const Device& device) {
                return !device.isSimulator() && device.address != bench.devices.front().address;
            });
    }
    adopt(compare(*bench.setup, request, bench.pool, controlFor(options)), bench, options,
          findings);
    if (!options.savedBaseline.empty() && findings.status == Status::Ok) {
        const Measurement& own = findings.study->results.at(request.baseline ? 1 : 0);
        write(options.savedBaseline,
              writeRunRecord(
                  recordOf(*bench.setup, own.device, own.verified ? "correct" : "ran", own.timing)),
              findings);
    }
    return findings;
}

Findings tuneKernels(const Options& options) {
    Findings findings;
    Bench bench(options, findings);
    if (const Overrides& given = options.overrides;
        options.apply && bench.setup && !bench.setup->projectText.empty() &&
        (!given.kernel.empty() || !given.values.empty() || !given.macros.empty()))
        findings.refuse(Code::Usage,
                        "--apply cannot go with --kernel, --set or -D: the winner would be "
                        "untested in the project as it is written. Put them into the project.");
    if (findings.status != Status::Ok)
        return findings;
    adopt(tune(bench.setup,
               {bench.devices, bench.inventory.devices, options.budget, options.resume,
                cachesFor(options)},
               bench.pool, controlFor(options)),
          bench, options, findings);
    const Study& study = *findings.study;
    if (options.apply && study.hasGain()) {
        const std::string& text = bench.setup->projectText;
        Project project = text.empty() ? bench.setup->project : readProject(text).value();
        project.steps = project.steps.empty() ? bench.setup->project.steps : project.steps;
        project = withConfiguration(std::move(project), study, study.results[*study.best]);
        write(bench.setup->projectFile,
              text.empty() ? writeProject(project, bench.setup->guesses)
                           : rewriteProject(text, project),
              findings);
    }
    return findings;
}

Findings slideThrough(const Options& options) {
    Findings findings;
    const Bench bench(options, findings);
    if (findings.status != Status::Ok)
        return findings;
    Study study = slide(bench.setup, options.slider, bench.devices, bench.inventory.devices,
                        controlFor(options));
    if (options.showsRecorded)
        addRecorded(study, *bench.setup);
    adopt(std::move(study), bench, options, findings);
    return findings;
}

Findings explainTime(const Options& options) {
    Findings findings;
    Bench bench(options, findings);
    if (findings.status != Status::Ok)
        return findings;
    findings.devices = {bench.devices.front()};
    const auto explanation = explain(bench.setup, bench.devices.front(), cachesFor(options),
                                     bench.pool, watchFor(options));
    if (!explanation) {
        findings.add(explanation.error());
        return findings;
    }
    findings.explanation = *explanation;
    for (const std::filesystem::path& file : options.exports)
        write(file, exportOf(*explanation, bench.record(), file), findings);
    return findings;
}

Findings profileDevices(const Options& options) {
    Findings findings;
    WorkerPool pool;
    const Inventory inventory = discover(pool, options);
    for (const Device* device : chosenDevices(inventory, options, findings)) {
        if (const auto profile = profileOf(*device, true, {})) {
            findings.devices.push_back(*device);
            findings.profiles.push_back(*profile);
        } else {
            findings.add(profile.error());
        }
    }
    return findings;
}

} // namespace kiln::cli
