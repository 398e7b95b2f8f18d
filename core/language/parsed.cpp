#include "language/parsed.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

Unit parseSources(const SourceSet& sources, const UnsavedFiles& unsaved, const Dialect& dialect) {
    std::vector<std::string> arguments = clangArguments(dialect, sources.options);
    arguments.insert(arguments.end(), {"-Wuninitialized", "-fparse-all-comments"});
    for (const Macro& macro : sources.macros)
        arguments.push_back(fmt::format("-D{}={}", macro.name, macro.value));
    for (const auto& folder : sources.includeFolders)
        arguments.push_back("-I" + folder.string());
    for (const auto& earlier : std::span(sources.sources).first(sources.sources.size() - 1))
        arguments.insert(arguments.end(), {"-include", earlier});
    return {sources.sources.back(), arguments, unsaved};
}

std::vector<Cursor> ownCursorsOf(const Unit& unit) {
    std::vector<Cursor> own =
        unit.get() != nullptr ? unit.root().children() : std::vector<Cursor>();
    std::erase_if(own, [](const Cursor& node) { return !node.isInUsersFile(); });
    return own;
}

/// The macros that Mathematica's OpenCLLink gives a source, where this one uses but lacks them.
std::vector<Macro> openClLinkMacrosFor(const Parsed& parsed, const Dialect& dialect) {
    const auto lacks = [&](std::string_view name) {
        return findNamed(parsed.sources().macros, name) == nullptr &&
               std::ranges::any_of(parsed.unit().files(),
                                   [&](const std::string& file) {
                                       return containsWord(parsed.unit().textOf(file), name);
                                   }) &&
               std::ranges::none_of(parsed.own(), [&](const Cursor& node) {
                   return (node.kind() == CXCursor_MacroDefinition ||
                           node.kind() == CXCursor_TypedefDecl) &&
                          node.name() == name;
               });
    };
    const OpenClLinkWidths& widths = parsed.sources().widths;
    const bool hasDoubles =
        dialect.extensions.empty() || std::ranges::count(dialect.extensions, "cl_khr_fp64") > 0;
    std::vector<Macro> macros;
    if (lacks("mint"))
        macros.push_back({"mint", widths.mint == Width::Bits32 ? "int" : "long", {"mint_bits"}});
    if (const bool wide = widths.real == Width::Widest ? hasDoubles : widths.real == Width::Bits64;
        lacks("Real_t")) {
        macros.push_back({"Real_t", wide ? "double" : "float", {"real_bits"}});
        if (wide)
            macros.push_back({"USING_DOUBLE_PRECISIONQ", "1", {"real_bits"}});
    }
    return macros;
}

} // namespace

Parsed::Parsed(SourceSet sources, const UnsavedFiles& unsaved, const Dialect& dialect)
    : m_sources(std::move(sources)),
      m_unit(parseSources(m_sources, unsaved, dialect)),
      m_own(ownCursorsOf(m_unit)) {
    const auto errorsIn = [](const Unit& unit) {
        return std::ranges::count(unit.diagnostics(), Severity::Error, &Diagnostic::severity);
    };
    if (m_unit.get() == nullptr || errorsIn(m_unit) == 0)
        return;
    SourceSet supplied = m_sources;
    std::ranges::copy(openClLinkMacrosFor(*this, dialect), std::back_inserter(supplied.macros));
    if (supplied == m_sources)
        return;
    // A variable may be called `mint`.
    if (Unit other = parseSources(supplied, unsaved, dialect);
        errorsIn(other) <= errorsIn(m_unit)) {
        m_own = ownCursorsOf(other);
        std::swap(m_unit, other);
        m_sources = std::move(supplied);
    }
}

const std::vector<Parsed::Body>& Parsed::bodies() const {
    if (m_bodies)
        return *m_bodies;
    std::vector<Body>& found = m_bodies.emplace();
    for (const Cursor& function : m_own) {
        if (function.kind() != CXCursor_FunctionDecl ||
            clang_isCursorDefinition(function.handle()) == 0)
            continue;
        // Not one that a macro makes.
        const Span span = function.children().back().span();
        if (const std::string_view text = m_unit.textOf(span);
            text.starts_with('{') && text.ends_with('}'))
            found.push_back({function.name(), span});
    }
    return found;
}

Diagnostics Parsed::diagnostics() const {
    if (m_unit.get() == nullptr)
        return {{Severity::Error,
                 Code::Compiler,
                 "clang could not parse this file. Check the `-cl-std` option, if there is one.",
                 {},
                 {m_sources.sources.back()}}};
    Diagnostics all = m_unit.diagnostics();
    nameMistakes(*this, all);
    if (std::ranges::count(m_sources.options, "-w") == 0)
        append(all, warningsFor(*this));
    return all;
}

} // namespace kiln
