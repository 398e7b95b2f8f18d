#include "language/analysis.h"

#include "data/text.h"
#include "language/bundle.h"
#include "language/unit.h"

#include <fmt/format.h>

namespace kiln {
namespace {

std::vector<std::string> argumentsFor(const SourceSet& sources, const Dialect& dialect) {
    std::vector<std::string> arguments = clangArguments(dialect, sources.options);
    for (const Macro& macro : sources.macros)
        arguments.push_back(fmt::format("-D{}={}", macro.name, macro.value));
    for (const auto& folder : sources.includeFolders)
        arguments.push_back("-I" + folder.string());
    for (const auto& earlier : std::span(sources.sources).first(sources.sources.size() - 1))
        arguments.insert(arguments.end(), {"-include", earlier});
    return arguments;
}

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

} // namespace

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
    const Unit unit(sources.sources.back(), argumentsFor(sources, dialect), unsaved);
    if (unit.get() == nullptr) {
        return {
            .diagnostics = {
                {Severity::Error,
                 Code::Compiler,
                 "clang could not parse this file. Check the `-cl-std` option, if there is one.",
                 {},
                 {sources.sources.back()}}}};
    }

    Analysis analysis{.diagnostics = unit.diagnostics()};
    std::vector<Cursor> directives;
    for (const Cursor& node : unit.root().children()) {
        if (clang_Location_isInSystemHeader(clang_getCursorLocation(node.handle())) == 0)
            addGlobalNames(node, analysis.globalNames);
        if (node.kind() == CXCursor_InclusionDirective) {
            directives.push_back(node);
        } else if (node.kind() == CXCursor_FunctionDecl &&
                   clang_isCursorDefinition(node.handle()) != 0) {
            if (auto kernel = readKernel(node))
                analysis.kernels.push_back(std::move(*kernel));
        }
    }
    bundle(unit.get(), sources, directives, analysis);
    return analysis;
}

} // namespace kiln
