#pragma once

#include "common/lazypanel.h"
#include "common/tickmenu.h"
#include "exchange/scenes.h"
#include "studies/resultsview.h"

#include <set>

class QMenu;

namespace kiln {

/// Sets devices, kernels and variants side by side, at one size or over many.
class ComparePanel : public LazyPanel {
public:
    ComparePanel(Workbench& bench, Studies& studies);

    void start();
    [[nodiscard]] CompareView view() const;
    /// Compares as `wanted` says once the project has been read, unless that is on show already.
    void restore(const CompareView& wanted);
    [[nodiscard]] bool isUpToDate() const override {
        return LazyPanel::isUpToDate() && m_results->isUpToDate();
    }

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool takesPart(const Device& device) const;
    [[nodiscard]] std::vector<std::string> chosenKernels() const;
    void fillDevices(TickMenu& menu);
    void fillKernels(TickMenu& menu);
    void showRanges();
    void suggestSizes();
    void turnToWanted();

    Workbench& m_bench;
    Studies& m_studies;
    bool m_showsRecorded = true;
    std::optional<CompareView> m_wanted;
    /// That of the latest comparison.
    CompareView m_started;
    /// Where the user has said so, whether a device takes part.
    std::map<std::string, bool> m_devices;
    std::set<std::string> m_kernels;
    QComboBox* m_range = comboBox(tr("Range"));
    /// After "one size" and before "cores", the parameters that `m_range` lists.
    std::vector<std::string> m_parameters;
    QLineEdit* m_sizes = new QLineEdit;
    QToolButton* m_cold = coldCachesButton();
    ResultsView* m_results = new ResultsView;
};

} // namespace kiln
