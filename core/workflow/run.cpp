#include "workflow/run.h"

#include "data/datafile.h"
#include "data/text.h"
#include "workflow/correction.h"
#include "workflow/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace kiln {
namespace {

/// The time limit is this much longer for a pass with checks.
constexpr int checkSlowdown = 4;

void rehearse(const Setup& setup, const Device& device, Worker& spare, CheckMemory::Entry& entry) {
    if (entry.prepared)
        return;
    entry.prepared = prepareCheck(setup, device, boundsCheck());
    if (*entry.prepared)
        spare.post(RunPlan{(*entry.prepared)->rehearsal()});
}

class Run {
public:
    Run(RunReport& report, WorkerPool& pool, const RunControl& control)
        : m_report(report),
          m_setup(*report.setup),
          m_pool(pool),
          m_control(control),
          m_watch(control.watch) {}

    void go(const Device& device) {
        const bool sourceHasErrors = hasErrors(m_setup.analysis.diagnostics);
        const bool invalid = hasErrors(m_setup.problems);
        if (m_watch.stop.stop_requested())
            return fail({Status::Stopped});
        if (!m_setup.hasProgram() || (invalid && !sourceHasErrors))
            return fail({Status::Invalid, m_setup.problems});
        m_worker = m_pool.workerFor(device.address);
        // A broken signature makes the project look wrong too, so the compiler speaks first.
        if (invalid) {
            const auto built =
                m_worker->call(BuildPlan{{.programs = {m_setup.plan.programs.front()}}}, m_watch);
            return fail(built ? Failure{Status::Invalid, m_setup.problems} : built.error());
        }
        if (device.isSimulator()) {
            firstPass();
            return;
        }
        if (m_control.checksBounds ? checkedPass(device) : firstPass())
            timedPasses();
    }

private:
    void fail(const Failure& failure) {
        m_report.status = failure.status;
        m_report.buildLog = failure.log.empty() ? m_report.buildLog : failure.log;
        Diagnostics found = failure.status == Status::BuildError
                                ? reconcile(m_setup.analysis.diagnostics, failure.diagnostics)
                                : failure.diagnostics;
        placeAtKernel(m_setup, found);
        if (failure.status == Status::BuildError)
            append(found, describeOffers(m_setup.offers));
        add(std::move(found));
        // After an error of the device, its context cannot be trusted.
        if (m_worker && (failure.status == Status::Crash || failure.status == Status::Fault))
            m_worker->retire();
    }

    void add(Diagnostics found) {
        m_setup.locate(found);
        for (Diagnostic& diagnostic : found) {
            if (std::ranges::count(m_report.diagnostics, diagnostic) == 0)
                m_report.diagnostics.push_back(std::move(diagnostic));
        }
    }

    void judge(const Pass& pass) {
        Verdict verdict = judgePass(m_setup, pass);
        m_report.status = std::min(m_report.status, verdict.status);
        add(std::move(verdict.findings));
        if (verdict.status == Status::Fault)
            m_worker->retire();
    }

    bool firstPass() {
        Watch printing = m_watch;
        printing.onPrinted = [this](const Printed& printed) {
            m_report.printed.text += printed.text;
            m_report.printed.dropped += printed.dropped;
            m_watch.onPrinted(printed);
        };
        auto pass = m_worker->call(RunPlan{m_setup.plan}, printing);
        if (m_report.printed.dropped > 0) {
            add({{Severity::Warning,
                  Code::Printf,
                  fmt::format("printf wrote {}, of which the first {} are kept. Print from fewer "
                              "work-items, as with `if (i < 10)`.",
                              formatBytes(m_report.printed.text.size() + m_report.printed.dropped),
                              formatBytes(printfLimit)),
                  {},
                  onlyKernel(m_setup)}});
        }
        if (!pass) {
            fail(pass.error());
            return false;
        }
        m_report.firstPass = std::make_shared<Pass>(std::move(*pass));
        m_report.worker = m_worker;
        m_report.buildLog = m_report.firstPass->build.log;
        add(m_setup.problems);
        add(reconcile(m_setup.analysis.diagnostics, m_report.firstPass->build.warnings));
        judge(*m_report.firstPass);
        if (m_report.status == Status::Fault)
            return false;
        m_control.onResult(m_report);
        return true;
    }

    /// The spare worker compiles the checked kernels while the first pass compiles and runs.
    bool checkedPass(const Device& device) {
        CheckMemory forgetful;
        CheckMemory::Entry& known = (m_control.memory != nullptr ? *m_control.memory : forgetful)
                                        .entryFor(m_setup.plan, device);
        if (known.report) {
            m_report.provisional = known.report->status == Status::Fault;
            const bool ran = firstPass();
            adopt(*known.report);
            return ran && m_report.status != Status::Fault;
        }
        const auto spare = m_pool.spareFor(device.address);
        auto rehearsed =
            std::async(std::launch::async, [&] { rehearse(m_setup, device, *spare, known); });
        m_report.provisional = true;
        const bool ran = firstPass();
        rehearsed.get();
        // The check can tell why a kernel crashed, and why some never end.
        const bool hung = m_report.status == Status::Timeout && device.type == DeviceType::Cpu;
        if ((!m_report.firstPass && m_report.status != Status::Crash && !hung) ||
            m_control.superseded.stop_requested())
            return false;

        m_watch.onStage(Stage::Checking);
        Watch patient = m_watch;
        patient.timeLimit = hung ? std::min<Nanoseconds>(m_watch.timeLimit, std::chrono::seconds(2))
                                 : m_watch.timeLimit * checkSlowdown;
        CheckReport found =
            finishCheck(m_report.setup, *known.prepared, boundsCheck(), *spare, patient);
        if (found.status == Status::Stopped) {
            m_report.status = Status::Stopped;
            return false;
        }
        if (hung && found.status != Status::Fault)
            return false;
        if (found.status != Status::Ok && found.status != Status::Fault) {
            found.diagnostics = {check::notChecked(
                "the program", "with the checks in, " + found.diagnostics.front().message,
                onlyKernel(m_setup))};
            found.status = Status::Ok;
        }
        adopt(known.report.emplace(std::move(found)));
        if (ran && m_report.status != Status::Fault)
            m_control.onResult(m_report);
        return ran && m_report.status != Status::Fault;
    }

