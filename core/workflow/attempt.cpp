#include "workflow/attempt.h"

#include "check/warps.h"
#include "data/text.h"
#include "workflow/check.h"
#include "workflow/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// No such folder exists, so an answer finds nothing beside it but what it is given.
constexpr std::string_view answerFolder = "/kiln-answer/";

/// The learner's own project, with the trial's sources and parameters.
Outcome<Project> ownProject(const Assignment& assignment, const Project& model) {
    const std::string& text = assignment.files.at(assignment.answerName);
    auto project = readProject(text);
    if (!project) {
        locateFields(project.error(), text, assignment.answerName);
        return tl::unexpected(Failure{Status::Invalid, project.error()});
    }
    for (const Parameter& given : model.parameters) {
        std::erase_if(project->parameters,
                      [&](const Parameter& own) { return own.name == given.name; });
        project->parameters.push_back(given);
    }
    return Project{.sources = model.sources,
                   .parameters = project->parameters,
                   .buffers = project->buffers,
                   .queues = project->queues,
                   .steps = project->steps,
                   .guesses = false};
}

/// An answer may name a kernel's arguments as it likes.
bool nameArgumentsByPosition(Project& project, std::span<const Kernel> kernels) {
    const Project before = project;
    forEachLaunch(project.steps, [&](LaunchStep& launch, const FieldPath&) {
        const Kernel* kernel = findNamed(kernels, launch.kernel);
        for (std::size_t index = 0;
             kernel != nullptr && kernel->arguments.size() == launch.arguments.size() &&
             index < launch.arguments.size();
             ++index)
            launch.arguments[index].name = kernel->arguments[index].name;
    });
    return project != before;
}

/// The planner would advise a change to the project, which here is not the learner's to change.
Diagnostics signatureProblems(const Project& project, std::span<const Kernel> kernels) {
    Diagnostics problems;
    forEachLaunch(project.steps, [&](const LaunchStep& launch, const FieldPath&) {
        const auto note = [&](std::string message, const Location& location) {
            problems.push_back({Severity::Error, Code::Lesson, std::move(message), {}, location});
        };
        const Kernel* kernel = findNamed(kernels, launch.kernel);
        if (kernel == nullptr)
            return note(fmt::format("the kernel must be called `{}`.", launch.kernel),
                        kernels.empty() ? Location() : kernels.front().location);
        if (kernel->arguments.size() != launch.arguments.size())
            return note(fmt::format("`{}` must take {}: {}.", launch.kernel,
                                    counted(launch.arguments.size(), "argument"),
                                    listed(namesOf(launch.arguments), "and")),
                        kernel->location);
        for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
            const KernelArgument& argument = kernel->arguments[index];
            const BufferSpec* buffer = findNamed(project.buffers, launch.arguments[index].word());
            const auto own = argument.kind == ArgumentKind::Buffer && argument.type
                                 ? argument.type->plain()
                                 : std::nullopt;
            if (own && buffer != nullptr && buffer->type &&
                isReal(own->scalar) != isReal(buffer->type->scalar))
                note(fmt::format("`{}` must point to {}, not {}.", argument.name,
                                 nameOf(buffer->type->scalar), nameOf(own->scalar)),
                     kernel->location);
        }
    });
    return problems;
}

Outcome<Setup> setupFor(const Assignment& assignment, const AssignedTrial& trial,
                        const Device& device) {
    const bool isSetup = assignment.kind == Lesson::Kind::Setup;
    const Project model = readProject(trial.project).value();
    const Outcome<Project> project = isSetup ? ownProject(assignment, model) : model;
    if (!project)
        return tl::unexpected(project.error());
    SetupRequest request{.file = fs::path(answerFolder) / "trial.kiln.toml"};
    for (const auto& [name, text] : assignment.files)
        request.unsaved[fs::path(answerFolder) / name] = text;
    request.unsaved[request.file] = writeProject(*project);
    const Target target{{&device, 1}, &device};
    Setup setup = loadSetup(request, target);
    if (const Diagnostics problems = signatureProblems(model, setup.analysis.kernels);
        !isSetup && !problems.empty() && !hasErrors(setup.analysis.diagnostics))
        return tl::unexpected(Failure{Status::Invalid, problems});
    if (Project renamed = setup.project;
        !isSetup && nameArgumentsByPosition(renamed, setup.analysis.kernels))
        setup = deriveSetup(setup, renamed, target);
    for (const Launch* launch : isSetup ? setup.plan.steps() : std::vector<const Launch*>()) {
        if (const auto* wanted = std::get_if<LaunchStep>(&model.steps.front().action);
            wanted != nullptr && !wanted->local.empty() && launch->shape.local.empty())
            setup.problems.push_back(
                {Severity::Error, Code::Lesson, "the launch needs a local size."});
    }
    // A set-up is the very thing that is marked, so what is doubtful in it is wrong.
    for (Diagnostic& problem : setup.problems)
        problem.severity =
            isSetup && problem.severity == Severity::Warning ? Severity::Error : problem.severity;
    if (const auto obstacle = obstacleTo(setup))
        return tl::unexpected(*obstacle);
    return setup;
}

