#pragma once

#include "studies/chartview.h"
#include "studies/texttable.h"
#include "workflow/studies.h"

#include <QProgressBar>
#include <QStackedLayout>

namespace kiln {

/// What a measurement found: its conclusions, over a chart and a table.
class ResultsView : public QWidget {
public:
    ResultsView();

    /// For the owner's row of controls: the choice of chart, and Export.
    [[nodiscard]] QWidget* tools() const { return m_tools; }

    void showNothing(const QString& title, const QString& reason);
    void showNote(const QString& text) {
        m_note->setText(text);
        m_note->setHidden(text.isEmpty());
    }
    void present(const Studies::Kept<Study>& study, bool stale);
    void present(const Studies::Kept<Outcome<Explanation>>& explanation, bool stale);
    [[nodiscard]] bool isUpToDate() const { return m_preparing == 0; }

private:
    struct Findings {
        QStringList conclusions;
        Diagnostics problems;
        std::vector<Chart> charts;
        TextTable::Contents table;
        QString filters;
        ChartView::Contents contents;
    };

    [[nodiscard]] static Findings findingsOf(const Studies::Kept<Study>& kept);
    /// False if it is on show already, as after most keys typed in the editor.
    [[nodiscard]] bool replaceShown(const std::shared_ptr<const void>& value, bool stale);
    void adopt(const Findings& findings, bool stale);
    void showChart();

    QStackedLayout* m_pages = new QStackedLayout(this);
    EmptyState* m_empty = new EmptyState;
    QWidget* m_tools = new QWidget;
    QComboBox* m_choice = comboBox(tr("Kind of chart"));
    QProgressBar* m_progress = new QProgressBar;
    Label* m_conclusions = new Label;
    Label* m_note = new Label({}, &Colors::dim);
    ChartView* m_chart = new ChartView;
    TextTable* m_table = new TextTable(tr("Results"));
    Findings m_findings;
    /// What is on show or about to be, and how many are being prepared.
    std::shared_ptr<const void> m_shown;
    bool m_shownStale = false;
    int m_preparing = 0;
    Background m_background;
};

/// The switch between warm and cold caches.
[[nodiscard]] QToolButton* coldCachesButton();
[[nodiscard]] Caches cachesOf(const QToolButton& button);

} // namespace kiln
