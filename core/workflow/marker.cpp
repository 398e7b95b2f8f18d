#include "workflow/marker.h"

#include "data/files.h"
#include "data/text.h"
#include "lessons/handout.h"
#include "project/scope.h"
#include "workflow/candidates.h"
#include "workflow/verdict.h"
#include "workflow/workspace.h"

#include <QDirIterator>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largestTrial = std::uint64_t{32} << 20;

Result<LessonFiles> readFolder(const QDir& folder) {
    LessonFiles files;
    std::uint64_t bytes = 0;
    // A hidden folder, such as one of version control, is no part of a lesson.
    for (QDirIterator each(folder.path(), QDir::Files, QDirIterator::Subdirectories);
         each.hasNext();) {
        QFile file(each.next());
        if (const auto fits = checkLessonSize(files.size() + 1, bytes += file.size()); !fits)
            return failure(fits.error());
        if (!file.open(QIODevice::ReadOnly))
            return failure(fmt::format("{}: {}", each.fileName().toStdString(),
                                       file.errorString().toStdString()));
        files[folder.relativeFilePath(file.fileName()).toStdString()] =
            file.readAll().toStdString();
    }
    return files;
}

Project trialProject(Project project, std::span<const Parameter> trial) {
    std::random_device chance;
    for (const Parameter& given : trial)
        findNamed(project.parameters, given.name)->value = given.value;
    for (BufferSpec& buffer : project.buffers) {
        if (auto* random = std::get_if<RandomFill>(&buffer.fill.whole))
            random->seed = {std::to_string(chance())};
    }
    project.variants.clear();
    return project;
}

/// All that an answer needs in order to run, and nothing that tells what is right.
std::string assignedProject(const Setup& setup, const std::string& answerName) {
    Project project = setup.project;
    std::ranges::replace(project.sources, std::string("solution.cl"), answerName);
    std::erase(project.sources, lessonReference);
    project.expectations.clear();
    project.guesses = false;
    for (BufferSpec& buffer : project.buffers) {
        const Buffer& planned = *findNamed(setup.plan.buffers, buffer.name);
        buffer.fill = planned.hasFill ? ContentsSpec{ConstantFill{{{"0"}}}} : ContentsSpec();
        buffer.type = planned.image ? buffer.type : planned.type.plain();
        buffer.shape.clear();
        for (const std::uint64_t size : planned.shape)
            buffer.shape.push_back({std::to_string(size)});
    }
    forEachLaunch(project.steps, [&](LaunchStep& launch, const FieldPath&) {
        const std::vector<std::string> order =
            namesOf(findNamed(setup.analysis.kernels, launch.kernel)->arguments);
        std::ranges::sort(launch.arguments, {}, [&](const ArgumentSpec& each) {
            return std::ranges::find(order, each.name);
        });
    });
    return writeProject(project);
}

Port portFor(const Buffer& buffer, const Launch& launch, std::size_t step, std::size_t argument) {
    Port port{step,    argument,         launch.argumentNames.at(argument),
              "uint8", {buffer.bytes()}, buffer.bytes()};
    if (const auto plain = buffer.type.plain()) {
        port.type = fmt::format("{}{}",
                                isReal(plain->scalar)                    ? "float"
                                : nameOf(plain->scalar).starts_with('u') ? "uint"
                                                                         : "int",
                                8 * sizeOf(plain->scalar));
        port.shape = buffer.shape;
        if (plain->lanes > 1)
            port.shape.push_back(plain->storedLanes());
    }
    return port;
}

std::string describeExcess(Demand demand, const Figure& figure, double most) {
    const auto whole = [](double number) {
        return formatCount(static_cast<std::uint64_t>(std::clamp(number, 0.0, 1e18)));
    };
    switch (demand) {
    case Demand::GlobalReads:
        return fmt::format("it reads global memory {} times, and may do so {} times",
                           whole(figure.value), whole(most));
    case Demand::Steps:
        return fmt::format("a group takes {} steps in lock-step, and may take {}. Let more "
                           "work-items share the work",
                           whole(figure.value), whole(most));
    default:
        return "a GPU would pay for " + figure.where;
    }
}

} // namespace

tl::expected<Lesson, Diagnostics> loadLesson(const fs::path& path) {
    const fs::path bare = path.has_filename() ? path : path.parent_path();
    const bool isFolder = QFileInfo(toQString(bare)).isDir();
    if (!isFolder && (bare.filename() == lessonProject || bare.filename() == lessonText))
        return loadLesson(bare.parent_path());
    auto files = isFolder ? readFolder(toQString(bare))
                          : readFile(bare, largestLesson).and_then(unpackHandout);
    if (!files)
        return tl::unexpected(
            Diagnostics{{Severity::Error, Code::File,
                         fmt::format("cannot open {}: {}.", bare.string(), files.error())}});
    return readLesson(isFolder ? bare.filename() : bare.stem(), std::move(*files))
        .map_error([&](Diagnostics problems) {
            for (Diagnostic& problem : problems)
                problem.location.file =
                    problem.location.file.empty() ? "" : bare / problem.location.file;
            return problems;
        });
}

