#pragma once

#include "workflow/setup.h"

namespace kiln {

/// The new text of each file in which Kiln has named mistakes. Clang's own fixes are guesses, and
/// those of warnings change results, so both are left to the user.
[[nodiscard]] UnsavedFiles mendMistakes(SetupRequest request, const Target& target);

} // namespace kiln
