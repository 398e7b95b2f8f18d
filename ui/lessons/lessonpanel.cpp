#include "lessons/lessonpanel.h"

#include "data/files.h"
#include "lessons/gradedialog.h"
#include "lessons/handout.h"
#include "workflow/handingout.h"

#include <QFileDialog>

namespace kiln {

LessonPanel::LessonPanel(Workbench& bench, FileCommands& files, Selection& selection,
                         const std::function<void(const QString&)>& showPanel)
    : m_bench(bench),
      m_files(files),
      m_course(bench, ":/lessons"),
      m_back(iconButton("left", tr("All lessons"),
                        [this] {
                            m_open.reset();
                            invalidate();
                        })),
      m_restart(iconButton("rescan", tr("Start over"), [this] { startOver(); })),
      m_page(new LessonPage(
          m_course, selection,
          {showPanel, [this] { return openAnswer(); }, [this] { enter(*m_open + 1); }})) {
    setMinimumWidth(120);
    connect(&bench.workspace(), &Workspace::textChanged, this,
            [this](const std::filesystem::path& file) {
                if (m_open && m_course.lessonOf(file) == m_open)
                    m_page->outdateMark();
            });
    m_list->setAccessibleName(tr("Lessons"));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setHeaderHidden(true);
    m_list->setIndentation(6);
    m_list->setRootIsDecorated(false);
    m_list->setItemsExpandable(false);
    m_list->setSelectionMode(QAbstractItemView::NoSelection);
    QVBoxLayout* layout =
        stack(content(),
              {row({m_back, m_place, nullptr, m_restart}, {8, 4, 6, 2}), m_undo, m_list, m_page});
    layout->setStretchFactor(m_list, 1);
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_list, signal, this, [this](const QTreeWidgetItem* item) {
            if (item->parent() != nullptr)
                enter(item->data(0, Qt::UserRole).toULongLong());
        });
    }
    connect(&m_course, &Course::progressed, this, &LazyPanel::invalidate);
    connect(&m_course, &Course::failed, this,
            [this](const std::string& reason) { m_files.report(sentence(reason)); });
    connect(&m_course, &Course::grading, this, [this, &bench](std::size_t done, std::size_t all) {
        if (done == 0)
            (new GradeDialog(this, bench, m_course, qs(m_course.entries()[*m_open].lesson.title),
                             all))
                ->show();
    });
}

void LessonPanel::open(const std::filesystem::path& path) {
    m_course.add(path)
        .map([this](std::size_t index) { enter(index); })
        .or_else([this](const std::string& reason) { m_files.report(sentence(reason)); });
}

void LessonPanel::chooseAndOpen() {
    const QString name = QFileDialog::getOpenFileName(
        this, tr("Open Lesson"), {}, tr("Lessons (*.kilnlesson *.zip lesson.md lesson.kiln.toml)"));
    if (!name.isEmpty())
        open(toPath(name));
}

void LessonPanel::enter(std::size_t index) {
    present(index);
    openAnswer();
}

void LessonPanel::present(std::size_t index) {
    m_open = index;
    m_undo->hide();
    m_page->present(m_course.entries()[index].lesson, index + 1 == m_course.entries().size());
    invalidate();
}

void LessonPanel::resume(const std::filesystem::path& file) {
    if (const auto index = m_open ? std::nullopt : m_course.lessonOf(file))
        present(*index);
}

void LessonPanel::startOver() {
    if (!openAnswer())
        return;
    present(*m_open);
    if (const UnsavedFiles earlier = m_course.startOver(m_course.entries()[*m_open].lesson);
        !earlier.empty())
        m_undo->present(Severity::Note, tr("You start afresh."),
                        {{tr("Undo"), [this, earlier] {
                              for (const auto& [file, text] : earlier)
                                  m_bench.workspace().setText(file, text);
                          }}});
}

bool LessonPanel::openAnswer() {
    const auto file = m_course.begin(m_course.entries()[*m_open].lesson);
    if (!file) {
        m_page->report(sentence(file.error()));
        return false;
    }
    Q_EMIT m_files.aboutToSave();
    m_files.open(*file);
    return true;
}

const Course::Entry* LessonPanel::needLesson() {
    if (!m_open)
        m_files.report(tr("Open a lesson first."));
    return m_open ? &m_course.entries()[*m_open] : nullptr;
}

void LessonPanel::check() {
    if (needLesson() != nullptr)
        m_page->check();
}

void LessonPanel::handOut() {
    const Course::Entry* entry = needLesson();
    const QString without = tr("Without the solution (*.kilnlesson)");
    QString kind = without;
    const QString name = entry == nullptr
                             ? QString()
                             : QFileDialog::getSaveFileName(
                                   this, tr("Hand Out"), qs(entry->lesson.name) + qs(handoutEnding),
                                   without + ";;" + tr("With the solution (*.kilnlesson)"), &kind);
    if (name.isEmpty())
        return;
    const auto written =
        handoutOf(entry->lesson, kind != without).and_then([&](const std::string& bytes) {
            return writeFile(toPath(name), bytes);
        });
    if (!written)
        m_files.report(tr("Cannot hand out this lesson: %1.").arg(qs(written.error())));
}

void LessonPanel::grade() {
    const Course::Entry* entry = needLesson();
    std::vector<std::filesystem::path> answers;
    for (const QString& name :
         entry == nullptr ? QStringList()
                          : QFileDialog::getOpenFileNames(
                                this, tr("Answers to Grade"), m_files.startingFolder(),
                                tr("Answers (*%1);;All files (*)").arg(qs(entry->lesson.ending()))))
        answers.push_back(toPath(name));
    if (!answers.empty() && openAnswer())
        m_course.grade(*entry, answers);
}

void LessonPanel::showList() {
    m_list->clear();
    std::size_t passed = 0;
    QTreeWidgetItem* part = nullptr;
    for (std::size_t index = 0; const auto& [lesson, path] : m_course.entries()) {
        if (const QString title =
                lesson.exercise.part.empty() ? tr("Your lessons") : qs(lesson.exercise.part);
            part == nullptr || part->text(0) != title) {
            part = new QTreeWidgetItem(m_list, {title});
            part->setFont(0, strongFont());
        }
        const bool done = m_course.standingIn(lesson).passed;
        auto* item =
            new QTreeWidgetItem(part, {QString("%1. %2").arg(index + 1).arg(qs(lesson.title))});
        item->setData(0, Qt::UserRole, qulonglong{index++});
        item->setIcon(0, done ? icon("correct", &Colors::good) : icon("file", &Colors::dim));
        passed += done ? 1 : 0;
    }
    m_list->expandAll();
    m_place->setText(tr("%1 of %2 passed").arg(passed).arg(m_course.entries().size()));
}

void LessonPanel::refresh() {
    showContent();
    for (QWidget* widget : std::initializer_list<QWidget*>{m_back, m_restart, m_page})
        widget->setVisible(m_open.has_value());
    m_list->setVisible(!m_open);
    if (!m_open)
        return showList();
    m_place->setText(tr("Lesson %1 · %2")
                         .arg(*m_open + 1)
                         .arg(qs(m_course.entries()[*m_open].lesson.exercise.part)));
}

} // namespace kiln
