#pragma once

#include "exchange/labchart.h"
#include "exchange/recordedtimes.h"
#include "workflow/slide.h"
#include "workflow/workbench.h"

#include <deque>
#include <set>

namespace kiln {

/// The sliders of the active project. It compiles their values ahead, and runs the kernel at those
/// that they come to. The project itself stays as it is.
class Lab : public QObject {
    Q_OBJECT
public:
    explicit Lab(Workbench& bench);
    Lab(const Lab&) = delete;
    Lab& operator=(const Lab&) = delete;
    ~Lab() override;

    /// It does nothing while nobody looks.
    void setWatched(bool watched);
    /// Empty for none.
    void setSecondDevice(const std::string& name);

    [[nodiscard]] const std::vector<Knob>& knobs() const { return m_knobs; }
    [[nodiscard]] const Settings& settings() const { return m_settings; }
    /// The knob that was turned last.
    [[nodiscard]] std::size_t active() const { return m_active; }
    /// Whether the project as it stands can run.
    [[nodiscard]] bool hasProject() const { return !m_rigs.empty(); }
    /// At the present settings; null until there is one.
    [[nodiscard]] const std::shared_ptr<const Setup>& setup() const { return m_shown; }
    /// Whether the user has had this revision run, so that it may be run again unasked.
    [[nodiscard]] bool isArmed() const;

    void turn(std::size_t knob, std::size_t position);
    /// Turns the knobs that are named to their nearest values, and the others back.
    void turnAll(const std::map<std::string, double>& values, const std::string& active);
    /// Runs every value of the active knob, from the present one outwards.
    void sweep();
    void arm();

    /// Along the active knob, with the others as they stand; recorded ones last.
    [[nodiscard]] std::vector<LabPoint> points() const;
    /// For each value of the active knob, whether it is compiled.
    [[nodiscard]] std::vector<bool> prepared() const;
    [[nodiscard]] bool isIdle() const;
    /// Whether every value of the active knob has been run, or is about to be.
    [[nodiscard]] bool isSwept() const;
    /// Whether a kernel may be running.
    [[nodiscard]] bool isRunning() const { return isArmed() && !isIdle(); }
    /// Why recorded results cannot be shown, if they cannot.
    [[nodiscard]] std::string notice() const { return m_recorded ? "" : m_recorded.error(); }
    [[nodiscard]] Result<std::filesystem::path> keepAsRecorded();

Q_SIGNALS:
    void changed();
    /// There is another `setup`, or it has been armed.
    void setupChanged();

private:
    /// A device's workers and threads, and what they have done for this revision.
    struct Rig {
        explicit Rig(const DeviceAddress& address) : station(address) {}

        std::shared_ptr<Positions> positions;
        std::deque<Settings> wanted;
        std::set<Settings> compiled;
        std::set<Settings> adopted;
        std::map<Settings, LabPoint> points;
        bool measuring = false;
        bool compiling = false;
        Station station;
        std::shared_ptr<Worker> helper;
        Background measurer;
        Background compiler;
    };

    void follow();
    void stopWork();
    void showSettings();
    void pump();
    void compileNext(Rig& rig);
    void measureNext(Rig& rig);
    /// The settings along the active knob, nearest first.
    [[nodiscard]] std::vector<Settings> line() const;
    [[nodiscard]] std::vector<Device> devices() const;

    Workbench& m_bench;
    bool m_watched = false;
    std::string m_second;
    std::shared_ptr<const Setup> m_base;
    std::shared_ptr<const Setup> m_shown;
    std::optional<std::uint64_t> m_armedRevision;
    /// A sweep that was asked for before this revision had been read.
    std::optional<std::uint64_t> m_sweepsAtRevision;
    std::vector<Knob> m_knobs;
    Settings m_settings;
    std::size_t m_active = 0;
    Result<RecordedTimes> m_recorded;
    std::map<Settings, std::uint64_t> m_identities;
    std::stop_source m_stop;
    std::vector<std::stop_source> m_earlierStops;
    /// The selected device's, and the second's.
    std::vector<Rig*> m_rigs;
    std::map<DeviceAddress, Rig> m_allRigs;
    Background m_planner;
};

} // namespace kiln
