#pragma once

#include "common/lazypanel.h"
#include "editor/codeeditor.h"
#include "studies/chartview.h"
#include "studies/texttable.h"
#include "workflow/historykeeper.h"
#include "workflow/studies.h"

#include <QStackedWidget>

namespace kiln {

/// The project's runs, the newest first: their times, and what changed between them.
class HistoryPanel : public LazyPanel {
public:
    /// `showFile` gives a file a tab.
    HistoryPanel(Workbench& bench, HistoryKeeper& history, Studies& studies,
                 std::function<void(const std::filesystem::path&)> showFile);

    [[nodiscard]] bool isUpToDate() const override {
        return LazyPanel::isUpToDate() && m_reading == 0;
    }

protected:
    void refresh() override;

private:
    void adopt(const HistoryKeeper::Listing& listing);
    /// Positions among the runs, the oldest first.
    [[nodiscard]] std::vector<std::size_t> selected() const;
    void showSelection();
    void restore();

    Workbench& m_bench;
    HistoryKeeper& m_history;
    std::function<void(const std::filesystem::path&)> m_showFile;
    HistoryKeeper::Listing m_listing;
    /// It stays selected, though restoring may add an entry.
    History::Id m_restored;
    int m_reading = 0;
    QPushButton* m_pin;
    QPushButton* m_compare;
    QPushButton* m_restore;
    Segments* m_view;
    Label* m_note = new Label({}, &Colors::dim);
    TextTable* m_table = new TextTable(tr("Runs"));
    QStackedWidget* m_details = new QStackedWidget;
    ChartView* m_chart = new ChartView;
    CodeEditor* m_changes = new CodeEditor(Syntax::Diff);
};

} // namespace kiln
