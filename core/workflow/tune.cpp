#include "workflow/tune.h"

#include "data/files.h"
#include "data/text.h"
#include "exchange/tuningjournal.h"
#include "measure/search.h"
#include "workflow/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>

// A search goes in rounds. First all workers build and verify configurations at once; then, with
// the cores quiet, each device times them one at a time. The best few then take turns in a final.
namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostWorkersOnADevice = 8;
constexpr std::size_t mostFinalists = 5;
constexpr double finalistsWithin = 1.15;
constexpr Nanoseconds leastTimeLimit = 5s;
constexpr int slowestTolerated = 200;

/// A configuration on its way through a round.
struct Trial {
    std::size_t point = 0;
    Measurement result;
    std::shared_ptr<const Setup> setup;
    Candidate candidate;
    std::size_t key = 0;
    /// Null unless it is verified and waits to be timed.
    Station* station = nullptr;
    bool done = false;
};

/// A device, and the workers that compile for it.
struct Post {
    Device device;
    std::deque<Station> stations;
    std::atomic<bool> lost = false;
};

/// A macro that the sources never name changes nothing, so it must not cost a build.
Project withoutIdleMacros(const Setup& setup) {
    Project project = setup.project;
    for (Parameter& parameter : project.parameters) {
        parameter.define =
            parameter.define && (project.options.find(parameter.name) != std::string::npos ||
                                 std::ranges::any_of(setup.texts, [&](const auto& file) {
                                     return file.second.find(parameter.name) != std::string::npos ||
                                            file.second.find("##") != std::string::npos;
                                 }));
    }
    return project;
}

template <class Items, class Work>
void inParallel(Items& items, Work work) {
    std::vector<std::future<void>> running;
    running.reserve(items.size());
    for (auto& item : items)
        running.push_back(std::async(std::launch::async, work, std::ref(item)));
    for (std::future<void>& each : running)
        each.get();
}

class Tuner {
public:
    Tuner(const Setup& setup, const Space& space, const TuneRequest& request,
          const StudyControl& control, Study& study)
        : m_space(space),
          m_request(request),
          m_control(control),
          m_study(study),
          m_watch(control.watch),
          m_target{request.inventory, &request.devices.front()},
          m_yardstick(std::make_shared<const Setup>(
              deriveSetup(setup, withoutIdleMacros(setup), m_target))),
          m_search(space.points, request.budget, 1) {}

    Outcome<void> go(WorkerPool& pool) {
        addPosts(pool);
        if (const auto started = start(); !started)
            return started;
        TuningJournal journal(m_yardstick.setup().plan, m_request.devices.front(),
                              m_request.caches);
        for (std::vector<Trial> round; !(round = nextRound(journal)).empty();) {
            prepare(round, journal);
            inParallel(m_posts, [&](Post& post) { time(post, round); });
            for (Trial& trial : round)
                record(trial, journal);
            m_control.onProgress(m_study);
            if (m_watch.stop.stop_requested())
                return tl::unexpected(Failure{Status::Stopped});
            if (std::ranges::all_of(m_posts, [](const Post& post) { return post.lost.load(); }))
                return fail(
                    Status::NoDevice, Code::NoDevice,
                    "the device cannot be reached any more. Resume the search when it can.");
        }
        m_study.planned = m_study.results.size();
        chooseWinner(pool);
        return {};
    }

private:
    void addPosts(WorkerPool& pool) {
        const bool compiles = m_request.devices.front().isPocl() ||
                              std::ranges::any_of(m_space.axes, [&](const Space::Axis& axis) {
                                  const Parameter* parameter =
                                      findNamed(m_yardstick.setup().project.parameters, axis.name);
                                  return parameter != nullptr && parameter->define;
                              });
        std::uint64_t bytes = 1;
        for (const Buffer& buffer : m_yardstick.setup().plan.buffers)
            bytes += buffer.bytes();
        for (const Device& device : m_request.devices) {
            // Each worker holds the buffers on the device, and three more copies on the host.
            const std::size_t workers =
                !compiles || device.address.machine.isRemote()
                    ? 1
                    : std::clamp<std::size_t>(
                          std::min<std::size_t>(
                              {std::thread::hardware_concurrency(),
                               std::min(device.limits.globalBytes, hostMemory()) / (8 * bytes),
                               m_study.planned / 4}),
                          1, mostWorkersOnADevice);
            for (std::uint32_t copy = 0; copy < device.address.machine.copies; ++copy) {
                Post& post = m_posts.emplace_back();
                post.device = device;
                for (std::size_t worker = 0; worker < workers; ++worker)
                    post.stations.emplace_back(device.address, m_posts.size() + worker == 1
                                                                   ? pool.spareFor(device.address)
                                                                   : openWorker(device.address));
                m_workers += workers;
            }
        }
    }

