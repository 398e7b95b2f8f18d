#include "workflow/candidates.h"

#include "data/text.h"
#include "workflow/verdict.h"

#include <algorithm>

namespace kiln {
namespace {

/// A reference kernel takes its launch from the step that it stands for, which changes no result.
bool expectAlike(Expectation one, Expectation other) {
    for (Expectation* expectation : {&one, &other}) {
        if (auto* launch = std::get_if<Launch>(&expectation->contents.whole);
            launch != nullptr && launch->program == 0) {
            std::erase_if(launch->arguments, [](const Argument& argument) {
                return std::holds_alternative<LocalArgument>(argument);
            });
            *launch = {.kernel = launch->kernel, .arguments = launch->arguments};
        }
    }
    return one == other;
}

} // namespace

Yardstick::Yardstick(std::shared_ptr<const Setup> setup)
    : m_setup(std::move(setup)), m_plan(m_setup, &m_setup->plan) {}

void Yardstick::expectOwnResults() {
    auto plan = std::make_shared<Plan>(m_setup->plan);
    for (BufferId id = 0; id < plan->buffers.size(); ++id) {
        if (!plan->buffers[id].written)
            continue;
        Expectation& same =
            plan->expectations.emplace_back(Expectation{.buffer = id, .ofOwnResult = true});
        for (const Field& field : plan->buffers[id].type.fields)
            same.tolerances.emplace_back(defaultTolerance(field.type.scalar));
    }
    m_plan = std::move(plan);
    m_byResults = true;
}

bool Yardstick::needsResultsFor(const Setup& other) const {
    return std::ranges::any_of(m_plan->expectations, &Expectation::ofOwnResult) &&
           !obstacleTo(other) && !sharesBuffersWith(other.plan);
}

bool Yardstick::sharesBuffersWith(const Plan& plan) const {
    return plan.buffers == m_plan->buffers && plan.queues == m_plan->queues;
}

Outcome<void> Yardstick::adoptResults(Station& station, const Watch& watch) {
    expectOwnResults();
    auto plan = std::make_shared<Plan>(*m_plan);
    for (Expectation& same : plan->expectations) {
        auto contents = station.contentsOf(same.buffer, watch);
        if (!contents)
            return tl::unexpected(contents.error());
        same.contents = {Pattern{std::move(*contents)}};
        same.ofOwnResult = false;
    }
    m_plan = std::move(plan);
    return {};
}

Outcome<Candidate> Yardstick::candidateFor(const Setup& other) const {
    const Plan& plan = other.plan;
    const bool sameBuffers = sharesBuffersWith(plan);
    // A variant's own sources need not have the reference kernel.
    const bool lacksOnlyReference =
        sameBuffers && hasErrors(other.problems) &&
        std::ranges::all_of(other.problems, [](const Diagnostic& problem) {
            return problem.severity != Severity::Error || isWithin(problem.field, {"expect"});
        });
    if (const auto obstacle = obstacleTo(other); obstacle && !lacksOnlyReference)
        return tl::unexpected(*obstacle);
    Candidate candidate{m_plan, {plan.programs.front(), plan.commands}};
    if (lacksOnlyReference ||
        (sameBuffers &&
         (m_byResults || std::ranges::equal(plan.expectations, m_plan->expectations, expectAlike))))
        return candidate;

    auto own = std::make_shared<Plan>(plan);
    for (const Expectation& same :
         m_byResults ? std::span(m_plan->expectations) : std::span<const Expectation>()) {
        const Buffer& model = m_plan->buffers[same.buffer];
        if (const Buffer* buffer = findNamed(plan.buffers, model.name);
            buffer != nullptr && buffer->type == model.type &&
            buffer->elements() == model.elements())
            own->expectations.emplace_back(same).buffer =
                static_cast<BufferId>(buffer - plan.buffers.data());
    }
    candidate.base = std::move(own);
    return candidate;
}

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

void noteFailure(const Failure& failure, Measurement& result) {
    const auto reason =
        std::ranges::find(failure.diagnostics, Severity::Error, &Diagnostic::severity);
    result.status = failure.status;
    result.reason = reason != failure.diagnostics.end() ? reason->message : "";
    result.verified = false;
    result.timing.reset();
    result.relative.reset();
}

void blameSource(const Setup& setup, Study& study) {
    if (study.status != Status::BuildError || !hasErrors(setup.analysis.diagnostics))
        return;
    if (study.series().empty()) {
        study.results.clear();
        study.diagnostics.clear();
    }
    append(study.diagnostics, setup.analysis.diagnostics);
    append(study.diagnostics, describeOffers(setup.offers));
}

void judge(const Outcome<Pass>& pass, const Candidate& candidate, Measurement& result) {
    if (!pass)
        return noteFailure(pass.error(), result);
    if (const Verdict verdict = judgeResults(*candidate.base, *pass); verdict.status != Status::Ok)
        return noteFailure({verdict.status, verdict.findings}, result);
    result.verified = !pass->comparisons.empty();
}

} // namespace kiln
