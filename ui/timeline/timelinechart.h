#pragma once

#include "common/widgets.h"
#include "timeline/timelineview.h"
#include "workflow/background.h"

namespace kiln {

/// A timeline with its overview strip, its search and its legend, for Kiln's own runs and for
/// traces.
class TimelineChart : public QWidget {
public:
    TimelineChart();

    void setLanes(std::shared_ptr<const Lanes> lanes);
    void find(const QString& text) { m_query->setText(text); }
    [[nodiscard]] TimelineView& view() const { return *m_view; }
    /// The zoom buttons, for the owner's row of controls.
    [[nodiscard]] QWidget* tools() const { return m_tools; }
    [[nodiscard]] bool isUpToDate() const { return m_searches.isIdle(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void search();
    void showStatus();

    TimelineView* m_view = new TimelineView;
    QWidget* m_tools = new QWidget;
    QWidget* m_legend;
    Label* m_status = new Label({}, &Colors::dim);
    QLineEdit* m_query = new QLineEdit;
    QToolButton* m_only;
    Label* m_found = new Label({}, &Colors::dim);
    NewestOnly m_searches;
};

} // namespace kiln
