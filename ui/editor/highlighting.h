#pragma once

#include "editor/codeeditor.h"
#include "theme/colors.h"

namespace kiln {

/// Chooses the lexer and gives it its words.
void setLexer(QsciScintillaBase& editor, Syntax syntax);
/// Colours the lexer's styles, which QScintilla's own lexer classes would not take from a palette.
void colorLexer(QsciScintillaBase& editor, Syntax syntax, const Colors& theme);
/// Whether a style of OpenCL C is for comments or strings.
[[nodiscard]] bool isProse(int style);

} // namespace kiln
