#include "studies/historypanel.h"

#include "common/halves.h"
#include "exchange/studycharts.h"

#include <QDateTime>

namespace kiln {

HistoryPanel::HistoryPanel(Workbench& bench, HistoryKeeper& history, Studies& studies,
                           std::function<void(const std::filesystem::path&)> showFile)
    : m_bench(bench),
      m_history(history),
      m_showFile(std::move(showFile)),
      m_pin(pushButton({},
                       [this] {
                           const std::size_t run = selected().back();
                           m_history.pin(m_listing.baseline == run
                                             ? std::nullopt
                                             : std::optional(m_listing.runs[run].time));
                       })),
      m_compare(pushButton(tr("Compare with Baseline"),
                           [this, &studies] {
                               studies.compare({.baseline = m_listing.runs[*m_listing.baseline]});
                           })),
      m_restore(pushButton(tr("Restore"), [this] { restore(); })),
      m_view(new Segments({tr("Times"), tr("Changes")}, [this] { showSelection(); })) {
    m_compare->setToolTip(tr("Run the baseline again, in turns with the project as it stands"));
    m_restore->setToolTip(tr("Bring back this run's sources and set-up, as unsaved edits"));
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_changes->setReadOnly(true);
    m_changes->setAccessibleName(tr("Changes"));
    m_changes->SendScintilla(CodeEditor::SCI_SETUNDOCOLLECTION, 0);
    m_details->addWidget(m_chart);
    m_details->addWidget(m_changes);
    stack(content(), {row({m_pin, m_compare, m_restore, m_note, nullptr, m_view}),
                      new Halves(m_table, m_details, 46)});

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &HistoryPanel::showSelection);
    connect(&history, &HistoryKeeper::changed, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::setupChanged, this, [this] {
        if (m_listing.project != m_bench.projectFile())
            invalidate();
    });
}

void HistoryPanel::refresh() {
    ++m_reading;
    m_history.list([this](const HistoryKeeper::Listing& listing) {
        --m_reading;
        if (listing.project == m_bench.projectFile())
            adopt(listing);
    });
}

void HistoryPanel::adopt(const HistoryKeeper::Listing& listing) {
    const bool sameRuns =
        std::ranges::equal(listing.runs, m_listing.runs, {}, &RunRecord::time, &RunRecord::time);
    int current = sameRuns ? m_table->currentIndex().row() : 0;
    if (const auto restored =
            std::ranges::find(listing.runs, std::exchange(m_restored, {}), &RunRecord::time);
        restored != listing.runs.end())
        current = static_cast<int>(listing.runs.end() - restored) - 1;
    m_listing = listing;
    TextTable::Contents table{{{"Run", "When", "Kernels", "Result", "Device"}}, "><><<"};
    for (std::size_t index = listing.runs.size(); index-- > 0;) {
        const RunRecord& run = listing.runs[index];
        const QDateTime when = QDateTime::fromMSecsSinceEpoch(run.time.time_since_epoch().count());
        if (listing.baseline == index)
            table.inks[table.rows.size() - 1] = &Colors::note;
        table.rows.push_back(
            {std::to_string(index + 1),
             when.toString(when.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm")
                 .toStdString(),
             run.timing ? describe(*run.timing) : "",
             run.verdict + (listing.baseline == index ? ", baseline" : ""), run.device});
    }
    m_table->setContents(std::move(table));
    if (listing.runs.empty())
        return showEmpty(tr("No runs yet"),
                         tr("Each run is kept here with its source and its set-up."));
    showContent();
    m_chart->setChart(chartOf(listing.runs, listing.baseline));
    m_table->setCurrentIndex(m_table->model()->index(current, 0));
    showSelection();
}

std::vector<std::size_t> HistoryPanel::selected() const {
    std::vector<std::size_t> runs;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows())
        runs.push_back(m_listing.runs.size() - 1 - index.row());
    std::ranges::sort(runs);
    return runs;
}

void HistoryPanel::showSelection() {
    const std::vector<std::size_t> runs = selected();
    m_pin->setText(runs.size() == 1 && m_listing.baseline == runs.front() ? tr("Unpin")
                                                                          : tr("Pin as Baseline"));
    m_pin->setEnabled(runs.size() == 1);
    m_restore->setEnabled(runs.size() == 1);
    m_compare->setEnabled(m_listing.baseline.has_value());
    m_details->setCurrentIndex(m_view->current());
    m_note->clear();
    if (runs.empty() || m_details->currentWidget() != m_changes)
        return m_changes->replaceBytes({});
    // One run is set beside the run before it.
    const std::size_t from = runs.size() > 1 || runs.front() == 0 ? runs.front() : runs.front() - 1;
    const std::string changes = diffOf(m_listing.runs[from], m_listing.runs[runs.back()]);
    m_changes->replaceBytes(changes);
    m_note->setText(
        (changes.empty() ? tr("No change from run %1 to run %2") : tr("From run %1 to run %2"))
            .arg(from + 1)
            .arg(runs.back() + 1));
}

void HistoryPanel::restore() {
    const RunRecord run = m_listing.runs[selected().back()];
    const std::filesystem::path project = m_bench.projectFile();
    m_history.restore(run);
    m_restored = run.time;
    for (const auto& [file, text] : textsOf(run, project)) {
        if (const OpenFile* open = m_bench.workspace().find(file);
            open != nullptr && open->isModified())
            m_showFile(file);
    }
}

} // namespace kiln
