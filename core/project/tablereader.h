#pragma once

#include "project/expression.h"
#include "project/tomltext.h"

namespace kiln {

/// Reads one table of a project file. When it goes, it reports each key that nobody asked for.
class TableReader {
public:
    TableReader(const TomlText& toml, const toml::node& node, FieldPath path,
                Diagnostics& problems);
    TableReader(const TableReader&) = delete;
    TableReader& operator=(const TableReader&) = delete;
    ~TableReader();

    /// Null where the key is absent.
    const toml::node* find(const std::string& key);
    bool has(const std::string& key) { return find(key) != nullptr; }
    /// Which of these keys is present; more than one is an error.
    std::string oneOf(const std::vector<std::string>& keys);
    /// Several keys, with spaces between them, are alternatives.
    void require(const std::string& key);

    std::string text(const std::string& key);
    /// One text counts as a list of one; so it is with expressions.
    std::vector<std::string> texts(const std::string& key);
    Expression expression(const std::string& key);
    Expressions expressions(const std::string& key);
    bool flag(const std::string& key);

    [[nodiscard]] bool isTable(const std::string& key);
    /// An absent table reads as an empty one.
    [[nodiscard]] TableReader table(const std::string& key);
    /// Calls `read` on each table of a list.
    void eachTable(const std::string& key, const std::function<void(TableReader&)>& read);
    /// In the order of the text.
    [[nodiscard]] std::vector<std::string> keys() const;

    void report(const std::string& key, const std::string& message);
    [[nodiscard]] std::size_t depth() const { return m_path.size(); }
    /// Drops the reports of unknown keys, which would only echo one already made.
    void ignoreRest() { m_ignoreRest = true; }

private:
    Expression expressionOf(const std::string& key, const toml::node& node);

    const TomlText& m_toml;
    const toml::table* m_table;
    FieldPath m_path;
    Diagnostics& m_problems;
    std::vector<std::string> m_asked;
    std::vector<std::string> m_missing;
    bool m_ignoreRest = false;
};

} // namespace kiln
