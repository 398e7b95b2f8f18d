#include "lab/warpspage.h"

namespace kiln {

WarpsPage::WarpsPage(Inspector& inspector, Selection& selection)
    : m_inspector(inspector), m_selection(selection) {
    m_width->addItems({tr("Width 32"), tr("Width 64")});
    m_tools->setLayout(row({m_width}, {}));
    m_model->setFont(smallFont());
    m_verdict->setFont(strongFont());
    m_sites->setAccessibleName(tr("Accesses and branches"));
    m_sites->setFrameShape(QFrame::NoFrame);
    m_sites->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_sites->setMinimumWidth(120);
    m_sites->setWordWrap(true);
    m_sites->setResizeMode(QListView::Adjust);
    m_warp->setPrefix(tr("Warp "));
    m_warp->setAccessibleName(tr("Warp"));
    m_visit->setPrefix(tr("Visit "));
    m_visit->setAccessibleName(tr("Visit"));
    m_visit->setToolTip(tr("Which of the times that the group came here, as in a loop"));
    auto* request = new QWidget;
    stack(request, {row({m_verdict, nullptr, m_warp, m_visit}, {10, 2, 8, 0}), m_view});
    auto* views = new QWidget;
    QHBoxLayout* both = row({m_sites, request}, {4, 2, 0, 0});
    both->setStretch(0, 2);
    both->setStretch(1, 3);
    views->setLayout(both);
    stack(this, {row({m_model}, {8, 0, 8, 0}), views});

    connect(m_width, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_inspector.setModel({32U << index}); });
    connect(m_sites, &QListWidget::currentRowChanged, this, &WarpsPage::showRequest);
    connect(m_sites, &QListWidget::itemClicked, this, [this] {
        Q_EMIT m_selection.revealRequested(
            {.location = m_group->sites[m_sites->currentRow()].line});
    });
    for (QSpinBox* box : {m_warp, m_visit})
        connect(box, &QSpinBox::valueChanged, this, &WarpsPage::showRequest);
    connect(&selection, &Selection::caretMoved, this, &WarpsPage::followCaret);
    showRequest();
}

void WarpsPage::refresh() {
    const auto& group = m_inspector.group();
    m_model->setText(
        group ? tr("Group %1, by a model: %2")
                    .arg(qs(check::formatId(group->recording->group())),
                         qs(group->model.describe() +
                            (group->recording->isCutShort() ? "; only its start is recorded" : "")))
              : sentence(m_inspector.obstacle()));
    if (std::exchange(m_group, group) == group)
        return;
    const QSignalBlocker quiet(m_sites);
    m_sites->clear();
    for (const check::WarpSite& site :
         group ? std::span(group->sites) : std::span<const check::WarpSite>()) {
        auto* item = new QListWidgetItem(site.waste() > 1 ? iconOf(Severity::Warning)
                                                          : icon("correct", &Colors::good),
                                         tr("%1: %2\n%3, %4")
                                             .arg(QString::number(site.line.line), qs(site.code),
                                                  qs(site.action()), qs(site.verdict())),
                                         m_sites);
        item->setToolTip(plainTip(item->text()));
    }
    if (group && !group->sites.empty())
        m_sites->setCurrentRow(
            static_cast<int>(std::ranges::max_element(group->sites, {}, &check::WarpSite::waste) -
                             group->sites.begin()));
    followCaret();
    showRequest();
}

/// Of the sites on the caret's line, it shows the one that wastes most.
void WarpsPage::followCaret() {
    const auto isHere = [this](int row) {
        const Location& line = m_group->sites[row].line;
        return line.file == m_selection.caret().file && line.line == m_selection.caret().line;
    };
    if (m_sites->count() == 0 || (m_sites->currentRow() >= 0 && isHere(m_sites->currentRow())))
        return;
    std::optional<int> worst;
    for (int row = 0; row < m_sites->count(); ++row) {
        if (isHere(row) && (!worst || m_group->sites[row].waste() > m_group->sites[*worst].waste()))
            worst = row;
    }
    if (worst)
        m_sites->setCurrentRow(*worst);
}

void WarpsPage::showRequest() {
    const bool any = m_group && m_sites->currentRow() >= 0;
    m_warp->setVisible(any);
    m_visit->setVisible(any);
    m_verdict->clear();
    if (!any)
        return m_view->clear();
    const check::WarpSite& site = m_group->sites[m_sites->currentRow()];
    const QSignalBlocker quietWarp(m_warp);
    const QSignalBlocker quietVisit(m_visit);
    m_warp->setMaximum(static_cast<int>((m_group->recording->items() - 1) / m_group->model.width));
    m_visit->setRange(1, static_cast<int>(site.visits.size()));
    m_visit->setVisible(site.visits.size() > 1);
    std::vector<check::Lane> lanes =
        check::lanesOf(*m_group->recording, m_group->model, site, site.visits[m_visit->value() - 1],
                       m_warp->value());
    if (!lanes.empty())
        m_verdict->setText(
            sentence(site.verdictOn(check::costOf(lanes, site, m_group->model)) + " "));
    m_view->present(site, std::move(lanes), m_group->model);
}

} // namespace kiln
