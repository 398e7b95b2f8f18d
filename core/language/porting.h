#pragma once

#include "language/port.h"
#include "language/unit.h"

// One file on its way from CUDA to OpenCL, for this layer's sources only.
namespace kiln {

constexpr auto cudaPreludeFile = "/kiln-cuda/prelude.h";

/// The file as clang parses it, and the changes so far. Whoever changes a stretch first has it.
class Porting {
public:
    Porting(std::string file, std::string_view text);

    [[nodiscard]] const Unit& unit() const { return m_unit; }
    [[nodiscard]] const std::string& file() const { return m_file; }
    [[nodiscard]] std::string_view text() const { return m_text; }
    /// Without comments.
    [[nodiscard]] const std::vector<Token>& tokens() const { return m_tokens; }
    /// The position of the first token that begins at or after an offset.
    [[nodiscard]] std::size_t tokenAt(std::size_t offset) const;
    /// Empty beyond the last.
    [[nodiscard]] std::string_view word(std::size_t token) const {
        return token < m_tokens.size() ? m_tokens[token].text : "";
    }
    /// The position of the bracket that closes the one at `token`.
    [[nodiscard]] std::size_t partnerOf(std::size_t token) const;
    /// Whether a node is written out here, and does not come from a macro's body.
    [[nodiscard]] bool isWritten(const Cursor& node) const;

    /// What stands at file scope and is to be ported.
    std::vector<Cursor> declarations;

    [[nodiscard]] bool isFree(std::size_t begin, std::size_t end) const;
    void replace(std::size_t begin, std::size_t end, std::string text, const std::string& reason);
    void replace(const Token& token, std::string text, const std::string& reason) {
        replace(token.offset, token.end(), std::move(text), reason);
    }
    void insert(std::size_t offset, std::string text, const std::string& reason);
    /// With the spaces after it, or its whole line if nothing else is on that.
    void remove(std::size_t begin, std::size_t end, const std::string& reason);
    /// Keeps all later changes out.
    void freeze(std::size_t begin, std::size_t end) { m_taken.emplace(begin, end); }
    /// Puts a definition before the declaration that holds `offset`, unless it is there already.
    void needs(std::size_t offset, const std::string& definition, const std::string& reason);
    void remark(Severity severity, std::size_t offset, const std::string& message);

    [[nodiscard]] Ported finish();
    /// Moves a remark from a line of the finished text to the line that this came from.
    void traceBack(Diagnostic& remark) const;

private:
    void noteLineOrigins(std::string_view finished);

    std::string m_file;
    std::string m_text;
    Unit m_unit;
    std::vector<Token> m_tokens;
    std::vector<TextEdit> m_edits;
    std::map<std::size_t, std::size_t> m_taken;
    std::set<std::string> m_definitions;
    Diagnostics m_remarks;
    std::set<std::pair<std::uint32_t, std::string>> m_remarked;
    /// For each line of the finished text, the offset that its start came from.
    std::vector<std::size_t> m_lineOrigins;
};

/// Where each pointer points.
class PointerSpaces {
public:
    explicit PointerSpaces(const Porting& porting);

    /// Of what an expression or a declaration points to; none if that is not known, several if it
    /// varies.
    [[nodiscard]] std::set<AddressSpace> of(const Cursor& pointer) const;

private:
    [[nodiscard]] std::set<AddressSpace> ofObject(const Cursor& place) const;
    bool flow(const Cursor& into, const Cursor& from);
    bool follow(const Cursor& node, const Cursor& function);

    std::map<std::string, std::set<AddressSpace>> m_spaces;
};

/// `__global__`, `__shared__` and the like are annotations in the parse: "global", "shared".
[[nodiscard]] bool isMarked(const Cursor& declaration, std::string_view mark);

/// The reason for a plain change of name.
[[nodiscard]] inline std::string renamedInOpenCl(std::string_view word) {
    return "`" + std::string(word) + "` has another name in OpenCL.";
}

/// The definitions at file scope, in headers too, that the file's device code is or depends on.
[[nodiscard]] std::vector<Cursor> neededByKernels(const Porting& porting);

// In this order, with a new parse after the first. Each is in the file of its name.
void portHeaders(Porting& porting);
void portDeclarations(Porting& porting);
void portPointers(Porting& porting, const PointerSpaces& spaces);
void portExpressions(Porting& porting, const PointerSpaces& spaces);
void portWords(Porting& porting);

} // namespace kiln