    /// Runs the project as it stands, which sets the time limit, and the results if none are
    /// expected.
    Outcome<void> start() {
        Station& station = m_posts.front().stations.front();
        m_start = m_yardstick.candidateFor(m_yardstick.setup()).value();
        // The other workers load their compilers meanwhile.
        for (Post& post : m_posts) {
            for (Station& other : post.stations) {
                if (&other != &station)
                    m_loading[&other] = std::async(std::launch::async, [&, base = m_start.base] {
                        return other.load(base, m_control.watch);
                    });
            }
        }
        if (const auto loaded = station.load(m_start.base, m_control.watch); !loaded)
            return loaded;
        const auto pass = station.tryOut(m_start, m_control.watch);
        Measurement& result = m_study.start.emplace(
            Measurement{"start", m_posts.front().device.name, m_yardstick.setup().parameters});
        judge(pass, m_start, result);
        if (result.status == Status::Ok)
            m_watch.timeLimit =
                std::min(m_watch.timeLimit,
                         std::max(leastTimeLimit,
                                  slowestTolerated * pass->timeline.total(EventKind::Kernel)));
        if (!m_yardstick.needsResults())
            return {};
        if (result.status != Status::Ok)
            return fail(result.status, codeOf(result.status),
                        "nothing is expected, so results are held to those of the project as it "
                        "stands, but that fails: " +
                            result.reason);
        return m_yardstick.adoptResults(station, m_watch).map([&] {
            m_start = m_yardstick.candidateFor(m_yardstick.setup()).value();
        });
    }

    std::vector<Trial> nextRound(const TuningJournal& journal) {
        if (m_request.resumes && !std::exchange(m_resumed, true))
            m_waiting = journal.pointsAmong(m_space);
        // Workers stand idle at the end of each round, so rounds grow once the first results are on
        // show. A search with a budget learns more from small ones.
        const std::size_t each = m_study.results.empty() ? 4 : 10;
        const std::size_t size = m_workers * (m_request.budget < m_space.points.size() ? 1 : each);
        std::vector<Trial> round;
        for (const std::size_t point :
             m_waiting.empty() ? m_search.next(size) : std::exchange(m_waiting, {}))
            round.push_back({point, {.position = m_space.points[point]}});
        return round;
    }

    void plan(Trial& trial) const {
        const Setup& base = m_yardstick.setup();
        trial.setup = std::make_shared<const Setup>(
            deriveSetup(base, m_space.apply(base.project, trial.result.position), m_target));
        trial.result.parameters = trial.setup->parameters;
        for (std::size_t axis = 0; axis < m_space.axes.size(); ++axis)
            trial.result.parameters[m_space.axes[axis].name] =
                m_space.axes[axis].values[trial.result.position[axis]];
        trial.key = fingerprintOf(trial.setup->plan);
        if (const auto candidate = m_yardstick.candidateFor(*trial.setup))
            trial.candidate = *candidate;
        else
            noteFailure(candidate.error(), trial.result);
    }

    void prepare(std::vector<Trial>& round, const TuningJournal& journal) {
        std::atomic<std::size_t> next = 0;
        inParallel(m_posts, [&](Post& post) {
            inParallel(post.stations, [&](Station& station) {
                // Those that are ready do not wait for one that is still starting.
                if (const auto loading = m_loading.find(&station); loading != m_loading.end())
                    loading->second.wait();
                for (std::size_t index = 0; !post.lost && !m_watch.stop.stop_requested() &&
                                            (index = next++) < round.size();) {
                    Trial& trial = round[index];
                    plan(trial);
                    trial.result.device = post.device.name;
                    trial.done = trial.result.status != Status::Ok ||
                                 (m_request.resumes && journal.recall(trial.key, trial.result));
                    if (!trial.done)
                        verify(trial, post, station);
                }
            });
        });
    }

    /// Whether a crash was the line to another machine, and not the configuration.
    bool isLost(Post& post, Station& station) const {
        post.lost = post.lost || (post.device.address.machine.isRemote() &&
                                  !station.load(m_start.base, m_watch));
        return post.lost;
    }

    void verify(Trial& trial, Post& post, Station& station) const {
        auto pass = station.tryOut(trial.candidate, m_watch);
        if (!pass && pass.error().status == Status::Crash &&
            post.device.address.machine.isRemote()) {
            if (isLost(post, station))
                return;
            pass = station.tryOut(trial.candidate, m_watch);
        }
        judge(pass, trial.candidate, trial.result);
        if (trial.result.status == Status::Ok && !trial.result.verified)
            noteFailure(fail(Status::Mismatch, Code::Mismatch,
                             "it has no result of the same size as the project's own to verify. "
                             "Add an expectation.")
                            .value(),
                        trial.result);
        trial.station = trial.result.status == Status::Ok ? &station : nullptr;
        trial.done = trial.station == nullptr && trial.result.status != Status::Stopped;
    }

