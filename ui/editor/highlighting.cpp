#include "editor/highlighting.h"

#include "language/vocabulary.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerdiff.h>
#include <Qsci/qscilexerpython.h>

namespace kiln {
namespace {

using Sci = QsciScintillaBase;

/// Scintilla's C lexer has four lists of words; more classes come as styles derived from a name's.
constexpr int extraClasses = 2;

int firstExtraStyle(Sci& editor) {
    return static_cast<int>(
        editor.SendScintilla(Sci::SCI_GETSUBSTYLESSTART, QsciLexerCPP::Identifier));
}

void setWords(Sci& editor, unsigned message, int list, const std::string& words) {
    editor.SendScintilla(message, static_cast<std::uintptr_t>(list), words.c_str());
}

} // namespace

void setLexer(Sci& editor, Syntax syntax) {
    constexpr std::array<int, 7> lexers{Sci::SCLEX_NULL,   Sci::SCLEX_CPP,    Sci::SCLEX_CPP,
                                        Sci::SCLEX_PYTHON, Sci::SCLEX_PYTHON, Sci::SCLEX_DIFF,
                                        Sci::SCLEX_CPP};
    editor.SendScintilla(Sci::SCI_SETLEXER, lexers.at(static_cast<std::size_t>(syntax)));
    // TOML's comments, strings and numbers look like Python's.
    if (syntax == Syntax::Python || syntax == Syntax::Toml)
        setWords(editor, Sci::SCI_SETKEYWORDS, 0,
                 syntax == Syntax::Toml ? "true false inf nan" : QsciLexerPython().keywords(1));
    if (syntax != Syntax::OpenCl && syntax != Syntax::Cpp)
        return;
    // The lexer does not know the project's macros, so it cannot tell which branch is dead.
    editor.SendScintilla(Sci::SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    editor.SendScintilla(Sci::SCI_FREESUBSTYLES);
    editor.SendScintilla(Sci::SCI_ALLOCATESUBSTYLES, QsciLexerCPP::Identifier, extraClasses);
    if (syntax == Syntax::Cpp) {
        setWords(editor, Sci::SCI_SETKEYWORDS, 0, QsciLexerCPP().keywords(1));
        return;
    }
    static const std::string types = vocabulary::types();
    static const std::string functions = vocabulary::functions();
    setWords(editor, Sci::SCI_SETKEYWORDS, 0, vocabulary::keywords());
    setWords(editor, Sci::SCI_SETKEYWORDS, 1, types);
    setWords(editor, Sci::SCI_SETKEYWORDS, 3, functions);
    setWords(editor, Sci::SCI_SETIDENTIFIERS, firstExtraStyle(editor), vocabulary::qualifiers());
    setWords(editor, Sci::SCI_SETIDENTIFIERS, firstExtraStyle(editor) + 1, vocabulary::constants());
}

bool isProse(int style) {
    using Cpp = QsciLexerCPP;
    constexpr std::array prose{
        Cpp::Comment,        Cpp::CommentLine,        Cpp::CommentDoc,
        Cpp::CommentLineDoc, Cpp::DoubleQuotedString, Cpp::SingleQuotedString,
        Cpp::UnclosedString, Cpp::PreProcessor,       Cpp::PreProcessorComment};
    return std::ranges::count(prose, style) > 0;
}

void colorLexer(Sci& editor, Syntax syntax, const Colors& theme) {
    const auto color = [&](const QColor& ink, std::initializer_list<int> styles) {
        for (const int style : styles)
            editor.SendScintilla(Sci::SCI_STYLESETFORE, static_cast<unsigned long>(style), ink);
    };
    if (syntax == Syntax::Python || syntax == Syntax::Toml) {
        using Python = QsciLexerPython;
        color(theme.comment, {Python::Comment, Python::CommentBlock});
        color(theme.number, {Python::Number});
        color(theme.keyword, {Python::Keyword});
        color(theme.function, {Python::FunctionMethodName});
        color(theme.string, {Python::DoubleQuotedString, Python::SingleQuotedString,
                             Python::TripleDoubleQuotedString, Python::DoubleQuotedFString});
    } else if (syntax == Syntax::Diff) {
        color(theme.dim, {QsciLexerDiff::Header, QsciLexerDiff::Position});
        color(theme.bad, {QsciLexerDiff::LineRemoved});
        color(theme.good, {QsciLexerDiff::LineAdded});
    } else if (syntax == Syntax::Assembly) {
        color(theme.comment, {QsciLexerCPP::CommentLine});
        color(theme.number, {QsciLexerCPP::Number});
        color(theme.dim, {QsciLexerCPP::Operator});
    } else if (syntax != Syntax::Plain) {
        using Cpp = QsciLexerCPP;
        color(theme.comment, {Cpp::Comment, Cpp::CommentLine, Cpp::CommentDoc, Cpp::CommentLineDoc,
                              Cpp::CommentDocKeyword, Cpp::CommentDocKeywordError,
                              Cpp::PreProcessorComment, Cpp::PreProcessorCommentLineDoc});
        color(theme.number, {Cpp::Number, firstExtraStyle(editor) + 1});
        color(theme.keyword, {Cpp::Keyword});
        color(theme.type, {Cpp::KeywordSet2});
        color(theme.function, {Cpp::GlobalClass});
        color(theme.qualifier, {firstExtraStyle(editor)});
        color(theme.string,
              {Cpp::DoubleQuotedString, Cpp::SingleQuotedString, Cpp::UnclosedString});
        color(theme.preprocessor, {Cpp::PreProcessor});
    }
}

} // namespace kiln
