#include "workflow/explain.h"

#include "data/files.h"
#include "exchange/studyfiles.h"
#include "workflow/check.h"
#include "workflow/compare.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// NVIDIA tells a kernel's registers only in the log of a build that it has not cached.
std::string verboseLog(ProgramSource program, const Device& device, Worker& worker,
                       const Watch& watch) {
    if (std::ranges::count(device.dialect.extensions, "cl_nv_compiler_options") == 0)
        return "";
    program.options += fmt::format(" -cl-nv-verbose -DKILN_AT={}",
                                   std::chrono::system_clock::now().time_since_epoch().count());
    return worker.call(BuildPlan{{{std::move(program)}}}, watch).value_or(Built()).log;
}

} // namespace

Outcome<Profile> profileOf(const Device& device, bool afresh, const Watch& watch) {
    const auto file = userFolder(UserFolder::Cache) / "profiles" /
                      fmt::format("{:x}.json", std::hash<std::string>()(device.identity()));
    if (const auto kept = readFile(file).and_then(readProfile); kept && !afresh)
        return *kept;
    watch.onStage(Stage::Profiling);
    return measureProfile(device, {watch.stop}).map([&](const Profile& profile) {
        std::error_code ignored;
        std::filesystem::create_directories(file.parent_path(), ignored);
        std::ignore = writeFile(file, writeProfile(profile));
        return profile;
    });
}

Outcome<Explanation> explain(const std::shared_ptr<const Setup>& setup, const Device& device,
                             Caches caches, WorkerPool& pool, const Watch& watch) {
    const CheckReport counted =
        checkSetup(setup, device, pool, {boundsCheck().sought, true}, watch);
    if (counted.status != Status::Ok || !counted.checked)
        return tl::unexpected(
            Failure{std::min(counted.status, Status::Fault), counted.diagnostics});
    pool.waitForQuiet(watch.stop);
    const auto profile = profileOf(device, false, watch);
    if (!profile)
        return tl::unexpected(profile.error());

    watch.onStage(Stage::Timing);
    Setup alone = *counted.setup;
    alone.project.variants.clear();
    const Study study = compare(alone,
                                {.devices = {device},
                                 .inventory = {device},
                                 .caches = caches,
                                 .budget = std::chrono::milliseconds(500)},
                                pool, {{watch.stop, watch.timeLimit}});
    if (study.status != Status::Ok)
        return tl::unexpected(Failure{study.status, study.diagnostics});
    const auto worker = pool.spareFor(device.address);
    return worker->call(RunPlan{alone.plan}, {watch.stop, watch.timeLimit})
        .map([&](const Pass& pass) {
            Explanation explanation{device, *profile, study.results.front(),
                                    counted.checked->total()};
            explanation.leastBytes =
                std::min(explanation.counts.globalBytes, pass.timeline.bytes(EventKind::Kernel));
            explanation.launches = check::launchesIn(pass.timeline).size();
            explanation.usesDoubles =
                std::ranges::any_of(alone.plan.buffers, [](const Buffer& buffer) {
                    return buffer.type.fields.front().type.scalar == Scalar::Double;
                });
            const std::string log =
                verboseLog(alone.plan.programs.front(), device, *worker, {watch.stop});
            for (const Footprint& footprint : pass.footprints)
                explanation.kernels.push_back(useOf(footprint, device, log));
            return explanation;
        });
}

} // namespace kiln
