#pragma once

#include "workflow/assistant.h"
#include "workflow/run.h"
#include "workflow/workspace.h"

#include <QTimer>

namespace kiln {

/// What the IDE works on: the open files, the devices, the active project's set-up and the last
/// run.
///
/// Every change makes a new revision. Jobs run on threads, for libclang and for the device,
/// and the result of a job for an older revision is dropped or shown as stale.
class Workbench : public QObject {
    Q_OBJECT
public:
    /// What a job has on the device's thread. `post` calls back to this one, unless the job has
    /// been dropped by then.
    struct JobContext {
        std::shared_ptr<const Setup> setup;
        std::shared_ptr<const Inventory> inventory;
        WorkerPool* pool = nullptr;
        Device device;
        std::uint64_t revision = 0;
        RunControl control;
        std::function<void(const std::function<void()>&)> post;
    };
    using Job = std::function<void(JobContext&)>;

    Workbench();
    ~Workbench() override;

    [[nodiscard]] Workspace& workspace() { return m_workspace; }

    /// Null until the first scan has ended.
    [[nodiscard]] const Inventory* inventory() const { return m_inventory.get(); }
    [[nodiscard]] const Device* device() const;
    /// Picks the device named `preferred` if there is one, and else keeps the present one.
    void rescan(const std::string& preferred = {});
    void selectDevice(std::size_t index);
    void setTimeLimit(Nanoseconds limit) { m_timeLimit = limit; }

    /// Makes the project that `file` belongs to the active one; with an empty path, none.
    void activate(const std::filesystem::path& file);
    /// The source or project file that is active, and its project; both empty while nothing is.
    [[nodiscard]] const std::filesystem::path& entry() const { return m_entry; }
    [[nodiscard]] std::filesystem::path projectFile() const;
    /// Null while nothing is active, and until the active project has been read.
    [[nodiscard]] const std::shared_ptr<const Setup>& setup() const { return m_setup; }
    [[nodiscard]] std::uint64_t revision() const { return m_revision; }
    /// The last revision that did more than make another project active.
    [[nodiscard]] std::uint64_t lastEdit() const { return m_lastEdit; }
    /// Whether `setup` reflects every edit so far.
    [[nodiscard]] bool isSetupCurrent() const { return m_setup && m_setupRevision == m_revision; }
    /// The program that an open source is part of, as it stands. Nothing until there is a set-up.
    [[nodiscard]] std::optional<ProgramTexts> programOf(const std::filesystem::path& file) const;
    /// For a source without a project, which kernel to guess a launch for.
    void selectKernel(const std::string& name);
    /// Makes a source run by this project from now on.
    void assign(const std::filesystem::path& source, const std::filesystem::path& project) {
        m_entries[source] = project;
    }
    /// The source or project that a file was last part of, or else itself.
    [[nodiscard]] std::filesystem::path entryOf(const std::filesystem::path& file) const {
        return m_entries.contains(file) ? m_entries.at(file) : file;
    }
    /// The open files that are neither among `kept` nor the project of one of those.
    [[nodiscard]] std::vector<std::filesystem::path>
    filesNotNeededBy(const std::vector<std::filesystem::path>& kept) const;
    /// Closes those files, with their edits.
    void closeAllBut(const std::vector<std::filesystem::path>& kept);

    void setChecksBounds(bool checks) { m_checksBounds = checks; }
    /// Each of these five replaces any job that is under way.
    void run();
    /// A run that the user has not asked for, on any of the inventory's devices.
    void runLive(const Device& device);
    void check();
    void record(const DebugTarget& target);
    /// A job that hands its results over by itself.
    void measure(const Job& job);
    /// What such a job has found counts among the problems until the next edit.
    void keepProblems(Diagnostics found, std::uint64_t revision);
    void stop();
    /// Nothing while no job is under way.
    [[nodiscard]] std::optional<Stage> stage() const { return m_stage; }
    /// Whether the latest job is a live run.
    [[nodiscard]] bool isLive() const { return m_running && m_liveDevice; }
    /// The last run, which has no timing yet while `stage` is `Timing`.
    [[nodiscard]] const std::shared_ptr<const RunReport>& report() const { return m_report; }
    /// The last run whose buffers can still be read.
    [[nodiscard]] const std::shared_ptr<const RunReport>& results() const { return m_results; }
    /// The last check, unless there has been an edit since.
    [[nodiscard]] const CheckReport* currentCheck() const {
        return m_checkRevision == m_revision ? m_check.get() : nullptr;
    }
    /// The last check, unless a run came after it.
    [[nodiscard]] const CheckReport* latestCheck() const {
        return m_checkIsLatest ? m_check.get() : nullptr;
    }
    [[nodiscard]] bool isReportStale() const { return m_reportRevision != m_revision; }
    [[nodiscard]] bool areResultsStale() const { return isReportStale() || m_results != m_report; }

