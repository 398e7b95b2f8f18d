#include "workflow/inspector.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

Inspector::Inspector(Workbench& bench, Lab& lab) : m_bench(bench), m_lab(lab) {
    connect(&lab, &Lab::setupChanged, this,
            [this] { m_setup != m_lab.setup() ? restart() : ask(); });
    connect(&bench, &Workbench::stateChanged, this, &Inspector::ask);
    connect(&bench, &Workbench::stopRequested, this,
            [this] { std::exchange(m_stop, {}).request_stop(); });
}

void Inspector::setWatched(bool watched) {
    m_watched = watched;
    ask();
}

void Inspector::chooseKernel(const std::string& name) {
    if (std::exchange(m_kernel, name) != name)
        restart();
}

void Inspector::setModel(check::WarpModel model) {
    m_model = model;
    ask();
}

void Inspector::point(std::uint64_t item) {
    m_item = item;
    ask();
    Q_EMIT changed();
}

const Launch* Inspector::launch() const {
    if (!m_setup || obstacleTo(*m_setup) || m_setup->plan.steps().empty())
        return nullptr;
    const std::vector<const Launch*> steps = m_setup->plan.steps();
    const auto chosen = std::ranges::find(steps, m_kernel, &Launch::kernel);
    return chosen != steps.end() ? *chosen : steps.front();
}

check::Launched Inspector::launched() const {
    return m_survey ? m_survey->launch : check::Launched{0, launch()->kernel, launch()->shape};
}

bool Inspector::holdsItem() const {
    return m_group && launched().groupOf(launched().itemAt(m_item)) == m_group->recording->group();
}

std::string Inspector::obstacle() const {
    if (const auto invalid = m_setup ? obstacleTo(*m_setup) : std::nullopt)
        return std::ranges::find(invalid->diagnostics, Severity::Error, &Diagnostic::severity)
            ->message;
    if (!m_failure.empty())
        return m_failure;
    return m_lab.isArmed() ? "recording the launch…"
                           : "press F5, or move a slider, to see what the work-items do.";
}

std::vector<TouchedArray> Inspector::touchedArrays() const {
    std::vector<TouchedArray> arrays;
    if (!holdsItem())
        return arrays;
    const check::Recording& recording = *m_group->recording;
    const std::uint32_t index = recording.indexOf(launched().itemAt(m_item));
    auto own = check::touchesOf(recording, index, index + 1);
    for (const auto& [region, ofGroup] : m_group->touches) {
        const syntax::Variable& variable = *region->variable;
        Buffer shaped{.name = variable.name, .shape = region->type().extents()};
        if (region->isArgument) {
            const auto& parameters = variable.function->parameters;
            const Argument& given = launch()->arguments.at(
                std::ranges::find(parameters, &variable) - parameters.begin());
            const auto* use = std::get_if<BufferArgument>(&given);
            const Buffer* buffer = use != nullptr ? &m_setup->plan.buffers[use->buffer] : nullptr;
            shaped.shape =
                buffer != nullptr && std::cmp_equal(buffer->type.size, region->elementBytes())
                    ? buffer->shape
                    : Extent();
        }
        const std::string summary = describe(own[region], [&](std::uint64_t element) {
            return shaped.shape.empty() ? fmt::format("{}[{}]", shaped.name, element)
                                        : shaped.nameOfElement(element);
        });
        arrays.push_back({fmt::format("{} · {}", variable.name, nameOf(region->type().space)),
                          summary.empty() ? "only others of its group" : summary, shaped.shape,
                          own[region], ofGroup});
    }
    return arrays;
}

void Inspector::restart() {
    ++m_round;
    m_setup = m_lab.setup();
    m_survey.reset();
    m_group.reset();
    m_failure.clear();
    if (launch() != nullptr && m_item >= volumeOf(launch()->shape.global))
        m_item = 0;
    ask();
    Q_EMIT changed();
}

void Inspector::ask() {
    if (m_busy || !m_watched || !m_lab.isArmed() || m_bench.stage() || launch() == nullptr ||
        !m_failure.empty() || (holdsItem() && m_group->model.width == m_model.width))
        return;
    m_busy = true;
    const check::Focus focus{.item = WorkItem{0, launch()->kernel, launched().itemAt(m_item).id},
                             .alone = m_survey != nullptr};
    m_thread.start(
        [=, this, setup = m_setup, device = *m_bench.device(), model = m_model,
         stop = m_stop.get_token()] { return look(setup, device, focus, model, {stop}); },
        [this, round = m_round](const Answer& answer) {
            m_busy = false;
            if (round == m_round && answer.group) {
                m_group = *answer.group;
                m_survey = answer.survey ? answer.survey : m_survey;
            } else if (round == m_round) {
                const Diagnostics& reasons = answer.group.error().diagnostics;
                m_failure = reasons.empty() ? "it was stopped." : reasons.front().message;
            }
            ask();
            Q_EMIT changed();
        });
    Q_EMIT changed();
}

Inspector::Answer Inspector::look(const std::shared_ptr<const Setup>& setup, const Device& device,
                                  const check::Focus& focus, check::WarpModel model,
                                  const Watch& watch) {
    if (!m_worker || !m_worker->isSound() || m_address != device.address)
        m_worker = openWorker(m_address = device.address);
    if (m_instrumented != setup) {
        const auto program =
            check::instrument(setup->plan, device, {.recording = true, .survey = true});
        if (!program)
            return {tl::unexpected(Failure{Status::Invalid, {program.error()}})};
        std::tie(m_instrumented, m_program) = std::tie(setup, *program);
    }
    const auto checked =
        check::planCheck(setup->plan, setup->analysis.kernels, m_program, device, focus);
    Answer answer;
    answer.group =
        check::runRecording(checked, *focus.item, *m_worker, watch).map([&](const auto& recording) {
            if (const auto survey =
                    focus.alone ? std::nullopt
                                : std::optional(check::readSurvey(checked, recording->launch(),
                                                                  *m_worker, watch));
                survey && *survey)
                answer.survey = std::make_shared<const check::Survey>(**survey);
            return std::make_shared<const GroupView>(
                GroupView{recording, check::touchesOf(*recording, 0, recording->items()), model,
                          check::warpSitesOf(*recording, model)});
        });
    if (answer.group && !focus.alone && !answer.survey)
        answer.group = fail(Status::Crash, Code::Crash, "the device's process has ended.");
    return answer;
}

} // namespace kiln
