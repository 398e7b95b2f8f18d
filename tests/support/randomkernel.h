#pragma once

#include <cstdint>
#include <string>

namespace kiln::test {

/// A kernel `k` with no fault in it, made of whatever the checker has to rewrite: helpers,
/// pointers, structs, vectors, side effects, and jumps among barriers. All its arithmetic is exact.
[[nodiscard]] std::string randomKernel(std::uint64_t seed);

/// Its set-up. What it computes ends up in `out`.
constexpr const char* randomKernelProject = R"(
[buffers]
in = { shape = [64], fill = { random = [0, 1000] } }
out = { shape = [32, 8], fill = 0 }
[[steps]]
kernel = "k"
global = [32]
local = [8]
args = { in = "in", out = "out", n = 3 }
)";

} // namespace kiln::test