    /// Whether clang has read every edit so far.
    [[nodiscard]] bool areProblemsCurrent() const {
        return isSetupCurrent() || m_lintedRevision == m_revision;
    }
    /// The set-up's, the compiler's and, until the next edit, the last run's and check's.
    [[nodiscard]] Diagnostics problems() const;

Q_SIGNALS:
    void devicesChanged();
    void setupChanged();
    void problemsChanged();
    /// Clang has read the present revision.
    void linted();
    /// There is a new revision.
    void revised();
    /// A job began, moved on or ended, or its results went stale.
    void stateChanged();
    /// Nothing more will come from whatever job was under way.
    void jobDropped();
    void stopRequested();
    void runStarted();
    void reportChanged();
    void checked();
    void recorded(const kiln::Outcome<kiln::Recorded>& outcome);
    void printed(const kiln::Printed& text);
    /// The background build for the present revision has ended.
    void compiledAhead();

private:
    /// A job's two ways to end early.
    struct Brakes {
        std::stop_source stop;
        std::stop_source supersede;
    };

    void adoptInventory(const std::shared_ptr<const Inventory>& inventory,
                        const std::string& wanted);
    void scanOtherMachines(const std::string& wanted);
    void edited(bool typed);
    void revise(bool typed);
    [[nodiscard]] std::function<std::shared_ptr<const Setup>()>
    setupJob(bool forForms, const Device* target) const;
    void lint();
    void adoptClangsView(Diagnostics found);
    void adoptDriversView(Diagnostics found, const Setup& setup);
    void analyze();
    void adoptSetup(const std::shared_ptr<const Setup>& setup, std::uint64_t revision);
    void buildAhead();
    void keepWarm();

    // workbenchjobs.cpp
    void startRun();
    void startJob(const Job& job);
    void endJob(const std::shared_ptr<const Setup>& used, std::uint64_t revision);
    void dropJob();
    void adoptReport(const std::shared_ptr<const RunReport>& report, std::uint64_t revision,
                     bool finished);

    Workspace m_workspace;
    std::shared_ptr<const Inventory> m_inventory;
    Diagnostics m_machineProblems;
    std::optional<std::size_t> m_device;
    Nanoseconds m_timeLimit = defaultTimeLimit;
    bool m_checksBounds = true;

    /// The source or project file that is active, and for others the one that they were last part
    /// of.
    std::filesystem::path m_entry;
    std::map<std::filesystem::path, std::filesystem::path> m_entries;
    std::map<std::filesystem::path, std::string> m_chosenKernels;

    std::atomic<std::uint64_t> m_revision = 0;
    std::uint64_t m_lastEdit = 0;
    std::shared_ptr<const Setup> m_setup;
    std::uint64_t m_setupRevision = 0;
    Diagnostics m_compilerProblems;
    std::uint64_t m_lintedRevision = 0;
    /// The last revision that the driver has built, and the errors of clang's that it let pass.
    std::uint64_t m_builtRevision = 0;
    std::set<std::string> m_overruled;
    /// The source in front, and its problems if it is only a variant's.
    std::filesystem::path m_front;
    Diagnostics m_variantProblems;
    std::shared_ptr<const RunReport> m_report;
    std::shared_ptr<const RunReport> m_results;
    std::uint64_t m_reportRevision = 0;
    std::shared_ptr<const CheckReport> m_check;
    std::uint64_t m_checkRevision = 0;
    bool m_checkIsLatest = false;
    Diagnostics m_keptProblems;
    std::uint64_t m_keptRevision = 0;

    std::optional<Stage> m_stage;
    /// Whether the latest job is a run.
    bool m_running = false;
    std::optional<Device> m_liveDevice;
    std::uint64_t m_jobNumber = 0;
    /// The scan for devices starts this when it ends.
    Job m_waitingJob;
    Brakes m_brakes;
    std::stop_source m_shutdown;
    QTimer m_analysisPause;
    QTimer m_buildPause;

    /// Used by the device's thread only. The threads come last, so that they end first.
    WorkerPool m_pool;
    CheckMemory m_checkMemory;
    Assistant m_linter;
    Background m_remoteThread;
    Background m_analysisThread;
    Background m_deviceThread;
};

} // namespace kiln
