#include "workflow/check.h"

#include "workflow/correction.h"
#include "workflow/run.h"
#include "workflow/verdict.h"

#include <algorithm>

namespace kiln {
namespace {

bool seeks(const CheckRequest& request, Code code) {
    return std::ranges::count(request.sought, code) > 0;
}

bool hasWideAtomics(const Device& device) {
    return std::ranges::count(device.dialect.extensions, "cl_khr_int64_base_atomics") > 0;
}

/// Whether a failure to run instrumented kernels is the user's or the checker's: it is the user's
/// if the plain program does not build either.
Failure blame(const Setup& setup, const Diagnostic& unchecked, Worker& worker, const Watch& watch) {
    const auto plain = worker.call(BuildPlan{setup.plan}, {watch.stop});
    return plain ? Failure{Status::Ok, {unchecked}} : plain.error();
}

Diagnostic refusedByDriver(const Failure& failure) {
    return check::notChecked("the program", "the driver does not build it with the checks in: " +
                                                failure.diagnostics.front().message);
}

/// Oclgrind checks every run by itself.
CheckReport simulated(std::shared_ptr<const Setup> setup, const Device& device, WorkerPool& pool,
                      const CheckRequest& request, const Watch& watch) {
    RunReport ran = run(std::move(setup), device, pool, {watch});
    CheckReport report{ran.status == Status::Mismatch ? Status::Ok : ran.status, ran.setup,
                       device.name, request.sought, std::move(ran.diagnostics)};
    std::erase_if(report.diagnostics, [&](const Diagnostic& each) {
        return each.code == Code::Mismatch ||
               (std::ranges::count(check::faultCodes, each.code) > 0 && !seeks(request, each.code));
    });
    std::erase(report.sought, Code::DivisionByZero);
    if (report.status == Status::Fault && !hasErrors(report.diagnostics))
        report.status = Status::Ok;
    if (ran.firstPass)
        report.checked = {.duration = ran.firstPass->timeline.total(EventKind::Kernel)};
    return report;
}

} // namespace

bool CheckReport::isClean() const {
    return status == Status::Ok && checked &&
           std::ranges::count(diagnostics, Code::Unchecked, &Diagnostic::code) == 0;
}

CheckRequest boundsCheck() {
    return {{Code::OutOfBounds, Code::DivergentBarrier, Code::DivisionByZero}, false};
}

PreparedCheck prepareCheck(const Setup& setup, const Device& device, const CheckRequest& request) {
    const check::Probes wanted{seeks(request, Code::Race) || seeks(request, Code::Uninitialized),
                               request.counts};
    const bool able = hasWideAtomics(device) || !wanted.needsSlots();
    return check::instrument(setup.plan, device, able ? wanted : check::Probes())
        .map([&](auto program) {
            auto checked =
                check::planCheck(setup.plan, setup.analysis.kernels, std::move(program), device);
            if (!able)
                checked.unchecked.push_back(check::notChecked(
                    "a race, or a read of unwritten memory,", "the device has no 64-bit atomics"));
            return checked;
        });
}

CheckReport finishCheck(std::shared_ptr<const Setup> setup, const PreparedCheck& prepared,
                        const CheckRequest& request, Worker& worker, const Watch& watch) {
    CheckReport report{.setup = std::move(setup), .sought = request.sought};
    auto checked = prepared ? check::runChecked(*prepared, worker, watch, request.sought)
                            : tl::unexpected(blame(*report.setup, prepared.error(), worker, watch));
    if (prepared && !checked && checked.error().status == Status::BuildError)
        checked.error() = blame(*report.setup, refusedByDriver(checked.error()), worker, watch);
    if (checked) {
        report.diagnostics = checked->findings;
        report.status = hasErrors(report.diagnostics) ? Status::Fault : Status::Ok;
        report.checked = std::move(*checked);
    } else {
        report.diagnostics = checked.error().diagnostics;
        report.status = checked.error().status;
    }
    placeAtKernel(*report.setup, report.diagnostics);
    if (report.status == Status::Crash)
        worker.retire();
    else if (prepared && report.checked)
        worker.post(RunPlan{prepared->rehearsal()}); // This frees the buffers and their shadows.
    return report;
}

CheckMemory::Entry& CheckMemory::entryFor(const Plan& plan, const Device& device) {
    constexpr std::size_t kept = 6;
    const auto known = std::ranges::find_if(m_recent, [&](const Entry& entry) {
        return entry.device == device.address && entry.plan == plan;
    });
    if (known != m_recent.end())
        m_recent.splice(m_recent.begin(), m_recent, known);
    else
        m_recent.push_front({device.address, plan});
    m_recent.resize(std::min(m_recent.size(), kept));
    return m_recent.front();
}

std::shared_ptr<const Setup> CheckMemory::corrected(const std::shared_ptr<const Setup>& setup,
                                                    const Device& device) {
    const auto& report = entryFor(setup->plan, device).report;
    const auto better = report && report->checked
                            ? correctGuesses(*setup, report->checked->shortfalls, device)
                            : nullptr;
    return better && entryFor(better->plan, device).report ? corrected(better, device) : setup;
}

CheckReport checkSetup(std::shared_ptr<const Setup> setup, const Device& device, WorkerPool& pool,
                       const CheckRequest& request, const Watch& watch) {
    // A run tells best why a set-up cannot be used, and launches nothing of it.
    if (device.isSimulator() || obstacleTo(*setup))
        return simulated(std::move(setup), device, pool, request, watch);
    watch.onStage(Stage::Checking);
    return withCorrectedGuesses(
        std::move(setup), device, [&](const std::shared_ptr<const Setup>& tried) {
            const auto worker = pool.spareFor(device.address);
            CheckReport report =
                finishCheck(tried, prepareCheck(*tried, device, request), request, *worker, watch);
            report.device = device.name;
            if (report.status == Status::BuildError)
                report.diagnostics = reconcile(tried->analysis.diagnostics, report.diagnostics);
            append(report.diagnostics, report.status == Status::BuildError
                                           ? describeOffers(tried->offers)
                                           : tried->problems);
            return report;
        });
}

Outcome<Recorded> record(const Setup& setup, const Device& device, WorkerPool& pool,
                         const DebugTarget& target, const Watch& watch) {
    if (const auto obstacle = obstacleTo(setup))
        return tl::unexpected(*obstacle);
    watch.onStage(Stage::Recording);
    const auto worker = pool.spareFor(device.address);
    const auto cannot = [&](Diagnostic reason) {
        reason.severity = Severity::Error;
        Failure failure = blame(setup, reason, *worker, watch);
        failure.status = std::min(failure.status, Status::BuildError);
        return failure;
    };
    const auto program = check::instrument(setup.plan, device, {.recording = true});
    if (!program)
        return tl::unexpected(cannot(program.error()));
    const auto planFor = [&](const check::Focus& focus) {
        return check::planCheck(setup.plan, setup.analysis.kernels, *program, device, focus);
    };
    const auto aim = std::visit(
        Overloaded{[](const WorkItem& item) -> Outcome<Recorded> { return Recorded{.item = item}; },
                   [](const Witness& witness) -> Outcome<Recorded> {
                       return Recorded{{}, witness.item, witness};
                   },
                   [&](const ElementId& id) {
                       return check::findWriter(planFor({.buffer = id.buffer}), id.buffer,
                                                id.element, *worker, watch)
                           .map([](const Witness& witness) {
                               return Recorded{{}, witness.item, witness};
                           });
                   }},
        target);
    return aim
        .and_then([&](Recorded recorded) {
            const check::CheckedPlan checked = planFor({recorded.item});
            return check::runRecording(checked, recorded.item, *worker, watch)
                .map([&](auto recording) {
                    worker->post(RunPlan{checked.rehearsal()});
                    recorded.recording = std::move(recording);
                    return recorded;
                });
        })
        .map_error([&](Failure failure) {
            failure =
                failure.status == Status::BuildError ? cannot(refusedByDriver(failure)) : failure;
            placeAtKernel(setup, failure.diagnostics);
            return failure;
        });
}

} // namespace kiln
