#include "language/analysis.h"

#include "data/text.h"
#include "language/bundle.h"
#include "language/parsed.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

/// In C, the tags and enumerators inside a struct are global too.
void addGlobalNames(const Cursor& node, std::set<std::string>& names) {
    if (clang_isDeclaration(node.kind()) == 0 || node.kind() == CXCursor_FieldDecl)
        return;
    if (std::string name = node.name(); isIdentifier(name))
        names.insert(std::move(name));
    if (node.kind() == CXCursor_StructDecl || node.kind() == CXCursor_UnionDecl ||
        node.kind() == CXCursor_EnumDecl) {
        for (const Cursor& inner : node.children())
            addGlobalNames(inner, names);
    }
}

std::optional<OutlineEntry::Kind> outlineKindOf(const Cursor& node) {
    using Kind = OutlineEntry::Kind;
    switch (node.kind()) {
    case CXCursor_FunctionDecl:
        if (clang_isCursorDefinition(node.handle()) == 0)
            return std::nullopt;
        return isKernel(node) ? Kind::Kernel : Kind::Function;
    case CXCursor_MacroDefinition:
        return Kind::Macro;
    case CXCursor_VarDecl:
        return Kind::Constant;
    case CXCursor_TypedefDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
        return Kind::Type;
    default:
        return std::nullopt;
    }
}

std::vector<OutlineEntry> outlineOf(const Parsed& parsed) {
    std::vector<OutlineEntry> outline;
    for (const Cursor& node : parsed.own()) {
        if (const auto kind = outlineKindOf(node); kind && isIdentifier(node.name()))
            outline.push_back({node.name(), *kind, node.location()});
    }
    std::ranges::stable_sort(outline, {}, [](const OutlineEntry& entry) {
        return std::tie(entry.location.file, entry.location.line);
    });
    // A struct and its typedef are one thing.
    outline.erase(std::ranges::unique(outline, {}, &OutlineEntry::name).begin(), outline.end());
    return outline;
}

} // namespace

std::string_view nameOf(OutlineEntry::Kind kind) {
    constexpr std::array<std::string_view, 5> names{"kernel", "function", "macro", "constant",
                                                    "type"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> clangArguments(const Dialect& dialect,
                                        std::span<const std::string> options) {
    std::vector<std::string> arguments{
        "-x", "cl", "-target", "spir64", "-nostdinc", "-isystem", KILN_CLANG_HEADER_DIR,
        "-cl-std=" + dialect.standard,
        fmt::format("-D__OPENCL_VERSION__={}", dialect.openclVersion),
        // No device is the SPIR target that stands in for it here.
        "-U__SPIR__", "-U__SPIR64__", "-U__SPIR", "-U__SPIR64", "-ferror-limit=50",
        "-Wno-pragma-once-outside-header"};
    if (!dialect.extensions.empty()) {
        arguments.emplace_back("-Xclang");
        arguments.push_back(fmt::format("-cl-ext=-all,+{}", fmt::join(dialect.extensions, ",+")));
    }
    for (const std::string& macro : dialect.macros)
        arguments.push_back("-D" + macro);
    // A project file must not reach clang's other options, some of which load or write files.
    for (const std::string& option : options) {
        if (option.starts_with("-cl-std=") || option == "-cl-fast-relaxed-math" ||
            option == "-cl-single-precision-constant" || option == "-w")
            arguments.push_back(option);
    }
    return arguments;
}

Analysis analyze(const SourceSet& sources, const UnsavedFiles& unsaved, const Dialect& dialect) {
    const Parsed parsed(sources, unsaved, dialect);
    Analysis analysis{.diagnostics = parsed.diagnostics(),
                      .outline = outlineOf(parsed),
                      .macros = parsed.sources().macros};
    if (parsed.unit().get() == nullptr)
        return analysis;
    std::vector<Cursor> directives;
    for (const Cursor& node : parsed.own()) {
        addGlobalNames(node, analysis.globalNames);
        if (node.kind() == CXCursor_InclusionDirective) {
            directives.push_back(node);
        } else if (node.kind() == CXCursor_FunctionDecl &&
                   clang_isCursorDefinition(node.handle()) != 0) {
            if (auto kernel = readKernel(node))
                analysis.kernels.push_back(std::move(*kernel));
        }
    }
    bundle(parsed.unit().get(), parsed.sources(), directives, analysis);
    return analysis;
}

} // namespace kiln
