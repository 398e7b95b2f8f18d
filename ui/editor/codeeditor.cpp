#include "editor/codeeditor.h"

#include "common/widgets.h"
#include "data/text.h"
#include "editor/highlighting.h"
#include "language/vocabulary.h"

#include <QDragEnterEvent>
#include <QMimeData>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>

#include <algorithm>
#include <map>

namespace kiln {
namespace {

// Markers, indicators and annotation styles are each numbered by severity.
constexpr int severities = 3;
constexpr int firstIndicator = 8;
constexpr int firstAnnotationStyle = 240;
constexpr int highlightMarker = severities;
constexpr int foldMargin = 4;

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
    for (const int key : {Qt::Key_L, Qt::Key_T, Qt::Key_U, Qt::Key_Slash})
        standardCommands()->boundTo(int{Qt::CTRL} | key)->setKey(0);
    for (const auto& [letters, name] : vocabulary::invisibleLetters())
        SendScintilla(SCI_SETREPRESENTATION, letters.c_str(), name.c_str());
    for (int severity = 0; severity < severities; ++severity) {
        markerDefine(LeftRectangle, severity);
        indicatorDefine(SquiggleIndicator, firstIndicator + severity);
    }
    markerDefine(Background, highlightMarker);
    setSyntax(syntax);
    connect(this, &QsciScintillaBase::SCN_MODIFIED, this,
            [this](int, int flags, const char* text, int length) {
                noteChange(flags, text != nullptr ? std::string_view(text, length) : "");
            });
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitMargin);
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::indentAfter);
    connect(this, &QsciScintillaBase::SCN_UPDATEUI, this, &CodeEditor::matchBraces);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, [this] {
        m_marginDigits = 0;
        fitMargin();
    });
}

void CodeEditor::setSyntax(Syntax syntax) {
    m_syntax = syntax;
    kiln::setLexer(*this, syntax);
    setUpFolding();
    applyTheme();
}

void CodeEditor::setUpFolding() {
    if (m_syntax != Syntax::OpenCl)
        return;
    for (const char* property : {"fold", "fold.comment", "fold.preprocessor"})
        SendScintilla(SCI_SETPROPERTY, property, "1");
    SendScintilla(SCI_SETPROPERTY, "fold.compact", "0");
    setFolding(PlainFoldStyle, foldMargin);
    setMarginWidth(foldMargin, 12);
    SendScintilla(SCI_SETAUTOMATICFOLD, SC_AUTOMATICFOLD_SHOW | SC_AUTOMATICFOLD_CHANGE);
    SendScintilla(SCI_MARKERDEFINE, SC_MARKNUM_FOLDER, SC_MARK_ARROW);
    SendScintilla(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN);
}

/// QScintilla's own matching takes `<` and `>` for braces, and marks comparisons as unmatched.
void CodeEditor::matchBraces() {
    const auto isBrace = [this](long position) {
        const auto letter = static_cast<char>(SendScintilla(SCI_GETCHARAT, position));
        return std::string_view("()[]{}").find(letter) != std::string_view::npos &&
               !isProseAt(position);
    };
    const long brace = caret() > 0 && isBrace(caret() - 1) ? caret() - 1
                       : isBrace(caret())                  ? caret()
                                                           : -1;
    const long other = brace >= 0 ? SendScintilla(SCI_BRACEMATCH, brace, 0L) : -1;
    if (brace >= 0 && other < 0)
        SendScintilla(SCI_BRACEBADLIGHT, brace);
    else
        SendScintilla(SCI_BRACEHIGHLIGHT, brace, other);
}

void CodeEditor::toggleFold() {
    const bool opens = (SendScintilla(SCI_GETFOLDLEVEL, caretLine()) & SC_FOLDLEVELHEADERFLAG) != 0;
    if (const long line = opens ? caretLine() : SendScintilla(SCI_GETFOLDPARENT, caretLine());
        line >= 0) {
        SendScintilla(SCI_GOTOLINE, line);
        SendScintilla(SCI_TOGGLEFOLD, line);
    }
}

void CodeEditor::noteChange(int flags, std::string_view text) {
    constexpr std::size_t fewLetters = 16;
    const bool midway = (flags & SC_MULTISTEPUNDOREDO) != 0 && (flags & SC_LASTSTEPINUNDOREDO) == 0;
    if ((flags & (SC_MOD_INSERTTEXT | SC_MOD_DELETETEXT)) == 0 || midway || m_changingAtOnce)
        return;
    if ((flags & SC_MOD_INSERTTEXT) != 0 && text.size() > fewLetters)
        Q_EMIT pasted(text);
    Q_EMIT edited();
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
    setFoldMarginColors(theme.panel, theme.panel);
    for (const auto& [marker, share] :
         {std::pair(SC_MARKNUM_FOLDER, 1.0F), std::pair(SC_MARKNUM_FOLDEROPEN, 0.3F)}) {
        SendScintilla(SCI_MARKERSETFORE, marker, blend(theme.dim, theme.panel, share));
        SendScintilla(SCI_MARKERSETBACK, marker, blend(theme.dim, theme.panel, share));
    }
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
        setMarginWidth(0, isCode(m_syntax) || m_syntax == Syntax::Assembly
                              ? QString(digits + 1, '9')
                              : QString());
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

int CodeEditor::caretLine() const {
    return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, SendScintilla(SCI_GETCURRENTPOS)));
}

