#include "language/analysis.h"

#include "language/bundle.h"

#include <fmt/format.h>

#include <memory>

namespace kiln {
namespace {

std::vector<std::string> clangArguments(const SourceSet& sources, const Dialect& dialect) {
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
    for (const Macro& macro : sources.macros)
        arguments.push_back(fmt::format("-D{}={}", macro.name, macro.value));
    for (const auto& folder : sources.includeFolders)
        arguments.push_back("-I" + folder.string());
    // A project file must not reach clang's other options, some of which load or write files.
    for (const std::string& option : sources.options) {
        if (option.starts_with("-cl-std=") || option == "-cl-fast-relaxed-math" ||
            option == "-cl-single-precision-constant" || option == "-w")
            arguments.push_back(option);
    }
    for (const auto& earlier : std::span(sources.sources).first(sources.sources.size() - 1))
        arguments.insert(arguments.end(), {"-include", earlier});
    return arguments;
}

Diagnostics diagnosticsOf(CXTranslationUnit unit) {
    Diagnostics diagnostics;
    for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index) {
        const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> found(
            clang_getDiagnostic(unit, index), clang_disposeDiagnostic);
        const CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(found.get());
        if (severity < CXDiagnostic_Warning)
            continue;
        diagnostics.push_back(
            {severity == CXDiagnostic_Warning ? Severity::Warning : Severity::Error,
             Code::Compiler,
             take(clang_getDiagnosticSpelling(found.get())),
             {},
             locationOf(clang_getDiagnosticLocation(found.get()))});
    }
    return diagnostics;
}

} // namespace

Analysis analyze(const SourceSet& sources, const UnsavedFiles& unsaved, const Dialect& dialect) {
    const std::vector<std::string> arguments = clangArguments(sources, dialect);
    std::vector<const char*> argumentPointers;
    argumentPointers.reserve(arguments.size());
    for (const std::string& argument : arguments)
        argumentPointers.push_back(argument.c_str());
    std::vector<CXUnsavedFile> overlay;
    for (const auto& [path, text] : unsaved)
        overlay.push_back({path.c_str(), text.data(), text.size()});

    const std::unique_ptr<void, decltype(&clang_disposeIndex)> index(clang_createIndex(0, 0),
                                                                     clang_disposeIndex);
    const std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit(
        clang_parseTranslationUnit(
            index.get(), sources.sources.back().c_str(), argumentPointers.data(),
            static_cast<int>(argumentPointers.size()), overlay.data(),
            static_cast<unsigned>(overlay.size()),
            CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing),
        clang_disposeTranslationUnit);
    if (!unit) {
        return {
            .diagnostics = {
                {Severity::Error,
                 Code::Compiler,
                 "clang could not parse this file. Check the `-cl-std` option, if there is one.",
                 {},
                 {sources.sources.back()}}}};
    }

    Analysis analysis{.diagnostics = diagnosticsOf(unit.get())};
    std::vector<Cursor> directives;
    for (const Cursor& node : Cursor(clang_getTranslationUnitCursor(unit.get())).children()) {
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
