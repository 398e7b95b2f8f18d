#include "data/text.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace kiln {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t replace = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = row[at];
            row[at] = std::min({replace, row[at] + 1, row[at - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string lowerCase(std::string_view text) {
    return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string upperCase(std::string_view text) {
    return boost::to_upper_copy(std::string(text), std::locale::classic());
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    boost::split(parts, text, [separators](char letter) {
        return separators.find(letter) != std::string_view::npos;
    });
    std::erase(parts, "");
    return parts;
}

bool isIdentifierLetter(char letter) {
    return letter == '_' || std::isalnum(letter, std::locale::classic());
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && !std::isdigit(text.front(), std::locale::classic()) &&
           std::ranges::all_of(text, isIdentifierLetter);
}

bool containsWord(std::string_view text, std::string_view word) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
        if (const std::size_t end = at + word.size();
            (at == 0 || !isIdentifierLetter(text[at - 1])) &&
            (end == text.size() || !isIdentifierLetter(text[end])))
            return true;
    }
    return false;
}

std::optional<int> rankOfMatch(std::string_view name, std::string_view typed, bool fromStart) {
    if (name.starts_with(typed))
        return 0;
    const std::string plain = lowerCase(name);
    const std::string wanted = lowerCase(typed);
    if (fromStart && !plain.starts_with(wanted.front()))
        return std::nullopt;
    if (const std::size_t at = plain.find(wanted); at != std::string::npos)
        return at == 0 ? 1 : 2;
    std::size_t next = 0;
    for (const char letter : wanted) {
        next = plain.find(letter, next) + 1;
        if (next == 0)
            return std::nullopt;
    }
    return 3;
}

std::string csvText(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0)
        text.insert(text.begin(), '\'');
    if (text.find_first_of(",;\"\r\n") == std::string::npos)
        return text;
    for (std::size_t at = 0; (at = text.find('"', at)) != std::string::npos; at += 2)
        text.insert(at, 1, '"');
    return '"' + text + '"';
}

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
    if (items.size() < 2)
        return items.empty() ? "" : items.front();
    return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), conjunction,
                       items.back());
}

std::string suggestName(std::string_view wrong, std::span<const std::string> known) {
    constexpr std::size_t longestName = 100;
    constexpr std::size_t longestList = 12;
    if (known.empty())
        return {};
    const std::string plain = lowerCase(wrong.substr(0, longestName));
    const auto distance = [&](const std::string& name) {
        return editDistance(plain, lowerCase(name));
    };
    const std::string& nearest = *std::ranges::min_element(known, {}, distance);
    if (distance(nearest) <= std::min<std::size_t>(2, plain.size() / 2) ||
        known.size() > longestList)
        return fmt::format(" Did you mean `{}`?", nearest);
    std::vector<std::string> quoted;
    for (const std::string& name : known)
        quoted.push_back(fmt::format("`{}`", name));
    return fmt::format(" Use {}.", listed(quoted, "or"));
}

} // namespace kiln
