#pragma once

#include "common/selection.h"
#include "common/widgets.h"
#include "lab/warpview.h"
#include "workflow/inspector.h"

#include <QListWidget>
#include <QSpinBox>

namespace kiln {

/// What each access and branch of the recorded group would cost a GPU, and the pattern of the one
/// on the caret's line.
class WarpsPage : public QWidget {
public:
    WarpsPage(Inspector& inspector, Selection& selection);

    [[nodiscard]] QWidget* tools() const { return m_tools; }
    void refresh();

private:
    void followCaret();
    void showRequest();

    Inspector& m_inspector;
    Selection& m_selection;
    std::shared_ptr<const GroupView> m_group;
    QWidget* m_tools = new QWidget;
    QComboBox* m_width = comboBox(tr("Work-items in a warp"));
    Label* m_model = new Label({}, &Colors::dim);
    QListWidget* m_sites = new QListWidget;
    QSpinBox* m_warp = new QSpinBox;
    QSpinBox* m_visit = new QSpinBox;
    Label* m_verdict = new Label;
    WarpView* m_view = new WarpView;
};

} // namespace kiln
