#include "studies/tunepanel.h"

namespace kiln {

TunePanel::TunePanel(Workbench& bench, Studies& studies, SetupEditor& editor)
    : m_bench(bench),
      m_studies(studies),
      m_editor(editor),
      m_spread(
          toggleButton(tr("Spread"), tr("Share the search among all devices of this kind"), [] {})),
      m_resume(pushButton(tr("Resume"), [this] { start(true); })),
      m_apply(pushButton(tr("Apply the Winner"), [this] { applyWinner(); })) {
    m_budget->setAccessibleName(tr("Budget"));
    m_budget->setRange(0, mostConfigurations);
    m_budget->setSingleStep(10);
    m_budget->setSpecialValueText(tr("all"));
    m_budget->setToolTip(tr("With a number, a search picks which configurations to try"));
    m_resume->setToolTip(tr("Keep the earlier results for which nothing has changed"));
    stack(content(), {row({pushButton(tr("Start Tuning"), [this] { start(); }), m_resume, m_apply,
                           new Label(tr("  Try"), &Colors::dim), m_budget, m_cold, m_spread,
                           nullptr, m_results->tools()}),
                      m_results});
    connect(&studies, &Studies::changed, this, &LazyPanel::invalidate);
}

std::vector<Device> TunePanel::twins() const {
    std::vector<Device> same;
    if (const Device* selected = m_bench.device())
        std::ranges::copy_if(m_bench.inventory()->devices, std::back_inserter(same),
                             [&](const Device& device) {
                                 return &device != selected && device.model() == selected->model();
                             });
    return same;
}

void TunePanel::start(bool resumes) {
    const auto budget = static_cast<std::size_t>(m_budget->value());
    m_studies.tune({.devices = m_spread->isChecked() ? twins() : std::vector<Device>(),
                    .budget = budget > 0 ? budget : mostConfigurations,
                    .resumes = resumes,
                    .caches = cachesOf(*m_cold)});
}

void TunePanel::applyWinner() {
    const auto study = m_studies.results().tuning.value;
    m_editor.edit([&](Project& project) {
        project = withConfiguration(project, *study, study->results[*study->best]);
    });
}

void TunePanel::refresh() {
    if (!m_bench.setup())
        return showEmpty(tr("Nothing to tune"), tr("Open a kernel first."));
    showContent();
    const auto& kept = m_studies.results().tuning;
    m_spread->setHidden(twins().empty());
    m_resume->setEnabled(!kept.underWay);
    m_apply->setEnabled(kept.value && kept.value->hasGain() && !m_studies.isStale(kept));
    if (kept.value)
        m_results->present(kept, m_studies.isStale(kept));
    else if (kept.underWay)
        m_results->showNothing(tr("Tuning…"), {});
    else
        m_results->showNothing(
            tr("Which work-group size is fastest?"),
            tr("Kiln offers local sizes by itself. To try values of your own, unfold a parameter "
               "under Launch and give it a sweep. A wrong result never wins."));
}

} // namespace kiln
