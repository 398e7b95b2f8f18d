#pragma once

#include "common/widgets.h"
#include "workflow/capture.h"

#include <QDialog>

namespace kiln {

/// Asks what to run, and where. A command that came with a trace file runs only from here.
class CaptureDialog : public QDialog {
public:
    /// With a wanted launch, it also asks where the project is to go.
    CaptureDialog(QWidget* parent, CaptureRequest proposal,
                  std::function<void(const CaptureRequest&)> onAccepted);

    void accept() override;

private:
    CaptureRequest m_request;
    std::function<void(const CaptureRequest&)> m_onAccepted;
    QLineEdit* m_command = new QLineEdit;
    QLineEdit* m_folder = new QLineEdit;
    QLineEdit* m_into = new QLineEdit(this);
    Label* m_problem = new Label({}, &Colors::bad);
};

} // namespace kiln
