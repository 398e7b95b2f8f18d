#include "traces/capturedialog.h"

#include "workflow/commandline.h"
#include "workflow/workspace.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>

namespace kiln {

CaptureDialog::CaptureDialog(QWidget* parent, CaptureRequest proposal,
                             std::function<void(const CaptureRequest&)> onAccepted)
    : QDialog(parent), m_request(std::move(proposal)), m_onAccepted(std::move(onAccepted)) {
    const auto& wanted = m_request.wanted;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(wanted ? tr("Extract a Launch") : tr("Capture a Program"));
    auto* form = new QFormLayout(this);
    auto* purpose = new Label(
        wanted ? tr("Kiln runs the program again, and makes launch %1 of %2 into a project, with "
                    "its arguments, its buffers and its results.")
                     .arg(wanted->number)
                     .arg(qs(wanted->kernel))
               : tr("Kiln runs the program as it is, and records its OpenCL calls and commands."),
        &Colors::dim);
    purpose->setWordWrap(true);
    form->addRow(purpose);
    const auto addField = [&](const QString& name, QLineEdit* field, const QString& text,
                              const std::function<QString()>& choose) {
        field->setText(text);
        field->setAccessibleName(name);
        field->setMinimumWidth(420);
        form->addRow(name, row({field, iconButton("open", tr("Choose…"),
                                                  [field, choose] {
                                                      if (const QString chosen = choose();
                                                          !chosen.isEmpty())
                                                          field->setText(chosen);
                                                  })},
                               {}));
    };
    const auto chooseFolder = [this] {
        return QFileDialog::getExistingDirectory(this, tr("Folder"), m_folder->text());
    };
    addField(tr("Command"), m_command, qs(commandLineOf(m_request.command)), [this] {
        const QString program = QFileDialog::getOpenFileName(this, tr("Program"), m_folder->text());
        return program.isEmpty() ? program : qs(commandLineOf({toPath(program)}));
    });
    addField(tr("Run in"), m_folder, toQString(m_request.folder), chooseFolder);
    wanted ? addField(tr("Project's folder"), m_into, toQString(wanted->folder), chooseFolder)
           : m_into->hide();
    m_command->setPlaceholderText(tr("./solver --steps 100, or python3 script.py"));
    m_command->setFocus();
    m_problem->setWordWrap(true);
    m_problem->setMinimumHeight(2 * fontMetrics().height());
    form->addRow(m_problem);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    buttons->addButton(wanted ? tr("Extract") : tr("Capture"), QDialogButtonBox::AcceptRole)
        ->setDefault(true);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void CaptureDialog::accept() {
    m_request.folder = toPath(QFileInfo(m_folder->text()).absoluteFilePath());
    if (m_request.wanted)
        m_request.wanted->folder = (m_request.folder / toPath(m_into->text())).lexically_normal();
    const auto ready =
        wordsOf(m_command->text().toStdString()).and_then([this](std::vector<std::string> words) {
            m_request.command = std::move(words);
            return checkRequest(m_request);
        });
    if (!ready)
        return m_problem->setText(sentence(ready.error()));
    QDialog::accept();
    m_onAccepted(m_request);
}

} // namespace kiln
