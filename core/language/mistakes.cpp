#include "language/parsed.h"

#include "data/text.h"
#include "language/cudaterms.h"
#include "language/unwrap.h"
#include "language/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>

// The mistakes that clang and the drivers report in words that name something else.
namespace kiln {
namespace {

struct Pasted {
    std::string_view letters;
    std::string_view name;
    std::string_view plain;
};

constexpr auto pastedLetters = std::to_array<Pasted>({{"\u201C", "a curly quote", "\""},
                                                      {"\u201D", "a curly quote", "\""},
                                                      {"\u201E", "a curly quote", "\""},
                                                      {"\u2018", "a curly quote", "'"},
                                                      {"\u2019", "a curly quote", "'"},
                                                      {"\u2010", "a typographic hyphen", "-"},
                                                      {"\u2011", "a typographic hyphen", "-"},
                                                      {"\u2013", "an en dash", "-"},
                                                      {"\u2014", "an em dash", "-"},
                                                      {"\u2212", "a typographic minus", "-"},
                                                      {"\u00D7", "a multiplication sign", "*"},
                                                      {"\u2217", "a typographic asterisk", "*"},
                                                      {"\u2264", "a less-or-equal sign", "<="},
                                                      {"\u2265", "a greater-or-equal sign", ">="},
                                                      {"\u2260", "a not-equal sign", "!="},
                                                      {"\u037E", "a Greek question mark", ";"},
                                                      {"\uFF1B", "a wide semicolon", ";"},
                                                      {"\uFB01", "a ligature", "fi"},
                                                      {"\uFB02", "a ligature", "fl"},
                                                      {"\u00A0", "a non-breaking space", " "},
                                                      {"\u202F", "a non-breaking space", " "},
                                                      {"\u2002", "a typographic space", " "},
                                                      {"\u2003", "a typographic space", " "},
                                                      {"\u2009", "a typographic space", " "},
                                                      {"\u3000", "a wide space", " "},
                                                      {"\u200B", "an invisible space", ""},
                                                      {"\u200C", "an invisible character", ""},
                                                      {"\u200D", "an invisible character", ""},
                                                      {"\u2060", "an invisible character", ""},
                                                      {"\u00AD", "an invisible hyphen", ""},
                                                      {"\uFEFF", "a byte-order mark", ""}});

/// Each replaces what else was said of its line, which only follows from it.
void replaceOnLines(Diagnostics& all, const Diagnostics& named) {
    std::erase_if(all, [&](const Diagnostic& other) {
        return std::ranges::any_of(named,
                                   [&](const Diagnostic& each) { return onOneLine(each, other); });
    });
    all.insert(all.begin(), named.begin(), named.end());
}

/// The stretches of a file in which any character may stand.
std::vector<Span> freeTextIn(const Unit& unit, const std::string& file) {
    std::vector<Span> free = unit.skippedIn(file);
    const std::string_view text = unit.textOf(file);
    const std::vector<Token> tokens = unit.tokensOf(file);
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.kind == CXToken_Comment ||
            (token.kind == CXToken_Literal &&
             token.text.find_first_of("\"'") != std::string_view::npos))
            free.push_back({file, token.offset, token.end()});
        else if (index > 0 && tokens[index - 1].text == "#" &&
                 (token.text == "error" || token.text == "warning" || token.text == "include" ||
                  token.text == "pragma"))
            free.push_back(
                {file, token.offset, std::min(text.find('\n', token.offset), text.size())});
    }
    std::ranges::sort(free, {}, &Span::begin);
    return free;
}

Diagnostics pastedLettersIn(const Unit& unit, const std::string& file) {
    constexpr std::size_t mostListed = 20;
    const std::string_view text = unit.textOf(file);
    if (std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; }))
        return {};
    const std::vector<Span> free = freeTextIn(unit, file);
    auto next = free.begin();
    Diagnostics found;
    Fix all{"Replace all pasted characters"};
    for (std::size_t at = 1; at < text.size(); ++at) {
        for (; next != free.end() && next->begin <= at; ++next)
            at = std::max(at, next->end);
        if (at >= text.size() || (text[at] & 0x80) == 0)
            continue;
        const auto* const pasted = std::ranges::find_if(pastedLetters, [&](const Pasted& each) {
            return text.substr(at).starts_with(each.letters);
        });
        if (pasted == pastedLetters.end())
            continue;
        // A word processor makes one dash of two hyphens.
        const bool decrements =
            pasted->plain == "-" && text.find_first_of(";)]", at) == at + pasted->letters.size();
        const std::string plain(decrements ? "--" : pasted->plain);
        all.edits.push_back({file, at, std::string(pasted->letters), plain});
        const Diagnostic problem{
            Severity::Error,
            Code::Mistake,
            fmt::format("this is {}, as text from a web page or a document has them. {}",
                        pasted->name,
                        plain.empty()  ? "Remove it."
                        : plain == " " ? "Type a plain space."
                                       : fmt::format("Type a plain `{}`.", plain)),
            {},
            unit.locationAt(file, at)};
        if (found.size() < mostListed && (found.empty() || !onOneLine(found.back(), problem)))
            found.push_back(problem);
    }
    for (Diagnostic& problem : found)
        problem.fixes = {all};
    return found;
}

