#include "project/tomledit.h"

#include "data/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The ways in which a text can define a node.
enum class Form : std::uint8_t {
    /// After `=` or inside an array: a number, a string, `[...]` or `{...}`.
    Value,
    /// The root, or a table under its own header.
    Header,
    /// A table that only dotted keys make, or a table or array that only deeper headers make.
    Implied,
};

struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct Splice {
    Span span;
    std::string text;
};

/// Works out the splices for one change to a parsed text.
class Surgeon {
public:
    explicit Surgeon(const TomlText& toml) : m_toml(toml), m_text(toml.text()) {}

    [[nodiscard]] Form formOf(const toml::node& node) const {
        if (&node == &m_toml.root())
            return Form::Header;
        if (const toml::table* table = node.as_table(); table != nullptr && !table->is_inline())
            return ownsHeader(*table) ? Form::Header : Form::Implied;
        const toml::array* array = node.as_array();
        return array != nullptr && !array->empty() && formOf(array->front()) == Form::Header
                   ? Form::Implied
                   : Form::Value;
    }

    [[nodiscard]] Splice replace(const toml::node& node, const TomlValue& value) const {
        return {spanOf(node), value.inlineText()};
    }

    /// Nothing where the key is written in several places.
    [[nodiscard]] std::vector<Splice> rename(const FieldPath& path, const std::string& name) const {
        const auto nodes = m_toml.follow(path);
        if (nodes.size() <= path.size() ||
            m_toml.follow(FieldPath(path.begin(), path.end() - 1) / name).size() > path.size() ||
            formOf(*nodes.back()) == Form::Implied ||
            linesOf(*nodes.back(), true).size() != linesOf(*nodes.back(), false).size())
            return {};
        const toml::source_region key = nodes[path.size() - 1]
                                            ->as_table()
                                            ->find(std::get<std::string>(path.back()))
                                            ->first.source();
        return {{{offsetOf(key.begin), offsetOf(key.end)}, tomlKey(name)}};
    }

    /// Adds `value` at `path`, of which the text has all but the last key.
    [[nodiscard]] Splice add(const FieldPath& path, const TomlValue& value) const {
        const auto nodes = m_toml.follow({path.begin(), path.end() - 1});
        // The table under a header or in braces that a new dotted key would go into.
        std::size_t owner = nodes.size() - 1;
        std::string key = tomlKey(value.name);
        for (; formOf(*nodes[owner]) == Form::Implied; --owner)
            key.insert(0, tomlKey(std::get<std::string>(path[owner - 1])) + ".");
        const std::string pair = fmt::format("{} = {}", key, value.inlineText());

        if (formOf(*nodes[owner]) == Form::Value) {
            const Span braces = spanOf(*nodes[owner]);
            const std::size_t last = m_text.find_last_not_of(" \t", braces.end - 2);
            return {{last + 1, braces.end - 1},
                    fmt::format("{} {} ", last == braces.begin ? "" : ",", pair)};
        }
        const std::vector<Span> own = linesOf(*nodes.back(), false);
        if (value.hasHeader() && (own.empty() || formOf(*nodes.back()) == Form::Header))
            return insertion(nodes.size() == 1 ? m_text.size() : endOf(*nodes.back()),
                             sectionText(value, path));
        if (own.empty() && nodes.size() > 1)
            return insertion(endOf(*nodes.back()),
                             sectionText({TomlValue::Kind::Section, "", "", {value}},
                                         {path.begin(), path.end() - 1}));
        return insertion(own.empty() ? m_toml.offsetOf({1, 1})
                                     : std::ranges::max(own, {}, &Span::end).end,
                         pair + "\n");
    }

    /// Adds a table to the `[[list]]` at the position that `path` ends in.
    [[nodiscard]] Splice addItem(const toml::array& list, const FieldPath& path,
                                 const TomlValue& value) const {
        const std::size_t index = std::get<std::size_t>(path.back());
        if (index > 0)
            return insertion(endOf(list[index - 1]), sectionText(value, path));
        return insertion(withCommentsAbove(linesOf(list.front(), true).front()).begin,
                         sectionText(value, path).substr(1) + "\n");
    }