    void time(Post& post, std::vector<Trial>& round) {
        for (Trial& trial : round) {
            if (post.lost || std::ranges::none_of(post.stations, [&](const Station& own) {
                    return &own == trial.station;
                }))
                continue;
            const auto timing = screen(
                trial.station->timerFor(trial.candidate, m_request.caches, m_watch), m_fastest);
            if (timing) {
                trial.result.timing = *timing;
                m_fastest = std::min(m_fastest.load(), timing->median);
            } else {
                noteFailure(timing.error(), trial.result);
            }
            trial.done =
                timing || (trial.result.status != Status::Stopped && !isLost(post, *trial.station));
        }
    }

    void record(Trial& trial, TuningJournal& journal) {
        if (!trial.done)
            return m_waiting.push_back(trial.point);
        const auto& timing = trial.result.timing;
        m_search.learn(trial.point,
                       timing ? std::optional<double>(timing->median.count()) : std::nullopt);
        if (m_space.offered && trial.result.status == Status::Invalid) {
            --m_study.planned;
            return;
        }
        journal.add(trial.key, m_study.settingsOf(trial.result), trial.result);
        m_study.results.push_back(std::move(trial.result));
    }

    /// The fastest that are close to each other take turns, beside the project as it stands.
    std::deque<Trial> holdFinal(Station& station) {
        std::deque<Trial> finalists;
        std::vector<PassTimer> timers;
        if (m_study.start->status == Status::Ok)
            timers.push_back(station.timerFor(m_start, m_request.caches, m_watch));
        for (const std::size_t index : m_study.ranking()) {
            const Measurement& result = m_study.results[index];
            if (!result.timing || finalists.size() == mostFinalists ||
                (!finalists.empty() &&
                 result.timing->median > finalistsWithin * finalists.front().result.timing->median))
                break;
            plan(finalists.emplace_back(Trial{index, result}));
            timers.push_back(
                station.timerFor(finalists.back().candidate, m_request.caches, m_watch));
        }
        const auto sampled =
            sampleInTurns(timers, {.budget = 0s, .fewestRounds = 8, .patience = 700ms});
        if (timers.size() > finalists.size() && sampled.front().timing)
            m_study.start->timing = *sampled.front().timing;
        for (auto own = sampled.end() - std::ssize(finalists); Trial & finalist : finalists) {
            Measurement& result = m_study.results[finalist.point];
            if (own->timing)
                std::tie(result.timing, result.relative) =
                    std::pair(*own->timing, m_study.start->timing ? own->relative : std::nullopt);
            else if (own->timing.error().status != Status::Stopped)
                noteFailure(own->timing.error(), result);
            ++own;
        }
        std::ranges::sort(finalists, {}, [&](const Trial& finalist) {
            const auto& timing = m_study.results[finalist.point].timing;
            return timing ? timing->median : Nanoseconds::max();
        });
        return finalists;
    }

    void chooseWinner(WorkerPool& pool) {
        // Workers take long to end, which they can do during the final.
        std::vector<std::future<void>> ending;
        for (Post& each : m_posts) {
            for (; each.stations.size() > 1; each.stations.pop_back())
                ending.push_back(std::async(std::launch::async,
                                            [idle = std::move(each.stations.back())]() mutable {
                                                const Station ended = std::move(idle);
                                            }));
        }
        Post& post = *std::ranges::find_if(m_posts, [](const Post& each) { return !each.lost; });
        for (std::deque<Trial> finalists;
             !(finalists = holdFinal(post.stations.front())).empty();) {
            for (const Trial& finalist : finalists) {
                Measurement& result = m_study.results[finalist.point];
                if (result.status != Status::Ok)
                    continue;
                const CheckReport report = finishCheck(
                    finalist.setup, prepareCheck(*finalist.setup, post.device, boundsCheck()),
                    boundsCheck(), *pool.spareFor(post.device.address), m_control.watch);
                if (report.status == Status::Stopped)
                    return;
                if (report.status == Status::Ok) {
                    m_study.best = finalist.point;
                    m_study.diagnostics = report.diagnostics;
                    return;
                }
                noteFailure({report.status, report.diagnostics}, result);
            }
            // The checks took the spare, and with it that station's buffers.
            post.stations.front() = Station(post.device.address);
        }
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
    std::deque<Post> m_posts;
    std::map<const Station*, std::future<Outcome<void>>> m_loading;
    std::size_t m_workers = 0;
    /// Points that come before any new one: those of a journal, and those that a lost device had.
    std::vector<std::size_t> m_waiting;
    bool m_resumed = false;
    std::atomic<Nanoseconds> m_fastest = Nanoseconds::max();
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
    control.onProgress(study);
    return Tuner(setup, *space, request, control, study).go(pool);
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
        const auto commonest =
            std::ranges::max_element(study.results, {}, [&](const Measurement& result) {
                return std::ranges::count(study.results, result.status, &Measurement::status);
            });
        study.status = commonest != study.results.end() ? commonest->status : Status::Invalid;
        study.diagnostics = {{Severity::Error, codeOf(study.status),
                              commonest == study.results.end()
                                  ? "no other local size suits this launch."
                                  : fmt::format("no configuration wins. With {}: {}",
                                                study.settingsOf(*commonest), commonest->reason)}};
    }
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
