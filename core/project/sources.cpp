#include "project/sources.h"

#include "data/text.h"
#include "project/scope.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// Splits at spaces that are not in quotes, as a shell does; nothing is expanded.
std::vector<std::string> wordsOf(std::string_view options) {
    std::vector<std::string> words(1);
    char quote = 0;
    for (const char letter : options) {
        if (letter == quote || (quote == 0 && (letter == '"' || letter == '\'')))
            quote = quote == 0 ? letter : '\0';
        else if (letter == '\n' || letter == '\r' ||
                 (quote == 0 && (letter == ' ' || letter == '\t')))
            words.emplace_back();
        else
            words.back() += letter;
    }
    std::erase(words, "");
    return words;
}

/// A real is written as a float constant only where that is exact, so that it loses nothing.
std::string macroText(const Number& value) {
    std::string text = toText(value);
    if (const auto* real = std::get_if<double>(&value)) {
        if (text.find_first_of(".en") == std::string::npos)
            text += ".0";
        if (static_cast<float>(*real) == *real)
            text += 'f';
    }
    return text.starts_with('-') ? "(" + text + ")" : text;
}

void addMacro(SourceSet& set, Macro macro) {
    std::erase_if(set.macros, [&](const Macro& earlier) { return earlier.name == macro.name; });
    set.macros.push_back(std::move(macro));
}

} // namespace

SourceSet sourcesOf(const Project& project, const std::filesystem::path& folder,
                    Diagnostics& problems) {
    Scope scope(project, problems);
    SourceSet set{.widths = project.widths};
    const auto absolute = [&](const std::string& path) {
        return (folder / path).lexically_normal();
    };
    std::ranges::transform(project.sources, std::back_inserter(set.sources), absolute);
    std::ranges::transform(project.includeFolders, std::back_inserter(set.includeFolders),
                           absolute);
    if (set.sources.empty())
        scope.report({"sources"}, "the project names no source file.");

    const std::vector<std::string> words = wordsOf(project.options);
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string option = word->substr(0, 2);
        if (option != "-D" && option != "-I") {
            if (word->starts_with("-cl-") || *word == "-w" || *word == "-Werror" || *word == "-g")
                set.options.push_back(*word);
            else
                scope.report({"options"},
                             fmt::format("`{}` is not an OpenCL build option. Those are -D, -I, "
                                         "-w, -Werror, -g and the ones that start with -cl-.",
                                         *word));
            continue;
        }
        const std::string value =
            word->size() > 2 || word + 1 == words.end() ? word->substr(2) : *++word;
        const std::size_t equals = value.find('=');
        if (option == "-I")
            set.includeFolders.push_back(absolute(value));
        else if (!isIdentifier(value.substr(0, value.find_first_of("=("))) || value.ends_with('\\'))
            scope.report(
                {"options"},
                fmt::format("`-D{}` does not define a macro. Write -DNAME or -DNAME=VALUE.",
                            value));
        else
            addMacro(set, {value.substr(0, equals),
                           equals == std::string::npos ? "1" : value.substr(equals + 1),
                           {"options"}});
    }
    for (const Parameter& parameter : project.parameters) {
        if (const auto value = parameter.define && isIdentifier(parameter.name)
                                   ? scope.parameter(parameter)
                                   : std::nullopt)
            addMacro(set, {parameter.name, macroText(*value), {"params", parameter.name}});
    }
    return set;
}

std::vector<MacroOffer> offerMacros(std::span<const Diagnostic> diagnostics) {
    std::vector<MacroOffer> offers;
    for (const Diagnostic& diagnostic : diagnostics) {
        const bool type = diagnostic.message.starts_with("unknown type name '");
        if (!type && !diagnostic.message.starts_with("use of undeclared identifier '"))
            continue;
        const std::string name = split(diagnostic.message, "'").at(1);
        const bool capitals =
            std::ranges::none_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
        const std::string plain = lowerCase(name);
        const bool typeLike =
            plain.find("type") != std::string::npos || plain.starts_with("real") || name == "T";
        if ((capitals || typeLike) && findNamed(offers, name) == nullptr)
            offers.push_back({name, type || typeLike ? "float" : "16", diagnostic.location});
    }
    return offers;
}

void defineMacro(Project& project, const std::string& name, const std::string& value) {
    const auto number = parseNumber(value);
    Parameter* parameter = findNamed(project.parameters, name);
    const bool fitsParameter = number && std::holds_alternative<Integer>(*number) &&
                               isIdentifier(name) && findNamed(project.buffers, name) == nullptr;
    if (fitsParameter && parameter == nullptr) {
        project.parameters.push_back({name, {value}, {}, true});
    } else if (parameter != nullptr && number) {
        parameter->value = {value};
        parameter->define = true;
    } else {
        const char quote = value.find('"') == std::string::npos ? '"' : '\'';
        const bool quoted = value.find_first_of(" \t\"'") != std::string::npos;
        project.options += fmt::format("{}-D{}={}", project.options.empty() ? "" : " ", name,
                                       quoted ? quote + value + quote : value);
        if (parameter != nullptr)
            parameter->define = false;
    }
}

} // namespace kiln
