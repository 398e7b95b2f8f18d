#include "language/unwrap.h"

#include "data/text.h"

#include <algorithm>
#include <map>

namespace kiln {
namespace {

bool namesKernel(std::string_view text) {
    const std::vector<std::string> words = split(text, " \t\r\n(");
    return std::ranges::adjacent_find(words, [](const std::string& one, const std::string& next) {
               return (one == "kernel" || one == "__kernel" || one == "_kernel") &&
                      (next == "void" || next == "__attribute__");
           }) != words.end();
}

bool looksLikeCode(std::string_view text) {
    return namesKernel(text) || trimmed(text).starts_with('#') || trimmed(text).ends_with(';') ||
           (trimmed(text).ends_with('}') && text.find(';') != std::string_view::npos);
}

/// Reads the literal whose quote is at `at`, and moves that past its end.
std::string readLiteral(std::string_view text, std::size_t& at) {
    const char prefix = at > 0 ? text[at - 1] : ' ';
    const std::string triple(3, text[at]);
    std::string end = text.substr(at).starts_with(triple) ? triple : std::string(1, text[at]);
    if (const std::size_t opening = text.find('(', at);
        prefix == 'R' && end == "\"" && opening != std::string_view::npos) {
        end.insert(0, text.substr(at + 1, opening - at - 1)).insert(end.begin(), ')');
        at = opening + 1;
    } else {
        at += end.size();
    }
    static const std::map<char, std::string> escapes{
        {'n', "\n"}, {'t', "\t"}, {'r', ""}, {'\n', ""}, {'\\', "\\"}, {'"', "\""}, {'\'', "'"}};
    std::string contents;
    for (; at < text.size() && !text.substr(at).starts_with(end); ++at) {
        if (text[at] == '\\' && prefix != 'R' && prefix != 'r' && at + 1 < text.size() &&
            escapes.contains(text[at + 1]))
            contents += escapes.at(text[++at]);
        else
            contents += text[at];
    }
    at += end.size();
    return contents;
}

/// Without blank lines at the start, spaces at the ends of lines, and the indentation of the host.
std::string tidied(std::string_view text) {
    std::vector<std::string_view> lines;
    std::size_t indent = SIZE_MAX;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        if (!lines.empty() || !trimmed(line).empty())
            indent = std::min(indent,
                              lines.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1))
                                  .find_first_not_of(" \t"));
    }
    while (!lines.empty() && lines.back().empty())
        lines.pop_back();
    std::string result;
    for (const std::string_view line : lines)
        result.append(line.substr(std::min(indent, line.size()))).push_back('\n');
    return result;
}

} // namespace

std::optional<std::string> unwrapKernel(std::string_view text) {
    std::string plain(text);
    std::erase(plain, '\r');
    text = plain;
    std::string outside;
    std::vector<std::string> strings(1);
    for (std::size_t at = 0; at < text.size();) {
        if (const std::string_view rest = text.substr(at);
            rest.starts_with("//") || rest.starts_with("# ")) {
            at = text.find('\n', at);
        } else if (rest.starts_with("/*")) {
            at = std::min(text.find("*/", at), text.size()) + 2;
        } else if (text[at] == '"' || text[at] == '\'') {
            strings.back() += readLiteral(text, at);
        } else {
            // Literals that are joined, or listed one for each line, make one text.
            if (std::string_view(" \t\n\\+,").find(text[at]) == std::string_view::npos &&
                !strings.back().empty())
                strings.emplace_back();
            outside += text[at++];
        }
    }
    // Which strings count would depend on the host's macros.
    if (std::ranges::none_of(strings, namesKernel) || namesKernel(outside) ||
        outside.find("#if") != std::string::npos)
        return std::nullopt;
    std::string source;
    for (const std::string& each : strings)
        source += looksLikeCode(each) ? tidied(each) : "";
    return source;
}

} // namespace kiln
