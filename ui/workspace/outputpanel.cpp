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
    m_item->setAccessibleName(tr("Only work-item"));
    m_item->setPlaceholderText(tr("Only work-item"));
    m_item->setToolTip(tr("A global id, such as 17 or 3, 4"));
    m_item->setClearButtonEnabled(true);
    m_item->setFixedWidth(140);
    stack(content(), {row({m_page, m_item, m_note, nullptr}), m_text});

    connect(&bench, &Workbench::printed, this, [this](const Printed& printed) {
        if (m_item->text().isEmpty())
            take(printed);
    });
    connect(&bench, &Workbench::reportChanged, this,
            [this] { m_item->text().isEmpty() ? invalidate() : filter(); });
    connect(&bench, &Workbench::runStarted, this, &OutputPanel::clear);
    connect(m_item, &QLineEdit::textChanged, this, &OutputPanel::filter);
}

void OutputPanel::clear() {
    m_printed.clear();
    m_dropped = m_lineLength = 0;
    m_filterNote.clear();
    m_shown.reset();
    invalidate();
}

void OutputPanel::filter() {
    clear();
    const auto& report = m_bench.report();
    if (!report || m_item->text().isEmpty())
        return take(report ? report->printed : Printed());
    const auto id = check::parseId(m_item->text().toStdString());
    if (!id)
        m_filterNote = sentence(id.error());
    else if (!report->checked)
        m_filterNote = tr("It takes the bounds check to tell who printed what.");
    else
        take({check::printedBy(report->checked->printed, *id), report->printed.dropped});
    if (m_filterNote.isEmpty() && m_printed.empty() && m_dropped == 0)
        m_filterNote = tr("No work-item with that id printed anything.");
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
    const bool anyPrinted = !m_printed.empty() || !m_item->text().isEmpty() || m_item->hasFocus();
    if (!anyPrinted && log.empty())
        return showEmpty(tr("Nothing printed"), tr("What a kernel prints appears here. Try: if "
                                                   "(get_global_id(0) < 4) printf(\"hello\\n\");"));
    showContent();
    m_page->button(0)->setEnabled(anyPrinted);
    m_page->button(1)->setEnabled(!log.empty());
    if (!m_page->button(m_page->current())->isEnabled())
        m_page->button(1 - m_page->current())->setChecked(true);
    const bool printing = m_page->current() == 0;
    m_note->setText(printing && m_dropped > 0
                        ? tr("%1 more were dropped.").arg(qs(formatBytes(m_dropped)))
                    : printing ? m_filterNote
                               : QString());
    m_item->setVisible(printing);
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
