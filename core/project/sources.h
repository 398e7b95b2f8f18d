#pragma once

#include "language/analysis.h"
#include "project/project.h"

namespace kiln {

/// What to compile, with paths taken from the project's `folder`. `-D` and `-I` are taken out of
/// the options, and parameters marked `define` join the macros.
[[nodiscard]] SourceSet sourcesOf(const Project& project, const std::filesystem::path& folder,
                                  Diagnostics& problems);

/// An offer for each name that the compiler misses and that looks like a macro.
struct MacroOffer {
    std::string name;
    /// A likely value: a type for a name used as one, else a number.
    std::string value;
    Location location;
};

[[nodiscard]] std::vector<MacroOffer> offerMacros(std::span<const Diagnostic> diagnostics);

/// Makes a number a `define` parameter, and anything else a `-D` option.
void defineMacro(Project& project, const std::string& name, const std::string& value);

} // namespace kiln
