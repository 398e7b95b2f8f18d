#include "workflow/slide.h"

#include "data/text.h"
#include "worker/client/pool.h"
#include "workflow/recordings.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace kiln {

using namespace std::chrono_literals;

Positions::Positions(std::shared_ptr<const Setup> setup, std::vector<Knob> knobs,
                     std::vector<Device> inventory, Device device)
    : m_setup(std::move(setup)),
      m_knobs(std::move(knobs)),
      m_inventory(std::move(inventory)),
      m_device(std::move(device)) {}

std::shared_ptr<const Setup> Positions::setupAt(const Settings& settings) {
    if (const std::scoped_lock lock(m_mutex); m_setups.contains(settings))
        return m_setups.at(settings);
    auto setup = std::make_shared<const Setup>(
        deriveSetup(*m_setup, withSettings(withoutIdleMacros(*m_setup), m_knobs, settings),
                    {m_inventory, &m_device}));
    const std::scoped_lock lock(m_mutex);
    return m_setups.try_emplace(settings, std::move(setup)).first->second;
}

Outcome<Candidate> Positions::candidateAt(const Settings& settings) {
    Settings model = settings;
    for (std::size_t index = 0; index < m_knobs.size(); ++index)
        model[index] = m_knobs[index].role == Knob::Role::Local ? m_knobs[index].own : model[index];
    const auto own = setupAt(settings);
    const auto other = setupAt(model);
    const bool alike = !obstacleTo(*other) && other->plan.buffers == own->plan.buffers;
    const std::scoped_lock lock(m_mutex);
    const auto [entry, fresh] =
        m_yardsticks.try_emplace(alike ? model : settings, alike ? other : own);
    Yardstick& yardstick = entry->second;
    if (yardstick.needsResults() && alike && model != settings)
        yardstick.expectOwnResults();
    return yardstick.candidateFor(*own);
}

void Positions::compile(const Settings& settings, std::shared_ptr<Worker>& helper,
                        const Watch& watch) {
    const auto setup = setupAt(settings);
    if (obstacleTo(*setup) || m_device.address.machine.isRemote() ||
        (!m_device.isPocl() &&
         setup->plan.programs == setupAt(ownSettings(m_knobs))->plan.programs))
        return;
    if (!helper || !helper->isSound())
        helper = openWorker(m_device.address);
    std::ignore = helper->call(BuildPlan{setup->plan, Ahead::Fully}, watch);
}

void Positions::adopt(const Settings& settings, Station& station, const Watch& watch) {
    if (const auto setup = setupAt(settings); !obstacleTo(*setup))
        std::ignore = station.builds(setup->plan, watch);
}

Measurement Positions::tryOut(const Settings& settings, Station& station, const Watch& watch) {
    const auto setup = setupAt(settings);
    Measurement result{
        .device = m_device.name, .parameters = setup->parameters, .identity = identityOf(*setup)};
    const auto candidate = candidateAt(settings);
    if (!candidate) {
        noteFailure(candidate.error(), result);
        return result;
    }
    const auto pass = station.tryOut(*candidate, watch, Transfers::Fewest);
    judge(pass, *candidate, result);
    if (result.status == Status::Ok) {
        result.timing = summarize(
            Samples{{pass->timeline.total(EventKind::Kernel)}, {}, pass->timeline.isTrusted()});
        result.timing->warmUp = result.timing->median;
    }
    return result;
}

void Positions::timeFurther(const Settings& settings, Station& station, const Watch& watch,
                            Measurement& result) {
    const Candidate candidate = candidateAt(settings).value();
    const Timing before = *result.timing;
    auto samples = station.timerFor(candidate, Caches::Warm, watch)(
        std::clamp<std::int64_t>(6ms / std::max(before.median, 1ns), 1, 9));
    if (!samples)
        return noteFailure(samples.error(), result);
    // The pass that was verified is no sample.
    if (before.samples != std::vector{before.warmUp})
        std::ranges::copy(before.samples, std::back_inserter(samples->kernelTimes));
    samples->idleTimes.clear();
    result.timing = summarize(*samples);
    result.timing->warmUp = before.warmUp;
}

bool isTimedEnough(const Measurement& result) {
    if (!result.timing)
        return true;
    const auto& samples = result.timing->samples;
    return samples.size() >= 9 ||
           std::reduce(samples.begin(), samples.end()) >
               (samples == std::vector{result.timing->warmUp} ? 500ms : 100ms);
}

Study slide(const std::shared_ptr<const Setup>& setup, const std::string& knob,
            std::span<const Device> devices, const std::vector<Device>& inventory,
            const StudyControl& control) {
    Study study{.kind = Study::Kind::Slider, .devices = {devices.begin(), devices.end()}};
    const std::vector<Knob> knobs = knobsOf(setup->project, setup->plan, devices.front().limits);
    const Knob* chosen = knob.empty() && !knobs.empty() ? knobs.data() : findNamed(knobs, knob);
    if (const auto obstacle = obstacleTo(*setup); obstacle || chosen == nullptr) {
        const Failure failure = obstacle.value_or(
            fail(Status::Invalid, Code::Usage,
                 fmt::format("there is no slider `{}`.{}", knob, suggestName(knob, namesOf(knobs))))
                .value());
        std::tie(study.status, study.diagnostics) = std::tie(failure.status, failure.diagnostics);
        return study;
    }
    study.axes = {{chosen->name, chosen->values}};
    study.planned = devices.size() * chosen->values.size();
    for (const Device& device : devices) {
        Positions positions(setup, knobs, inventory, device);
        Station station(device.address);
        Settings settings = ownSettings(knobs);
        for (std::size_t position = 0; position < chosen->values.size(); ++position) {
            settings[chosen - knobs.data()] = position;
            Measurement result = positions.tryOut(settings, station, control.watch);
            while (!isTimedEnough(result))
                positions.timeFurther(settings, station, control.watch, result);
            result.position = {position};
            result.parameters[chosen->name] = chosen->values[position];
            study.results.push_back(std::move(result));
            control.onProgress(study);
        }
    }
    return study;
}

} // namespace kiln
