#include "project/tomltext.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace kiln {
namespace {

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// toml++ limits the nesting of values but not of dotted keys, and recurses over both.
bool hasDeepKey(std::string_view text) {
    constexpr int mostParts = 256;
    int dots = 0;
    for (const char letter : text) {
        dots = std::string_view("\n,=+*/#").find(letter) != std::string_view::npos
                   ? 0
                   : dots + static_cast<int>(letter == '.');
        if (dots > mostParts)
            return true;
    }
    return false;
}

} // namespace

tl::expected<TomlText, Diagnostic> TomlText::parse(std::string_view text) {
    if (hasDeepKey(text))
        return tl::unexpected(Diagnostic{.message = "a key has more than 256 parts."});
    if (text.find('\0') != std::string_view::npos)
        return tl::unexpected(
            Diagnostic{.message = "this is not UTF-8 text. Save the project file as UTF-8."});
    TomlText parsed;
    parsed.m_text = text;
    try {
        parsed.m_root = toml::parse(text);
    } catch (const toml::parse_error& error) {
        const toml::source_position place = error.source().begin;
        return tl::unexpected(
            Diagnostic{.message = fmt::format("this is not valid TOML. {}.", error.description()),
                       .location = {"", place.line, place.column}});
    }
    parsed.m_lines.push_back({text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0});
    for (std::size_t at = parsed.m_lines.front().start; at < text.size(); ++at) {
        if (text[at] == '\n')
            parsed.m_lines.push_back({at + 1});
        else if (continuesCharacter(text[at]))
            parsed.m_lines.back().ascii = false;
    }
    return parsed;
}

std::size_t TomlText::offsetOf(toml::source_position position) const {
    if (position.line == 0 || position.line > m_lines.size())
        return m_text.size();
    const Line& line = m_lines[position.line - 1];
    if (line.ascii)
        return std::min(m_text.size(), line.start + position.column - 1);
    // Columns count characters.
    std::size_t at = line.start;
    for (std::uint32_t column = 1; column < position.column && at < m_text.size(); ++column) {
        ++at;
        while (at < m_text.size() && continuesCharacter(m_text[at]))
            ++at;
    }
    return at;
}

std::string_view TomlText::spellingOf(const toml::node& value) const {
    const std::size_t begin = offsetOf(value.source().begin);
    return m_text.substr(begin, offsetOf(value.source().end) - begin);
}

std::vector<const toml::node*> TomlText::follow(const FieldPath& path) const {
    std::vector<const toml::node*> nodes{&m_root};
    for (const FieldKey& key : path) {
        const toml::node_view<const toml::node> parent(nodes.back());
        const toml::node* child =
            std::visit([&](const auto& name) { return parent[name].node(); }, key);
        if (child == nullptr)
            break;
        nodes.push_back(child);
    }
    return nodes;
}

std::string TomlValue::inlineText() const {
    if (kind == Kind::Plain)
        return text;
    std::vector<std::string> parts;
    parts.reserve(members.size());
    for (const TomlValue& member : members)
        parts.push_back(isTable()
                            ? fmt::format("{} = {}", tomlKey(member.name), member.inlineText())
                            : member.inlineText());
    if (!isTable())
        return fmt::format("[{}]", fmt::join(parts, ", "));
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string tomlString(std::string_view text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text),
                                   toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string tomlKey(std::string_view key) {
    return !key.empty() && std::ranges::all_of(key, isIdentifierLetter) ? std::string(key)
                                                                        : tomlString(key);
}

std::string sectionText(const TomlValue& value, const FieldPath& path, const Commenter& commentOn) {
    std::string text;
    if (value.kind == TomlValue::Kind::Sections) {
        for (std::size_t index = 0; index < value.members.size(); ++index)
            text += sectionText(value.members[index], path / index, commentOn);
        return text;
    }
    const bool listed = !path.empty() && std::holds_alternative<std::size_t>(path.back());
    if (!path.empty() && (listed || value.members.empty() ||
                          !std::ranges::all_of(value.members, &TomlValue::hasHeader))) {
        std::vector<std::string> keys;
        for (const FieldKey& key : path) {
            if (const auto* name = std::get_if<std::string>(&key))
                keys.push_back(tomlKey(*name));
        }
        text = fmt::format("\n{}{}{}\n", listed ? "[[" : "[", fmt::join(keys, "."),
                           listed ? "]]" : "]");
    }
    std::string sections;
    for (const TomlValue& member : value.members) {
        constexpr std::size_t commentColumn = 34;
        if (member.hasHeader()) {
            sections += sectionText(member, path / member.name, commentOn);
            continue;
        }
        const std::string line = fmt::format("{} = {}", tomlKey(member.name), member.inlineText());
        const std::string comment = commentOn ? commentOn(path / member.name) : "";
        text += comment.empty() ? line + "\n"
                                : fmt::format("{:{}}  # {}\n", line, commentColumn, comment);
    }
    return text + sections;
}

} // namespace kiln
