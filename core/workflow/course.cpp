#include "workflow/course.h"

#include "data/files.h"
#include "lessons/handout.h"
#include "workflow/attempt.h"

#include <QDir>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

fs::path courseFolder() {
    return userFolder(UserFolder::Data) / "course";
}

fs::path handoutFolder() {
    return userFolder(UserFolder::Data) / "handouts";
}

Result<Progress> loadProgress() {
    const fs::path file = courseFolder() / "progress.json";
    std::error_code ignored;
    return (fs::exists(file, ignored) ? readFile(file).and_then(readProgress) : Progress())
        .map_error([&](const std::string& reason) {
            return fmt::format("progress is not kept, because of {}: {}.", file.string(), reason);
        });
}

} // namespace

Course::Course(Workbench& bench, fs::path bundled)
    : m_bench(bench), m_bundled(std::move(bundled)) {}

const std::vector<Course::Entry>& Course::entries() {
    for (const fs::path& folder :
         m_entries.empty() ? std::vector{m_bundled, handoutFolder()} : std::vector<fs::path>()) {
        for (const QString& name :
             QDir(toQString(folder))
                 .entryList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
            if (auto lesson = loadLesson(folder / name.toStdString()))
                m_entries.push_back({std::move(*lesson), folder / name.toStdString()});
        }
    }
    return m_entries;
}

Result<std::size_t> Course::add(const fs::path& path) {
    auto lesson = loadLesson(path);
    if (!lesson) {
        const Diagnostic& problem = lesson.error().front();
        return failure(problem.location.line == 0
                           ? problem.message
                           : fmt::format("{}, line {}: {}", lessonProject, problem.location.line,
                                         problem.message));
    }
    const auto known = [&] {
        return std::ranges::find_if(
                   entries(),
                   [&](const Entry& entry) { return entry.lesson.name == lesson->name; }) -
               m_entries.begin();
    };
    // A changed copy of a bundled lesson must not share its files and progress.
    if (const auto same = std::ranges::find(entries(), m_bundled / lesson->name, &Entry::path);
        same != m_entries.end())
        lesson->name += "-own";
    if (fs::is_regular_file(path) && path.filename() != lessonProject &&
        path.filename() != lessonText) {
        const auto kept = packHandout(lesson->files).and_then([&](const std::string& bytes) {
            return writeFiles(handoutFolder(), {{lesson->name + std::string(handoutEnding), bytes}},
                              false);
        });
        if (!kept)
            Q_EMIT failed(kept.error());
    }
    const auto position = static_cast<std::size_t>(known());
    m_entries.resize(std::max(m_entries.size(), position + 1));
    m_entries[position] = {std::move(*lesson), path};
    return position;
}

fs::path Course::folderOf(const Lesson& lesson) {
    return courseFolder() / lesson.name;
}

Result<fs::path> Course::begin(const Lesson& lesson) {
    const fs::path folder = folderOf(lesson);
    m_bench.assign(folder / lesson.answerName(), folder / lesson.projectName());
    const fs::path given = folder / ".given";
    LessonFiles fresh = lesson.workingFiles();
    std::erase_if(fresh, [&](const auto& file) {
        return readFile(given / file.first, largestLesson) == file.second;
    });
    LessonFiles untouched = fresh;
    std::erase_if(untouched, [&](const auto& file) {
        return readFile(folder / file.first, largestLesson) !=
               readFile(given / file.first, largestLesson);
    });
    return writeFiles(folder, untouched, false)
        .and_then([&] { return writeFiles(given, fresh, false); })
        .and_then([&] { return writeFiles(folder, lesson.workingFiles(), true); })
        .map([&] { return folder / lesson.answerName(); });
}

UnsavedFiles Course::startOver(const Lesson& lesson) {
    UnsavedFiles earlier;
    for (const auto& [name, text] : lesson.workingFiles()) {
        if (const auto open = m_bench.workspace().open(folderOf(lesson) / name);
            open && (*open)->text != text) {
            earlier[(*open)->path] = (*open)->text;
            m_bench.workspace().setText((*open)->path, text);
        }
    }
    return earlier;
}

