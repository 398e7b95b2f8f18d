#pragma once

#include "plan/diagnostic.h"

#include <Qsci/qsciscintilla.h>

#include <functional>
#include <map>

namespace kiln {

enum class Syntax : std::uint8_t { Plain, OpenCl, Cpp, Python, Toml, Diff, Assembly };

[[nodiscard]] constexpr bool isCode(Syntax syntax) {
    return syntax != Syntax::Plain && syntax != Syntax::Diff && syntax != Syntax::Assembly;
}

/// Scintilla in Kiln's colours. It holds bytes and never decodes them, so text that is not UTF-8
/// comes out as it went in.
class CodeEditor : public QsciScintilla {
    Q_OBJECT
public:
    explicit CodeEditor(Syntax syntax);

    void setSyntax(Syntax syntax);
    [[nodiscard]] Syntax syntax() const { return m_syntax; }

    [[nodiscard]] std::string_view bytes() const;
    /// Starts afresh, with nothing to undo and the text's own line ends.
    void load(std::string_view text);
    /// Changes only the part that differs, as one step that can be undone.
    void replaceBytes(std::string_view text);
    void appendBytes(std::string_view text);

    // editoredits.cpp. Each is one step to undo, and one `edited`.
    void changeAtOnce(const std::function<void()>& change);
    /// The edits must fit.
    void apply(std::vector<TextEdit> edits);
    /// In place of the text from `start` to the caret. See `Completion::body`.
    void insertSnippet(long start, std::string_view body);
    void toggleComment();

    void toggleFold();
    void toggleAllFolds() { SendScintilla(SCI_FOLDALL, SC_FOLDACTION_TOGGLE); }

    /// Underlines each problem and, unless it is held back, writes it under its line.
    void showProblems(const Diagnostics& problems,
                      const std::function<bool(const Diagnostic&)>& isHeldBack = {});
    void highlightLines(const std::vector<int>& lines);
    /// Unless one of them is in sight.
    void scrollToAnyOf(const std::vector<int>& lines);
    /// In place of line numbers.
    void setLineLabels(const std::map<int, QString>& labels);
    /// Counting from 1, as diagnostics do.
    void goTo(std::uint32_t line, std::uint32_t column);
    [[nodiscard]] int caretLine() const;
    [[nodiscard]] long caret() const { return SendScintilla(SCI_GETCURRENTPOS); }
    [[nodiscard]] long wordStart(long position) const;
    [[nodiscard]] long wordStart() const { return wordStart(caret()); }
    [[nodiscard]] std::string_view wordAtCaret() const;
    /// In a comment or a string.
    [[nodiscard]] bool isProseAt(long position) const;
    [[nodiscard]] bool isNumberAt(long position) const;
    /// Where the caret would stand at a position, in the coordinates of a widget around the text.
    [[nodiscard]] QRect rectAt(long position, const QWidget& outer) const;
    [[nodiscard]] int marginsWidth() const;
    /// Wraps the problems' texts again, as is due when the margins have changed.
    void annotate();

Q_SIGNALS:
    void edited();
    /// More than a few letters have come at once.
    void pasted(std::string_view text);
    /// Every style has been reset.
    void themeApplied();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;

private:
    static constexpr int indentSpaces = 4;

    void applyTheme();
    void fitMargin();
    void setUpFolding();
    void matchBraces();
    void noteChange(int flags, std::string_view text);
    [[nodiscard]] int styleAt(long position) const;
    void indentAfter(int character);
    [[nodiscard]] long positionOf(std::uint32_t line, std::uint32_t column) const;

    Syntax m_syntax;
    int m_marginDigits = 0;
    bool m_changingAtOnce = false;
    Diagnostics m_annotated;
};

} // namespace kiln
