#include "workflow/lab.h"

#include "data/text.h"
#include "workflow/recordings.h"

#include <algorithm>

namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds longestLabPass = 10s;
/// What is under way gets this long to end by itself, which spares its worker.
constexpr auto graceForLabWork = 400ms;

} // namespace

Lab::Lab(Workbench& bench) : m_bench(bench) {
    connect(&bench, &Workbench::setupChanged, this, &Lab::follow);
    connect(&bench, &Workbench::revised, this, &Lab::stopWork);
    connect(&bench, &Workbench::stopRequested, this, [this] {
        stopWork();
        m_armedRevision.reset();
        m_sweepsAtRevision.reset();
        Q_EMIT changed();
    });
    connect(&bench, &Workbench::stateChanged, this, &Lab::pump);
    connect(&bench, &Workbench::reportChanged, this, [this] {
        if (const auto& report = m_bench.report(); report && report->firstPass &&
                                                   !m_bench.isReportStale() &&
                                                   report->device == m_bench.device()->name)
            arm();
    });
}

Lab::~Lab() {
    stopWork();
    std::ranges::for_each(m_earlierStops, &std::stop_source::request_stop);
}

void Lab::setWatched(bool watched) {
    m_watched = watched;
    follow();
    pump();
}

void Lab::setSecondDevice(const std::string& name) {
    m_second = name;
    m_base.reset();
    follow();
}

std::vector<Device> Lab::devices() const {
    std::vector<Device> chosen{*m_bench.device()};
    if (const Device* second = findNamed(m_bench.inventory()->devices, m_second);
        second != nullptr && second != m_bench.device())
        chosen.push_back(*second);
    return chosen;
}

bool Lab::isArmed() const {
    return m_armedRevision == m_bench.revision();
}

void Lab::arm() {
    if (std::exchange(m_armedRevision, m_bench.revision()) != m_bench.revision())
        Q_EMIT setupChanged();
}

void Lab::stopWork() {
    for (Rig* rig : m_rigs)
        rig->wanted.clear();
    std::erase_if(m_earlierStops, std::mem_fn(&std::stop_source::stop_requested));
    m_earlierStops.push_back(std::exchange(m_stop, {}));
    QTimer::singleShot(graceForLabWork, this,
                       [old = m_earlierStops.back()] { old.request_stop(); });
}

void Lab::follow() {
    if (!m_watched || (m_base == m_bench.setup() && m_base))
        return;
    stopWork();
    const bool sameProject =
        m_base && m_bench.setup() && m_base->projectFile == m_bench.setup()->projectFile;
    m_base = m_bench.setup();
    m_rigs.clear();
    m_identities.clear();
    m_shown.reset();
    if (m_base && m_bench.device() != nullptr && !obstacleTo(*m_base) &&
        !hasErrors(m_base->analysis.diagnostics)) {
        // An edit to the code leaves the sliders where they are.
        const std::vector<Knob> before = std::exchange(
            m_knobs, knobsOf(m_base->project, m_base->plan, m_bench.device()->limits));
        if (before != m_knobs)
            m_settings = ownSettings(m_knobs);
        m_active = (sameProject || before == m_knobs) && m_active < m_knobs.size() ? m_active : 0;
        m_recorded = recordedTimesOf(*m_base);
        for (const Device& device : devices()) {
            Rig& rig = *m_rigs.emplace_back(
                &m_allRigs.try_emplace(device.address, device.address).first->second);
            rig.positions =
                std::make_shared<Positions>(m_base, m_knobs, m_bench.inventory()->devices, device);
            rig.compiled.clear();
            rig.adopted.clear();
            rig.points.clear();
        }
        showSettings();
        std::exchange(m_sweepsAtRevision, {}) == m_bench.revision() ? sweep() : pump();
    }
    Q_EMIT setupChanged();
    Q_EMIT changed();
}

