#include "workflow/tune.h"

#include "data/parallel.h"
#include "data/text.h"
#include "exchange/tuningjournal.h"
#include "measure/search.h"
#include "workflow/trials.h"
#include "workflow/tunefinal.h"

#include <fmt/core.h>

#include <algorithm>

// A search goes in rounds. First all workers build and verify configurations at once; then, with
// the cores quiet, each device times them one at a time. The best few then take turns in a final.
namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds leastTimeLimit = 5s;
constexpr int slowestTolerated = 200;
constexpr std::size_t mostContenders = 64;

Yardstick yardstickFor(const Setup& setup, const Target& target) {
    Yardstick yardstick(
        std::make_shared<const Setup>(deriveSetup(setup, withoutIdleMacros(setup), target)));
    if (yardstick.needsResults())
        yardstick.expectOwnResults();
    return yardstick;
}

class Tuner {
public:
    Tuner(const Setup& setup, const Space& space, const TuneRequest& request, WorkerPool& pool,
          const StudyControl& control, Study& study)
        : m_space(space),
          m_request(request),
          m_control(control),
          m_study(study),
          m_watch(control.watch),
          m_target{request.inventory, &request.devices.front()},
          m_yardstick(yardstickFor(setup, m_target)),
          m_search(space.points, request.budget, 1),
          m_start(m_yardstick.candidateFor(m_yardstick.setup()).value()),
          m_journal(m_yardstick.setup().plan, request.devices.front(), request.caches),
          m_crew(request.devices,
                 sweepsMacros() || request.devices.front().isPocl() ? study.planned / 4 : 1,
                 m_start.base, pool, control.watch),
          m_final(
              study, [this](std::size_t result) { return entryFor(result); }, pool, control.watch) {
    }

    Outcome<void> go() {
        if (!sweepsMacros())
            m_final.foresee(std::make_shared<const Setup>(m_yardstick.setup()), true);
        if (m_request.resumes)
            m_waiting = m_journal.pointsAmong(m_space);
        auto planned = std::async(std::launch::async, [this] { return nextRound(); });
        if (auto started = start(); !started)
            return started;
        for (std::vector<Trial> round = planned.get(); !round.empty(); round = nextRound()) {
            if (auto prepared = prepare(round); !prepared)
                return prepared;
            m_trials.timeAll(round);
            for (Trial& trial : round)
                record(trial);
            m_control.onProgress(m_study);
            if (m_crew.firstPost() == nullptr)
                return fail(
                    Status::NoDevice, Code::NoDevice,
                    "the device cannot be reached any more. Resume the search when it can.");
        }
        if (m_watch.stop.stop_requested())
            return tl::unexpected(Failure{Status::Stopped});
        m_study.planned = m_study.results.size();
        m_crew.stopHiring();
        Crew::Post& post = *m_crew.firstPost();
        m_final.hold(post.device, post.stations.front(), m_start, m_watch);
        return {};
    }

private:
    [[nodiscard]] bool sweepsMacros() const {
        return std::ranges::any_of(m_space.axes, [&](const Space::Axis& axis) {
            const Parameter* parameter =
                findNamed(m_yardstick.setup().project.parameters, axis.name);
            return parameter != nullptr && parameter->define && axis.values.size() > 1;
        });
    }

    [[nodiscard]] bool onCpu() const { return m_request.devices.front().type == DeviceType::Cpu; }

    /// Runs the project as it stands, which sets the time limit.
    Outcome<void> start() {
        Crew::Post& post = *m_crew.firstPost();
        const bool sets = m_yardstick.setup().plan.expectations.empty();
        auto loaded = post.stations.front().load(m_start.base, m_watch);
        if (!loaded && !sets)
            return loaded;
        const auto pass = loaded.and_then(
            [&] { return post.stations.front().tryOut(m_start, m_watch, Transfers::Fewest); });
        Measurement& result = m_study.start.emplace(
            Measurement{"start", post.device.name, m_yardstick.setup().parameters});
        judge(pass, m_start, result);
        if (result.status == Status::Ok)
            m_watch.timeLimit =
                std::min(m_watch.timeLimit,
                         std::max(leastTimeLimit,
                                  slowestTolerated * pass->timeline.total(EventKind::Kernel)));
        else if (sets)
            return fail(result.status, codeOf(result.status),
                        "nothing is expected, so results are held to those of the project as it "
                        "stands, but that fails: " +
                            result.reason);
        return {};
    }

