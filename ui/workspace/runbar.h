#pragma once

#include "common/widgets.h"
#include "launch/setupeditor.h"

#include <QToolBar>

namespace kiln {

struct RunActions {
    QAction* run;
    QAction* stop;
    QAction* check;
    QAction* debug;
    QAction* compare;
    QAction* tune;
    QAction* explain;
    QAction* live;
};

/// The device, the kernel, what can be done with them, and the verdict.
class RunBar : public QToolBar {
public:
    RunBar(Workbench& bench, SetupEditor& editor, const RunActions& actions);

private:
    void showDevices();
    void showKernels();
    void showState();
    void showReport(const RunReport& report);
    void showCheck(const CheckReport& report);
    void present(const QString& text, const char* mark, QColor Colors::* color,
                 const QString& tip = {});
    void pickKernel(const std::string& name);

    Workbench& m_bench;
    SetupEditor& m_editor;
    QComboBox* m_devices = comboBox(tr("Device"));
    QComboBox* m_kernels = comboBox(tr("Kernel"));
    QToolButton* m_mark = new QToolButton;
    Label* m_verdict = new Label;
};

} // namespace kiln