void Lab::showSettings() {
    const auto positions = m_rigs.front()->positions;
    for (const Settings& settings : m_knobs.empty() ? std::vector<Settings>{m_settings} : line()) {
        if (settings != m_settings && m_identities.contains(settings))
            continue;
        m_identities.try_emplace(settings, 0);
        m_planner.start(
            [=, stop = m_stop.get_token()] {
                return stop.stop_requested() ? nullptr : positions->setupAt(settings);
            },
            [=, this](const std::shared_ptr<const Setup>& setup) {
                if (!setup || m_rigs.empty() || m_rigs.front()->positions != positions)
                    return;
                m_identities[settings] = identityOf(*setup);
                if (settings == m_settings && std::exchange(m_shown, setup) != setup)
                    Q_EMIT setupChanged();
                Q_EMIT changed();
            });
    }
}

std::vector<Settings> Lab::line() const {
    std::vector<Settings> all;
    for (std::size_t position = 0;
         m_active < m_knobs.size() && position < m_knobs[m_active].values.size(); ++position)
        all.emplace_back(m_settings)[m_active] = position;
    std::ranges::stable_sort(all, {}, [this](const Settings& settings) {
        return std::max(settings[m_active], m_settings[m_active]) -
               std::min(settings[m_active], m_settings[m_active]);
    });
    return all;
}

void Lab::turn(std::size_t knob, std::size_t position) {
    if (m_rigs.empty())
        return;
    m_active = knob;
    const Settings from = m_settings;
    m_settings[knob] = position;
    for (Rig* rig : m_rigs) {
        if (!rig->points.contains(from) && std::ranges::count(rig->wanted, from) == 0)
            rig->wanted.push_front(from);
        // Values that the slider has passed are still run, unless another slider has moved since.
        std::erase_if(rig->wanted, [&](Settings waiting) {
            const bool same = std::exchange(waiting[knob], position) == position;
            return same || waiting != m_settings;
        });
        rig->wanted.push_front(m_settings);
    }
    arm();
    pump();
    showSettings();
    Q_EMIT changed();
}

void Lab::turnAll(const std::map<std::string, double>& values, const std::string& active) {
    m_settings = ownSettings(m_knobs);
    for (const auto& [name, value] : values) {
        if (const Knob* knob = findNamed(m_knobs, name))
            m_settings[knob - m_knobs.data()] =
                std::ranges::min_element(knob->values, {},
                                         [wanted = value](const Number& each) {
                                             return std::abs(toDouble(each) - wanted);
                                         }) -
                knob->values.begin();
    }
    const Knob* knob = findNamed(m_knobs, active);
    const std::size_t index = knob != nullptr ? knob - m_knobs.data() : 0;
    m_knobs.empty() ? arm() : turn(index, m_settings[index]);
}

void Lab::sweep() {
    if (!m_bench.isSetupCurrent())
        m_sweepsAtRevision = m_bench.revision();
    for (Rig* rig : m_rigs) {
        rig->wanted.clear();
        std::ranges::copy_if(
            line(), std::back_inserter(rig->wanted),
            [&](const Settings& settings) { return !rig->points.contains(settings); });
    }
    arm();
    pump();
    Q_EMIT changed();
}

void Lab::pump() {
    // The workbench's own job has the device first.
    if (!m_watched || m_bench.stage() || !m_bench.isSetupCurrent() || m_base != m_bench.setup())
        return;
    for (Rig* rig : m_rigs) {
        if (!rig->compiling)
            compileNext(*rig);
        if (!rig->measuring)
            measureNext(*rig);
    }
}

void Lab::compileNext(Rig& rig) {
    const std::vector<Settings> all = line();
    const auto next = std::ranges::find_if(
        all, [&](const Settings& each) { return !rig.compiled.contains(each); });
    if (next == all.end())
        return;
    rig.compiling = true;
    rig.compiler.start(
        [&rig, positions = rig.positions, settings = *next, stop = m_stop.get_token()] {
            positions->compile(settings, rig.helper, {stop});
            return positions;
        },
        [this, &rig, settings = *next](const std::shared_ptr<Positions>& positions) {
            rig.compiling = false;
            if (positions == rig.positions)
                rig.compiled.insert(settings);
            pump();
        });
}

