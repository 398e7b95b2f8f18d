#pragma once

#include "workflow/setup.h"

namespace kiln {

struct Mended {
    /// Of the files that have changed.
    UnsavedFiles texts;
    /// One for each change, at its line.
    Diagnostics notes;
};

/// Mends the mistakes that Kiln has named. Clang's own fixes are guesses, and those of warnings
/// change results, so both are left to the user.
[[nodiscard]] Mended mendMistakes(SetupRequest request, const Target& target);

} // namespace kiln
