#include "editor/editormarks.h"

#include "common/widgets.h"
#include "workflow/verdict.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace kiln {
namespace {

// These follow the editor's own.
constexpr int breakpointMarker = 4;
constexpr int conditionalMarker = 5;
constexpr int stepArrowMarker = 6;
constexpr int stepLineMarker = 7;
constexpr int debugMargin = 2;
constexpr int countsMargin = 3;
constexpr int countsStyle = 244;

/// The margin's columns for one line; empty where there is nothing to count.
QStringList columnsOf(const check::Counts& counts) {
    const auto column = [](std::uint64_t number, const char* unit) {
        return number == 0 ? QString() : qs(formatBriefly(number)) + unit;
    };
    const std::uint64_t bytes = counts.globalBytes + counts.localBytes;
    return {column(counts.loads, " ld"), column(counts.stores, " st"), column(bytes, "B"),
            column(counts.floatOperations + counts.integerOperations, " op")};
}

} // namespace

EditorMarks& EditorMarks::of(CodeEditor& editor) {
    for (QObject* child : editor.viewport()->children()) {
        if (auto* marks = dynamic_cast<EditorMarks*>(child))
            return *marks;
    }
    return *new EditorMarks(editor);
}

EditorMarks::EditorMarks(CodeEditor& editor) : QWidget(editor.viewport()), m_editor(editor) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setGeometry(editor.viewport()->rect());
    editor.viewport()->installEventFilter(this);
    editor.markerDefine(CodeEditor::Circle, breakpointMarker);
    editor.markerDefine(CodeEditor::Circle, conditionalMarker);
    editor.markerDefine(CodeEditor::RightTriangle, stepArrowMarker);
    editor.markerDefine(CodeEditor::Background, stepLineMarker);
    editor.setMarginType(debugMargin, CodeEditor::SymbolMargin);
    editor.setMarginWidth(1, 5);
    editor.SendScintilla(CodeEditor::SCI_SETMARGINLEFT, 0UL, 3L);
    editor.setMarginWidth(debugMargin, 15);
    editor.setMarginMarkerMask(debugMargin, 1 << breakpointMarker | 1 << conditionalMarker |
                                                1 << stepArrowMarker);
    editor.setMarginType(countsMargin, CodeEditor::TextMargin);
    for (const int margin : {0, debugMargin})
        editor.setMarginSensitivity(margin, true);
    connect(&editor, &CodeEditor::marginClicked, this,
            [this](int, int line) { toggleBreakpoint(line + 1); });
    connect(&editor, &CodeEditor::themeApplied, this, &EditorMarks::applyTheme);
    connect(&editor, &QsciScintillaBase::SCN_ZOOM, this,
            [this] { showCounts(std::exchange(m_counts, {})); });
    applyTheme();
    show();
}

void EditorMarks::applyTheme() {
    const Colors& theme = colors();
    const auto color = [this](int marker, const QColor& line, const QColor& fill) {
        m_editor.setMarkerForegroundColor(line, marker);
        m_editor.setMarkerBackgroundColor(fill, marker);
    };
    color(breakpointMarker, theme.bad, theme.bad);
    color(conditionalMarker, theme.bad, theme.panel);
    color(stepArrowMarker, theme.accent, theme.accent);
    const QColor line = blend(theme.accent, theme.panel, 0.14F);
    color(stepLineMarker, line, line);
    m_editor.SendScintilla(CodeEditor::SCI_STYLESETFORE, countsStyle, theme.dim);
    m_editor.SendScintilla(CodeEditor::SCI_STYLESETBACK, countsStyle, theme.window);
    m_editor.SendScintilla(
        CodeEditor::SCI_STYLESETSIZEFRACTIONAL, countsStyle,
        std::lround((codeFont().pointSizeF() - 1.5) * int{CodeEditor::SC_FONT_SIZE_MULTIPLIER}));
}

std::map<std::uint32_t, std::string> EditorMarks::breakpoints() const {
    std::map<std::uint32_t, std::string> found;
    for (const auto& [handle, condition] : m_conditions) {
        if (const int line = m_editor.markerLine(handle); line >= 0)
            found[line + 1] = condition;
    }
    return found;
}

void EditorMarks::setBreakpoint(std::uint32_t line, std::string condition) {
    if (breakpoints().contains(line))
        toggleBreakpoint(line);
    const int handle =
        m_editor.markerAdd(line - 1, condition.empty() ? breakpointMarker : conditionalMarker);
    m_conditions[handle] = std::move(condition);
    update();
}

void EditorMarks::toggleBreakpoint(std::uint32_t line) {
    const std::size_t removed = std::erase_if(m_conditions, [&](const auto& breakpoint) {
        return m_editor.markerLine(breakpoint.first) + 1 == static_cast<int>(line);
    });
    if (removed == 0)
        return setBreakpoint(line, "");
    for (std::size_t time = 0; time < removed; ++time) {
        for (const int marker : {breakpointMarker, conditionalMarker})
            m_editor.markerDelete(line - 1, marker);
    }
    update();
}