    [[nodiscard]] std::vector<Splice> remove(const FieldPath& path) const {
        const auto nodes = m_toml.follow(path);
        const toml::node& node = *nodes.back();
        const toml::node& parent = *nodes[nodes.size() - 2];
        if (formOf(parent) == Form::Value) {
            // With the comma before it, or for the first pair the one after it.
            Span span{offsetOf(parent.as_table()
                                   ->find(std::get<std::string>(path.back()))
                                   ->first.source()
                                   .begin),
                      spanOf(node).end};
            if (const std::size_t before = m_text.find_last_not_of(" \t", span.begin - 1);
                m_text[before] == ',')
                span.begin = before;
            else if (const std::size_t after = m_text.find_first_not_of(" \t", span.end);
                     m_text[after] == ',')
                span.end = m_text.find_first_not_of(" \t", after + 1);
            return {{span}};
        }
        std::vector<Splice> splices;
        for (const Span& line : linesOf(node, true)) {
            Span span = line;
            if (const std::size_t above = m_text.find_last_not_of("\r\n", span.begin - 1);
                m_text[span.begin] == '[' && span.begin > 0 && above != npos)
                span.begin = lineAround({above, above + 1}).end;
            splices.push_back({span});
        }
        return splices;
    }

private:
    [[nodiscard]] std::size_t offsetOf(toml::source_position position) const {
        return m_toml.offsetOf(position);
    }
    [[nodiscard]] Span spanOf(const toml::node& node) const {
        return {offsetOf(node.source().begin), offsetOf(node.source().end)};
    }

    /// toml++ gives an implied table the place of the first header that goes through it.
    [[nodiscard]] bool ownsHeader(const toml::table& table) const {
        const auto sharesPlace = [&](const toml::node& child) {
            const toml::array* array = child.as_array();
            return (array != nullptr && !array->empty() ? array->front() : child).source().begin ==
                   table.source().begin;
        };
        for (const auto& [key, child] : table) {
            if (sharesPlace(child))
                return false;
        }
        return m_text.substr(offsetOf(table.source().begin)).starts_with('[');
    }

    [[nodiscard]] Span lineAround(Span span) const {
        const std::size_t end = m_text.find('\n', span.end - 1);
        return {std::max(m_text.rfind('\n', span.begin) + 1, offsetOf({1, 1})),
                end == npos ? m_text.size() : end + 1};
    }

    [[nodiscard]] Span withCommentsAbove(Span span) const {
        while (span.begin > offsetOf({1, 1}) + 1) {
            const Span above = lineAround({span.begin - 2, span.begin - 1});
            if (above.end != span.begin ||
                !trimmed(m_text.substr(above.begin, above.end - above.begin)).starts_with('#'))
                break;
            span.begin = above.begin;
        }
        return span;
    }

    /// The lines that define `node`, with or without those under deeper headers.
    [[nodiscard]] std::vector<Span> linesOf(const toml::node& node, bool deep) const {
        const Form form = formOf(node);
        if (form == Form::Value)
            return {lineAround(spanOf(node))};
        std::vector<Span> lines;
        if (form == Form::Header && &node != &m_toml.root())
            lines.push_back(lineAround({spanOf(node).begin, spanOf(node).begin + 1}));
        const auto take = [&](const toml::node& child) {
            if (deep || formOf(child) != Form::Header)
                std::ranges::copy(linesOf(child, deep), std::back_inserter(lines));
        };
        if (const toml::table* table = node.as_table()) {
            for (const auto& [key, child] : *table)
                take(child);
        } else {
            for (const toml::node& child : *node.as_array())
                take(child);
        }
        return lines;
    }

    [[nodiscard]] std::size_t endOf(const toml::node& node) const {
        return std::ranges::max(linesOf(node, true), {}, &Span::end).end;
    }

    [[nodiscard]] Splice insertion(std::size_t at, std::string lines) const {
        if (at > offsetOf({1, 1}) && m_text[at - 1] != '\n')
            lines.insert(0, "\n");
        if (m_text.find("\r\n") != npos)
            boost::replace_all(lines, "\n", "\r\n");
        return {{at, at}, std::move(lines)};
    }

    const TomlText& m_toml;
    std::string_view m_text;
};

class Editor {
public:
    explicit Editor(std::string text) : m_text(std::move(text)) {}
    [[nodiscard]] const std::string& text() const { return m_text; }

