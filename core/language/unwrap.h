#pragma once

#include <optional>
#include <string>

namespace kiln {

/// The source that a piece of C, C++ or Python holds as a string, if it holds a kernel so and has
/// none of its own.
[[nodiscard]] std::optional<std::string> unwrapKernel(std::string_view text);

} // namespace kiln
