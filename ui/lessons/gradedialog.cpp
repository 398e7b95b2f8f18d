#include "lessons/gradedialog.h"

#include "data/files.h"

#include <QFileDialog>

namespace kiln {

GradeDialog::GradeDialog(QWidget* parent, Workbench& bench, Course& course, const QString& lesson,
                         std::size_t answers)
    : QDialog(parent), m_export(pushButton(tr("Export CSV…"), [this] { exportMarks(); })) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Marks for “%1”").arg(lesson));
    resize(std::max(960, parent->window()->width() * 9 / 10), 440);
    m_state->setWordWrap(true);
    m_state->setText(tr("Marking %1, each in a sandbox…").arg(qs(counted(answers, "answer"))));
    m_export->setEnabled(false);
    QHBoxLayout* head = row({m_state, m_export}, {12, 8, 8, 8});
    head->setStretch(0, 1);
    stack(this, {head, m_table});
    m_following = {connect(&course, &Course::grading, this,
                           [this](std::size_t done, std::size_t all) {
                               m_state->setText(tr("Marked %1 of %2…").arg(done).arg(all));
                           }),
                   connect(&course, &Course::graded, this, &GradeDialog::adopt),
                   connect(&bench, &Workbench::jobDropped, this, [this] {
                       adopt(fail(Status::Stopped, Code::Usage, "grading was stopped."));
                   })};
}

void GradeDialog::adopt(const Outcome<std::vector<Marked>>& marks) {
    for (const QMetaObject::Connection& connection : std::exchange(m_following, {}))
        disconnect(connection);
    if (!marks) {
        m_state->setColor(&Colors::bad);
        return m_state->setText(marks.error().diagnostics.empty()
                                    ? QString()
                                    : sentence(marks.error().diagnostics.front().message));
    }
    m_marks = *marks;
    TextTable::Contents contents{{}, "<<<><"};
    for (std::size_t index = 0; index < m_marks.size(); ++index) {
        m_marks[index].file = std::filesystem::path(m_marks[index].file).filename();
        if (m_marks[index].status == Status::Ok)
            contents.inks[index] = &Colors::good;
    }
    contents.rows = tableOf(m_marks);
    m_state->setText(tr("%1 of %2 passed.").arg(contents.inks.size()).arg(m_marks.size()));
    m_table->setContents(std::move(contents));
    m_export->setEnabled(true);
}

void GradeDialog::exportMarks() {
    const QString name =
        QFileDialog::getSaveFileName(this, tr("Export Marks"), "marks.csv", tr("Tables (*.csv)"));
    if (name.isEmpty())
        return;
    const auto written = writeFile(toPath(name), csvOf(m_marks));
    m_state->setText(written ? tr("Wrote %1").arg(name)
                             : tr("Cannot write %1: %2.").arg(name, qs(written.error())));
}

} // namespace kiln
