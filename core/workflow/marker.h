#pragma once

#include "lessons/assignment.h"
#include "lessons/marks.h"
#include "worker/client/pool.h"
#include "workflow/setup.h"

namespace kiln {

/// From a folder, one of Qt's resources too, or from a handout.
[[nodiscard]] tl::expected<Lesson, Diagnostics> loadLesson(const std::filesystem::path& path);
/// Makes the folders that it needs. With `keeps`, a file that exists stays as it is.
[[nodiscard]] Result<void> writeFiles(const std::filesystem::path& folder, const LessonFiles& files,
                                      bool keeps);

/// A lesson's trials on fresh random data, and what each must give.
class Marker {
public:
    /// Whatever runs an answer, confined or not.
    using Runner = std::function<Outcome<Attempts>(const Assignment&)>;

    /// It runs the lesson's own code, and no learner's.
    [[nodiscard]] static Outcome<Marker> prepare(const Lesson& lesson, const Device& device,
                                                 WorkerPool& pool, const Watch& watch);

    /// Any thread may call it.
    [[nodiscard]] Marked mark(const std::string& file, const std::string& answer,
                              const Runner& run) const;

private:
    struct Key {
        /// "With N = 1000, "
        std::string opening;
        Plan plan;
        /// For each expectation: its port, and what it asks for.
        std::vector<std::pair<std::size_t, Bytes>> expected;
        std::vector<std::pair<Demand, double>> limits;
    };

    [[nodiscard]] Outcome<void> addTrial(const Lesson& lesson,
                                         const std::shared_ptr<const Setup>& setup, Worker& worker,
                                         const Watch& watch);
    [[nodiscard]] std::optional<Failure> judge(const Attempted& attempted, std::size_t trial,
                                               Assignment assignment, const Runner& run) const;

    Assignment m_assignment;
    std::vector<Key> m_keys;
};

} // namespace kiln
