#pragma once

#include <string>
#include <vector>

// The words of OpenCL C, each list separated by spaces.
namespace kiln::vocabulary {

[[nodiscard]] std::string keywords();
/// `__kernel`, the address spaces and the access qualifiers.
[[nodiscard]] std::string qualifiers();
[[nodiscard]] std::string types();
[[nodiscard]] std::string functions();
[[nodiscard]] std::string constants();

/// Characters that look like a space or like nothing, each with a short name to show in its place.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> invisibleLetters();

} // namespace kiln::vocabulary
