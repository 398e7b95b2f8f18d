#pragma once

#include "exchange/hostcode.h"

#include <set>

namespace kiln {

/// How one language says each thing that a host program does.
///
/// The phrases are in hosts/*.txt. Each starts at a line `@@ name` and may hold `${slots}`; a
/// language that leaves one out has nothing to say there. `@@ helper name` is a definition that a
/// program gets if it uses that name, and `@@ reserved` lists the words that it cannot declare.
class Phrasebook {
public:
    using Slots = std::map<std::string_view, std::string>;

    [[nodiscard]] static const Phrasebook& of(HostLanguage language);

    [[nodiscard]] bool has(std::string_view phrase) const { return m_phrases.contains(phrase); }
    /// Without a line end after the last line. A line that is only an empty slot is left out.
    [[nodiscard]] std::string say(std::string_view phrase, const Slots& slots = {}) const;

    /// The helpers that `code` needs, each after those that it needs itself.
    [[nodiscard]] std::vector<std::string> helpersFor(std::string_view code) const;

    /// Whether a user's name would collide with one that the phrases use.
    [[nodiscard]] bool reserves(const std::string& name) const { return m_reserved.contains(name); }

private:
    explicit Phrasebook(std::initializer_list<std::string_view> texts);

    std::map<std::string, std::string, std::less<>> m_phrases;
    std::vector<std::pair<std::string, std::string>> m_helpers;
    std::set<std::string> m_reserved;
};

} // namespace kiln
