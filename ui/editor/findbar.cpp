#include "editor/findbar.h"

#include <QKeyEvent>
#include <QPushButton>

namespace kiln {
namespace {

using Sci = QsciScintillaBase;

} // namespace

FindBar::FindBar() {
    const auto again = [this] {
        if (m_editor)
            findFrom(m_editor->SendScintilla(Sci::SCI_GETSELECTIONSTART), false);
    };
    m_matchCase = toggleButton(tr("Case"), tr("Match upper and lower case"), again);
    m_wholeWords = toggleButton(tr("Words"), tr("Match whole words only"), again);
    m_pattern = toggleButton(
        tr("Regex"),
        tr("A regular expression. In the replacement, \\1 stands for its first group."), again);
    const auto prepare = [](QLineEdit* edit, const QString& name) {
        edit->setPlaceholderText(name);
        edit->setAccessibleName(name);
        edit->setFixedWidth(240);
    };
    prepare(m_wanted, tr("Find"));
    prepare(m_replacement, tr("Replace with"));
    prepare(m_line, tr("Go to line"));
    auto* one = pushButton(tr("Replace"), [this] { replace(false); });
    auto* all = pushButton(tr("Replace All"), [this] { replace(true); });
    const auto closer = [this] {
        return iconButton("close", tr("Close (Esc)"), [this] { showPages(false, false, false); });
    };
    m_findRow->setLayout(row(
        {m_wanted, iconButton("up", tr("Previous match (Shift+F3)"), [this] { findNext(true); }),
         iconButton("down", tr("Next match (F3)"), [this] { findNext(false); }), m_matchCase,
         m_wholeWords, m_pattern, m_outcome, nullptr, closer()}));
    m_replaceRow->setLayout(row({m_replacement, one, all, nullptr}, {8, 0, 8, 4}));
    m_lineRow->setLayout(row({m_line, nullptr, closer()}));
    stack(this, {m_findRow, m_replaceRow, m_lineRow});
    hide();

    connect(m_wanted, &QLineEdit::textEdited, this, again);
}

void FindBar::showPages(bool find, bool replace, bool line) {
    m_findRow->setVisible(find);
    m_replaceRow->setVisible(replace);
    m_lineRow->setVisible(line);
    setVisible(find || line);
    m_outcome->clear();
    QLineEdit* first = line ? m_line : m_wanted;
    first->selectAll();
    if (find || line)
        first->setFocus();
    else if (m_editor)
        m_editor->setFocus();
}

void FindBar::open(bool withReplace) {
    if (m_editor && m_editor->hasSelectedText() && !m_editor->selectedText().contains('\n'))
        m_wanted->setText(m_editor->selectedText());
    showPages(true, withReplace, false);
}

void FindBar::openForLine() {
    showPages(false, false, true);
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enter && m_line->hasFocus() && m_editor)
        m_editor->goTo(m_line->text().toUInt(), 1);
    if (event->key() == Qt::Key_Escape || (enter && m_line->hasFocus()))
        showPages(false, false, false);
    else if (enter && m_replacement->hasFocus())
        replace(false);
    else if (enter)
        findNext(event->modifiers().testFlag(Qt::ShiftModifier));
    else
        QWidget::keyPressEvent(event);
}

long FindBar::search(long from, long to) const {
    const QByteArray wanted = m_wanted->text().toUtf8();
    m_editor->SendScintilla(
        Sci::SCI_SETSEARCHFLAGS,
        (m_matchCase->isChecked() ? Sci::SCFIND_MATCHCASE : 0) |
            (m_wholeWords->isChecked() ? Sci::SCFIND_WHOLEWORD : 0) |
            (m_pattern->isChecked() ? Sci::SCFIND_REGEXP | Sci::SCFIND_CXX11REGEX : 0));
    m_editor->SendScintilla(Sci::SCI_SETTARGETRANGE, from, to);
    return wanted.isEmpty() ? -1
                            : m_editor->SendScintilla(Sci::SCI_SEARCHINTARGET, wanted.size(),
                                                      wanted.constData());
}

bool FindBar::select(long from, long to) {
    const long start = search(from, to);
    if (start >= 0) {
        m_editor->SendScintilla(Sci::SCI_ENSUREVISIBLE,
                                m_editor->SendScintilla(Sci::SCI_LINEFROMPOSITION, start));
        m_editor->SendScintilla(Sci::SCI_SETSEL, start,
                                m_editor->SendScintilla(Sci::SCI_GETTARGETEND));
    }
    return start >= 0;
}

void FindBar::findFrom(long position, bool backward) {
    const long end = m_editor->length();
    m_editor->SendScintilla(Sci::SCI_SETSTATUS, 0);
    const bool found =
        backward ? select(position, 0) || select(end, 0) : select(position, end) || select(0, end);
    m_outcome->setColor(&Colors::bad);
    const bool malformed = m_editor->SendScintilla(Sci::SCI_GETSTATUS) != 0;
    m_outcome->setText(found || m_wanted->text().isEmpty() ? QString()
                       : malformed                         ? tr("Not a regular expression")
                                                           : tr("No match"));
}

void FindBar::findNext(bool backward) {
    if (m_editor)
        findFrom(m_editor->SendScintilla(backward ? Sci::SCI_GETSELECTIONSTART
                                                  : Sci::SCI_GETSELECTIONEND),
                 backward);
}

void FindBar::replace(bool all) {
    if (!m_editor)
        return;
    const QByteArray replacement = m_replacement->text().toUtf8();
    const auto replaceTarget = [&] {
        m_editor->SendScintilla(m_pattern->isChecked() ? Sci::SCI_REPLACETARGETRE
                                                       : Sci::SCI_REPLACETARGET,
                                replacement.size(), replacement.constData());
        return m_editor->SendScintilla(Sci::SCI_GETTARGETEND);
    };
    if (!all) {
        const long start = m_editor->SendScintilla(Sci::SCI_GETSELECTIONSTART);
        findFrom(search(start, m_editor->SendScintilla(Sci::SCI_GETSELECTIONEND)) == start
                     ? replaceTarget()
                     : start,
                 false);
        return;
    }
    int count = 0;
    m_editor->changeAtOnce([&] {
        for (long from = 0, start = 0;
             from <= m_editor->length() && (start = search(from, m_editor->length())) >= 0;
             ++count) {
            // A match of nothing would be found there again.
            const bool empty = m_editor->SendScintilla(Sci::SCI_GETTARGETEND) == start;
            from = replaceTarget();
            from = empty ? std::max(from + 1, m_editor->SendScintilla(Sci::SCI_POSITIONAFTER, from))
                         : from;
        }
    });
    m_outcome->setColor(&Colors::dim);
    m_outcome->setText(tr("%1 replaced").arg(count));
}

} // namespace kiln
