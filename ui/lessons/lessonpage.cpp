#include "lessons/lessonpage.h"

#include "lessons/markdownview.h"

#include <QRadioButton>
#include <QScrollBar>

namespace kiln {
namespace {

Label* wrappedLabel(const QString& text, const QFont& font) {
    auto* label = new Label(text);
    label->setWordWrap(true);
    label->setFont(font);
    return label;
}

/// A radio button's own text cannot wrap.
class ChoiceLabel : public Label {
public:
    ChoiceLabel(const QString& text, QAbstractButton& button) : Label(text), m_button(button) {
        setWordWrap(true);
    }

protected:
    void mousePressEvent(QMouseEvent* /*event*/) override { m_button.click(); }

private:
    QAbstractButton& m_button;
};

} // namespace

LessonPage::LessonPage(Course& course, Selection& selection, Actions actions)
    : m_course(course),
      m_selection(selection),
      m_actions(std::move(actions)),
      m_check(pushButton(tr("Check My Answer"), [this] { check(); })),
      m_hint(pushButton({},
                        [this] {
                            m_course.showHint(m_lesson);
                            addHints();
                            QTimer::singleShot(30, this, [this] {
                                m_scroll->verticalScrollBar()->triggerAction(
                                    QScrollBar::SliderToMaximum);
                            });
                        })),
      m_next(pushButton(tr("Next"), m_actions.next)) {
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_check->setFont(strongFont());
    m_check->setToolTip(
        tr("Mark it on several sizes and fresh data, with the checker on (Ctrl+Return)"));
    m_mark->setWordWrap(true);
    m_mark->setContentsMargins(12, 8, 12, 0);
    QVBoxLayout* layout = stack(this, {m_scroll});
    layout->addWidget(m_mark);
    layout->addLayout(row({m_check, m_hint, nullptr, m_next}, {10, 8, 10, 10}));
    connect(&course, &Course::marked, this, [this](const std::string& lesson, const Marked& mark) {
        if (lesson == m_lesson.name)
            showMark(mark);
    });
}

void LessonPage::present(const Lesson& lesson, bool isLast) {
    m_lesson = lesson;
    m_isLast = isLast;
    m_hintsShown = 0;
    m_questions.clear();
    auto* page = new Panel;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(12, 2, 10, 8);
    layout->addLayout(m_body = new QVBoxLayout);
    layout->addStretch(1);
    QFont large = strongFont();
    large.setPointSizeF(1.25 * large.pointSizeF());
    m_body->addWidget(wrappedLabel(qs(lesson.title), large));
    addText(lesson.text);
    addQuestions();
    m_scroll->setWidget(page);
    addHints();
    m_mark->hide();
    m_next->hide();
    if (m_course.standingIn(lesson).passed)
        showPassed(tr("You have passed this lesson."));
}

void LessonPage::addText(const std::string& markdown) {
    m_body->addWidget(new MarkdownView(qs(markdown), m_lesson.files, m_actions.showPanel));
}

void LessonPage::addQuestions() {
    for (const Question& question : m_lesson.exercise.questions) {
        m_body->addSpacing(6);
        Label* text = wrappedLabel(qs(question.text), strongFont());
        m_body->addWidget(text);
        auto* group = new QButtonGroup(text);
        for (const std::string& choice : question.choices) {
            auto* button = new QRadioButton;
            button->setAccessibleName(qs(choice));
            group->addButton(button, static_cast<int>(group->buttons().size()));
            QHBoxLayout* line = row({button, new ChoiceLabel(qs(choice), *button)}, {});
            line->setStretch(1, 1);
            m_body->addLayout(line);
        }
        m_body->addWidget(m_questions.emplace_back(group, wrappedLabel({}, font())).second);
        m_questions.back().second->hide();
    }
}

void LessonPage::addHints() {
    const std::string* solution = m_lesson.solution();
    const std::size_t hints = m_lesson.hints.size();
    const std::size_t all = hints + (solution != nullptr ? 1 : 0);
    for (; m_hintsShown < std::min(all, m_course.standingIn(m_lesson).hints); ++m_hintsShown)
        addText(m_hintsShown < hints
                    ? "## Hint " + std::to_string(m_hintsShown + 1) + "\n" +
                          m_lesson.hints[m_hintsShown]
                    : "## Solution\n````\n" + *solution + "\n````\n" + m_lesson.explanation);
    m_hint->setText(m_hintsShown < hints ? tr("Hint") : tr("Solution"));
    m_hint->setVisible(m_hintsShown < all);
}

void LessonPage::check() {
    markQuestions();
    if (m_lesson.kind == Lesson::Kind::Questions || !m_actions.openAnswer())
        return;
    m_mark->hide();
    m_course.check(m_lesson);
}

void LessonPage::markQuestions() {
    std::vector<std::size_t> choices;
    choices.reserve(m_questions.size());
    for (const auto& [group, remark] : m_questions)
        choices.push_back(static_cast<std::size_t>(group->checkedId()));
    const std::vector<bool> right = m_course.answer(m_lesson, choices);
    for (std::size_t index = 0; index < right.size(); ++index) {
        Label& remark = *m_questions[index].second;
        remark.setText(right[index]
                           ? tr("Right. %1").arg(qs(m_lesson.exercise.questions[index].why))
                       : m_questions[index].first->checkedId() < 0 ? tr("Choose one.")
                                                                   : tr("Not that one."));
        remark.setColor(right[index] ? &Colors::good : &Colors::bad);
        remark.show();
    }
    if (const auto wrong = std::ranges::find(right, false); wrong != right.end()) {
        report(tr("%1 of %2 are right.").arg(std::ranges::count(right, true)).arg(right.size()));
        QTimer::singleShot(30, m_questions[wrong - right.begin()].second,
                           [this, remark = m_questions[wrong - right.begin()].second] {
                               m_scroll->ensureWidgetVisible(remark);
                           });
    } else if (m_lesson.kind == Lesson::Kind::Questions) {
        showPassed(tr("All are right."));
    }
}

void LessonPage::report(const QString& failure) {
    m_mark->setText(failure);
    m_mark->setColor(&Colors::bad);
    m_mark->show();
}

void LessonPage::outdateMark() {
    if (const QString since = tr("Changed since. ");
        m_questions.empty() && !m_mark->text().startsWith(since)) {
        m_mark->setText(since + m_mark->text());
        m_mark->setColor(&Colors::dim);
    }
}

void LessonPage::showPassed(const QString& message) {
    report(message);
    m_mark->setColor(&Colors::good);
    m_next->setVisible(!m_isLast);
}

void LessonPage::showMark(const Marked& mark) {
    if (mark.status == Status::Ok)
        return showPassed(
            tr("Passed, in %1 on fresh data.").arg(qs(counted(mark.trials, "trial"))));
    const Diagnostic reason = mark.diagnostics.empty()
                                  ? Diagnostic{.message = std::string(mark.word())}
                                  : mark.diagnostics.front();
    report((reason.location.line != 0 ? tr("Not yet. Line %1: ").arg(reason.location.line)
                                      : tr("Not yet. ")) +
           sentence(reason.message));
    if (reason.location.line != 0)
        Q_EMIT m_selection.revealRequested({.location = reason.location});
}

} // namespace kiln
