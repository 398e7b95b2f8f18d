#pragma once

#include "common/banner.h"
#include "common/lazypanel.h"
#include "debugger/cellgrid.h"
#include "debugger/debugcommands.h"

#include <QSlider>
#include <QTreeWidget>

namespace kiln {

/// The recorded group at one moment: a work-item's variables, one of them across the group, and
/// local memory.
class DebugPanel : public LazyPanel {
public:
    DebugPanel(Workbench& bench, DebugSession& session, const DebugCommands& commands);

protected:
    void refresh() override;

private:
    [[nodiscard]] QLayout* controls(const DebugCommands& commands);
    void showPlace(const check::Debugger& debugger);
    void showVariables(const check::Debugger& debugger);
    void showLocalMemory(const check::Debugger& debugger);
    /// Goes to what the field that was edited names.
    void choose(const QWidget* edited);

    Workbench& m_bench;
    DebugSession& m_session;
    /// The variable that the user picked; while it is not in scope, the newest is shown.
    QString m_picked;

    QSlider* m_slider = new QSlider(Qt::Horizontal);
    Label* m_launchLabel = new Label(tr("Launch"), &Colors::dim);
    QLineEdit* m_launch = new QLineEdit;
    QLineEdit* m_group = new QLineEdit;
    QLineEdit* m_item = new QLineEdit;
    Banner* m_notice = new Banner;
    Label* m_calls = new Label;
    QTreeWidget* m_variables = new QTreeWidget;
    Label* m_acrossTitle = new Label;
    CellGrid* m_across = new CellGrid(tr("Across the group"));
    QWidget* m_localPart = new QWidget;
    QComboBox* m_arrays = comboBox(tr("Local array"));
    Label* m_localNote = new Label({}, &Colors::dim);
    CellGrid* m_local = new CellGrid(tr("Local memory"));
};

} // namespace kiln
