#pragma once

#include "common/lazypanel.h"
#include "studies/resultsview.h"

namespace kiln {

/// Sets the kernels beside what their device can do.
class WhyPanel : public LazyPanel {
public:
    WhyPanel(Workbench& bench, Studies& studies);

    void start() { m_studies.explain(cachesOf(*m_cold)); }

protected:
    void refresh() override;

private:
    Workbench& m_bench;
    Studies& m_studies;
    QToolButton* m_cold = coldCachesButton();
    ResultsView* m_results = new ResultsView;
};

} // namespace kiln