Result<void> writeFiles(const fs::path& folder, const LessonFiles& files, bool keeps) {
    for (const auto& [name, text] : files) {
        std::error_code ignored;
        fs::create_directories((folder / name).parent_path(), ignored);
        if (const auto written = keeps && fs::exists(folder / name, ignored)
                                     ? Result<void>()
                                     : writeFile(folder / name, text);
            !written)
            return failure(
                fmt::format("cannot write {}: {}.", (folder / name).string(), written.error()));
    }
    return {};
}

Outcome<Marker> Marker::prepare(const Lesson& lesson, const Device& device, WorkerPool& pool,
                                const Watch& watch) {
    if (lesson.kind == Lesson::Kind::Questions)
        return fail(Status::Invalid, Code::Lesson,
                    "this lesson has no start.cl, start.kiln.toml or start.py, so there is no file "
                    "to mark.");
    LessonFiles files = lesson.files;
    // Without the solution, the kernels' signatures are enough.
    if (lesson.kind == Lesson::Kind::Kernel)
        files.try_emplace(
            "solution.cl",
            files.at(files.contains(lessonSignatures) ? lessonSignatures : "start.cl"));
    const QTemporaryDir temporary;
    const fs::path folder = toPath(temporary.path());
    if (const auto written = temporary.isValid() ? writeFiles(folder, files, false)
                                                 : failure("cannot make a temporary folder.");
        !written)
        return fail(Status::Invalid, Code::File, written.error());

    Marker marker;
    marker.m_assignment = {
        .kind = lesson.kind, .answerName = lesson.answerName(), .timeLimit = watch.timeLimit};
    for (const auto& [name, text] : lesson.workingFiles()) {
        if ((name.ends_with(".cl") || name.ends_with(".h")) && name != lessonReference)
            marker.m_assignment.files[name] = text;
    }
    for (const std::vector<Parameter>& trial : lesson.exercise.trials) {
        SetupRequest request{folder / lessonProject};
        request.unsaved[request.file] = writeProject(trialProject(lesson.project, trial));
        const auto setup =
            std::make_shared<const Setup>(loadSetup(request, {{&device, 1}, &device}));
        std::vector<std::string> values;
        std::ranges::transform(trial, std::back_inserter(values), [](const Parameter& each) {
            return each.name + " = " + each.value.text;
        });
        const std::string opening =
            values.empty() ? "" : fmt::format("with {}, ", listed(values, "and"));
        if (auto added = marker.addTrial(lesson, setup, *pool.spareFor(device.address), watch);
            !added) {
            for (Diagnostic& each : added.error().diagnostics)
                each = {each.severity, each.code,
                        "the lesson itself fails: " + opening + each.message};
            return tl::unexpected(
                Failure{added.error().status == Status::Stopped ? Status::Stopped : Status::Invalid,
                        added.error().diagnostics});
        }
        marker.m_keys.back().opening = opening;
    }
    return marker;
}

Outcome<void> Marker::addTrial(const Lesson& lesson, const std::shared_ptr<const Setup>& setup,
                               Worker& worker, const Watch& watch) try {
    Yardstick yardstick(setup);
    if (yardstick.needsResults())
        yardstick.expectOwnResults();
    Key& key = m_keys.emplace_back(Key{.plan = *yardstick.candidateFor(*setup).value().base});
    std::uint64_t bytes = 0;
    for (const Buffer& buffer : key.plan.buffers)
        bytes += buffer.bytes();
    if (bytes > largestTrial)
        return fail(Status::Invalid, Code::Lesson,
                    fmt::format("its buffers have {}, and the most for a trial is {}.",
                                formatBytes(bytes), formatBytes(largestTrial)));
    worker.call(LoadPlan{key.plan}, watch).value();

    AssignedTrial& trial = m_assignment.trials.emplace_back(
        AssignedTrial{assignedProject(*setup, lesson.answerName())});
    trial.source = lesson.kind == Lesson::Kind::Script ? key.plan.programs.front().text : "";
    std::map<BufferId, std::size_t> portOf;
    const std::vector<const Launch*> steps = key.plan.steps();
    for (std::size_t step = 0; step < steps.size(); ++step) {
        for (std::size_t argument = 0; argument < steps[step]->arguments.size(); ++argument) {
            const auto* use = std::get_if<BufferArgument>(&steps[step]->arguments[argument]);
            if (use == nullptr || !portOf.emplace(use->buffer, trial.ports.size()).second)
                continue;
            const Buffer& buffer = key.plan.buffers[use->buffer];
            Port& port = trial.ports.emplace_back(portFor(buffer, *steps[step], step, argument));
            port.unwritten = buffer.startsPoisoned();
            if (buffer.hasFill)
                port.start =
                    worker.call(PageQuery{use->buffer, 0, buffer.elements()}, watch).value().before;
        }
    }
    for (std::size_t index = 0; index < key.plan.expectations.size(); ++index) {
        const auto port = portOf.find(key.plan.expectations[index].buffer);
        if (port == portOf.end())
            return fail(Status::Invalid, Code::Lesson,
                        "something is expected of a buffer that no kernel takes.");
        trial.ports[port->second].wanted = true;
        key.expected.emplace_back(port->second, worker.call(ExpectedQuery{index}, watch).value());
    }
    Diagnostics problems;
    Scope scope(setup->project, problems);
    for (const auto& [demand, most] : lesson.exercise.limits) {
        key.limits.emplace_back(demand, toDouble(scope.number(most, {}).value_or(0.0)));
        m_assignment.recordsGroup = m_assignment.recordsGroup || demand != Demand::GlobalReads;
    }
    if (key.expected.empty())
        return fail(Status::Invalid, Code::Lesson,
                    "its solution writes no buffer, so there is nothing to mark.");
    return problems.empty() ? Outcome<void>() : tl::unexpected(Failure{Status::Invalid, problems});
} catch (const tl::bad_expected_access<Failure>& failed) {
    return tl::unexpected(failed.error());
}

