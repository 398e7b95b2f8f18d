#include "workspace/problemspanel.h"

namespace kiln {

ProblemsPanel::ProblemsPanel(Workbench& bench, Selection& selection) : m_bench(bench) {
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setAccessibleName(tr("Problems"));
    m_list->setWordWrap(true);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    stack(content(), {m_list})->setContentsMargins(6, 6, 0, 0);

    const auto reveal = [this, &selection](const QListWidgetItem* item) {
        Q_EMIT selection.revealRequested(Diagnostic(m_shown.at(m_list->row(item))));
    };
    connect(m_list, &QListWidget::itemClicked, this, reveal);
    connect(m_list, &QListWidget::itemActivated, this, reveal);
    connect(&bench, &Workbench::problemsChanged, this, &LazyPanel::invalidate);
}

void ProblemsPanel::refresh() {
    const Diagnostics problems = m_bench.problems();
    problems.empty()
        ? showEmpty(tr("No problems"), tr("The compiler's errors, launches that cannot work and "
                                          "wrong results are listed here."))
        : showContent();
    if (problems == m_shown)
        return;
    m_shown = problems;
    m_list->clear();
    for (const auto& [severity, code, message, field, place, witness, fixes] : m_shown) {
        const QString where =
            place.line == 0 ? QString()
                            : QString("%1:%2   ")
                                  .arg(toQString(std::filesystem::path(place.file).filename()))
                                  .arg(place.line);
        auto* item = new QListWidgetItem(iconOf(severity), where + sentence(message), m_list);
        item->setToolTip(witness ? tr("Click to see this moment in the debugger") : QString());
    }
}

} // namespace kiln
