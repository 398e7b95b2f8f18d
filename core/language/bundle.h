#pragma once

#include "language/analysis.h"
#include "language/cursor.h"

namespace kiln {

/// Fills in `analysis.program` and `analysis.files`: the macros, then the sources, with each header
/// standing in place of the `#include` by which clang entered it.
void bundle(CXTranslationUnit unit, const SourceSet& sources, std::span<const Cursor> directives,
            Analysis& analysis);

} // namespace kiln
