#pragma once

#include "project/exercise.h"

#include <filesystem>
#include <map>

namespace kiln {

/// Contents by path from the lesson's folder.
using LessonFiles = std::map<std::string, std::string>;

constexpr std::size_t mostLessonFiles = 200;
constexpr std::uint64_t largestLesson = std::uint64_t{64} << 20;
constexpr auto lessonText = "lesson.md";
constexpr auto lessonProject = "lesson.kiln.toml";
/// A source with reference kernels. Learners get it, but an answer is marked without it.
constexpr auto lessonReference = "reference.cl";
/// In a handout whose start file does not have them, the solution's kernels without their bodies.
constexpr auto lessonSignatures = "signatures.cl";

struct Lesson {
    /// What the learner hands in; by which of `start.cl`, `start.kiln.toml` and `start.py` there
    /// is.
    enum class Kind : std::uint8_t { Kernel, Setup, Script, Questions };

    /// Of its folder: "05-square".
    std::string name;
    LessonFiles files;
    Kind kind = Kind::Questions;
    std::string title;
    /// In Markdown: what comes before the hints, each hint, and what is said of the solution.
    std::string text;
    std::vector<std::string> hints;
    std::string explanation;
    Project project;
    Exercise exercise;

    /// ".cl", ".kiln.toml" or ".py"; empty for questions.
    [[nodiscard]] std::string ending() const;
    /// Null if it was handed out without one.
    [[nodiscard]] const std::string* solution() const;
    /// The names that a learner's copies have: "square.cl" and "square.kiln.toml".
    [[nodiscard]] std::string answerName() const;
    [[nodiscard]] std::string projectName() const;
    /// What a learner starts with. It has nothing of the solution.
    [[nodiscard]] LessonFiles workingFiles() const;
};

/// A failure's diagnostics name their files by path from the lesson's folder.
[[nodiscard]] tl::expected<Lesson, Diagnostics> readLesson(std::string name, LessonFiles files);

/// The lesson less its solution, if it can still be marked so.
[[nodiscard]] Result<LessonFiles> withoutSolution(const Lesson& lesson);

} // namespace kiln
