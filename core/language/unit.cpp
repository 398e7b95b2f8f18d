#include "language/unit.h"

#include <algorithm>

namespace kiln {
namespace {

std::vector<CXUnsavedFile> overlayOf(const UnsavedFiles& unsaved) {
    std::vector<CXUnsavedFile> overlay;
    overlay.reserve(unsaved.size());
    for (const auto& [path, text] : unsaved)
        overlay.push_back({path.c_str(), text.data(), text.size()});
    return overlay;
}

} // namespace

Unit::Unit(const std::filesystem::path& file, std::span<const std::string> arguments,
           const UnsavedFiles& unsaved)
    : m_index(clang_createIndex(0, 0), clang_disposeIndex),
      m_unit(nullptr, clang_disposeTranslationUnit) {
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments)
        words.push_back(argument.c_str());
    std::vector<CXUnsavedFile> overlay = overlayOf(unsaved);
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
             locationOf(clang_getDiagnosticLocation(found.get())),
             {},
             fixesOf(found.get())});
    }
    return diagnostics;
}

std::vector<Fix> Unit::fixesOf(CXDiagnostic diagnostic) const {
    Fix fix;
    for (unsigned index = 0; index < clang_getDiagnosticNumFixIts(diagnostic); ++index) {
        CXSourceRange range;
        std::string text = take(clang_getDiagnosticFixIt(diagnostic, index, &range));
        const Span span = spanOf(range);
        if (!isUsersFile(span.file))
            return {};
        const TextEdit& edit = fix.edits.emplace_back(
            TextEdit{span.file, span.begin, std::string(textOf(span)), std::move(text)});
        fix.title = index > 0 ? "Apply clang's fix"
                    : edit.text.empty()
                        ? "Remove " + edit.old
                        : (edit.old.empty() ? "Insert " : "Replace with ") + edit.text;
    }
    // A warning's fixes come with its notes.
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    std::vector<Fix> all = fix.edits.empty() ? std::vector<Fix>() : std::vector{fix};
    for (unsigned index = 0; index < clang_getNumDiagnosticsInSet(notes); ++index)
        std::ranges::move(fixesOf(clang_getDiagnosticInSet(notes, index)), std::back_inserter(all));
    return all;
}

std::vector<std::string> Unit::files() const {
    std::vector<std::string> all;
    if (get() != nullptr)
        clang_getInclusions(
            get(),
            [](CXFile file, CXSourceLocation*, unsigned, CXClientData list) {
                static_cast<std::vector<std::string>*>(list)->push_back(pathOf(file));
            },
            &all);
    std::erase_if(all, [this](const std::string& file) { return !isUsersFile(file); });
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
}

std::string_view Unit::textOf(const std::string& file) const {
    std::size_t size = 0;
    CXFile known = fileNamed(file);
    const char* text = known != nullptr ? clang_getFileContents(get(), known, &size) : nullptr;
    return {text, size};
}

std::string_view Unit::textOf(const Span& span) const {
    const std::string_view text = textOf(span.file);
    return text.substr(std::min(span.begin, text.size()), span.end - span.begin);
}

CXSourceLocation Unit::placeAt(const std::string& file, std::size_t offset) const {
    CXFile known = fileNamed(file);
    return known != nullptr
               ? clang_getLocationForOffset(get(), known, static_cast<unsigned>(offset))
               : clang_getNullLocation();
}

std::size_t Unit::offsetAt(const Location& location) const {
    unsigned offset = 0;
    if (CXFile known = fileNamed(location.file))
        clang_getFileLocation(clang_getLocation(get(), known, location.line, location.column),
                              nullptr, nullptr, nullptr, &offset);
    return offset;
}

std::vector<Token> Unit::tokensOf(const std::string& file) const {
    const std::string_view text = textOf(file);
    CXToken* found = nullptr;
    unsigned count = 0;
    if (!text.empty())
        clang_tokenize(get(), clang_getRange(placeAt(file, 0), placeAt(file, text.size())), &found,
                       &count);
    std::vector<Token> tokens;
    for (const CXToken& token : std::span(found, count)) {
        const CXSourceRange range = clang_getTokenExtent(get(), token);
        unsigned begin = 0;
        unsigned end = 0;
        clang_getFileLocation(clang_getRangeStart(range), nullptr, nullptr, nullptr, &begin);
        clang_getFileLocation(clang_getRangeEnd(range), nullptr, nullptr, nullptr, &end);
        tokens.push_back({clang_getTokenKind(token), begin, text.substr(begin, end - begin)});
    }
    clang_disposeTokens(get(), found, count);
    return tokens;
}

std::vector<Span> Unit::skippedIn(const std::string& file) const {
    const std::unique_ptr<CXSourceRangeList, decltype(&clang_disposeSourceRangeList)> list(
        clang_getSkippedRanges(get(), fileNamed(file)), clang_disposeSourceRangeList);
    std::vector<Span> spans;
    for (const CXSourceRange& range : std::span(list->ranges, list->count))
        spans.push_back(spanOf(range));
    return spans;
}

void Unit::complete(const Location& location, const UnsavedFiles& unsaved,
                    const std::function<void(const CXCompletionResult&)>& visit) const {
    std::vector<CXUnsavedFile> overlay = overlayOf(unsaved);
    const std::unique_ptr<CXCodeCompleteResults, decltype(&clang_disposeCodeCompleteResults)> found(
        get() != nullptr
            ? clang_codeCompleteAt(get(), location.file.c_str(), location.line, location.column,
                                   overlay.data(), static_cast<unsigned>(overlay.size()), 0)
            : nullptr,
        clang_disposeCodeCompleteResults);
    if (found)
        std::ranges::for_each(std::span(found->Results, found->NumResults), visit);
}

} // namespace kiln
