#pragma once

#include "common/lazypanel.h"
#include "launch/setupeditor.h"
#include "studies/resultsview.h"

#include <QSpinBox>

namespace kiln {

/// Searches for the fastest configuration, and applies it.
class TunePanel : public LazyPanel {
public:
    TunePanel(Workbench& bench, Studies& studies, SetupEditor& editor);

    void start(bool resumes = false);
    [[nodiscard]] bool isUpToDate() const override {
        return LazyPanel::isUpToDate() && m_results->isUpToDate();
    }

protected:
    void refresh() override;

private:
    /// The other devices of the selected one's kind.
    [[nodiscard]] std::vector<Device> twins() const;
    void applyWinner();

    Workbench& m_bench;
    Studies& m_studies;
    SetupEditor& m_editor;
    QSpinBox* m_budget = new QSpinBox;
    QToolButton* m_cold = coldCachesButton();
    QToolButton* m_spread;
    QPushButton* m_resume;
    QPushButton* m_apply;
    ResultsView* m_results = new ResultsView;
};

} // namespace kiln
