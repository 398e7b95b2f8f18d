#include "studies/whypanel.h"

namespace kiln {

WhyPanel::WhyPanel(Workbench& bench, Studies& studies) : m_bench(bench), m_studies(studies) {
    stack(content(), {row({pushButton(tr("Explain the Time"), [this] { start(); }), m_cold, nullptr,
                           m_results->tools()}),
                      m_results});
    connect(&studies, &Studies::changed, this, &LazyPanel::invalidate);
}

void WhyPanel::refresh() {
    if (!m_bench.setup())
        return showEmpty(tr("Nothing to explain"), tr("Open a kernel first."));
    showContent();
    if (const auto& kept = m_studies.results().explanation; kept.value)
        m_results->present(kept, m_studies.isStale(kept));
    else if (kept.underWay)
        m_results->showNothing(tr("Measuring…"),
                               tr("The first time on a device takes a few seconds."));
    else
        m_results->showNothing(tr("What limits this kernel?"),
                               tr("Kiln counts its bytes and operations, and sets them beside the "
                                  "bandwidth and the peak that it measures on the device."));
}

} // namespace kiln