long CodeEditor::positionOf(std::uint32_t line, std::uint32_t column) const {
    const long index = std::clamp<long>(line, 1, lines()) - 1;
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, index) + std::max(column, 1U) - 1,
                    SendScintilla(SCI_GETLINEENDPOSITION, index));
}

void CodeEditor::showProblems(const Diagnostics& problems,
                              const std::function<bool(const Diagnostic&)>& isHeldBack) {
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
        if (isCode(m_syntax))
            SendScintilla(SCI_INDICATORFILLRANGE, start,
                          std::max(SendScintilla(SCI_POSITIONAFTER, start),
                                   SendScintilla(SCI_WORDENDPOSITION, start, 1L)) -
                              start);
        if (!isHeldBack || !isHeldBack(problem))
            m_annotated.emplace_back(problem).location.line = static_cast<std::uint32_t>(line);
    }
    annotate();
}

void CodeEditor::annotate() {
    constexpr qsizetype narrowest = 30;
    const auto caretIsInSight = [this] {
        return viewport()->rect().contains(0, rectAt(caret(), *viewport()).center().y());
    };
    const bool followsCaret = caretIsInSight();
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
        auto& [texts, worst] =
            byLine.try_emplace(line, QStringList(), problem.severity).first->second;
        texts.append(wrapped(sentence(problem.message), std::max(narrowest, columns)));
        worst = std::min(worst, problem.severity);
    }
    for (const auto& [line, note] : byLine)
        QsciScintilla::annotate(line, note.first.join('\n'),
                                firstAnnotationStyle + numberOf(note.second));
    if (followsCaret && !caretIsInSight())
        SendScintilla(SCI_SCROLLCARET);
}

void CodeEditor::highlightLines(const std::vector<int>& lines) {
    markerDeleteAll(highlightMarker);
    for (const int line : lines)
        markerAdd(line, highlightMarker);
}

void CodeEditor::scrollToAnyOf(const std::vector<int>& lines) {
    const int first = firstVisibleLine();
    const auto onScreen = static_cast<int>(SendScintilla(SCI_LINESONSCREEN));
    if (!lines.empty() && std::ranges::none_of(lines, [&](int line) {
            return line >= first && line < first + onScreen;
        }))
        setFirstVisibleLine(std::max(0, lines[lines.size() / 2] - onScreen / 2));
}

void CodeEditor::setLineLabels(const std::map<int, QString>& labels) {
    setMarginType(0, TextMarginRightJustified);
    clearMarginText();
    for (const auto& [line, label] : labels)
        setMarginText(line, label, STYLE_LINENUMBER);
}

long CodeEditor::wordStart(long position) const {
    const std::string_view text = bytes();
    while (position > 0 && isIdentifierLetter(text[position - 1]))
        --position;
    return position;
}

std::string_view CodeEditor::wordAtCaret() const {
    const std::string_view rest = bytes().substr(wordStart());
    return {rest.begin(), std::ranges::find_if_not(rest, isIdentifierLetter)};
}

int CodeEditor::styleAt(long position) const {
    if (const long styled = SendScintilla(SCI_GETENDSTYLED); styled <= position)
        SendScintilla(
            SCI_COLOURISE,
            SendScintilla(SCI_POSITIONFROMLINE, SendScintilla(SCI_LINEFROMPOSITION, styled)),
            std::min<long>(position + 1, length()));
    return static_cast<int>(SendScintilla(SCI_GETSTYLEAT, position));
}

bool CodeEditor::isProseAt(long position) const {
    return isProse(styleAt(position));
}

bool CodeEditor::isNumberAt(long position) const {
    return styleAt(position) == QsciLexerCPP::Number;
}

QRect CodeEditor::rectAt(long position, const QWidget& outer) const {
    const QPoint corner(static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, position)),
                        static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, position)));
    return {viewport()->mapTo(&outer, corner), QSize(1, textHeight(0))};
}

void CodeEditor::goTo(std::uint32_t line, std::uint32_t column) {
    SendScintilla(SCI_ENSUREVISIBLE, std::max(line, 1U) - 1UL);
    SendScintilla(SCI_GOTOPOS, positionOf(line, column));
    SendScintilla(SCI_VERTICALCENTRECARET);
}

} // namespace kiln
