#pragma once

#include <optional>
#include <string>
#include <vector>

// CUDA's words and OpenCL's, for porting, for diagnostics and for the reference.
namespace kiln::cuda {

struct Counterpart {
    /// What can stand in its place as it is; empty if nothing can.
    std::string replacement;
    /// A sentence.
    std::string advice;
};

/// `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
[[nodiscard]] bool isIndexName(std::string_view name);
/// For a word, or an index with its dimension: `threadIdx.x`.
[[nodiscard]] std::optional<Counterpart> counterpartOf(std::string_view word);

/// A function of CUDA's that OpenCL C has too.
struct Function {
    std::string name;
    /// As C++ declares them, for each overload: "float(float,int)".
    std::vector<std::string> types;
    /// What goes before the arguments and after them; by default, the name of the same function.
    std::string opening;
    std::string closing = ")";
};

[[nodiscard]] const std::vector<Function>& functions();

/// CUDA's term and OpenCL's.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> sideBySide();

} // namespace kiln::cuda
