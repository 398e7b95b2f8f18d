#pragma once

#include "studies/chartview.h"
#include "workflow/lab.h"

namespace kiln {

/// The kernel's time along the slider that was moved last.
class TimePage : public QWidget {
public:
    TimePage(Workbench& bench, Lab& lab);

    [[nodiscard]] QWidget* tools() const { return m_tools; }
    [[nodiscard]] const std::optional<Chart>& chart() const { return m_chart->chart(); }
    void refresh();

private:
    void showDevices();
    void record();

    Workbench& m_bench;
    Lab& m_lab;
    QWidget* m_tools = new QWidget;
    QComboBox* m_second = comboBox(tr("A second device"));
    Label* m_result = new Label;
    Label* m_note = new Label({}, &Colors::dim);
    ChartView* m_chart = new ChartView;
};

} // namespace kiln
