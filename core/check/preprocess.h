#pragma once

#include "plan/program.h"

#include "data/basics.h"

namespace kiln::check {

/// A program with its macros expanded, and without comments.
struct Preprocessed {
    std::string text;
    /// For each of its lines, the line of the program that it came from.
    std::vector<std::uint32_t> origins;
};

/// The constants that drivers number differently, such as `CLK_ADDRESS_CLAMP`, stay as they are.
[[nodiscard]] Result<Preprocessed> preprocess(const ProgramSource& program,
                                              std::vector<std::string> clangArguments);

} // namespace kiln::check
