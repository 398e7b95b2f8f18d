#pragma once

#include "plan/diagnostic.h"

#include <Qsci/qsciscintilla.h>

namespace kiln {

enum class Syntax : std::uint8_t { Plain, OpenCl, Cpp, Python, Toml, Diff };

[[nodiscard]] constexpr bool isCode(Syntax syntax) {
    return syntax != Syntax::Plain && syntax != Syntax::Diff;
}

/// Scintilla in Kiln's colours. It holds bytes and never decodes them, so text that is not UTF-8
/// comes out as it went in.
class CodeEditor : public QsciScintilla {
    Q_OBJECT
public:
    explicit CodeEditor(Syntax syntax);

    void setSyntax(Syntax syntax);

    [[nodiscard]] std::string_view bytes() const;
    /// Starts afresh, with nothing to undo and the text's own line ends.
    void load(std::string_view text);
    /// Changes only the part that differs, as one step that can be undone.
    void replaceBytes(std::string_view text);
    void appendBytes(std::string_view text);

    /// Underlines each problem and, unless it is on `quietLine`, writes it under its line.
    void showProblems(const Diagnostics& problems, int quietLine = -1);
    void highlightLines(const std::vector<int>& lines);
    /// Counting from 1, as diagnostics do.
    void goTo(std::uint32_t line, std::uint32_t column);
    [[nodiscard]] int caretLine() const;
    [[nodiscard]] int marginsWidth() const;
    /// Wraps the problems' texts again, as is due when the margins have changed.
    void annotate();

Q_SIGNALS:
    /// Every style has been reset.
    void themeApplied();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;

private:
    void applyTheme();
    void fitMargin();
    void indentAfter(int character);
    [[nodiscard]] long positionOf(std::uint32_t line, std::uint32_t column) const;

    Syntax m_syntax;
    int m_marginDigits = 0;
    Diagnostics m_annotated;
};

} // namespace kiln
