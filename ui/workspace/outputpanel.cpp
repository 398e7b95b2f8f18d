#include "workspace/outputpanel.h"

namespace kiln {
namespace {

/// Scintilla lays a line out whole, so a flood without line ends is broken up.
constexpr std::size_t longestLine = 400;
constexpr std::size_t bytesPerRefresh = 32768;

} // namespace

OutputPanel::OutputPanel(Workbench& bench)
    : m_bench(bench),
      m_page(new Segments({tr("printf"), tr("Driver's Log")}, [this] { invalidate(); })) {
    m_text->setReadOnly(true);
    m_text->setAccessibleName(tr("Output"));
    m_text->SendScintilla(CodeEditor::SCI_SETUNDOCOLLECTION, 0);
    stack(content(), {row({m_page, m_note, nullptr}), m_text});

    connect(&bench, &Workbench::printed, this, &OutputPanel::take);
    connect(&bench, &Workbench::reportChanged, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::runStarted, this, [this] {
        m_printed.clear();
        m_dropped = m_lineLength = 0;
        m_shown.reset();
        invalidate();
    });
}

void OutputPanel::take(const Printed& printed) {
    for (const char letter : printed.text) {
        if (m_lineLength >= longestLine && (letter & 0xC0) != 0x80 && letter != '\n')
            m_printed += '\n';
        m_lineLength = letter == '\n' || m_printed.ends_with('\n') ? 0 : m_lineLength + 1;
        m_printed += letter;
    }
    m_dropped += printed.dropped;
    invalidate();
}

void OutputPanel::refresh() {
    const std::string log = m_bench.report() ? m_bench.report()->buildLog : "";
    if (m_printed.empty() && log.empty())
        return showEmpty(tr("Nothing printed"), tr("What a kernel prints appears here. Try: if "
                                                   "(get_global_id(0) < 4) printf(\"hello\\n\");"));
    showContent();
    m_page->button(0)->setEnabled(!m_printed.empty());
    m_page->button(1)->setEnabled(!log.empty());
    if (!m_page->button(m_page->current())->isEnabled())
        m_page->button(1 - m_page->current())->setChecked(true);
    const bool printing = m_page->current() == 0;
    m_note->setText(printing && m_dropped > 0
                        ? tr("%1 more were dropped.").arg(qs(formatBytes(m_dropped)))
                        : QString());
    if (!printing || !m_shown)
        m_text->replaceBytes(printing ? "" : log);
    if (!printing)
        return m_shown.reset();
    const std::string_view more =
        std::string_view(m_printed).substr(m_shown.value_or(0), bytesPerRefresh);
    m_text->appendBytes(more);
    m_shown = m_shown.value_or(0) + more.size();
    if (m_shown < m_printed.size())
        invalidate();
}

} // namespace kiln
