#pragma once

#include "common/lazypanel.h"
#include "lessons/lessonpage.h"
#include "workspace/filecommands.h"

#include <QTreeWidget>

namespace kiln {

/// The list of lessons, or the one that is open.
class LessonPanel : public LazyPanel {
public:
    LessonPanel(Workbench& bench, FileCommands& files, Selection& selection,
                const std::function<void(const QString&)>& showPanel);

    /// A lesson's folder, one of its two main files, or a handout.
    void open(const std::filesystem::path& path);
    void chooseAndOpen();
    /// These act on the lesson that is open.
    /// Shows the lesson that a file belongs to, if none is open.
    void resume(const std::filesystem::path& file);
    void check();
    void handOut();
    void grade();

protected:
    void refresh() override;

private:
    void enter(std::size_t index);
    bool openAnswer();
    /// Null, with a word to the user, while the list is on show.
    [[nodiscard]] const Course::Entry* needLesson();
    void present(std::size_t index);
    void startOver();
    void showList();

    Workbench& m_bench;
    FileCommands& m_files;
    Banner* m_undo = new Banner;
    Course m_course;
    std::optional<std::size_t> m_open;
    QToolButton* m_back;
    Label* m_place = new Label({}, &Colors::dim);
    QToolButton* m_restart;
    QTreeWidget* m_list = new QTreeWidget;
    LessonPage* m_page;
};

} // namespace kiln