void Lab::measureNext(Rig& rig) {
    const Watch watch{m_stop.get_token(), longestLabPass};
    const auto start = [&](const Settings& settings,
                           const std::function<std::optional<LabPoint>(Positions&)>& work) {
        rig.measuring = true;
        rig.measurer.start([work, positions = rig.positions] { return work(*positions); },
                           [this, &rig, settings,
                            positions = rig.positions](const std::optional<LabPoint>& point) {
                               rig.measuring = false;
                               if (positions == rig.positions && !point)
                                   rig.adopted.insert(settings);
                               else if (positions == rig.positions &&
                                        point->result.status != Status::Stopped)
                                   rig.points[settings] = *point;
                               else if (positions == rig.positions)
                                   rig.points.erase(settings);
                               pump();
                               Q_EMIT changed();
                           });
    };
    if (rig.wanted.empty() && isArmed() && !m_knobs.empty() && !rig.points.contains(m_settings))
        rig.wanted.push_back(m_settings);
    if (!rig.wanted.empty()) {
        const Settings settings = rig.wanted.front();
        rig.wanted.pop_front();
        return start(settings, [&rig, settings, watch](Positions& positions) {
            const Measurement result = positions.tryOut(settings, rig.station, watch);
            return LabPoint{result, result.timing.has_value()};
        });
    }
    const std::vector<Settings> all = line();
    for (const Settings& settings : all) {
        if (rig.compiled.contains(settings) && !rig.adopted.contains(settings))
            return start(settings, [&rig, settings, watch](Positions& positions) {
                positions.adopt(settings, rig.station, watch);
                return std::nullopt;
            });
    }
    // Times are repeated once the cores are quiet.
    for (const Settings& settings : all) {
        if (const auto point = rig.points.find(settings);
            point != rig.points.end() && point->second.provisional &&
            std::ranges::none_of(m_rigs, &Rig::compiling))
            return start(settings, [&rig, settings, watch,
                                    result = point->second.result](Positions& positions) mutable {
                positions.timeFurther(settings, rig.station, watch, result);
                return LabPoint{result, !isTimedEnough(result)};
            });
    }
}

std::vector<LabPoint> Lab::points() const {
    std::vector<LabPoint> all;
    const auto add = [&](LabPoint point, const Settings& settings) {
        point.result.position = {settings[m_active]};
        all.push_back(std::move(point));
    };
    for (const Rig* rig : m_rigs) {
        for (const Settings& settings : line()) {
            if (const auto point = rig->points.find(settings); point != rig->points.end())
                add(point->second, settings);
        }
    }
    const std::vector<Device> present = m_rigs.empty() ? std::vector<Device>() : devices();
    for (const Settings& settings : line()) {
        // A recorded line grows with the measured one.
        if (m_rigs.empty() || !m_recorded || !m_identities.contains(settings) ||
            !m_rigs.front()->points.contains(settings))
            continue;
        for (const Measurement& result : m_recorded->of(m_identities.at(settings), present))
            add({result}, settings);
    }
    return all;
}

std::vector<bool> Lab::prepared() const {
    const std::vector<Settings> all = line();
    std::vector<bool> ready(all.size());
    for (const Settings& settings : all)
        ready[settings[m_active]] = std::ranges::all_of(
            m_rigs, [&](const Rig* rig) { return rig->adopted.contains(settings); });
    return ready;
}

bool Lab::isSwept() const {
    // The one that is being run is in neither place.
    return !m_rigs.empty() && line().size() > 1 &&
           std::ranges::count_if(line(), [rig = m_rigs.front()](const Settings& each) {
               return !rig->points.contains(each) && std::ranges::count(rig->wanted, each) == 0;
           }) <= (m_rigs.front()->measuring ? 1 : 0);
}

bool Lab::isIdle() const {
    return std::ranges::none_of(m_rigs, [](const Rig* rig) {
        return rig->measuring || rig->compiling || !rig->wanted.empty();
    });
}

Result<std::filesystem::path> Lab::keepAsRecorded() {
    std::vector<Measurement> results;
    for (const Rig* rig : m_rigs) {
        for (const auto& [settings, point] : rig->points) {
            if (!point.provisional)
                results.push_back(point.result);
        }
    }
    return kiln::keepAsRecorded(*m_base, results);
}

} // namespace kiln