void EditorMarks::showStep(std::uint32_t line, std::vector<check::Debugger::Remark> remarks) {
    for (const int marker : {stepArrowMarker, stepLineMarker}) {
        m_editor.markerDeleteAll(marker);
        if (line != 0)
            m_editor.markerAdd(line - 1, marker);
    }
    // The caret's line would hide the marker.
    m_editor.setCaretLineVisible(line == 0);
    if (line != 0) {
        constexpr int linesAround = 3;
        m_editor.SendScintilla(CodeEditor::SCI_SETVISIBLEPOLICY, CodeEditor::VISIBLE_SLOP,
                               linesAround);
        m_editor.SendScintilla(CodeEditor::SCI_ENSUREVISIBLEENFORCEPOLICY, line - 1UL);
    }
    m_remarks = std::move(remarks);
    update();
}

void EditorMarks::showCounts(std::map<std::uint32_t, check::Counts> counts) {
    if (counts == m_counts)
        return;
    m_counts = std::move(counts);
    std::array<qsizetype, 4> widths{};
    for (const auto& [line, ofLine] : m_counts)
        std::ranges::transform(columnsOf(ofLine), widths, widths.begin(),
                               [](const QString& text, qsizetype width) {
                                   return std::max(width, text.isEmpty() ? 0 : text.size() + 1);
                               });
    const auto padded = [&](const QStringList& columns) {
        QString text;
        for (std::size_t column = 0; column < widths.size(); ++column)
            text += columns.value(column).rightJustified(widths.at(column));
        return text + ' ';
    };
    m_editor.clearMarginText();
    for (int line = 0; !m_counts.empty() && line < m_editor.lines(); ++line) {
        const auto own = m_counts.find(line + 1);
        m_editor.setMarginText(
            line, padded(own != m_counts.end() ? columnsOf(own->second) : QStringList()),
            countsStyle);
    }
    m_editor.setMarginWidth(countsMargin,
                            m_counts.empty()
                                ? 0
                                : m_editor.SendScintilla(CodeEditor::SCI_TEXTWIDTH, countsStyle,
                                                         padded({}).toUtf8().constData()));
    m_editor.annotate();
}

void EditorMarks::paintEvent(QPaintEvent* /*event*/) {
    if (m_remarks.empty() && m_conditions.empty())
        return;
    QPainter painter(this);
    QFont font = codeFont();
    font.setPointSizeF(font.pointSizeF() +
                       static_cast<double>(m_editor.SendScintilla(CodeEditor::SCI_GETZOOM)) - 0.5);
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(rect().adjusted(m_editor.marginsWidth(), 0, 0, 0));
    std::map<std::uint32_t, int> ends;
    for (const auto& [line, condition] : breakpoints()) {
        if (!condition.empty())
            paintAfter(painter, line, tr("stop if %1").arg(qs(condition)), colors().warning, ends);
    }
    for (const check::Debugger::Remark& remark : m_remarks)
        paintAfter(painter, remark.line.line, qs(remark.text),
                   remark.isFault ? colors().bad : colors().note, ends);
}

void EditorMarks::paintAfter(QPainter& painter, std::uint32_t line, const QString& text,
                             const QColor& color, std::map<std::uint32_t, int>& ends) const {
    constexpr int gap = 12;
    constexpr int padding = 5;
    const long end = m_editor.SendScintilla(CodeEditor::SCI_GETLINEENDPOSITION, line - 1UL);
    const auto top =
        static_cast<int>(m_editor.SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL, end));
    if (top < -m_editor.textHeight(0) || top > height())
        return;
    int& left =
        ends.try_emplace(line, m_editor.SendScintilla(CodeEditor::SCI_POINTXFROMPOSITION, 0UL, end))
            .first->second;
    left += gap;
    const QString shown =
        painter.fontMetrics().elidedText(text, Qt::ElideLeft, width() - left - 3 * padding);
    if (shown.isEmpty())
        return;
    const QRect box(left, top + 1, painter.fontMetrics().horizontalAdvance(shown) + 2 * padding,
                    m_editor.textHeight(0) - 2);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(color, colors().panel, 0.1F));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(color);
    painter.drawText(box, Qt::AlignCenter, shown);
    left = box.right();
}

QString EditorMarks::tipAt(QPoint position) const {
    const long nearest =
        m_editor.SendScintilla(CodeEditor::SCI_POSITIONFROMPOINT, position.x(), long{position.y()});
    const auto line = static_cast<std::uint32_t>(
        m_editor.SendScintilla(CodeEditor::SCI_LINEFROMPOSITION, nearest) + 1);
    const int margins = m_editor.marginsWidth();
    if (position.x() < margins && position.x() >= margins - m_editor.marginWidth(countsMargin + 1))
        return {};
    if (position.x() <
        margins - m_editor.marginWidth(countsMargin) - m_editor.marginWidth(countsMargin + 1))
        return tr("Click for a breakpoint");
    if (position.x() < margins)
        return m_counts.contains(line) ? tr("In one pass: %1").arg(qs(describe(m_counts.at(line))))
                                       : QString();
    const auto remark =
        std::ranges::find(m_remarks, line, [](const auto& each) { return each.line.line; });
    return remark != m_remarks.end() ? qs(remark->text) : QString();
}

bool EditorMarks::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize)
        setGeometry(m_editor.viewport()->rect());
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString tip = tipAt(help->pos());
        QToolTip::showText(help->globalPos(), plainTip(tip), m_editor.viewport());
        return !tip.isEmpty();
    }
    return false;
}

} // namespace kiln
