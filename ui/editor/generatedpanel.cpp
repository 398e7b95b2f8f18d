#include "editor/generatedpanel.h"

#include <QApplication>
#include <QClipboard>
#include <QScopedValueRollback>

namespace kiln {

GeneratedPanel::GeneratedPanel(Workbench& bench, Selection& selection)
    : m_bench(bench),
      m_selection(selection),
      m_kind(new Segments({"LLVM IR", "Assembly"}, [this] { showListing(); })) {
    m_text->setReadOnly(true);
    m_text->setAccessibleName(tr("Generated code"));
    m_text->SendScintilla(CodeEditor::SCI_SETUNDOCOLLECTION, 0);
    m_note->setWordWrap(true);
    QHBoxLayout* top = row({m_kind, m_note, iconButton("copy", tr("Copy the code"), [this] {
                                QApplication::clipboard()->setText(qs(m_text->bytes()));
                            })});
    top->setStretch(1, 1);
    m_note->setFont(smallFont());
    stack(content(), {top, m_text});
    connect(&bench, &Workbench::setupChanged, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::stateChanged, this, &LazyPanel::invalidate);
    connect(&selection, &Selection::caretMoved, this, &GeneratedPanel::highlight);
    connect(m_text, &CodeEditor::cursorPositionChanged, this, &GeneratedPanel::revealSource);
}

GeneratedPanel::~GeneratedPanel() {
    m_stop.request_stop();
}

void GeneratedPanel::setInSight(bool inSight) {
    LazyPanel::setInSight(inSight);
    if (!inSight && m_listed && m_line.isIdle())
        m_line.start([this] { return std::exchange(m_worker, nullptr) != nullptr; }, [](bool) {});
}

void GeneratedPanel::refresh() {
    const auto setup = m_bench.setup();
    if (!setup || m_bench.device() == nullptr) {
        m_listed.reset();
        m_listings.clear();
        return showEmpty(tr("No generated code"),
                         tr("Open a kernel and choose a device, to see what its driver builds."));
    }
    // A build would take a core from what is being timed.
    if (setup == m_listed || m_bench.stage() || !m_bench.isSetupCurrent())
        return;
    m_listed = setup;
    if (m_listings.empty())
        showEmpty(tr("Building…"),
                  tr("The driver is compiling the program with line information."));
    m_note->setText(tr("Building…"));
    m_line.start(
        [this, setup, device = *m_bench.device(), stop = m_stop.get_token()] {
            if (!m_worker || !m_worker->isSound() || m_address != device.address)
                m_worker = openWorker(m_address = device.address);
            return listGenerated(*setup, device, *m_worker, {stop});
        },
        [this, setup](const Outcome<std::vector<Listing>>& listings) {
            if (setup == m_listed)
                adopt(listings);
        });
}

void GeneratedPanel::adopt(const Outcome<std::vector<Listing>>& listings) {
    m_listings = listings.value_or(std::vector<Listing>());
    if (!listings) {
        const Failure& failure = listings.error();
        return showEmpty(tr("No generated code"),
                         failure.status == Status::BuildError || failure.diagnostics.empty()
                             ? tr("It appears once the errors under Problems are mended.")
                             : sentence(failure.diagnostics.front().message));
    }
    for (int index = 0; index < 2; ++index) {
        m_kind->button(index)->setVisible(index < std::ssize(m_listings));
        m_kind->button(index)->setText(index < std::ssize(m_listings) ? qs(m_listings[index].title)
                                                                      : QString());
    }
    if (m_listings.size() == 1)
        m_kind->button(0)->setChecked(true);
    showContent();
    showListing();
}

const Listing* GeneratedPanel::listing() const {
    return m_kind->current() < std::ssize(m_listings) ? &m_listings[m_kind->current()] : nullptr;
}

void GeneratedPanel::showListing() {
    if (listing() == nullptr)
        return;
    {
        const QScopedValueRollback revealing(m_revealing, true);
        m_text->replaceBytes(listing()->text());
    }
    m_note->setText(qs(listing()->note));
    std::map<int, QString> numbers;
    Location last;
    for (int line = 0; line < std::ssize(listing()->lines); ++line) {
        if (const Location& source = listing()->lines[line].source;
            std::exchange(last, source) != source && source.line != 0)
            numbers[line] = QString::number(source.line);
    }
    m_text->setLineLabels(numbers);
    highlight();
}

void GeneratedPanel::highlight() {
    std::vector<int> lines;
    for (int line = 0; listing() != nullptr && line < std::ssize(listing()->lines); ++line) {
        if (const Location& source = listing()->lines[line].source;
            source.line == m_selection.caret().line && source.file == m_selection.caret().file)
            lines.push_back(line);
    }
    m_text->highlightLines(lines);
    if (!m_revealing)
        m_text->scrollToAnyOf(lines);
}

void GeneratedPanel::revealSource() {
    const int line = m_text->caretLine();
    if (m_revealing || !m_text->hasFocus() || listing() == nullptr ||
        line >= std::ssize(listing()->lines) || listing()->lines[line].source.line == 0)
        return;
    const QScopedValueRollback revealing(m_revealing, true);
    const Location source = listing()->lines[line].source;
    Q_EMIT m_selection.revealRequested({.location = source});
    m_selection.moveCaret({source.file, source.line});
    m_text->setFocus();
}

} // namespace kiln
