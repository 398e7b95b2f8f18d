#pragma once

#include "language/port.h"

namespace kiln {

/// A port as one text to read: every line, with `-` before those that go and `+` before those that
/// come, and the remarks at the lines of that text. A reason is given where it first applies.
[[nodiscard]] Ported reviewOf(std::string_view original, const Ported& ported);

} // namespace kiln