/// Gives the ports' buffers their contents.
Outcome<std::vector<BufferId>> connectPorts(Setup& setup, std::span<const Port> ports) {
    Plan& plan = setup.plan;
    const std::vector<const Launch*> steps = plan.steps();
    std::vector<BufferId> buffers;
    for (const Port& port : ports) {
        const auto* given =
            port.step < steps.size() && port.argument < steps[port.step]->arguments.size()
                ? std::get_if<BufferArgument>(&steps[port.step]->arguments[port.argument])
                : nullptr;
        if (given == nullptr || std::ranges::count(buffers, given->buffer) > 0)
            return fail(Status::Invalid, Code::Lesson,
                        fmt::format("the argument `{}` needs a buffer of its own.", port.name));
        Buffer& buffer = plan.buffers[buffers.emplace_back(given->buffer)];
        if (buffer.bytes() != port.bytes)
            return fail(Status::Invalid, Code::Lesson,
                        fmt::format("`{}` has {} bytes, but the argument `{}` needs {}: {} of {}.",
                                    buffer.name, formatCount(buffer.bytes()), port.name,
                                    formatCount(port.bytes),
                                    counted(volumeOf(port.shape), "number"), port.type));
        if (!port.start.empty())
            buffer.start = {Pattern{port.start}};
        if (port.unwritten) {
            buffer.start = {Poison()};
            // The checker would take what is only added to as starting at zero.
            findNamed(setup.analysis.kernels, steps[port.step]->kernel)
                ->arguments[port.argument]
                .usage.accumulates = false;
        }
    }
    return buffers;
}

void measureGroup(const check::Recording& recording, Attempted& attempted) {
    const auto figure = [&](Demand demand) -> Figure& {
        return attempted.figures.at(static_cast<std::size_t>(demand));
    };
    figure(Demand::Steps).value = static_cast<double>(recording.moments().size());
    for (const check::WarpSite& site : check::warpSitesOf(recording, {})) {
        Figure& worst = figure(site.kind == check::WarpSite::Kind::Local ? Demand::BankTurns
                                                                         : Demand::Transactions);
        if (site.kind != check::WarpSite::Kind::Branch && site.waste() > worst.value)
            worst = {site.waste(), fmt::format("`{}`: {}", site.code, site.verdict()),
                     site.line.line};
    }
}

Outcome<Attempted> attemptKernels(const Assignment& assignment, const AssignedTrial& trial,
                                  const Device& device, WorkerPool& pool, const Watch& watch) {
    auto made = setupFor(assignment, trial, device);
    const auto buffers =
        made.and_then([&](Setup& setup) { return connectPorts(setup, trial.ports); });
    if (!buffers)
        return tl::unexpected(buffers.error());
    const auto setup = std::make_shared<const Setup>(std::move(*made));
    Attempted attempted;
    if (const auto& asked = assignment.writerOf) {
        return record(*setup, device, pool, ElementId{buffers->at(asked->first), asked->second},
                      watch)
            .map([&](const Recorded& found) {
                attempted.writer = found.item.id;
                attempted.writerLine =
                    found.recording->program().lineAt(found.witness->expression).line;
                return attempted;
            });
    }

    CheckReport report = checkSetup(setup, device, pool, {}, watch);
    // What cannot be checked does not pass, nor does taking an output to start at zero.
    for (Diagnostic& each : report.diagnostics)
        each.severity = each.code == Code::Unchecked || each.code == Code::Uninitialized
                            ? Severity::Error
                            : each.severity;
    if (!report.isClean() || hasErrors(report.diagnostics))
        return tl::unexpected(Failure{report.status == Status::Ok ? Status::Fault : report.status,
                                      report.diagnostics});
    attempted.figures.at(static_cast<std::size_t>(Demand::GlobalReads)).value =
        static_cast<double>(report.checked->total().globalLoads);

    const auto worker = pool.spareFor(device.address);
    const auto pass = worker->call(RunPlan{setup->plan}, watch);
    if (!pass)
        return tl::unexpected(pass.error());
    for (std::size_t index = 0; index < trial.ports.size(); ++index) {
        const Port& port = trial.ports[index];
        const auto bytes =
            port.wanted ? worker->call(BytesQuery{buffers->at(index), {{0, port.bytes}}}, watch)
                        : Bytes();
        if (!bytes)
            return tl::unexpected(bytes.error());
        attempted.results.push_back(*bytes);
    }
    if (!assignment.recordsGroup || &trial != assignment.trials.data())
        return attempted;
    return record(*setup, device, pool, WorkItem(), watch).map([&](const Recorded& recorded) {
        measureGroup(*recorded.recording, attempted);
        return attempted;
    });
}

} // namespace

Attempts attempt(const Assignment& assignment, const Device& device, WorkerPool& pool,
                 const std::stop_token& stop) {
    Attempts attempts;
    for (const AssignedTrial& trial : assignment.trials) {
        const auto outcome =
            assignment.kind == Lesson::Kind::Script
                ? attemptScript(assignment, trial, stop)
                : attemptKernels(assignment, trial, device, pool, {stop, assignment.timeLimit});
        Attempted& attempted = attempts.emplace_back(
            outcome ? *outcome : Attempted{outcome.error().status, outcome.error().diagnostics});
        std::erase_if(attempted.diagnostics,
                      [](const Diagnostic& each) { return each.severity != Severity::Error; });
        for (Diagnostic& each : attempted.diagnostics) {
            if (each.location.file.starts_with(answerFolder))
                each.location.file.erase(0, answerFolder.size());
        }
        if (attempted.status != Status::Ok)
            break;
    }
    return attempts;
}

} // namespace kiln
