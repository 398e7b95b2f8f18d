#pragma once

#include "common/lazypanel.h"
#include "exchange/scenes.h"
#include "lab/devicediagram.h"
#include "lab/itemspage.h"
#include "lab/sliders.h"
#include "lab/timepage.h"
#include "lab/warpspage.h"
#include "launch/setupeditor.h"

namespace kiln {

/// Sliders, and four views of what they do to the open kernel.
class LabPanel : public LazyPanel {
public:
    LabPanel(Workbench& bench, SetupEditor& editor, Selection& selection);

    [[nodiscard]] Lab& lab() { return m_lab; }
    [[nodiscard]] Inspector& inspector() { return m_inspector; }
    void setInSight(bool inSight) override;

    [[nodiscard]] LabView view() const;
    /// Moves the sliders, and so runs the kernel, as soon as the lab has a set-up.
    void restore(const LabView& view);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    enum Page : std::uint8_t { Time, Items, Warps, Diagram };

    void watch();
    void turnToWanted();

    Workbench& m_bench;
    Lab m_lab;
    Inspector m_inspector;
    std::optional<LabView> m_wanted;
    QWidget* m_controls = new QWidget;
    Sliders* m_sliders;
    QPushButton* m_apply;
    QPushButton* m_reset;
    Segments* m_choice;
    QComboBox* m_kernel = comboBox(tr("Kernel to look at"));
    TimePage* m_time;
    ItemsPage* m_items;
    WarpsPage* m_warps;
    DeviceDiagram* m_diagram = new DeviceDiagram;
    EmptyState* m_invalid = new EmptyState;
    QStackedLayout* m_views;
};

} // namespace kiln
