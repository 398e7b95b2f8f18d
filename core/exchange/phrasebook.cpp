#include "exchange/phrasebook.h"

#include "data/text.h"
#include "hosttexts.h"

#include <algorithm>
#include <ranges>

namespace kiln {
namespace {

/// Replaces each `${slot}` in one pass, so that a slot's text is never read as a phrase.
template <class Fill>
std::string filled(std::string_view text, Fill fill) {
    std::string result;
    for (std::size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
        const std::size_t end = text.find('}', start);
        result.append(text.substr(0, start)).append(fill(text.substr(start + 2, end - start - 2)));
        text.remove_prefix(end + 1);
    }
    return result.append(text);
}

bool isComment(std::string_view line) {
    return line.starts_with("/*") || line.starts_with("//") || line.starts_with("# ");
}

} // namespace

Phrasebook::Phrasebook(std::initializer_list<std::string_view> texts) {
    constexpr std::string_view marker = "\n@@ ";
    constexpr std::string_view helper = "helper ";
    for (const std::string_view text : texts) {
        for (std::size_t start = text.find(marker); start != std::string_view::npos;) {
            const std::size_t body = text.find('\n', start + 1);
            const std::string name(
                text.substr(start + marker.size(), body - start - marker.size()));
            start = text.find(marker, body);
            const std::string_view lines = text.substr(body + 1, start - body - 1);
            if (name.starts_with(helper))
                m_reserved.insert(
                    m_helpers.emplace_back(name.substr(helper.size()), trimmed(lines)).first);
            else
                m_phrases[name] = start == std::string_view::npos ||
                                          text.substr(start + marker.size()).starts_with(helper)
                                      ? trimmed(lines)
                                      : lines;
        }
    }
    for (const auto& [name, phrase] : m_phrases) {
        for (const std::string& line : split(name == "head" ? "" : phrase, "\n")) {
            const std::string code = filled(line, [](std::string_view) { return "0"; });
            for (const std::string& word :
                 isComment(trimmed(line)) ? std::vector<std::string>() : namesIn(code))
                m_reserved.insert(word);
        }
    }
}

const Phrasebook& Phrasebook::of(HostLanguage language) {
    static const std::array books{Phrasebook{hosts::cFamily, hosts::c},
                                  Phrasebook{hosts::cFamily, hosts::cpp},
                                  Phrasebook{hosts::python}};
    return books.at(static_cast<std::size_t>(language));
}

std::string Phrasebook::say(std::string_view phrase, const Slots& slots) const {
    const auto found = m_phrases.find(phrase);
    if (found == m_phrases.end())
        return {};
    std::string text;
    bool first = true;
    for (const auto& part : std::views::split(std::string_view(found->second), '\n')) {
        const std::string_view line(part.begin(), part.end());
        const std::string said =
            filled(line, [&](std::string_view slot) { return slots.at(slot); });
        if (line.empty() || !trimmed(said).empty())
            text += (std::exchange(first, false) ? "" : "\n") + said;
    }
    return text;
}

std::vector<std::string> Phrasebook::helpersFor(std::string_view code) const {
    std::set<std::string> used;
    std::vector<std::string> needed;
    const auto note = [&](std::string_view text) {
        for (const std::string& word : split(text, " \n\t()[]{}<>,;=+-*/!&?:"))
            used.insert(word);
    };
    note(code);
    for (const auto& [name, definition] : m_helpers | std::views::reverse) {
        if (used.contains(name)) {
            note(definition);
            needed.insert(needed.begin(), definition);
        }
    }
    return needed;
}

} // namespace kiln
