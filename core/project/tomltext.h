#pragma once

#include "data/basics.h"
#include "plan/diagnostic.h"

#include <toml++/toml.h>

// TOML as text, for this layer's sources only.
namespace kiln {

/// A parsed text that can say where each of its parts stands.
class TomlText {
public:
    [[nodiscard]] static tl::expected<TomlText, Diagnostic> parse(std::string_view text);

    [[nodiscard]] std::string_view text() const { return m_text; }
    [[nodiscard]] const toml::table& root() const { return m_root; }
    [[nodiscard]] std::size_t offsetOf(toml::source_position position) const;
    [[nodiscard]] std::string_view spellingOf(const toml::node& value) const;
    /// The nodes along `path`, from the root for as far as they exist.
    [[nodiscard]] std::vector<const toml::node*> follow(const FieldPath& path) const;

private:
    struct Line {
        std::size_t start = 0;
        bool ascii = true;
    };

    std::string_view m_text;
    toml::table m_root;
    std::vector<Line> m_lines;
};

/// A value to be written. Unlike toml++'s, its tables keep their order and its numbers their form.
struct TomlValue {
    enum class Kind : std::uint8_t {
        /// `text` is the value as it is written.
        Plain,
        InlineTable,
        /// A table under a `[header]`.
        Section,
        /// Tables under `[[headers]]`.
        Sections,
    };

    Kind kind = Kind::Plain;
    std::string text;
    std::string name; ///< Its key in a table.
    std::vector<TomlValue> members;

    [[nodiscard]] bool isTable() const {
        return kind == Kind::InlineTable || kind == Kind::Section;
    }
    [[nodiscard]] bool hasHeader() const { return kind >= Kind::Section; }
    /// On one line, whatever its kind.
    [[nodiscard]] std::string inlineText() const;
    bool operator==(const TomlValue&) const = default;
};

[[nodiscard]] std::string tomlString(std::string_view text);
[[nodiscard]] std::string tomlKey(std::string_view key);

using Commenter = std::function<std::string(const FieldPath&)>;

/// The lines of a value that has a header, or of the whole file for an empty path.
[[nodiscard]] std::string sectionText(const TomlValue& value, const FieldPath& path,
                                      const Commenter& commentOn = {});

} // namespace kiln
