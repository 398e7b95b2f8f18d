#pragma once

#include "studies/texttable.h"
#include "workflow/course.h"

#include <QDialog>

namespace kiln {

/// Follows the grading that has just begun, and shows its marks. It deletes itself when closed.
class GradeDialog : public QDialog {
public:
    GradeDialog(QWidget* parent, Workbench& bench, Course& course, const QString& lesson,
                std::size_t answers);

private:
    void adopt(const Outcome<std::vector<Marked>>& marks);
    void exportMarks();

    std::vector<Marked> m_marks;
    QList<QMetaObject::Connection> m_following;
    Label* m_state = new Label;
    TextTable* m_table = new TextTable(tr("Marks"));
    QPushButton* m_export;
};

} // namespace kiln