    std::vector<Trial> nextRound() {
        // Workers stand idle at the end of each round, so rounds grow once the first results are on
        // show. A search with a budget learns more from small ones.
        const std::size_t each = m_study.results.empty() && onCpu() ? 4 : 12;
        const std::size_t size =
            m_crew.size() * (m_request.budget < m_space.points.size() ? 1 : each);
        std::vector<Trial> round;
        for (const std::size_t point :
             m_waiting.empty() ? m_search.next(size) : std::exchange(m_waiting, {}))
            round.push_back({point, {.position = m_space.points[point]}});
        std::atomic<std::size_t> next = 0;
        std::vector<int> planners(sweepsMacros() ? m_crew.size() : 1);
        inParallel(planners, [&](int) {
            for (std::size_t index = 0;
                 !m_control.watch.stop.stop_requested() && (index = next++) < round.size();)
                plan(round[index]);
        });
        std::erase_if(round, [](const Trial& trial) { return !trial.entry.setup; });
        return round;
    }

    void plan(Trial& trial) const {
        const Setup& base = m_yardstick.setup();
        trial.entry.setup = std::make_shared<const Setup>(
            deriveSetup(base, m_space.apply(base.project, trial.result.position), m_target));
        trial.result.parameters = trial.entry.setup->parameters;
        for (std::size_t axis = 0; axis < m_space.axes.size(); ++axis)
            trial.result.parameters[m_space.axes[axis].name] =
                m_space.axes[axis].values[trial.result.position[axis]];
        trial.key = fingerprintOf(trial.entry.setup->plan);
    }

    Entry entryFor(std::size_t result) const {
        if (const auto kept = m_contenders.find(result); kept != m_contenders.end())
            return kept->second;
        Trial trial{.result = m_study.results[result]};
        plan(trial);
        return {trial.entry.setup, m_yardstick.candidateFor(*trial.entry.setup).value()};
    }

    /// Has the results of the project as it stands at hand, for configurations with other buffers.
    Outcome<void> fetchResults() {
        Station& station = m_crew.firstPost()->stations.front();
        return station.tryOut(m_start, m_watch)
            .and_then([&](const Pass&) { return m_yardstick.adoptResults(station, m_watch); })
            .map([&] {
                m_start = m_yardstick.candidateFor(m_yardstick.setup()).value();
                m_contenders.clear();
            });
    }

    Outcome<void> prepare(std::vector<Trial>& round) {
        if (std::ranges::any_of(round, [&](const Trial& trial) {
                return m_yardstick.needsResultsFor(*trial.entry.setup);
            })) {
            if (auto fetched = fetchResults(); !fetched)
                return fetched;
        }
        std::vector<Trial*> open;
        for (Trial& trial : round) {
            trial.result.device = m_request.devices.front().name;
            if (const auto candidate = m_yardstick.candidateFor(*trial.entry.setup))
                trial.entry.candidate = *candidate;
            else
                noteFailure(candidate.error(), trial.result);
            const bool recalled = trial.result.status == Status::Ok && m_request.resumes &&
                                  m_journal.recall(trial.key, trial.result);
            m_study.resumed += recalled ? 1 : 0;
            trial.done = recalled || trial.result.status != Status::Ok;
            if (!trial.done)
                open.push_back(&trial);
        }
        m_trials.verifyAll(open, sweepsMacros());
        return {};
    }

