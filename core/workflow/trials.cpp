#include "workflow/trials.h"

#include "language/joining.h"

#include <algorithm>

namespace kiln {
namespace {

/// Larger programs would leave some workers idle while the last ones are built.
constexpr std::size_t mostJoinedOnCpu = 6;
constexpr std::size_t mostJoinedElsewhere = 3;

/// Puts the trials' programs into one, if they differ and the driver takes that.
void buildTogether(std::span<Trial* const> trials, Station& station, const Watch& watch) {
    std::vector<const Analysis*> versions;
    std::map<Trial*, std::size_t> versionOf;
    for (Trial* trial : trials) {
        const Analysis& own = trial->entry.setup->analysis;
        if (hasErrors(own.diagnostics) || own.program != trial->entry.candidate.steps.program)
            continue;
        const auto known = std::ranges::find(versions, own.program, &Analysis::program);
        versionOf[trial] = known - versions.begin();
        if (known == versions.end())
            versions.push_back(&own);
    }
    if (versions.size() < 2)
        return;
    const ProgramSource joined = joinVersions(versions);
    if (!station.builds({.programs = {joined}, .queues = trials.front()->entry.setup->plan.queues},
                        watch))
        return;
    for (const auto& [trial, version] : versionOf) {
        Steps& steps = trial->entry.candidate.steps;
        trial->alone = steps;
        steps.program = joined;
        steps.renameKernels(
            [index = version](const std::string& name) { return joinedName(name, index); });
    }
}

} // namespace

void Trials::verifyAll(std::span<Trial* const> trials, bool differ) {
    const bool onCpu = m_crew.firstPost()->device.type == DeviceType::Cpu;
    const std::size_t each = std::clamp<std::size_t>(differ ? trials.size() / m_crew.size() : 1, 1,
                                                     onCpu ? mostJoinedOnCpu : mostJoinedElsewhere);
    m_crew.share((trials.size() + each - 1) / each,
                 [&](std::size_t part, Crew::Post& post, Station& station) {
                     const auto rest = trials.subspan(part * each);
                     const auto own = rest.first(std::min(each, rest.size()));
                     buildTogether(own, station, m_watch);
                     for (Trial* trial : own) {
                         if (!post.lost && !m_watch.stop.stop_requested())
                             verify(*trial, post, station);
                     }
                 });
}

void Trials::verify(Trial& trial, Crew::Post& post, Station& station) const {
    Candidate& candidate = trial.entry.candidate;
    auto pass = station.tryOut(candidate, m_watch, Transfers::Fewest);
    if (!pass && pass.error().status == Status::Crash && post.device.address.machine.isRemote()) {
        if (m_crew.isLost(post, station, m_watch))
            return;
        pass = station.tryOut(candidate, m_watch, Transfers::Fewest);
    }
    trial.result.device = post.device.name;
    judge(pass, candidate, trial.result);
    // Nothing is held against a configuration that the joining may have caused.
    if (trial.alone &&
        (trial.result.status == Status::Invalid || trial.result.status == Status::Mismatch)) {
        candidate.steps = *std::exchange(trial.alone, {});
        std::tie(trial.result.status, trial.result.reason) = std::pair(Status::Ok, "");
        return verify(trial, post, station);
    }
    if (trial.result.status == Status::Ok && !trial.result.verified)
        noteFailure(fail(Status::Mismatch, Code::Mismatch,
                         "it has no result of the same size as the project's own to verify. "
                         "Add an expectation.")
                        .value(),
                    trial.result);
    if (pass && pass->timeline.isTrusted())
        trial.roughTime = pass->timeline.total(EventKind::Kernel);
    trial.station = trial.result.status == Status::Ok ? &station : nullptr;
    trial.done = trial.station == nullptr && trial.result.status != Status::Stopped;
}

void Trials::timeAll(std::vector<Trial>& round) {
    m_crew.forEachPost([&](Crew::Post& post) { time(post, round); });
}

void Trials::time(Crew::Post& post, std::vector<Trial>& round) {
    std::vector<std::reference_wrapper<Trial>> waiting;
    std::ranges::copy_if(round, std::back_inserter(waiting), [&](const Trial& trial) {
        return std::ranges::any_of(post.stations,
                                   [&](const Station& own) { return &own == trial.station; });
    });
    // The sooner the fastest is known, the sooner the others are seen to lose.
    std::ranges::stable_sort(waiting, {}, &Trial::roughTime);
    for (Trial& trial : waiting) {
        if (post.lost)
            return;
        const auto lost = m_caches == Caches::Warm ? lossAtFirstPass(trial.roughTime, m_fastest,
                                                                     post.stations.size() > 1)
                                                   : std::nullopt;
        const auto timing =
            lost ? *lost
                 : screen(trial.station->timerFor(trial.entry.candidate, m_caches, m_watch),
                          m_fastest);
        if (timing) {
            trial.result.timing = *timing;
            m_fastest = std::min(m_fastest.load(), timing->median);
        } else {
            noteFailure(timing.error(), trial.result);
        }
        trial.done = timing || (trial.result.status != Status::Stopped &&
                                !m_crew.isLost(post, *trial.station, m_watch));
    }
}

} // namespace kiln
