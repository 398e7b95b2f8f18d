#pragma once

#include "common/lazypanel.h"
#include "common/selection.h"
#include "timeline/eventtable.h"
#include "timeline/timelinechart.h"
#include "workflow/workbench.h"

#include <QTableView>

namespace kiln {

/// Where the time went: the costs of the last run, its timeline, and the events as a table.
class TimelinePanel : public LazyPanel {
public:
    TimelinePanel(Workbench& bench, Selection& selection);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showCosts(const RunReport& report);

    Workbench& m_bench;
    Segments* m_pass;
    QBoxLayout* m_top;
    QHBoxLayout* m_costs = row({}, {});
    TimelineChart* m_chart = new TimelineChart;
    TimelineView* m_view = &m_chart->view();
    QTableView* m_table = new QTableView;
    EventTable* m_events = new EventTable(this);
    std::shared_ptr<const Timeline> m_shown;
};

} // namespace kiln
