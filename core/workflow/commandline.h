#pragma once

#include "data/basics.h"

namespace kiln {

/// Splits a command as a shell does, with quotes, `~` and variables, and runs nothing.
[[nodiscard]] Result<std::vector<std::string>> wordsOf(const std::string& commandLine);
[[nodiscard]] std::string commandLineOf(const std::vector<std::string>& words);

} // namespace kiln
