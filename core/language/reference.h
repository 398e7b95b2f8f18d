#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

// Short explanations of OpenCL C's built-ins, which are written in reference.txt.
namespace kiln::reference {

struct Entry {
    /// A function's signature, or a word. `{a,b}` stands for each of its choices.
    std::string pattern;
    std::string explanation;
    std::vector<std::string> names;
    std::size_t family = 0;

    [[nodiscard]] bool isFunction() const { return pattern.ends_with(')'); }
    /// The pattern with one of its names.
    [[nodiscard]] std::string signatureOf(const std::string& name) const;
};

struct Family {
    std::string title;
    std::string introduction;
    std::vector<Entry> entries;
};

[[nodiscard]] const std::vector<Family>& families();
[[nodiscard]] const std::map<std::string, const Entry*, std::less<>>& entriesByName();
/// Null if it is no built-in.
[[nodiscard]] const Entry* find(std::string_view name);

/// Every word that a pattern with `{a,b}` stands for.
[[nodiscard]] std::vector<std::string> expand(std::string_view pattern);

} // namespace kiln::reference