/// The name in "use of undeclared identifier 'x'" and its like.
std::string unknownNameIn(const std::string& message) {
    const bool unknown = message.starts_with("unknown type name '") ||
                         message.starts_with("use of undeclared identifier '") ||
                         message.starts_with("call to undeclared function '");
    return unknown ? split(message, "'").at(1) : "";
}

std::optional<Diagnostic> explained(const Unit& unit, const Diagnostic& problem) {
    const std::string name = unknownNameIn(problem.message);
    const std::string_view text = unit.textOf(problem.location.file);
    const std::size_t offset = unit.offsetAt(problem.location);
    const auto replacing = [&](const std::string& message, const std::string& old,
                               const std::string& right) {
        Diagnostic named{Severity::Error, Code::Mistake, message, {}, problem.location};
        if (!right.empty() && text.substr(offset).starts_with(old))
            named.fixes = {{fmt::format("Replace with {}", right),
                            {{problem.location.file, offset, old, right}}}};
        return named;
    };
    if (problem.message.find("requires cl_khr_fp64") != std::string::npos)
        return replacing("this device has no `double`: it lacks cl_khr_fp64. Use `float`, and "
                         "write constants as in `0.5f`.",
                         "double", "float");
    const std::size_t first = name.find_first_not_of('_');
    if (first == std::string::npos)
        return std::nullopt;
    const std::string cuda =
        cuda::isIndexName(name) ? std::string(text.substr(offset, name.size() + 2)) : name;
    if (const cuda::Function* plain = findNamed(cuda::functions(), name);
        plain != nullptr && plain->types.front() == "void()")
        return replacing(
            fmt::format("`{}` is CUDA. {}", name,
                        cuda::counterpartOf(name).value_or(cuda::Counterpart()).advice),
            name + "()", plain->opening + plain->closing);
    if (const auto term = cuda::counterpartOf(cuda))
        return replacing(fmt::format("`{}` is CUDA. {}", cuda, term->advice), cuda,
                         term->replacement);
    const std::string bare = lowerCase(name.substr(first, name.find_last_not_of('_') + 1 - first));
    for (const char* qualifier :
         {"kernel", "global", "local", "constant", "private", "read_only", "write_only"}) {
        if (bare == qualifier && (first > 0 || problem.message.starts_with("unknown type")))
            return replacing(
                fmt::format("`{}` should be `__{}`, in small letters after two underscores.", name,
                            bare),
                name, "__" + bare);
    }
    return std::nullopt;
}

} // namespace

std::vector<std::pair<std::string, std::string>> vocabulary::invisibleLetters() {
    std::vector<std::pair<std::string, std::string>> found;
    for (const Pasted& pasted : pastedLetters) {
        if (trimmed(pasted.plain).empty())
            found.emplace_back(pasted.letters, pasted.plain.empty() ? "invisible" : "odd space");
    }
    return found;
}

void nameMistakes(const Parsed& parsed, Diagnostics& diagnostics) {
    const Unit& unit = parsed.unit();
    const std::string main = parsed.sources().sources.back();
    if (const auto source =
            hasErrors(diagnostics) ? unwrapKernel(unit.textOf(main)) : std::nullopt) {
        diagnostics = {{.code = Code::Mistake,
                        .message = "this kernel is still wrapped in a string of its host program.",
                        .location = {main, 1, 1},
                        .fixes = {{"Unwrap the kernel",
                                   {{main, 0, std::string(unit.textOf(main)), *source}}}}}};
        return;
    }
    Diagnostics named;
    for (const Diagnostic& problem : diagnostics) {
        if (const auto better =
                problem.location.line != 0 ? explained(unit, problem) : std::nullopt)
            named.push_back(*better);
    }
    replaceOnLines(diagnostics, named);
    for (const std::string& file : unit.files())
        replaceOnLines(diagnostics, pastedLettersIn(unit, file));
}

} // namespace kiln
