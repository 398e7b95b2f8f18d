#include "editor/hints.h"

#include <QHelpEvent>

namespace kiln {

Hints::Hints(QWidget& window, Workbench& bench, EditorTabs& tabs)
    : Overlay(window), m_bench(bench), m_tabs(tabs) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    m_code->setTextFormat(Qt::RichText);
    m_code->setWordWrap(true);
    m_explanation->setWordWrap(true);
    QVBoxLayout* layout = stack(this, {m_code, m_explanation});
    layout->setContentsMargins(8, 5, 8, 5);
    layout->setSpacing(3);
    connect(&tabs, &EditorTabs::currentChanged, this, &Hints::follow);
}

void Hints::follow() {
    dismiss();
    if (m_editor) {
        m_editor->disconnect(this);
        m_editor->removeEventFilter(this);
        m_editor->viewport()->removeEventFilter(this);
    }
    m_editor = m_tabs.currentSource();
    if (!m_editor)
        return;
    m_editor->installEventFilter(this);
    m_editor->viewport()->installEventFilter(this);
    connect(m_editor, &CodeEditor::SCN_CHARADDED, this, [this](int character) {
        if ((character == '(' || character == ',') && !m_editor->isProseAt(m_editor->caret() - 1))
            helpWithCall();
    });
    connect(m_editor, &CodeEditor::SCN_UPDATEUI, this, [this](int what) {
        if ((what & CodeEditor::SC_UPDATE_V_SCROLL) != 0)
            dismiss();
        else if (m_subject == Subject::Call && m_position != m_editor->caret())
            helpWithCall();
    });
}

void Hints::explain() {
    if (m_editor)
        describeName(m_editor->caret(), true);
}

void Hints::helpWithCall() {
    auto texts = m_bench.programOf(m_tabs.currentFile());
    if (!texts)
        return;
    m_subject = Subject::Call;
    m_position = m_editor->caret();
    m_assistant.ask(
        std::move(*texts),
        [place = Position{m_tabs.currentFile(), static_cast<std::size_t>(m_position)}](
            LanguageService& service) { return service.helpWithCall(place); },
        [this, position = m_position](const std::optional<CallHelp>& help) {
            if (m_subject != Subject::Call || m_position != position)
                return;
            if (!help)
                return dismiss();
            QStringList parameters;
            for (const std::string& parameter : help->parameters)
                parameters.append(
                    std::cmp_equal(parameters.size(), help->current)
                        ? QString("<b style='color:%1'>%2</b>")
                              .arg(colors().accent.name(), qs(parameter).toHtmlEscaped())
                        : qs(parameter).toHtmlEscaped());
            present(qs(help->opening).toHtmlEscaped() + parameters.join(", ") + ')',
                    help->explanation, static_cast<long>(help->offset));
        });
}

void Hints::describeName(long position, bool orCall) {
    auto texts = m_bench.programOf(m_tabs.currentFile());
    if (!texts || m_editor->isProseAt(position))
        return;
    m_subject = Subject::Name;
    m_position = m_editor->wordStart(position);
    m_assistant.ask(
        std::move(*texts),
        [place = Position{m_tabs.currentFile(), static_cast<std::size_t>(position)}](
            LanguageService& service) { return service.hover(place); },
        [this, orCall, start = m_position](const std::optional<Hover>& hover) {
            if (m_subject != Subject::Name || m_position != start)
                return;
            if (hover)
                present(qs(hover->declaration).toHtmlEscaped(), hover->explanation, start);
            else
                orCall ? helpWithCall() : dismiss();
        });
}

void Hints::present(const QString& codeHtml, const std::string& explanation, long position) {
    constexpr int margins = 20;
    m_code->setFont(codeFont());
    m_code->setText(codeHtml);
    m_explanation->setText(qs(explanation));
    m_explanation->setVisible(!explanation.empty());
    m_code->setWordWrap(false);
    const int natural =
        std::max(m_code->sizeHint().width(), fontMetrics().horizontalAdvance(qs(explanation)));
    m_code->setWordWrap(true);
    const int wide = std::min(natural + margins, static_cast<int>(560 * typeScale()));
    showAt(m_editor->rectAt(position, *parentWidget()).translated(-8, 0),
           {wide, heightForWidth(wide)}, true);
}

void Hints::dismiss() {
    m_subject = Subject::None;
    hide();
}

bool Hints::eventFilter(QObject* watched, QEvent* event) {
    const auto letterAt = [this](QPoint point) {
        return m_editor->SendScintilla(CodeEditor::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(),
                                       long{point.y()});
    };
    switch (event->type()) {
    case QEvent::ToolTip:
        if (const long position =
                watched != m_editor ? letterAt(static_cast<QHelpEvent*>(event)->pos()) : -1;
            position >= 0)
            describeName(position, false);
        break;
    case QEvent::MouseMove:
        if (const long position = letterAt(static_cast<QMouseEvent*>(event)->pos());
            m_subject == Subject::Name &&
            (position < 0 || m_editor->wordStart(position) != m_position))
            dismiss();
        break;
    case QEvent::KeyPress:
        if (m_subject == Subject::Name || static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
            dismiss();
        break;
    case QEvent::Leave:
        if (m_subject == Subject::Name)
            dismiss();
        break;
    case QEvent::FocusOut:
    case QEvent::MouseButtonPress:
        dismiss();
        break;
    default:
        break;
    }
    return false;
}

} // namespace kiln
