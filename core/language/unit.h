#pragma once

#include "language/analysis.h"
#include "language/cursor.h"

#include <memory>

namespace kiln {

struct Token {
    CXTokenKind kind = CXToken_Punctuation;
    std::size_t offset = 0;
    /// It lasts as long as its unit.
    std::string_view text;

    [[nodiscard]] std::size_t end() const { return offset + text.size(); }
};

/// A file as libclang has parsed it, for this layer's sources only.
class Unit {
public:
    Unit(const std::filesystem::path& file, std::span<const std::string> arguments,
         const UnsavedFiles& unsaved);

    /// Null if clang could not start on the file.
    [[nodiscard]] CXTranslationUnit get() const { return m_unit.get(); }
    [[nodiscard]] Cursor root() const { return Cursor(clang_getTranslationUnitCursor(get())); }
    [[nodiscard]] Diagnostics diagnostics() const;

    /// The main file and the headers that it includes, but for clang's own.
    [[nodiscard]] std::vector<std::string> files() const;
    [[nodiscard]] bool isUsersFile(const std::string& file) const {
        return !file.empty() && !file.starts_with(KILN_CLANG_HEADER_DIR);
    }
    /// These are empty for a file that is no part of it.
    [[nodiscard]] std::string_view textOf(const std::string& file) const;
    [[nodiscard]] std::string_view textOf(const Span& span) const;
    [[nodiscard]] std::vector<Token> tokensOf(const std::string& file) const;
    /// The branches of `#if` that are not taken.
    [[nodiscard]] std::vector<Span> skippedIn(const std::string& file) const;

    [[nodiscard]] Cursor cursorAt(const std::string& file, std::size_t offset) const {
        return Cursor(clang_getCursor(get(), placeAt(file, offset)));
    }
    [[nodiscard]] Location locationAt(const std::string& file, std::size_t offset) const {
        return locationOf(placeAt(file, offset));
    }
    [[nodiscard]] std::size_t offsetAt(const Location& location) const;

    /// Reads the texts afresh, up to that place.
    void complete(const Location& location, const UnsavedFiles& unsaved,
                  const std::function<void(const CXCompletionResult&)>& visit) const;

private:
    [[nodiscard]] CXFile fileNamed(const std::string& file) const {
        return get() != nullptr ? clang_getFile(get(), file.c_str()) : nullptr;
    }
    [[nodiscard]] CXSourceLocation placeAt(const std::string& file, std::size_t offset) const;
    [[nodiscard]] std::vector<Fix> fixesOf(CXDiagnostic diagnostic) const;

    std::unique_ptr<void, decltype(&clang_disposeIndex)> m_index;
    std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> m_unit;
};

} // namespace kiln
