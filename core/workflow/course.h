#pragma once

#include "lessons/progress.h"
#include "workflow/grading.h"
#include "workflow/workbench.h"

namespace kiln {

/// The lessons, the learner's copies of their files, and how far the learner has come.
class Course : public QObject {
    Q_OBJECT
public:
    struct Entry {
        Lesson lesson;
        std::filesystem::path path;
    };

    /// `bundled` is a folder of lessons.
    Course(Workbench& bench, std::filesystem::path bundled);

    /// The bundled ones, and then those that were added.
    [[nodiscard]] const std::vector<Entry>& entries();
    /// Gives its position. A handout is kept for later starts; a folder is read afresh each time.
    [[nodiscard]] Result<std::size_t> add(const std::filesystem::path& path);

    [[nodiscard]] static std::filesystem::path folderOf(const Lesson& lesson);
    /// Makes the learner's copies, and gives the file to open. A copy that the learner has changed
    /// stays; any other follows the lesson.
    [[nodiscard]] Result<std::filesystem::path> begin(const Lesson& lesson);
    /// Gives the copies their first texts, as unsaved edits. Returns the texts that they had.
    UnsavedFiles startOver(const Lesson& lesson);
    /// The position of the lesson that a file is the learner's copy of.
    [[nodiscard]] std::optional<std::size_t> lessonOf(const std::filesystem::path& file);

    [[nodiscard]] Standing standingIn(const Lesson& lesson);
    void showHint(const Lesson& lesson);
    /// Saves the answer, and marks it as the workbench's job.
    void check(const Lesson& lesson);
    /// Takes the position of a choice for each question, and says which are right.
    std::vector<bool> answer(const Lesson& lesson, std::span<const std::size_t> choices);
    /// Marks a class's files, as the workbench's job.
    void grade(const Entry& entry, const std::vector<std::filesystem::path>& files);

Q_SIGNALS:
    void progressed();
    void marked(const std::string& lesson, const kiln::Marked& mark);
    void grading(std::size_t done, std::size_t all);
    void graded(const kiln::Outcome<std::vector<kiln::Marked>>& marks);
    void failed(const std::string& reason);

private:
    void change(const std::string& lesson, const std::function<void(Standing&)>& edit);

    Workbench& m_bench;
    std::filesystem::path m_bundled;
    std::vector<Entry> m_entries;
    std::optional<Progress> m_progress;
};

} // namespace kiln
