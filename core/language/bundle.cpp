#include "language/bundle.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace kiln {
namespace {

struct Directive {
    unsigned begin = 0;
    unsigned end = 0;

    unsigned lastLine = 0;
};

/// The `#include` lines that led into a file, outermost first.
using Route = std::vector<std::pair<std::string, unsigned>>;

class Bundler {
public:
    Bundler(CXTranslationUnit unit, std::span<const Cursor> directives, Analysis& analysis)
        : m_unit(unit), m_analysis(analysis) {
        for (const Cursor& cursor : directives) {
            const CXSourceRange range = clang_getCursorExtent(cursor.handle());
            CXFile file = nullptr;
            Directive directive;
            clang_getExpansionLocation(clang_getRangeStart(range), &file, nullptr, nullptr,
                                       &directive.begin);
            clang_getExpansionLocation(clang_getRangeEnd(range), nullptr, &directive.lastLine,
                                       nullptr, &directive.end);
            if (file != nullptr && clang_getIncludedFile(cursor.handle()) != nullptr)
                m_directives[pathOf(file)][directive.begin] = directive;
        }
        clang_getInclusions(
            unit,
            [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData entered) {
                Route route;
                for (const CXSourceLocation& place : std::span(stack, depth)) {
                    if (const Location location = locationOf(place); location.line != 0)
                        route.emplace(route.begin(), location.file, location.line);
                }
                static_cast<std::map<Route, CXFile>*>(entered)->emplace(route, file);
            },
            &m_entered);
    }

    void add(CXFile file, const Route& route) {
        const std::string path = pathOf(file);
        if (std::ranges::count(m_analysis.files, std::filesystem::path(path)) == 0)
            m_analysis.files.emplace_back(path);
        std::size_t size = 0;
        const char* contents = clang_getFileContents(m_unit, file, &size);
        const std::string_view text(contents, size);

        std::size_t from = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
        unsigned line = 1;
        for (const auto& [begin, directive] : m_directives[path]) {
            append(text.substr(from, begin - from), {path, line});
            Route inner = route;
            inner.emplace_back(path, directive.lastLine);
            // Clang does not enter a header again that has a guard or `#pragma once`.
            if (const auto header = m_entered.find(inner); header != m_entered.end())
                add(header->second, inner);
            from = directive.end;
            line = directive.lastLine;
        }
        append(text.substr(from), {path, line});
    }

private:
    void append(std::string_view lines, Location origin) {
        constexpr std::string_view once = "#pragma once";
        std::string text(lines);
        if (const std::size_t at = text.find(once);
            at != std::string::npos && (at == 0 || text[at - 1] != '"'))
            text.erase(at, once.size());
        m_analysis.program.append(text, std::move(origin));
    }

    CXTranslationUnit m_unit;
    Analysis& m_analysis;
    std::map<std::string, std::map<unsigned, Directive>> m_directives;
    std::map<Route, CXFile> m_entered;
};

} // namespace

void bundle(CXTranslationUnit unit, const SourceSet& sources, std::span<const Cursor> directives,
            Analysis& analysis) {
    analysis.program.options = fmt::format("{}", fmt::join(sources.options, " "));
    // As text, a macro's value may hold spaces and quotes, which drivers split options at.
    for (const Macro& macro : sources.macros)
        analysis.program.append(fmt::format("#define {} {}", macro.name, macro.value), {},
                                macro.origin);
    Bundler bundler(unit, directives, analysis);
    for (const auto& source : sources.sources) {
        if (CXFile file = clang_getFile(unit, source.c_str()))
            bundler.add(file, {});
    }
}

} // namespace kiln
