#include "language/porting.h"

#include "data/text.h"
#include "language/cudaterms.h"
#include "language/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

// What is translated word by word: in macros and in branches that are not taken too.
namespace kiln {
namespace {

const std::map<std::string_view, std::string> plainWords{
    {"int8_t", "char"},
    {"uint8_t", "uchar"},
    {"int16_t", "short"},
    {"uint16_t", "ushort"},
    {"int32_t", "int"},
    {"uint32_t", "uint"},
    {"int64_t", "long"},
    {"uint64_t", "ulong"},
    {"nullptr", "0"},
    {"constexpr", "const"},
    {"__restrict", "restrict"},
    {"__noinline__", "__attribute__((noinline))"},
    {"__forceinline__", "static inline"},
    {"CUDART_PI_F", "M_PI_F"},
    {"CUDART_INF_F", "INFINITY"}};

/// The file's own names that OpenCL C has a use for.
std::set<std::string, std::less<>> clashingNames(const Porting& porting) {
    std::set<std::string, std::less<>> names;
    const auto note = [&](const Cursor& node) {
        if (clang_isDeclaration(node.kind()) == 0)
            return;
        const std::string name = node.name();
        const reference::Entry* ours = reference::find(name);
        if (ours != nullptr && (!ours->isFunction() || node.kind() == CXCursor_FunctionDecl) &&
            findNamed(cuda::functions(), name) == nullptr)
            names.insert(name);
    };
    for (const Cursor& declaration : porting.declarations) {
        note(declaration);
        declaration.forEachBelow(note);
    }
    return names;
}

/// Words that go with what follows them. Gives whether it was one.
bool portPhrase(Porting& porting, std::size_t at) {
    const std::vector<Token>& tokens = porting.tokens();
    const Token& token = tokens[at];
    const std::string_view next = porting.word(at + 1);
    if (token.text == "extern" && next == "\"C\"") {
        const bool block = porting.word(at + 2) == "{";
        porting.remove(token.offset, tokens[at + (block ? 2 : 1)].end(), "OpenCL C is C already.");
        if (const Token& closing = tokens[porting.partnerOf(at + 2)]; block)
            porting.remove(closing.offset, closing.end(), "");
    } else if (token.text == "using" && (next == "namespace" || next == "std")) {
        porting.remove(token.offset,
                       std::min(porting.text().find(';', token.offset), porting.text().size() - 1) +
                           1,
                       "OpenCL C has no namespaces.");
    } else if (token.text == "__launch_bounds__" && next == "(") {
        porting.remove(token.offset, tokens[porting.partnerOf(at + 1)].end(),
                       "this was only a hint. `reqd_work_group_size` is the nearest.");
    } else if (token.text == "__align__" && next == "(") {
        porting.replace(token, "__attribute__((aligned", "alignment is an attribute.");
        porting.replace(tokens[porting.partnerOf(at + 1)], ")))", "");
    } else if (token.text == "long" && next == "long") {
        porting.remove(token.offset, token.end(), "a `long` always has 64 bits.");
    } else if (token.text.ends_with("_cast") && token.kind == CXToken_Keyword && next == "<") {
        const std::size_t closing = porting.partnerOf(at + 1);
        porting.replace(token.offset, tokens[at + 1].end(), "((", "C has one kind of cast.");
        porting.replace(tokens[closing], ")", "");
        porting.replace(tokens[porting.partnerOf(closing + 1)], "))", "");
    } else if (const auto term =
                   cuda::isIndexName(token.text) && next == "."
                       ? cuda::counterpartOf(fmt::format("{}.{}", token.text, porting.word(at + 2)))
                       : std::nullopt) {
        porting.replace(token.offset, tokens[at + 2].end(), "(uint)" + term->replacement,
                        "indices are functions in OpenCL. They have 64 bits, so the cast keeps "
                        "CUDA's arithmetic.");
    } else if (token.text == "static" && next == "__shared__") {
        porting.remove(token.offset, token.end(), "local memory is never `static`.");
    } else if (token.text == "sizeof" && next == "(" && porting.word(at + 2).starts_with('\'')) {
        porting.insert(tokens[at + 2].offset, "(char)", "in C, a character is an `int`.");
    } else if (token.text == "__ldg" && next == "(") {
        porting.replace(token, "(*", "this is a plain load.");
        porting.replace(tokens[porting.partnerOf(at + 1)], "))", "");
    } else {
        return false;
    }
    return true;
}

void portWord(Porting& porting, std::size_t at) {
    const Token& token = porting.tokens()[at];
    const std::string lower = lowerCase(token.text);
    if (token.text == "__device__" || token.text == "__host__")
        return porting.remove(token.offset, token.end(), "all code is the device's.");
    if (token.kind == CXToken_Literal && std::isdigit(lower.front()) != 0 &&
        lower.find("ll") != std::string::npos)
        return porting.replace(token, std::string(token.text).erase(lower.find("ll"), 1),
                               "a `long` always has 64 bits.");
    if (static const std::regex wide("(%[-+ #0-9.]*)ll([diouxX])"); token.text.starts_with('"'))
        return porting.replace(token, std::regex_replace(std::string(token.text), wide, "$1l$2"),
                               "a `long` always has 64 bits.");
    if (token.text == "abs" && porting.word(at + 1) == "(")
        return porting.remark(Severity::Error, token.offset,
                              "OpenCL's `abs` is unsigned, and the type here is not known. Write "
                              "`(int)abs` for an `int`, or `fabs`.");
    if (plainWords.contains(token.text))
        return porting.replace(token, plainWords.at(token.text), renamedInOpenCl(token.text));
    if (token.text == "__CUDA_ARCH__" || token.text == "__CUDACC__")
        return porting.remark(Severity::Error, token.offset,
                              fmt::format("`{}` is not defined in OpenCL, so another branch would "
                                          "be taken. Keep the one that is meant.",
                                          token.text));
    const cuda::Function* function =
        porting.word(at + 1) == "(" ? findNamed(cuda::functions(), token.text) : nullptr;
    if (function != nullptr && function->types.front() == "void()")
        return porting.replace(token.offset, porting.tokens()[at + 1].end(), function->opening,
                               renamedInOpenCl(token.text));
    const auto term = token.kind == CXToken_Identifier || token.kind == CXToken_Keyword
                          ? cuda::counterpartOf(token.text)
                          : std::nullopt;
    if (!term || (function == nullptr && findNamed(cuda::functions(), token.text) != nullptr))
        return;
    if (term->replacement.empty())
        porting.remark(Severity::Error, token.offset,
                       fmt::format("`{}` has no counterpart. {}", token.text, term->advice));
    else
        porting.replace(token, term->replacement, renamedInOpenCl(token.text));
}

} // namespace

void portWords(Porting& porting) {
    const auto clashing = clashingNames(porting);
    for (std::size_t at = 0; at < porting.tokens().size(); ++at) {
        const Token& token = porting.tokens()[at];
        if (!porting.isFree(token.offset, token.end()))
            continue;
        if (clashing.contains(token.text))
            porting.replace(token, fmt::format("{}_", token.text),
                            fmt::format("`{}` is a word of OpenCL C.", token.text));
        else if (!portPhrase(porting, at))
            portWord(porting, at);
    }
}

} // namespace kiln
