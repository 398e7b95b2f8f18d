#include "editor/codeeditor.h"

#include <QScopedValueRollback>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <ranges>

#include <QRegularExpression>

// The changes to an editor's text that take several steps.
namespace kiln {

void CodeEditor::changeAtOnce(const std::function<void()>& change) {
    {
        const QScopedValueRollback changing(m_changingAtOnce, true);
        beginUndoAction();
        change();
        endUndoAction();
    }
    Q_EMIT edited();
}

void CodeEditor::apply(std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, {}, &TextEdit::offset);
    changeAtOnce([&] {
        for (const TextEdit& edit : std::views::reverse(edits)) {
            SendScintilla(SCI_SETTARGETRANGE, edit.offset,
                          static_cast<long>(edit.offset + edit.old.size()));
            SendScintilla(SCI_REPLACETARGET, edit.text.size(), edit.text.c_str());
        }
    });
}

void CodeEditor::insertSnippet(long start, std::string_view body) {
    constexpr std::array lineEnds{"\r\n", "\r", "\n"};
    const long lineStart = SendScintilla(SCI_POSITIONFROMLINE, caretLine());
    const std::string indent(bytes().substr(
        lineStart,
        std::min(start, SendScintilla(SCI_GETLINEINDENTPOSITION, caretLine())) - lineStart));
    std::string text(body);
    if (indentationsUseTabs())
        boost::replace_all(text, std::string(tabWidth(), ' '), "\t");
    boost::replace_all(text, "\n", lineEnds.at(eolMode()) + indent);
    const std::size_t from = std::min(text.find("${"), text.size());
    const std::size_t to = std::min(text.erase(from, 2).find('}', from), text.size());
    apply({{"", static_cast<std::size_t>(start),
            std::string(bytes().substr(start, caret() - start)), text.erase(to, 1)}});
    SendScintilla(SCI_SETSEL, start + from, start + static_cast<long>(to));
}

void CodeEditor::toggleComment() {
    const std::string mark = m_syntax == Syntax::Python || m_syntax == Syntax::Toml ? "#" : "//";
    const long start = SendScintilla(SCI_GETSELECTIONSTART);
    const long last = SendScintilla(SCI_LINEFROMPOSITION,
                                    std::max(start, SendScintilla(SCI_GETSELECTIONEND) - 1));
    const std::string_view text = bytes();
    std::vector<TextEdit> removals;
    std::vector<TextEdit> insertions;
    long leastIndent = length();
    for (long line = SendScintilla(SCI_LINEFROMPOSITION, start); line <= last; ++line) {
        const long begin = SendScintilla(SCI_POSITIONFROMLINE, line);
        const long code = SendScintilla(SCI_GETLINEINDENTPOSITION, line);
        if (code == SendScintilla(SCI_GETLINEENDPOSITION, line))
            continue;
        leastIndent = std::min(leastIndent, code - begin);
        insertions.push_back({"", static_cast<std::size_t>(begin), "", mark + ' '});
        if (text.substr(code).starts_with(mark))
            removals.push_back({"", static_cast<std::size_t>(code),
                                text.substr(code).starts_with(mark + ' ') ? mark + ' ' : mark, ""});
    }
    for (TextEdit& insertion : insertions)
        insertion.offset += leastIndent;
    apply(removals.size() == insertions.size() ? removals : insertions);
}

/// A new line is indented like the one before, further after `{` and for the one statement of an
/// `if` or a loop. A `}` goes back under its partner.
void CodeEditor::indentAfter(int character) {
    static const QRegularExpression head(
        R"(^\s*(\}\s*)?(else|(else\s+)?(if|for|while)\s*(\((?:[^()]|(?-1))*\)))\s*$)");
    const int line = caretLine();
    if (character == (eolMode() == EolMac ? '\r' : '\n') && line > 0) {
        int model = line - 1;
        const bool opens = text(model).trimmed().endsWith('{') || text(model).contains(head);
        while (text(line - 1).trimmed().endsWith(';') && model > 0 &&
               text(model - 1).contains(head))
            --model;
        setIndentation(line, indentation(model) + (opens ? indentSpaces : 0));
        SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line));
    } else if (character == '{' && line > 0 && text(line).trimmed() == "{" &&
               text(line - 1).contains(head)) {
        setIndentation(line, indentation(line - 1));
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

} // namespace kiln
