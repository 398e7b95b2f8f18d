#pragma once

#include "common/widgets.h"
#include "launch/setupeditor.h"

#include <QToolBar>

namespace kiln {

/// The device, the kernel, Run and Stop, and the verdict.
class RunBar : public QToolBar {
public:
    RunBar(Workbench& bench, SetupEditor& editor, QAction* run, QAction* stop);

private:
    void showDevices();
    void showKernels();
    void showState();
    void pickKernel(const std::string& name);

    Workbench& m_bench;
    SetupEditor& m_editor;
    QComboBox* m_devices = comboBox(tr("Device"));
    QComboBox* m_kernels = comboBox(tr("Kernel"));
    QToolButton* m_mark = new QToolButton;
    Label* m_verdict = new Label;
};

} // namespace kiln
