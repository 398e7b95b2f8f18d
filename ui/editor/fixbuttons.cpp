#include "editor/fixbuttons.h"

namespace kiln {

FixButtons::FixButtons(Workbench& bench, EditorTabs& tabs, std::function<void(const Fix&)> apply)
    : m_bench(bench), m_tabs(tabs), m_apply(std::move(apply)) {
    connect(&tabs, &EditorTabs::currentChanged, this, &FixButtons::follow);
    connect(&tabs, &EditorTabs::caretMoved, this, &FixButtons::collect);
    connect(&bench, &Workbench::problemsChanged, this, &FixButtons::collect);
}

void FixButtons::follow() {
    if (m_editor)
        m_editor->disconnect(this);
    m_fixes.clear();
    place();
    m_editor = m_tabs.currentSource();
    if (m_editor)
        connect(m_editor, &CodeEditor::SCN_PAINTED, this, &FixButtons::place, Qt::QueuedConnection);
    collect();
}

void FixButtons::collect() {
    m_fixes.clear();
    for (const Diagnostic& problem : m_editor ? m_bench.problems() : Diagnostics()) {
        if (!problem.fixes.empty() && problem.location.file == m_tabs.currentFile() &&
            !m_tabs.isHeldBack(problem) &&
            fits(problem.fixes.front().edits, problem.location.file, m_editor->bytes()))
            m_fixes.try_emplace(static_cast<int>(problem.location.line) - 1, problem.fixes.front());
    }
    place();
}

void FixButtons::place() {
    constexpr int gap = 12;
    constexpr int longestTitle = 260;
    std::erase_if(m_buttons, [this](const auto& each) {
        if (each.second && !m_fixes.contains(each.first)) {
            each.second->hide();
            each.second->deleteLater();
        }
        return !each.second || !m_fixes.contains(each.first);
    });
    for (const auto& [line, fix] : m_fixes) {
        QWidget& text = *m_editor->viewport();
        const QRect end = m_editor->rectAt(
            m_editor->SendScintilla(CodeEditor::SCI_GETLINEENDPOSITION, line), text);
        const bool inSight = end.bottom() > 0 && end.top() < text.height() &&
                             m_editor->SendScintilla(CodeEditor::SCI_GETLINEVISIBLE, line) != 0;
        if (!inSight && !m_buttons.contains(line))
            continue;
        QPointer<QPushButton>& button = m_buttons[line];
        if (!button) {
            button = pushButton({}, [this, at = line] { m_apply(Fix(m_fixes.at(at))); });
            button->setParent(&text);
            button->setFont(smallFont());
            button->setFocusPolicy(Qt::NoFocus);
            button->setCursor(Qt::PointingHandCursor);
        }
        const QFontMetrics metrics = button->fontMetrics();
        const int room = text.width() - end.left() - 3 * gap;
        const QString title =
            metrics.horizontalAdvance(qs(fix.title)) < std::min(room, longestTitle) ? qs(fix.title)
                                                                                    : tr("Fix");
        const int width = metrics.horizontalAdvance(title) + gap + 4;
        button->setText(QString(title).replace('&', "&&"));
        button->setToolTip(plainTip(tr("%1 (Alt+Enter)").arg(qs(fix.title))));
        button->setGeometry(std::min(end.left() + gap, text.width() - width), end.top(), width,
                            end.height());
        button->setVisible(inSight);
    }
}

} // namespace kiln
