#pragma once

#include "common/selection.h"
#include "common/widgets.h"
#include "workflow/course.h"

#include <QButtonGroup>
#include <QScrollArea>

namespace kiln {

/// One lesson: its text, its questions, the hints so far, and how the answer was marked.
class LessonPage : public QWidget {
public:
    struct Actions {
        std::function<void(const QString& title)> showPanel;
        /// Before an answer is checked or started over: brings its file to the front.
        std::function<bool()> openAnswer;
        std::function<void()> next;
    };

    LessonPage(Course& course, Selection& selection, Actions actions);

    void present(const Lesson& lesson, bool isLast);
    void check();
    /// The last mark is no longer that of the answer as it stands.
    void outdateMark();
    void report(const QString& failure);

private:
    void addText(const std::string& markdown);
    void addQuestions();
    /// Adds those that have been asked for, and are not on show yet.
    void addHints();
    void showMark(const Marked& mark);
    void markQuestions();
    void showPassed(const QString& message);

    Course& m_course;
    Selection& m_selection;
    Actions m_actions;
    Lesson m_lesson;
    bool m_isLast = false;
    std::size_t m_hintsShown = 0;
    QScrollArea* m_scroll = new QScrollArea;
    QVBoxLayout* m_body = nullptr;
    std::vector<std::pair<QButtonGroup*, Label*>> m_questions;
    Label* m_mark = new Label;
    QPushButton* m_check;
    QPushButton* m_hint;
    QPushButton* m_next;
};

} // namespace kiln