std::optional<Failure> Marker::judge(const Attempted& attempted, std::size_t trial,
                                     Assignment assignment, const Runner& run) const {
    if (attempted.status != Status::Ok)
        return Failure{attempted.status, attempted.diagnostics};
    const Key& key = m_keys[trial];
    Pass pass;
    for (std::size_t index = 0; index < key.expected.size(); ++index) {
        const auto& [port, expected] = key.expected[index];
        const Expectation& expectation = key.plan.expectations[index];
        const Buffer& buffer = key.plan.buffers[expectation.buffer];
        if (port >= attempted.results.size() || attempted.results[port].size() != buffer.bytes())
            return fail(Status::Mismatch, Code::Mismatch,
                        fmt::format("`{}` must have {}.", buffer.name,
                                    counted(buffer.elements(), "element")))
                .value();
        const Comparer comparer{buffer.type, attempted.results[port], expected,
                                expectation.tolerances};
        const Comparison& found = pass.comparisons.emplace_back(
            expectation.sum ? comparer.compareSums(expectation.sum->type) : comparer.compareAll());
        if (found.wrongElements == 0)
            continue;
        Diagnostic wrong = judgeResults(key.plan, pass).findings.front();
        wrong.field.clear();
        if (!expectation.sum && assignment.kind != Lesson::Kind::Script &&
            found.unwrittenElements < found.wrongElements) {
            assignment.trials = {assignment.trials[trial]};
            assignment.writerOf = {port, found.first->element};
            if (const Attempts asked = run(assignment).value_or(Attempts());
                !asked.empty() && !asked.front().writer.empty()) {
                wrong.message +=
                    fmt::format(" Work-item {} wrote it.", check::formatId(asked.front().writer));
                wrong.location = assignment.kind == Lesson::Kind::Kernel
                                     ? Location{assignment.answerName, asked.front().writerLine, 1}
                                     : Location();
            }
        }
        return Failure{Status::Mismatch, {wrong}};
    }
    for (const auto& [demand, most] : key.limits) {
        if (const Figure& figure = attempted.figures.at(static_cast<std::size_t>(demand));
            figure.value > most)
            return Failure{
                Status::Mismatch,
                {{Severity::Error,
                  Code::Lesson,
                  fmt::format("the result is right, but {}.", describeExcess(demand, figure, most)),
                  {},
                  {assignment.answerName, figure.line, 1}}}};
    }
    return std::nullopt;
}

Marked Marker::mark(const std::string& file, const std::string& answer, const Runner& run) const {
    Assignment assignment = m_assignment;
    assignment.files[assignment.answerName] = answer;
    Marked marked{.file = file, .trials = m_keys.size()};
    if (answer.find('\0') != std::string::npos)
        return {.file = file,
                .status = Status::Invalid,
                .diagnostics = {{Severity::Error, Code::File,
                                 "it is not UTF-8 text. Save it as UTF-8."}},
                .trials = marked.trials};
    const auto attempts = run(assignment);
    std::optional<Failure> failure = attempts ? std::nullopt : std::optional(attempts.error());
    while (!failure && marked.trialsPassed < marked.trials) {
        const std::size_t trial = marked.trialsPassed;
        failure = judge(trial < attempts->size() ? (*attempts)[trial] : Attempted(), trial,
                        assignment, run);
        marked.trialsPassed += failure ? 0 : 1;
    }
    if (!failure)
        return marked;
    std::tie(marked.status, marked.diagnostics) = std::tie(failure->status, failure->diagnostics);
    for (Diagnostic& each : marked.diagnostics) {
        each.location = each.location.file == assignment.answerName
                            ? Location{file, each.location.line, each.location.column}
                            : Location();
        if (marked.status != Status::BuildError && attempts)
            each.message.insert(0, m_keys[marked.trialsPassed].opening);
    }
    return marked;
}

} // namespace kiln
