#pragma once

#include "language/analysis.h"
#include "language/cursor.h"

#include <memory>

namespace kiln {

/// A file as libclang has parsed it, for this layer's sources only.
class Unit {
public:
    Unit(const std::filesystem::path& file, std::span<const std::string> arguments,
         const UnsavedFiles& unsaved);

    /// Null if clang could not start on the file.
    [[nodiscard]] CXTranslationUnit get() const { return m_unit.get(); }
    [[nodiscard]] Cursor root() const { return Cursor(clang_getTranslationUnitCursor(get())); }
    [[nodiscard]] Diagnostics diagnostics() const;

private:
    std::unique_ptr<void, decltype(&clang_disposeIndex)> m_index;
    std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> m_unit;
};

} // namespace kiln
