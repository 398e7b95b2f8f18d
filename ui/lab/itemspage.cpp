#include "lab/itemspage.h"

namespace kiln {

ItemsPage::ItemsPage(Inspector& inspector)
    : m_inspector(inspector),
      m_range(new RangeView([&inspector](std::uint64_t item) { inspector.point(item); })),
      m_play(toggleButton(tr("Play"),
                          tr("Show the order in which the groups began, from dark to light"),
                          [this] { play(); })) {
    m_tools->setLayout(
        row({m_play, iconButton("add", tr("Zoom in"), [this] { m_range->zoom(2); }),
             iconButton("minus", tr("Zoom out"), [this] { m_range->zoom(0.5); }),
             iconButton("fit", tr("Show the whole range"), [this] { m_range->fit(); })},
            {}));
    m_ids->setFont(strongFont());
    m_totals->setFont(smallFont());
    auto* views = new QWidget;
    QHBoxLayout* both = row({m_range, m_touches}, {});
    both->setStretch(0, 1);
    both->setStretch(1, 1);
    views->setLayout(both);
    stack(this, {row({m_ids}, {8, 0, 8, 0}), row({m_totals}, {8, 0, 8, 0}), views});
    m_playing.setStartValue(0.0);
    m_playing.setEndValue(1.0);
    m_playing.setDuration(4000);
    connect(&m_playing, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& share) { m_range->setProgress(share.toDouble()); });
}

void ItemsPage::play() {
    m_playing.stop();
    m_play->isChecked() ? m_playing.start() : m_range->setProgress({});
    refresh();
}

void ItemsPage::refresh() {
    if (m_inspector.launch() == nullptr)
        return;
    const check::Launched launch = m_inspector.launched();
    const auto& survey = m_inspector.survey();
    m_range->present(launch, survey, m_inspector.item());
    m_play->setEnabled(survey && !survey->turns.empty());
    QString ids = qs(check::explainIds(launch, launch.itemAt(m_inspector.item())));
    if (survey && survey->isIdle(m_inspector.item()))
        ids += tr(" · idle");
    m_ids->setText(ids);
    QString totals = qs(describe(launch.shape));
    if (survey && m_play->isChecked() && !survey->turns.empty())
        totals += tr(" · this group began as number %1")
                      .arg(survey->turns[ravel(launch.groupOf(launch.itemAt(m_inspector.item())),
                                               launch.groups())] +
                           1);
    else if (survey && survey->idleItems > 0)
        totals += tr(" · %1 idle (grey), as they touch no global memory")
                      .arg(qs(formatCount(survey->idleItems)));
    else if (!survey)
        totals += " · " + sentence(m_inspector.obstacle());
    m_totals->setText(totals);
    // While the next group is recorded, the last one's picture stays, so that nothing flickers.
    if (m_inspector.holdsItem() || !survey)
        m_touches->present(m_inspector.touchedArrays());
}

} // namespace kiln