    void change(const FieldPath& path, const TomlValue& before, const TomlValue& after) {
        if (before == after)
            return;
        const auto toml = TomlText::parse(m_text);
        if (!toml)
            return;
        const auto nodes = toml->follow(path);
        const toml::node* node = nodes.size() > path.size() ? nodes.back() : nullptr;
        const Surgeon surgeon(*toml);
        if (node != nullptr && before.isTable() && after.isTable() && node->is_table() &&
            holdsKeys(*node->as_table(), before))
            changeTable(path, before, after);
        else if (node != nullptr && after.kind == TomlValue::Kind::Sections &&
                 (surgeon.formOf(*node) == Form::Implied ||
                  before.members.size() == after.members.size()))
            changeList(path, before.members, after.members);
        else
            put(path, after);
    }

private:
    /// False where the text spells the table another way, as with `a.b` for `"a.b"`.
    static bool holdsKeys(const toml::table& table, const TomlValue& value) {
        return std::ranges::all_of(value.members, [&](const TomlValue& member) {
            return table.contains(member.name) || member.name.find_first_of(".[") == npos;
        });
    }

    void changeTable(const FieldPath& path, TomlValue before, const TomlValue& after) {
        // A key that gives way to another in the same position is renamed, which keeps its
        // comments.
        for (std::size_t index = 0;
             index < before.members.size() && before.members.size() == after.members.size();
             ++index) {
            std::string& old = before.members[index].name;
            const std::string& name = after.members[index].name;
            if (findNamed(after.members, old) == nullptr &&
                findNamed(before.members, name) == nullptr &&
                before.members[index].hasHeader() == after.members[index].hasHeader() &&
                apply([&](const Surgeon& surgeon, const TomlText&) {
                    return surgeon.rename(path / old, name);
                }))
                old = name;
        }
        for (const TomlValue& member : after.members) {
            if (const TomlValue* old = findNamed(before.members, member.name))
                change(path / member.name, *old, member);
            else
                put(path / member.name, member);
        }
        for (const TomlValue& member : before.members) {
            if (findNamed(after.members, member.name) == nullptr)
                erase(path / member.name);
        }
    }

    void changeList(const FieldPath& path, std::span<const TomlValue> before,
                    std::span<const TomlValue> after) {
        const auto same =
            static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
        while (std::min(before.size(), after.size()) > same && before.back() == after.back()) {
            before = before.first(before.size() - 1);
            after = after.first(after.size() - 1);
        }
        for (std::size_t index = same; index < after.size(); ++index) {
            if (index < before.size()) {
                change(path / index, before[index], after[index]);
                continue;
            }
            apply([&](const Surgeon& surgeon, const TomlText& toml) {
                return std::vector{surgeon.addItem(*toml.follow(path).back()->as_array(),
                                                   path / index, after[index])};
            });
        }
        for (std::size_t index = before.size(); index > after.size(); --index)
            erase(path / (index - 1));
    }

    void put(const FieldPath& path, const TomlValue& value) {
        bool replaced = false;
        apply([&](const Surgeon& surgeon, const TomlText& toml) -> std::vector<Splice> {
            const auto nodes = toml.follow(path);
            if (nodes.size() <= path.size())
                return {};
            replaced = surgeon.formOf(*nodes.back()) == Form::Value;
            return replaced ? std::vector{surgeon.replace(*nodes.back(), value)}
                            : surgeon.remove(path);
        });
        if (replaced)
            return;
        apply([&](const Surgeon& surgeon, const TomlText& toml) {
            // Removing the last key of an implied table removes the table.
            FieldPath place = path;
            TomlValue whole = value;
            while (toml.follow(place).size() < place.size()) {
                place.pop_back();
                whole = {whole.hasHeader() ? TomlValue::Kind::Section
                                           : TomlValue::Kind::InlineTable,
                         "",
                         std::get<std::string>(place.back()),
                         {whole}};
            }
            return std::vector{surgeon.add(place, whole)};
        });
    }

    void erase(const FieldPath& path) {
        apply([&](const Surgeon& surgeon, const TomlText& toml) {
            return toml.follow(path).size() > path.size() ? surgeon.remove(path)
                                                          : std::vector<Splice>();
        });
    }

    template <class Plan>
    bool apply(Plan plan) {
        const auto toml = TomlText::parse(m_text);
        std::vector<Splice> splices = toml ? plan(Surgeon(*toml), *toml) : std::vector<Splice>();
        std::ranges::sort(splices, std::greater(),
                          [](const Splice& splice) { return splice.span.begin; });
        for (const auto& [span, text] : splices)
            m_text.replace(span.begin, span.end - span.begin, text);
        return !splices.empty();
    }

    std::string m_text;
};

} // namespace

std::string editToml(std::string text, const TomlValue& before, const TomlValue& after) {
    Editor editor(std::move(text));
    editor.change({}, before, after);
    return editor.text();
}

} // namespace kiln
