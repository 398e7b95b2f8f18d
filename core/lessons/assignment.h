#pragma once

#include "lessons/lesson.h"
#include "plan/outcome.h"

// What goes to the side that runs a learner's answer, and what comes back. That side is not
// trusted, so it gets no expected value and nothing of the solution.
namespace kiln {

/// A buffer, known by where a kernel first takes it: an answer may name it otherwise.
struct Port {
    std::size_t step = 0;
    std::size_t argument = 0;
    /// The solution's name for the argument, and for a script NumPy's for its type.
    std::string name;
    std::string type;
    Extent shape;
    std::uint64_t bytes = 0;
    /// Empty where the lesson gives it no fill.
    Bytes start;
    bool wanted = false;
    /// Whether it starts with no contents at all, which an answer may not take for zeros.
    bool unwritten = false;
};

struct AssignedTrial {
    /// The lesson's project at this size, with arguments in the kernels' order and no contents.
    std::string project;
    /// For a script, the program that it is to build.
    std::string source;
    std::vector<Port> ports;
};

struct Assignment {
    Lesson::Kind kind = Lesson::Kind::Kernel;
    /// The answer, under `answerName`, and the sources and headers beside it.
    LessonFiles files;
    std::string answerName;
    std::vector<AssignedTrial> trials;
    bool recordsGroup = false;
    Nanoseconds timeLimit{};
    /// In place of results: who writes this element of this port in the first trial.
    std::optional<std::pair<std::size_t, std::uint64_t>> writerOf;
};

/// What a demand measures, and where that is worst.
struct Figure {
    double value = 0;
    std::string where;
    std::uint32_t line = 0;
};

/// How one trial went. Files are named as in the assignment.
struct Attempted {
    Status status = Status::Ok;
    Diagnostics diagnostics;
    /// One for each port; empty unless it is wanted.
    std::vector<Bytes> results;
    std::array<Figure, demandNames.size()> figures;
    /// The global id that `writerOf` asks for, and the line of its store.
    Extent writer;
    std::uint32_t writerLine = 0;
};

/// The trials up to the first that does not run cleanly.
using Attempts = std::vector<Attempted>;

[[nodiscard]] std::string encode(const Assignment& assignment);
[[nodiscard]] std::string encode(const Attempts& attempts);
[[nodiscard]] Result<Assignment> decodeAssignment(std::string_view text);
/// It takes any bytes at all.
[[nodiscard]] Result<Attempts> decodeAttempts(std::string_view text);

} // namespace kiln
