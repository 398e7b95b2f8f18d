#pragma once

#include "common/lazypanel.h"
#include "common/selection.h"
#include "workflow/workbench.h"

#include <QListWidget>

namespace kiln {

/// Every problem, the worst first. Choosing one goes to its cause.
class ProblemsPanel : public LazyPanel {
public:
    ProblemsPanel(Workbench& bench, Selection& selection);

protected:
    void refresh() override;

private:
    Workbench& m_bench;
    QListWidget* m_list = new QListWidget;
    Diagnostics m_shown;
};

} // namespace kiln
