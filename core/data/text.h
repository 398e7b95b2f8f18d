#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

[[nodiscard]] std::string lowerCase(std::string_view text);
[[nodiscard]] std::string upperCase(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The parts of `text` between any of the `separators`, without empty ones.
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separators);
[[nodiscard]] bool isIdentifier(std::string_view text);
[[nodiscard]] bool isIdentifierLetter(char letter);

/// As a cell of a CSV file. What a spreadsheet would take for a formula gets a `'` before it.
[[nodiscard]] std::string csvText(std::string text);

[[nodiscard]] bool containsWord(std::string_view text, std::string_view word);
/// How well `typed` fits a name, 0 being best: as its start, in either case, inside it, or as some
/// of its letters in order. With `fromStart`, their first letters must agree.
[[nodiscard]] std::optional<int> rankOfMatch(std::string_view name, std::string_view typed,
                                             bool fromStart);

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// "a, b or c"
[[nodiscard]] std::string listed(std::span<const std::string> items, std::string_view conjunction);

/// A sentence, with a space before it, that offers the known name nearest to `wrong`, or lists
/// them all when none is near. Empty when no name is known.
[[nodiscard]] std::string suggestName(std::string_view wrong, std::span<const std::string> known);

/// The `name` of every item.
template <class Range>
[[nodiscard]] std::vector<std::string> namesOf(const Range& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items)
        names.push_back(item.name);
    return names;
}

/// The item with this `name`, or null.
template <class Range>
[[nodiscard]] auto* findNamed(Range& items, std::string_view name) {
    for (auto& item : items) {
        if (item.name == name)
            return &item;
    }
    return static_cast<decltype(&*items.begin())>(nullptr);
}

} // namespace kiln