std::optional<std::size_t> Course::lessonOf(const fs::path& file) {
    if (file.parent_path().parent_path() != courseFolder())
        return std::nullopt;
    const auto found = std::ranges::find(entries(), file.parent_path(),
                                         [](const Entry& entry) { return folderOf(entry.lesson); });
    return found != m_entries.end() ? std::optional(found - m_entries.begin()) : std::nullopt;
}

Standing Course::standingIn(const Lesson& lesson) {
    if (!m_progress)
        m_progress = loadProgress().value_or(Progress());
    return (*m_progress)[lesson.name];
}

/// The file is read afresh, as another window may have changed it. One that cannot be read stays.
void Course::change(const std::string& lesson, const std::function<void(Standing&)>& edit) {
    const Result<Progress> stored = loadProgress();
    m_progress = stored.value_or(m_progress.value_or(Progress()));
    edit((*m_progress)[lesson]);
    if (const auto saved = stored.and_then([this](const Progress&) {
            return writeFiles(courseFolder(), {{"progress.json", writeProgress(*m_progress)}},
                              false);
        });
        !saved)
        Q_EMIT failed(saved.error());
    Q_EMIT progressed();
}

void Course::showHint(const Lesson& lesson) {
    change(lesson.name, [](Standing& standing) { ++standing.hints; });
}

std::vector<bool> Course::answer(const Lesson& lesson, std::span<const std::size_t> choices) {
    std::vector<bool> right;
    right.reserve(choices.size());
    for (const Question& question : lesson.exercise.questions)
        right.push_back(choices[right.size()] == question.answer);
    if (std::ranges::count(right, false) == 0 && lesson.kind == Lesson::Kind::Questions)
        change(lesson.name, [](Standing& standing) { standing.passed = true; });
    return right;
}

void Course::check(const Lesson& lesson) {
    const fs::path file = folderOf(lesson) / lesson.answerName();
    const auto open = m_bench.workspace().open(file);
    if (!open) {
        Q_EMIT failed(open.error());
        return;
    }
    for (const fs::path& each : {file, folderOf(lesson) / lesson.projectName()}) {
        const OpenFile* own = m_bench.workspace().find(each);
        if (const auto saved = own != nullptr && own->isModified() && !own->conflicted
                                   ? m_bench.workspace().save(each)
                                   : Result<void>();
            !saved)
            Q_EMIT failed(saved.error());
    }
    m_bench.measure([=, this, answer = (*open)->text](const Workbench::JobContext& job) {
        job.control.watch.onStage(Stage::Marking);
        const Watch watch{job.control.watch.stop, answerTimeLimit};
        // Marking rests on Kiln's own checker, and a simulator has another.
        const Device& device =
            job.device.isSimulator() ? job.inventory->devices.front() : job.device;
        const auto marker = Marker::prepare(lesson, device, *job.pool, watch);
        const Marked mark =
            marker ? marker->mark(file, answer,
                                  [&](const Assignment& assignment) {
                                      return attempt(assignment, device, *job.pool, watch.stop);
                                  })
                   : Marked{file, marker.error().status, marker.error().diagnostics};
        job.post([this, mark, name = lesson.name, revision = job.revision] {
            // The trials have launches of their own, which the debugger and the form do not show.
            Diagnostics problems;
            for (const Diagnostic& each : mark.diagnostics)
                problems.push_back({each.severity, each.code, each.message, {}, each.location});
            m_bench.keepProblems(std::move(problems), revision);
            if (mark.status == Status::Ok)
                change(name, [](Standing& standing) { standing.passed = true; });
            Q_EMIT marked(name, mark);
        });
    });
}

void Course::grade(const Entry& entry, const std::vector<fs::path>& files) {
    m_bench.measure([=, this](const Workbench::JobContext& job) {
        job.control.watch.onStage(Stage::Marking);
        const auto tell = [&](std::size_t done) {
            job.post([this, done, all = files.size()] { Q_EMIT grading(done, all); });
        };
        tell(0);
        job.post([this, marks = kiln::grade(entry.lesson, {entry.path, files, tell}, job.device,
                                            *job.pool, {job.control.watch.stop, answerTimeLimit})] {
            Q_EMIT graded(marks);
        });
    });
}

} // namespace kiln
