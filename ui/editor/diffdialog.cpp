#include "editor/diffdialog.h"

#include "editor/codeeditor.h"

#include <QDialog>
#include <QDialogButtonBox>

namespace kiln {

void reviewDiff(QWidget& window, const DiffReview& review) {
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(review.title);
    auto* summary = new Label(review.summary);
    summary->setWordWrap(true);
    auto* text = new CodeEditor(Syntax::Diff);
    text->setAccessibleName(QObject::tr("Differences"));
    text->load(review.diff);
    text->setReadOnly(true);
    text->setFocusPolicy(Qt::ClickFocus);
    text->setWrapMode(CodeEditor::WrapWord);
    text->showProblems(review.remarks);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    for (const Banner::Answer& answer : review.answers) {
        QPushButton* button = buttons->addButton(answer.text, QDialogButtonBox::AcceptRole);
        button->setDefault(&answer == review.answers.data());
        QObject::connect(button, &QPushButton::clicked, dialog, [dialog, action = answer.action] {
            dialog->accept();
            action();
        });
    }
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QVBoxLayout* layout = stack(dialog, {row({summary}, {12, 10, 12, 10}), text});
    layout->addLayout(row({buttons}, {12, 8, 12, 10}));
    dialog->resize(QSize(980, 760).boundedTo(window.size() * 0.88));
    dialog->open();
}

} // namespace kiln
