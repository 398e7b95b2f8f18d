#pragma once

#include "language/analysis.h"

// A driver takes long over any program, however short: PoCL about 75 ms, NVIDIA about 45. Several
// versions of one program are therefore built as one, each under names of its own.
namespace kiln {

/// The versions have the same options, and no errors.
[[nodiscard]] ProgramSource joinVersions(std::span<const Analysis* const> versions);

/// What a kernel of the version at this position is called in the joined program.
[[nodiscard]] std::string joinedName(std::string_view kernel, std::size_t version);

} // namespace kiln
