#include "editor/completer.h"

#include "data/text.h"

#include <QKeyEvent>

namespace kiln {

Completer::Completer(QWidget& window, Workbench& bench, EditorTabs& tabs)
    : Overlay(window), m_bench(bench), m_tabs(tabs) {
    m_explanation->setWordWrap(true);
    m_explanation->setAlignment(Qt::AlignTop);
    m_explanation->setContentsMargins(4, 4, 4, 0);
    stack(this, {m_list, m_explanation})->setContentsMargins(4, 4, 4, 4);
    connect(&tabs, &EditorTabs::currentChanged, this, &Completer::follow);
    connect(&bench, &Workbench::setupChanged, this, &Completer::prepare);
    connect(m_list, &QTreeWidget::itemClicked, this, &Completer::accept);
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr)
            m_explanation->setText(
                qs(m_shown.at(m_list->indexOfTopLevelItem(const_cast<QTreeWidgetItem*>(item)))
                       ->explanation));
    });
}

void Completer::follow() {
    dismiss();
    if (m_editor) {
        m_editor->disconnect(this);
        m_editor->removeEventFilter(this);
    }
    m_editor = m_tabs.currentSource();
    if (!m_editor)
        return;
    m_editor->installEventFilter(this);
    connect(m_editor, &CodeEditor::SCN_CHARADDED, this, &Completer::noteTyping);
    connect(m_editor, &CodeEditor::SCN_UPDATEUI, this, [this](int what) {
        if ((what & CodeEditor::SC_UPDATE_V_SCROLL) != 0 && isVisible())
            dismiss();
        else if (m_start)
            narrow();
    });
}

/// Completion needs one whole parse, which it keeps for as long as the program's names stay.
void Completer::prepare() {
    auto texts = m_bench.programOf(m_tabs.currentFile());
    if (!texts || m_start || m_bench.stage())
        return;
    std::vector<std::string> names = namesOf(m_bench.setup()->analysis.outline);
    names.push_back(m_tabs.currentFile());
    if (std::exchange(m_preparedFor, names) != names)
        m_assistant.ask(
            std::move(*texts),
            [](LanguageService& service) {
                service.prepare();
                return true;
            },
            [](bool) {});
}

void Completer::offer() {
    if (m_editor)
        request(true);
}

void Completer::noteTyping(int character) {
    const std::string_view before = m_editor->bytes().substr(0, m_editor->caret());
    const bool member =
        (character == '.' && before.size() > 1 && !m_editor->isNumberAt(m_editor->caret() - 2)) ||
        before.ends_with("->");
    const long start = m_editor->wordStart();
    if (member || (m_start != start && isIdentifier(before.substr(start))))
        m_editor->isProseAt(m_editor->caret() - 1) || m_editor->isNumberAt(m_editor->caret() - 1)
            ? dismiss()
            : request(false);
    else if (m_start)
        narrow();
}

void Completer::request(bool asked) {
    dismiss();
    auto texts = m_bench.programOf(m_tabs.currentFile());
    if (!texts)
        return;
    const long start = m_editor->wordStart();
    const std::string_view before = m_editor->bytes().substr(0, start);
    m_start = start;
    m_asked = asked || before.ends_with('.') || before.ends_with("->");
    m_assistant.ask(
        std::move(*texts),
        [place = Position{m_tabs.currentFile(), static_cast<std::size_t>(start)}](
            LanguageService& service) { return service.complete(place); },
        [this, start](const std::vector<Completion>& found) {
            if (m_start != start)
                return;
            m_all = found;
            narrow();
        });
}

std::string Completer::typed() const {
    const long start = m_start.value_or(m_editor->caret());
    return std::string(m_editor->bytes().substr(start, m_editor->caret() - start));
}

void Completer::narrow() {
    constexpr std::size_t mostListed = 50;
    constexpr int rowsInSight = 8;
    if (m_start != m_editor->wordStart() ||
        m_editor->SendScintilla(CodeEditor::SCI_GETSELECTIONEMPTY) == 0)
        return dismiss();
    const std::string word = typed();
    const auto best =
        m_asked || word.size() > 1 ? matching(m_all, word, mostListed) : decltype(m_shown)();
    if (best == m_shown && isVisible())
        return;
    m_list->clear();
    m_shown = best;
    if (best.empty())
        return hide();
    std::vector<ChoiceList::Row> rows;
    rows.reserve(best.size());
    for (const Completion* each : best)
        rows.push_back({qs(each->name), qs(each->detail)});
    m_list->setFont(codeFont());
    m_list->setRows(rows);
    m_list->setFixedHeight(m_list->heightFor(rowsInSight));
    const auto wide = static_cast<int>(520 * typeScale());
    int tallest = 0;
    for (const Completion* each : best)
        tallest =
            std::max(tallest, each->explanation.empty()
                                  ? 0
                                  : 4 + fontMetrics()
                                            .boundingRect(0, 0, wide - 16, 0, Qt::TextWordWrap,
                                                          qs(each->explanation))
                                            .height());
    m_explanation->setFixedHeight(tallest);
    showAt(m_editor->rectAt(m_editor->wordStart(), *parentWidget()).translated(-7, 0),
           {wide, m_list->height() + tallest + 8});
    Q_EMIT shown();
}

void Completer::accept() {
    const Completion chosen = *m_shown.at(m_list->currentRow());
    const long start = m_editor->wordStart();
    dismiss();
    m_editor->insertSnippet(start, chosen.body.empty() ? chosen.name : chosen.body);
}

void Completer::dismiss() {
    hide();
    m_start.reset();
    m_list->clear();
    m_shown.clear();
    m_all.clear();
}

bool Completer::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::FocusOut && !underMouse())
        dismiss();
    const bool asksFirst = event->type() == QEvent::ShortcutOverride;
    if (!isVisible() || (event->type() != QEvent::KeyPress && !asksFirst))
        return false;
    const auto* press = static_cast<QKeyEvent*>(event);
    const int key = press->key();
    if ((press->modifiers() & ~Qt::KeypadModifier) != 0 || (asksFirst && key != Qt::Key_Escape))
        return false;
    // Enter after a word that is whole means a new line.
    const bool enters = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (asksFirst)
        event->accept();
    else if (key == Qt::Key_Tab || (enters && m_shown.at(m_list->currentRow())->name != typed()))
        accept();
    else if (key == Qt::Key_Escape)
        dismiss();
    else
        return m_list->steer(key);
    return true;
}

} // namespace kiln
