#include "project/tablereader.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

const toml::table& emptyTable() {
    static const toml::table empty;
    return empty;
}

std::vector<const toml::node*> itemsOf(const toml::node* node) {
    std::vector<const toml::node*> items;
    if (const toml::array* array = node != nullptr ? node->as_array() : nullptr) {
        for (const toml::node& item : *array)
            items.push_back(&item);
    } else if (node != nullptr) {
        items.push_back(node);
    }
    return items;
}

} // namespace

TableReader::TableReader(const TomlText& toml, const toml::node& node, FieldPath path,
                         Diagnostics& problems)
    : m_toml(toml), m_table(node.as_table()), m_path(std::move(path)), m_problems(problems) {
    if (m_table == nullptr) {
        m_problems.push_back(
            {.message = "this must be a table of keys and values.", .field = m_path});
        m_table = &emptyTable();
        m_ignoreRest = true;
    }
}

TableReader::~TableReader() {
    if (m_ignoreRest)
        return;
    const std::size_t before = m_problems.size();
    for (const std::string& key : keys()) {
        if (std::ranges::count(m_asked, key) == 0)
            report(key, fmt::format("unknown key `{}`.{}", key, suggestName(key, m_asked)));
    }
    // A missing key is most likely the one that was misspelt.
    if (m_problems.size() == before && !m_missing.empty())
        m_problems.push_back(
            {.message = fmt::format("this needs the key {}.", m_missing.front()), .field = m_path});
}

const toml::node* TableReader::find(const std::string& key) {
    if (std::ranges::count(m_asked, key) == 0)
        m_asked.push_back(key);
    return m_table->get(key);
}

std::string TableReader::oneOf(const std::vector<std::string>& keys) {
    std::string found;
    for (const std::string& key : keys) {
        if (has(key) && !found.empty())
            report(key, fmt::format("`{}` and `{}` do not go together. Keep one.", found, key));
        else if (has(key))
            found = key;
    }
    return found;
}

void TableReader::require(const std::string& key) {
    std::vector<std::string> choices = split(key, " ");
    if (std::ranges::any_of(choices, [this](const std::string& choice) { return has(choice); }))
        return;
    for (std::string& choice : choices)
        choice = fmt::format("`{}`", choice);
    m_missing.push_back(listed(choices, "or"));
}

std::string TableReader::text(const std::string& key) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_string() && !node->is_integer())
        report(key, fmt::format("`{}` must be a text in quotes.", key));
    return node != nullptr && node->is_integer() ? expression(key).text
                                                 : (*m_table)[key].value_or("");
}

std::vector<std::string> TableReader::texts(const std::string& key) {
    std::vector<std::string> found;
    for (const toml::node* item : itemsOf(find(key))) {
        if (!item->is_string())
            report(key, fmt::format("`{}` must be a list of texts in quotes.", key));
        found.emplace_back(item->value_or(""));
    }
    return found;
}

Expression TableReader::expressionOf(const std::string& key, const toml::node& node) {
    if (node.is_string())
        return {node.value_or("")};
    if (node.is_boolean())
        return {node.value_or(false) ? "1" : "0"};
    if (!node.is_number()) {
        report(key, fmt::format("`{}` must hold numbers, or expressions in quotes{}.", key,
                                node.is_array() ? ", in one flat list" : ""));
        return {};
    }
    // The spelling is kept, so that 1e-4 does not come back as 0.0001.
    std::string spelling(m_toml.spellingOf(node));
    std::erase(spelling, '_');
    if (parseNumber(spelling))
        return {spelling};
    return {node.is_integer() ? std::to_string(node.value_or(std::int64_t{}))
                              : toText(node.value_or(0.0))};
}

Expression TableReader::expression(const std::string& key) {
    const toml::node* node = find(key);
    if (node != nullptr && node->is_array()) {
        report(key, fmt::format("`{}` must be one number or expression, not a list.", key));
        return {};
    }
    return node != nullptr ? expressionOf(key, *node) : Expression();
}

Expressions TableReader::expressions(const std::string& key) {
    Expressions found;
    const std::size_t before = m_problems.size();
    for (const toml::node* item : itemsOf(find(key))) {
        if (m_problems.size() == before)
            found.push_back(expressionOf(key, *item));
    }
    return found;
}

bool TableReader::flag(const std::string& key) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_boolean())
        report(key, fmt::format("`{}` must be true or false.", key));
    return node != nullptr && node->value_or(false);
}

bool TableReader::isTable(const std::string& key) {
    return has(key) && find(key)->is_table();
}

TableReader TableReader::table(const std::string& key) {
    const toml::node* node = find(key);
    return {m_toml, node != nullptr ? *node : emptyTable(), m_path / key, m_problems};
}

void TableReader::eachTable(const std::string& key, const std::function<void(TableReader&)>& read) {
    if (isTable(key)) {
        report(key, fmt::format("`{0}` is a list of tables. Write `[[{0}]]`, with double brackets.",
                                key));
        return;
    }
    std::size_t index = 0;
    for (const toml::node* item : itemsOf(find(key))) {
        TableReader reader(m_toml, *item, m_path / key / index++, m_problems);
        read(reader);
    }
}

std::vector<std::string> TableReader::keys() const {
    std::vector<const toml::key*> found;
    for (const auto& [key, value] : *m_table)
        found.push_back(&key);
    std::ranges::sort(found, {}, [](const toml::key* key) {
        return std::pair(key->source().begin.line, key->source().begin.column);
    });
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const toml::key* key : found)
        names.emplace_back(key->str());
    return names;
}

void TableReader::report(const std::string& key, const std::string& message) {
    m_problems.push_back({.message = message, .field = m_path / key});
}

} // namespace kiln
