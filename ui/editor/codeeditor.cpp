#include "editor/codeeditor.h"

#include "common/widgets.h"
#include "editor/highlighting.h"

#include <QDragEnterEvent>
#include <QMimeData>
#include <Qsci/qscicommandset.h>

#include <algorithm>
#include <map>

namespace kiln {
namespace {

// Markers, indicators and annotation styles are each numbered by severity.
constexpr int severities = 3;
constexpr int firstIndicator = 8;
constexpr int firstAnnotationStyle = 240;
constexpr int highlightMarker = severities;
constexpr int indentSpaces = 4;

int numberOf(Severity severity) {
    return static_cast<int>(severity);
}

QString wrapped(const QString& text, qsizetype columns) {
    QString lines;
    qsizetype lineStart = 0;
    for (const QString& word : text.split(' ')) {
        if (lines.size() > lineStart && lines.size() - lineStart + word.size() >= columns) {
            lines += '\n';
            lineStart = lines.size();
        }
        lines += ' ' + word;
    }
    return lines + ' ';
}

} // namespace

CodeEditor::CodeEditor(Syntax syntax) : m_syntax(syntax) {
    setFrameShape(QFrame::NoFrame);
    setUtf8(true);
    setIndentationsUseTabs(false);
    setTabWidth(indentSpaces);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setExtraAscent(1);
    setExtraDescent(1);
    setAnnotationDisplay(AnnotationIndented);
    setMarginType(0, NumberMargin);
    setMarginWidth(1, 12);
    SendScintilla(SCI_SETMARGINMASKN, 1, (1 << severities) - 1);
    SendScintilla(SCI_SETPASTECONVERTENDINGS, 1);
    // These keys belong to the window's actions.
    for (const int key :
         {int{Qt::CTRL} | Qt::Key_L, int{Qt::CTRL} | Qt::Key_T, int{Qt::CTRL} | Qt::Key_U})
        standardCommands()->boundTo(key)->setKey(0);
    for (int severity = 0; severity < severities; ++severity) {
        markerDefine(LeftRectangle, severity);
        indicatorDefine(SquiggleIndicator, firstIndicator + severity);
    }
    markerDefine(Background, highlightMarker);
    setSyntax(syntax);
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitMargin);
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::indentAfter);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, [this] {
        m_marginDigits = 0;
        fitMargin();
    });
}

void CodeEditor::setSyntax(Syntax syntax) {
    m_syntax = syntax;
    kiln::setLexer(*this, syntax);
    applyTheme();
}

void CodeEditor::applyTheme() {
    const Colors& theme = colors();
    const auto style = [this](int number, const QColor& ink, const QColor& ground) {
        SendScintilla(SCI_STYLESETFORE, static_cast<unsigned long>(number), ink);
        SendScintilla(SCI_STYLESETBACK, static_cast<unsigned long>(number), ground);
    };
    const QFont code = codeFont();
    SendScintilla(SCI_STYLESETFONT, STYLE_DEFAULT, QFontInfo(code).family().toUtf8().constData());
    SendScintilla(SCI_STYLESETSIZEFRACTIONAL, STYLE_DEFAULT,
                  std::lround((code.pointSizeF() + 0.5) * int{SC_FONT_SIZE_MULTIPLIER}));
    style(STYLE_DEFAULT, theme.text, theme.panel);
    SendScintilla(SCI_STYLECLEARALL);
    colorLexer(*this, m_syntax, theme);
    style(STYLE_LINENUMBER, blend(theme.dim, theme.panel, 0.8F), theme.panel);
    style(STYLE_BRACELIGHT, theme.text, theme.selection);
    style(STYLE_BRACEBAD, theme.bad, theme.panel);
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
        style(firstAnnotationStyle + numberOf(severity), theme.of(severity),
              blend(theme.of(severity), theme.panel, 0.1F));
        setMarkerBackgroundColor(theme.of(severity), numberOf(severity));
        setIndicatorForegroundColor(theme.of(severity), firstIndicator + numberOf(severity));
    }
    setMarkerBackgroundColor(blend(theme.kernel, theme.panel, 0.22F), highlightMarker);
    setSelectionBackgroundColor(theme.selection);
    resetSelectionForegroundColor();
    setCaretForegroundColor(theme.text);
    setCaretLineBackgroundColor(theme.currentLine);
    setCaretLineVisible(isCode(m_syntax));
    // Nobody in an audience can scroll.
    if (isCode(m_syntax)) {
        setWrapMode(typeScale() > 1 ? WrapWord : WrapNone);
        setWrapIndentMode(WrapIndentIndented);
    }
    m_marginDigits = 0;
    fitMargin();
    Q_EMIT themeApplied();
}

int CodeEditor::marginsWidth() const {
    int sum = 0;
    for (int margin = 0; margin < margins(); ++margin)
        sum += marginWidth(margin);
    return sum;
}

void CodeEditor::fitMargin() {
    const int digits = std::max(3, static_cast<int>(QString::number(lines()).size()));
    if (std::exchange(m_marginDigits, digits) != digits)
        setMarginWidth(0, isCode(m_syntax) ? QString(digits + 1, '9') : QString());
}

void CodeEditor::changeEvent(QEvent* event) {
    // QScintilla sets the palette itself, and its handler would undo the theme's colours.
    if (event->type() == QEvent::PaletteChange ||
        event->type() == QEvent::ApplicationPaletteChange || event->type() == QEvent::FontChange)
        applyTheme();
    else
        QsciScintillaBase::changeEvent(event); // NOLINT(bugprone-parent-virtual-call)
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    if (!m_annotated.empty())
        annotate();
}

