#include "language/joining.h"

#include "data/text.h"

#include <fmt/core.h>

#include <set>

namespace kiln {
namespace {

/// In any branch, because the driver need not take the ones that clang took.
std::set<std::string> macrosChangedBy(const std::string& text) {
    std::set<std::string> names;
    for (const std::string& line : split(text, "\n")) {
        if (!trimmed(line).starts_with('#'))
            continue;
        if (const auto words = split(line, "#( \t\\");
            words.size() > 1 && (words[0] == "define" || words[0] == "undef") &&
            isIdentifier(words[1]))
            names.insert(words[1]);
    }
    return names;
}

} // namespace

std::string joinedName(std::string_view kernel, std::size_t version) {
    return fmt::format("{}_kiln{}", kernel, version);
}

ProgramSource joinVersions(std::span<const Analysis* const> versions) {
    ProgramSource joined{.options = versions.front()->program.options};
    for (std::size_t index = 0; index < versions.size(); ++index) {
        const Analysis& version = *versions[index];
        std::set<std::string> macros = macrosChangedBy(version.program.text);
        macros.insert(version.globalNames.begin(), version.globalNames.end());
        std::string before;
        std::string after = "\n";
        for (const std::string& name : macros) {
            before += fmt::format("#pragma push_macro(\"{}\")\n", name);
            after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
        }
        for (const std::string& name : version.globalNames)
            before += fmt::format("#undef {0}\n#define {0} {1}\n", name, joinedName(name, index));
        joined.append(before.append(version.program.text).append(after), {});
    }
    return joined;
}

} // namespace kiln
