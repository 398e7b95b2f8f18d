#pragma once

#include <string>

namespace CLI {
class App;
}

// Both are made from the commands' own descriptions, so they cannot fall behind.
namespace kiln::cli {

[[nodiscard]] std::string manPageOf(const CLI::App& program);
[[nodiscard]] std::string bashCompletionOf(const CLI::App& program);

} // namespace kiln::cli
