#include "lessons/lesson.h"

#include "data/text.h"
#include "project/projectfile.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <regex>

namespace kiln {
namespace {

constexpr std::array<std::string_view, 4> answerEndings{".cl", ".kiln.toml", ".py", ""};

void readSections(std::string text, Lesson& lesson) {
    boost::replace_all(text, "\r\n", "\n");
    boost::replace_all(text, "\r", "\n");
    boost::replace_first(text, byteOrderMark, "");
    std::string* section = &lesson.text;
    bool inCode = false;
    for (const auto range : std::views::split(text, '\n')) {
        const std::string_view line(range.begin(), range.end());
        const std::vector<std::string> words = split(lowerCase(line), " \t:");
        inCode = inCode != trimmed(line).starts_with("```");
        const bool heading =
            !inCode && words.size() > 1 && words[0].find_first_not_of('#') == std::string::npos;
        if (heading && words[0] == "#" && lesson.title.empty())
            lesson.title = trimmed(trimmed(line).substr(1));
        else if (heading && words[1] == "hint")
            section = &lesson.hints.emplace_back();
        else if (heading && words[1] == "solution")
            section = &lesson.explanation;
        else
            section->append(line).push_back('\n');
    }
}

/// Copies count too, such as `#solution.cl#` and `old-solution.cl`.
bool isSolutionFile(const std::string& name) {
    static const std::regex word("(^|[^a-z])solution");
    return std::regex_search(lowerCase(name), word);
}

/// Whether it names a reference kernel that only the solution has.
bool needsSolution(const Lesson& lesson, const ExpectSpec& expect) {
    return std::holds_alternative<LaunchStep>(expect.source) &&
           !lesson.files.contains(lessonReference);
}

std::string stemOf(const Lesson& lesson) {
    const std::size_t start = lesson.name.find_first_not_of("0123456789-_ .");
    return start == std::string::npos ? "answer" : lesson.name.substr(start);
}

} // namespace

std::string Lesson::ending() const {
    return std::string(answerEndings.at(static_cast<std::size_t>(kind)));
}

const std::string* Lesson::solution() const {
    const auto found = files.find("solution" + ending());
    return found != files.end() ? &found->second : nullptr;
}

std::string Lesson::answerName() const {
    return kind == Kind::Questions ? projectName() : stemOf(*this) + ending();
}

std::string Lesson::projectName() const {
    return stemOf(*this) + std::string(projectEnding);
}

LessonFiles Lesson::workingFiles() const {
    LessonFiles working;
    Project own = project;
    if (kind == Kind::Kernel) {
        std::ranges::replace(own.sources, std::string("solution.cl"), answerName());
        std::erase_if(own.expectations, std::bind_front(needsSolution, std::cref(*this)));
        std::erase_if(own.variants, [](const Variant& variant) {
            return std::ranges::any_of(variant.sources, isSolutionFile);
        });
    }
    // A run is of the project, and must not pass for a verdict on the script.
    if (kind == Kind::Script)
        own.expectations.clear();
    working[projectName()] = writeProject(own);
    for (const auto& [path, contents] : files) {
        if (path == "start" + ending())
            working[answerName()] = contents;
        else if (path.starts_with("lesson.") && path.ends_with(".json"))
            working[stemOf(*this) + path.substr(path.find('.'))] = contents;
        else if (path != lessonText && path != lessonProject && path != lessonSignatures &&
                 !isSolutionFile(path))
            working.try_emplace(path, contents);
    }
    return working;
}

tl::expected<Lesson, Diagnostics> readLesson(std::string name, LessonFiles files) {
    Lesson lesson{std::move(name), std::move(files)};
    const auto refuse = [](std::string message) {
        return tl::unexpected(Diagnostics{{Severity::Error, Code::Lesson, std::move(message)}});
    };
    for (const char* needed : {lessonText, lessonProject}) {
        if (!lesson.files.contains(needed))
            return refuse(fmt::format("`{}` is no lesson: it has no {}.", lesson.name, needed));
    }
    const std::string& text = lesson.files.at(lessonProject);
    const auto project = readProject(text);
    const auto exercise = readExercise(text);
    if (!project || !exercise) {
        Diagnostics problems = project ? exercise.error() : project.error();
        locateFields(problems, text, lessonProject);
        return tl::unexpected(problems);
    }
    std::tie(lesson.project, lesson.exercise) = std::tie(*project, *exercise);
    if (lesson.files.at(lessonText).find('\0') != std::string::npos)
        return refuse("lesson.md is not UTF-8 text. Save it as UTF-8.");
    readSections(lesson.files.at(lessonText), lesson);
    lesson.title = lesson.title.empty() ? lesson.name : lesson.title;
    const auto* const ending = std::ranges::find_if(answerEndings, [&](std::string_view each) {
        return each.empty() || lesson.files.contains(fmt::format("start{}", each));
    });
    lesson.kind = static_cast<Lesson::Kind>(ending - answerEndings.begin());
    if (lesson.kind == Lesson::Kind::Kernel &&
        std::ranges::count(project->sources, "solution.cl") != 1)
        return refuse("a lesson with a start.cl must name solution.cl among its `sources`.");
    for (const std::vector<Parameter>& trial : exercise->trials) {
        for (const Parameter& parameter : trial) {
            if (findNamed(project->parameters, parameter.name) == nullptr)
                return refuse(
                    fmt::format("a trial sets `{}`, which is no parameter.{}", parameter.name,
                                suggestName(parameter.name, namesOf(project->parameters))));
        }
    }
    return lesson;
}

Result<LessonFiles> withoutSolution(const Lesson& lesson) {
    if (lesson.kind == Lesson::Kind::Kernel &&
        (lesson.project.expectations.empty() ||
         std::ranges::any_of(lesson.project.expectations,
                             std::bind_front(needsSolution, std::cref(lesson)))))
        return failure("only its solution can tell what is right. Give it an `[[expect]]` that "
                       "needs no solution, or hand it out with the solution");
    LessonFiles files = lesson.files;
    std::erase_if(files, [](const auto& file) { return isSolutionFile(file.first); });
    std::string& text = files[lessonText] = fmt::format("# {}\n{}", lesson.title, lesson.text);
    for (const std::string& hint : lesson.hints)
        text += "## Hint\n" + hint;
    return files;
}

} // namespace kiln