    void record(Trial& trial) {
        if (!trial.done)
            return m_waiting.push_back(trial.point);
        const auto& timing = trial.result.timing;
        m_search.learn(trial.point,
                       timing ? std::optional<double>(timing->median.count()) : std::nullopt);
        if (m_space.offered && trial.result.status == Status::Invalid) {
            --m_study.planned;
            return;
        }
        if (timing && timing->median == m_trials.fastest())
            m_final.foresee(trial.entry.setup, true);
        std::erase_if(m_contenders, [this](const auto& contender) {
            return !Final::qualifies(m_study.results[contender.first].timing->median,
                                     m_trials.fastest());
        });
        if (timing && Final::qualifies(timing->median, m_trials.fastest()) &&
            m_contenders.size() < mostContenders)
            m_contenders[m_study.results.size()] = trial.entry;
        m_journal.add(trial.key, m_study.settingsOf(trial.result), trial.result);
        m_study.results.push_back(std::move(trial.result));
    }

    const Space& m_space;
    const TuneRequest& m_request;
    const StudyControl& m_control;
    Study& m_study;
    Watch m_watch;
    Target m_target;
    Yardstick m_yardstick;
    Search m_search;
    Candidate m_start;
    TuningJournal m_journal;
    Crew m_crew;
    Trials m_trials{m_crew, m_watch, m_request.caches};
    Final m_final;
    /// The entries of results that may reach the final, whose programs are built already.
    std::map<std::size_t, Entry> m_contenders;
    /// Points that come before any new one: those of a journal, and those that a lost device had.
    std::vector<std::size_t> m_waiting;
};

Outcome<void> search(const Setup& setup, const TuneRequest& request, WorkerPool& pool,
                     const StudyControl& control, Study& study) {
    if (const auto obstacle = obstacleTo(setup))
        return tl::unexpected(*obstacle);
    const Device& device = request.devices.front();
    if (const auto other = std::ranges::find_if(
            request.devices, [&](const Device& each) { return each.model() != device.model(); });
        other != request.devices.end())
        return fail(Status::Invalid, Code::Usage,
                    fmt::format("a search spreads only over devices of one kind, and {} is not {}.",
                                other->name, device.name));
    const auto space = spaceOf(setup.project, setup.plan, device.limits);
    if (!space)
        return tl::unexpected(Failure{Status::Invalid, space.error()});
    for (const Space::Axis& axis : space->axes)
        study.axes.push_back({axis.name, axis.values});
    study.planned = std::min(request.budget, space->points.size());
    study.beyondBudget = space->points.size() - study.planned;
    control.onProgress(study);
    return Tuner(setup, *space, request, pool, control, study).go();
}

} // namespace

Study tune(const std::shared_ptr<const Setup>& setup, const TuneRequest& request, WorkerPool& pool,
           const StudyControl& control) {
    Study study{.kind = Study::Kind::Tuning, .devices = request.devices, .caches = request.caches};
    if (const auto searched = search(*setup, request, pool, control, study); !searched) {
        study.status = searched.error().status;
        study.diagnostics = searched.error().diagnostics;
    } else if (control.watch.stop.stop_requested()) {
        study.status = Status::Stopped;
    } else if (!study.best) {
        // What kept the most configurations from winning.
        std::map<Status, std::size_t> counts;
        for (const Measurement& result : study.results)
            ++counts[result.status];
        const auto commonest = std::ranges::max_element(
            study.results, {}, [&](const Measurement& result) { return counts[result.status]; });
        study.status = commonest != study.results.end() ? commonest->status : Status::Invalid;
        study.diagnostics = {{Severity::Error, codeOf(study.status),
                              commonest == study.results.end()
                                  ? "no other local size suits this launch."
                                  : fmt::format("no configuration wins. With {}: {}",
                                                study.settingsOf(*commonest), commonest->reason)}};
    }
    blameSource(*setup, study);
    setup->locate(study.diagnostics);
    return study;
}

Project withConfiguration(Project project, const Study& study, const Measurement& result) {
    Space space;
    for (const Study::Axis& axis : study.axes)
        space.axes.push_back({axis.name, axis.values,
                              findNamed(project.parameters, axis.name) == nullptr
                                  ? std::optional(space.axes.size())
                                  : std::nullopt});
    return space.apply(std::move(project), result.position);
}

} // namespace kiln
