#include "workflow/tunefinal.h"

#include <algorithm>

namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostFinalists = 5;
constexpr double finalistsWithin = 1.15;

} // namespace

Final::Final(Study& study, std::function<Entry(std::size_t)> enter, WorkerPool& pool, Watch watch)
    : m_study(study), m_enter(std::move(enter)), m_pool(pool), m_watch(std::move(watch)) {
    if (const Device& device = study.devices.front();
        device.type != DeviceType::Cpu && !device.address.machine.isRemote())
        m_builder = pool.workerFor(device.address);
}

bool Final::qualifies(Nanoseconds time, Nanoseconds fastest) {
    return time / finalistsWithin <= fastest;
}

void Final::foresee(const std::shared_ptr<const Setup>& setup, bool builds) {
    if (!m_builder || m_foreseen.contains(setup))
        return;
    m_foreseen[setup] = std::async(std::launch::async, [this, setup = setup.get(), builds] {
        PreparedCheck prepared = prepareCheck(*setup, m_study.devices.front(), boundsCheck());
        if (prepared && builds) {
            m_builder->post(BuildPlan{prepared->plan});
            m_builder->settle(m_watch.stop);
        }
        return prepared;
    });
}

std::vector<Final::Finalist> Final::takeTurns(Station& station, const Candidate& start,
                                              const Watch& limited) {
    std::vector<Finalist> finalists;
    for (const std::size_t index : m_study.ranking()) {
        const auto& timing = m_study.results[index].timing;
        if (!timing || finalists.size() == mostFinalists ||
            (!finalists.empty() &&
             !qualifies(timing->median, m_study.results[finalists.front().result].timing->median)))
            break;
        finalists.push_back({index, m_enter(index)});
        foresee(finalists.back().entry.setup, finalists.size() == 1);
    }
    std::vector<PassTimer> timers;
    if (m_study.start->status == Status::Ok)
        timers.push_back(station.timerFor(start, m_study.caches, limited));
    for (const Finalist& finalist : finalists)
        timers.push_back(station.timerFor(finalist.entry.candidate, m_study.caches, limited));
    const auto sampled =
        sampleInTurns(timers, {.budget = 0s, .fewestRounds = 8, .patience = 400ms});
    if (timers.size() > finalists.size() && sampled.front().timing) {
        m_study.start->timing = *sampled.front().timing;
        for (Measurement& result : m_study.results) {
            if (result.timing && result.parameters == m_study.start->parameters)
                result.timing = m_study.start->timing;
        }
    }
    for (auto own = sampled.end() - std::ssize(finalists); const Finalist& finalist : finalists) {
        Measurement& result = m_study.results[finalist.result];
        if (own->timing)
            std::tie(result.timing, result.relative) =
                std::pair(*own->timing, m_study.start->timing ? own->relative : std::nullopt);
        else if (own->timing.error().status != Status::Stopped)
            noteFailure(own->timing.error(), result);
        ++own;
    }
    std::ranges::stable_sort(finalists, {}, [&](const Finalist& finalist) {
        const auto& timing = m_study.results[finalist.result].timing;
        return timing ? timing->median : Nanoseconds::max();
    });
    return finalists;
}

CheckReport Final::check(const std::shared_ptr<const Setup>& setup, const Device& device) {
    const auto foreseen = m_foreseen.find(setup);
    return finishCheck(setup,
                       foreseen != m_foreseen.end() ? foreseen->second.get()
                                                    : prepareCheck(*setup, device, boundsCheck()),
                       boundsCheck(), *m_pool.spareFor(device.address), m_watch);
}

void Final::hold(const Device& device, Station& station, const Candidate& start,
                 const Watch& limited) {
    for (std::vector<Finalist> finalists;
         !(finalists = takeTurns(station, start, limited)).empty();) {
        for (const Finalist& finalist : finalists) {
            Measurement& result = m_study.results[finalist.result];
            if (result.status != Status::Ok)
                continue;
            const CheckReport report = check(finalist.entry.setup, device);
            if (report.status == Status::Stopped)
                return;
            if (report.status == Status::Ok) {
                m_study.best = finalist.result;
                m_study.diagnostics = report.diagnostics;
                return;
            }
            noteFailure({report.status, report.diagnostics}, result);
        }
        // The checks took the spare, and with it that station's buffers.
        station = Station(device.address);
    }
}

} // namespace kiln
