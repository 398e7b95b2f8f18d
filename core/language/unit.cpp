#include "language/unit.h"

namespace kiln {

Unit::Unit(const std::filesystem::path& file, std::span<const std::string> arguments,
           const UnsavedFiles& unsaved)
    : m_index(clang_createIndex(0, 0), clang_disposeIndex),
      m_unit(nullptr, clang_disposeTranslationUnit) {
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments)
        words.push_back(argument.c_str());
    std::vector<CXUnsavedFile> overlay;
    for (const auto& [path, text] : unsaved)
        overlay.push_back({path.c_str(), text.data(), text.size()});
    m_unit.reset(clang_parseTranslationUnit(
        m_index.get(), file.c_str(), words.data(), static_cast<int>(words.size()), overlay.data(),
        static_cast<unsigned>(overlay.size()),
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing));
}

Diagnostics Unit::diagnostics() const {
    Diagnostics diagnostics;
    for (unsigned index = 0; index < clang_getNumDiagnostics(get()); ++index) {
        const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> found(
            clang_getDiagnostic(get(), index), clang_disposeDiagnostic);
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

} // namespace kiln
