#include "workflow/workbench.h"

#include "data/text.h"

// The jobs that the user starts and stops: a run, a check, a recording or a measurement. One is
// under way at a time.
namespace kiln {
namespace {

using namespace std::chrono_literals;

/// A job that a newer one has replaced gets this long to end by itself, which spares its worker.
constexpr auto graceForOldJob = 400ms;

} // namespace

void Workbench::dropJob() {
    ++m_jobNumber;
    m_waitingJob = {};
    m_brakes.supersede.request_stop();
    const std::stop_source old = std::exchange(m_brakes, {}).stop;
    QTimer::singleShot(graceForOldJob, this, [old] { old.request_stop(); });
    Q_EMIT jobDropped();
}

void Workbench::startJob(const Job& job) {
    dropJob();
    m_stage = Stage::Starting;
    Q_EMIT stateChanged();
    if (!m_inventory) {
        m_waitingJob = job;
        return;
    }
    const std::uint64_t revision = m_revision;
    if (device() == nullptr)
        return adoptReport(std::make_shared<RunReport>(RunReport{.status = Status::NoDevice}),
                           revision, true);

    m_analysisPause.stop();
    m_buildPause.stop();
    const Device* target =
        isLive() ? findNamed(m_inventory->devices, m_liveDevice->name) : device();
    JobContext context{.inventory = m_inventory,
                       .pool = &m_pool,
                       .device = *target,
                       .revision = revision,
                       .control = {.watch = {m_brakes.stop.get_token(), m_timeLimit},
                                   .superseded = m_brakes.supersede.get_token(),
                                   .checksBounds = m_checksBounds,
                                   .memory = &m_checkMemory}};
    context.post = [this, number = m_jobNumber](const std::function<void()>& call) {
        m_deviceThread.post([this, number, call] {
            if (number == m_jobNumber)
                call();
        });
    };
    context.control.watch.onStage = [this, post = context.post](Stage stage) {
        post([=, this] {
            m_stage = stage;
            Q_EMIT stateChanged();
        });
    };
    // The set-up is always read afresh: a header or a data file may have changed on disk.
    m_deviceThread.start([=, this, load = setupJob(false, target), brake = m_brakes.stop,
                          selected = target == device()]() mutable {
        if (context.control.superseded.stop_requested())
            return;
        const std::stop_callback onShutdown(m_shutdown.get_token(), [&] { brake.request_stop(); });
        context.setup = m_checkMemory.corrected(load(), context.device);
        if (!hasErrors(context.setup->analysis.diagnostics) && selected)
            m_deviceThread.post([=, this, setup = context.setup] { adoptSetup(setup, revision); });
        job(context);
    });
}

void Workbench::endJob(const std::shared_ptr<const Setup>& used, std::uint64_t revision) {
    m_stage.reset();
    // A check may have corrected the guesses.
    if (used && isSetupCurrent() && revision == m_revision && used->guesses != m_setup->guesses &&
        !hasErrors(used->analysis.diagnostics)) {
        m_setup.reset();
        adoptSetup(used, revision);
    }
    Q_EMIT stateChanged();
    Q_EMIT problemsChanged();
    if (!isSetupCurrent())
        analyze();
    keepWarm();
}

void Workbench::run() {
    m_liveDevice.reset();
    startRun();
}

void Workbench::runLive(const Device& device) {
    m_liveDevice = device;
    startRun();
}

void Workbench::startRun() {
    if (m_entry.empty())
        return;
    m_running = true;
    Q_EMIT runStarted();
    startJob([this](JobContext& job) {
        const auto show = [this, post = job.post, revision = job.revision](RunReport report,
                                                                           bool finished) {
            post([=, this, copy = std::make_shared<RunReport>(std::move(report))] {
                adoptReport(copy, revision, finished);
            });
        };
        job.control.watch.onPrinted = [this, post = job.post](const Printed& text) {
            post([=, this] { Q_EMIT printed(text); });
        };
        job.control.onResult = [show](const RunReport& report) { show(report, false); };
        show(kiln::run(job.setup, job.device, m_pool, job.control), true);
    });
}

void Workbench::adoptReport(const std::shared_ptr<const RunReport>& report, std::uint64_t revision,
                            bool finished) {
    // Letting go of a report may end its worker, and waiting for that is not for this thread.
    m_deviceThread.start([old = m_report, oldResults = m_results] {});
    m_report = report;
    m_reportRevision = revision;
    m_checkIsLatest = false;
    const bool workerLost = report->status == Status::Crash || report->status == Status::Timeout ||
                            report->status == Status::Stopped;
    if (report->pass() != nullptr && !workerLost)
        m_results = report;
    else if (report->status != Status::BuildError &&
             (report->status != Status::Invalid || !hasErrors(report->setup->problems)))
        m_results.reset();
    if (revision == m_revision && (report->firstPass || report->status == Status::BuildError)) {
        Diagnostics found = report->diagnostics;
        std::erase_if(found, [](const Diagnostic& each) {
            return each.code != Code::Compiler && each.code != Code::Mistake &&
                   each.code != Code::Suspicious;
        });
        adoptDriversView(std::move(found), *report->setup);
    }
    m_stage = finished ? std::nullopt
                       : std::optional(report->provisional ? Stage::Checking : Stage::Timing);
    Q_EMIT reportChanged();
    if (finished)
        return endJob(report->setup, revision);
    Q_EMIT stateChanged();
    Q_EMIT problemsChanged();
}

void Workbench::check() {
    if (m_entry.empty())
        return;
    m_running = false;
    startJob([this](const JobContext& job) {
        job.post([this, revision = job.revision,
                  report = std::make_shared<CheckReport>(
                      checkSetup(job.setup, job.device, m_pool, {}, job.control.watch))] {
            m_check = report;
            m_checkRevision = revision;
            m_checkIsLatest = true;
            endJob(report->setup, revision);
            Q_EMIT checked();
        });
    });
}

void Workbench::record(const DebugTarget& target) {
    if (m_entry.empty())
        return;
    m_running = false;
    startJob([this, target](const JobContext& job) {
        job.post(
            [this, revision = job.revision,
             outcome = kiln::record(*job.setup, job.device, m_pool, target, job.control.watch)] {
                endJob(nullptr, revision);
                if (revision == m_revision)
                    Q_EMIT recorded(outcome);
            });
    });
}

void Workbench::measure(const Job& job) {
    if (m_entry.empty())
        return;
    m_running = false;
    startJob([this, job](JobContext& context) {
        job(context);
        context.post([this, revision = context.revision] { endJob(nullptr, revision); });
    });
}

void Workbench::keepProblems(Diagnostics found, std::uint64_t revision) {
    m_keptProblems = std::move(found);
    m_keptRevision = revision;
    Q_EMIT problemsChanged();
}

void Workbench::stop() {
    Q_EMIT stopRequested();
    if (!m_stage)
        return;
    m_brakes.stop.request_stop();
    dropJob();
    if (m_running)
        adoptReport(std::make_shared<RunReport>(RunReport{.status = Status::Stopped}), m_revision,
                    true);
    else
        endJob(nullptr, m_revision);
}

} // namespace kiln