    void adopt(const CheckReport& found) {
        // What the canaries or a crash hint at, the check says exactly.
        if (found.status == Status::Fault) {
            std::erase_if(m_report.diagnostics, [](const Diagnostic& hint) {
                return hint.code == Code::OutOfBounds || hint.code == Code::Crash;
            });
            m_worker->retire();
        }
        m_report.provisional = false;
        m_report.checked = found.checked;
        m_report.status = std::min(m_report.status, found.status);
        m_report.diagnostics.insert(m_report.diagnostics.begin(), found.diagnostics.begin(),
                                    found.diagnostics.end());
        dropConfirmedSuspicions(m_report.diagnostics);
    }

    void timedPasses() {
        constexpr Nanoseconds tooSlowToRepeat = std::chrono::seconds(1);
        Watch timing = m_watch;
        timing.onStage = [](Stage) {};
        timing.onPrinted = [](const Printed&) {};
        m_watch.onStage(Stage::Timing);
        m_pool.waitForQuiet(m_control.superseded);
        if (m_report.firstPass->timeline.total(EventKind::Kernel) < tooSlowToRepeat &&
            !m_control.superseded.stop_requested()) {
            // The result is on screen by now, so the budget is how long its time lags behind it.
            const PassTimer timer = [&](std::uint32_t passes) {
                return m_worker->call(TimePasses{passes}, timing);
            };
            const auto timed =
                sampleInTurns({&timer, 1}, {std::chrono::milliseconds(100), 5,
                                            std::chrono::seconds(2), m_control.superseded})
                    .front()
                    .timing;
            if (!timed)
                return fail(timed.error());
            m_report.timing = *timed;
        }
        if (m_control.superseded.stop_requested())
            return;

        auto pass = m_worker->call(RunPlan{m_setup.plan}, timing);
        if (!pass)
            return fail(pass.error());
        m_report.warmPass = std::make_shared<Pass>(std::move(*pass));
        const Timeline& timeline = m_report.warmPass->timeline;
        if (!m_report.timing)
            m_report.timing =
                summarize(Samples{{timeline.total(EventKind::Kernel)}, {}, timeline.isTrusted()});
        compareVerdicts();
    }

    void compareVerdicts() {
        const Status first = m_report.status;
        const Status later = judgePass(m_setup, *m_report.warmPass).status;
        if (later == first)
            return;
        judge(*m_report.warmPass);
        add({{Severity::Error,
              Code::Mismatch,
              "two passes from the same contents gave different results. Look for a race, or a "
              "read of memory that nothing wrote.",
              {},
              onlyKernel(m_setup)}});
    }

    RunReport& m_report;
    const Setup& m_setup;
    WorkerPool& m_pool;
    const RunControl& m_control;
    Watch m_watch;
    std::shared_ptr<Worker> m_worker;
};

} // namespace

RunReport run(std::shared_ptr<const Setup> setup, const Device& device, WorkerPool& pool,
              const RunControl& control) {
    return withCorrectedGuesses(std::move(setup), device,
                                [&](const std::shared_ptr<const Setup>& tried) {
                                    RunReport report{.setup = tried, .device = device.name};
                                    Run(report, pool, control).go(device);
                                    return report;
                                });
}

Outcome<Done> saveBuffer(const RunReport& report, const SaveQuery& query) {
    if (!report.worker->isRemote())
        return report.worker->call(query, {});
    const Buffer& buffer = report.setup->plan.buffers[query.buffer];
    return report.worker->call(PageQuery{query.buffer, 0, buffer.elements()}, {})
        .and_then([&](const Page& page) -> Outcome<Done> {
            const auto saved = saveDataFile(query.path, buffer.type, buffer.shape, page.after);
            return saved ? Outcome<Done>() : fail(Status::Invalid, Code::File, saved.error());
        });
}

Diagnostics compileAhead(const Setup& setup, const Device& device, WorkerPool& pool,
                         const Watch& watch) {
    if (!setup.hasProgram())
        return {};
    const bool valid = !hasErrors(setup.problems) && !hasErrors(setup.analysis.diagnostics);
    const auto built =
        pool.workerFor(device.address)
            ->call(BuildPlan{valid ? setup.plan : Plan{{setup.plan.programs.front()}},
                             valid ? Ahead::InBackground : Ahead::No},
                   watch);
    Diagnostics found =
        reconcile(setup.analysis.diagnostics, built ? built->warnings : built.error().diagnostics);
    setup.locate(found);
    return found;
}

void compileCheckAhead(const Setup& setup, const Device& device, WorkerPool& pool,
                       CheckMemory& memory) {
    if (setup.hasProgram() && !hasErrors(setup.problems) && !device.isSimulator())
        rehearse(setup, device, *pool.spareFor(device.address),
                 memory.entryFor(setup.plan, device));
}

Diagnostic noDeviceAdvice() {
    return {Severity::Error, Code::NoDevice,
            "no OpenCL device was found. To run kernels on the CPU, install PoCL: `sudo apt "
            "install pocl-opencl-icd`. For a GPU, install "
            "its driver: `nvidia-opencl-icd`, `intel-opencl-icd` or, for AMD, `mesa-opencl-icd`."};
}

} // namespace kiln