void CodeEditor::dragEnterEvent(QDragEnterEvent* event) {
    // Dropped files are the window's to open.
    if (event->mimeData()->hasUrls())
        event->ignore();
    else
        QsciScintilla::dragEnterEvent(event);
}

std::string_view CodeEditor::bytes() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void CodeEditor::load(std::string_view text) {
    replaceBytes(text);
    const std::size_t end = text.find_first_of("\r\n");
    const bool returns = end != std::string_view::npos && text[end] == '\r';
    setEolMode(!returns ? EolUnix : text.substr(end).starts_with("\r\n") ? EolWindows : EolMac);
    setIndentationsUseTabs(text.find("\n\t") != std::string_view::npos);
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    SendScintilla(SCI_GOTOPOS, 0);
}

void CodeEditor::replaceBytes(std::string_view text) {
    std::string_view old = bytes();
    if (old == text)
        return;
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
    old.remove_prefix(same);
    text.remove_prefix(same);
    const auto sameEnd = static_cast<std::size_t>(
        std::ranges::mismatch(old.rbegin(), old.rend(), text.rbegin(), text.rend()).in1 -
        old.rbegin());
    const bool locked = isReadOnly();
    setReadOnly(false);
    SendScintilla(SCI_SETTARGETRANGE, same, static_cast<long>(same + old.size() - sameEnd));
    SendScintilla(SCI_REPLACETARGET, text.size() - sameEnd, text.empty() ? "" : text.data());
    setReadOnly(locked);
}

void CodeEditor::appendBytes(std::string_view text) {
    const bool locked = isReadOnly();
    setReadOnly(false);
    SendScintilla(SCI_APPENDTEXT, text.size(), text.data());
    setReadOnly(locked);
}

/// A new line is indented like the one before, further after `{`; a `}` goes back under its
/// partner.
void CodeEditor::indentAfter(int character) {
    const int line = caretLine();
    if (character == (eolMode() == EolMac ? '\r' : '\n') && line > 0) {
        setIndentation(line, indentation(line - 1) +
                                 (text(line - 1).trimmed().endsWith('{') ? indentSpaces : 0));
        SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line));
    } else if (character == '}' && text(line).trimmed() == "}") {
        SendScintilla(SCI_COLOURISE, SendScintilla(SCI_GETENDSTYLED),
                      SendScintilla(SCI_GETCURRENTPOS));
        if (const long partner =
                SendScintilla(SCI_BRACEMATCH, SendScintilla(SCI_GETCURRENTPOS) - 1, 0L);
            partner >= 0)
            setIndentation(
                line, indentation(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, partner))));
    }
}

int CodeEditor::caretLine() const {
    return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, SendScintilla(SCI_GETCURRENTPOS)));
}

long CodeEditor::positionOf(std::uint32_t line, std::uint32_t column) const {
    const long index = std::clamp<long>(line, 1, lines()) - 1;
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, index) + std::max(column, 1U) - 1,
                    SendScintilla(SCI_GETLINEENDPOSITION, index));
}

void CodeEditor::showProblems(const Diagnostics& problems, int quietLine) {
    for (int severity = 0; severity < severities; ++severity) {
        markerDeleteAll(severity);
        SendScintilla(SCI_SETINDICATORCURRENT, firstIndicator + severity);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, length());
    }
    m_annotated.clear();
    for (const Diagnostic& problem : problems) {
        const long position = positionOf(problem.location.line, problem.location.column);
        const int line = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position));
        const long start = position == SendScintilla(SCI_GETLINEENDPOSITION, line)
                               ? std::max(0L, position - 1)
                               : position;
        // The worst comes first.
        if ((markersAtLine(line) & ((1U << severities) - 1)) == 0)
            markerAdd(line, numberOf(problem.severity));
        SendScintilla(SCI_SETINDICATORCURRENT, firstIndicator + numberOf(problem.severity));
        SendScintilla(SCI_INDICATORFILLRANGE, start,
                      std::max(1L, SendScintilla(SCI_WORDENDPOSITION, start, 1L) - start));
        if (line != quietLine)
            m_annotated.emplace_back(problem).location.line = static_cast<std::uint32_t>(line);
    }
    annotate();
}

void CodeEditor::annotate() {
    constexpr qsizetype narrowest = 30;
    clearAnnotations();
    // A letter is not a whole number of pixels wide.
    constexpr long letters = 100;
    const long sample = std::max(
        1L, SendScintilla(SCI_TEXTWIDTH, STYLE_DEFAULT, std::string(letters, 'm').c_str()));
    std::map<int, std::pair<QStringList, Severity>> byLine;
    for (const Diagnostic& problem : m_annotated) {
        const auto line = static_cast<int>(problem.location.line);
        const qsizetype columns =
            (viewport()->width() - marginsWidth()) * letters / sample - indentation(line) - 2;
        byLine.try_emplace(line, QStringList(), problem.severity)
            .first->second.first.append(
                wrapped(sentence(problem.message), std::max(narrowest, columns)));
    }
    for (const auto& [line, note] : byLine)
        QsciScintilla::annotate(line, note.first.join('\n'),
                                firstAnnotationStyle + numberOf(note.second));
}

void CodeEditor::highlightLines(const std::vector<int>& lines) {
    markerDeleteAll(highlightMarker);
    for (const int line : lines)
        markerAdd(line, highlightMarker);
}

void CodeEditor::goTo(std::uint32_t line, std::uint32_t column) {
    SendScintilla(SCI_GOTOPOS, positionOf(line, column));
    SendScintilla(SCI_VERTICALCENTRECARET);
}

} // namespace kiln
