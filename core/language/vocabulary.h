#pragma once

#include <string>

// The words of OpenCL C, each list separated by spaces.
namespace kiln::vocabulary {

[[nodiscard]] std::string keywords();
/// `__kernel`, the address spaces and the access qualifiers.
[[nodiscard]] std::string qualifiers();
[[nodiscard]] std::string types();
[[nodiscard]] std::string functions();
[[nodiscard]] std::string constants();

} // namespace kiln::vocabulary
