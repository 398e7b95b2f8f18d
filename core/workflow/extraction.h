#pragma once

#include "exchange/spoolreader.h"
#include "workflow/capture.h"

#include <map>

// From a captured launch to a project that makes the same one, and expects what it gave.
namespace kiln {

/// A launch's program, as files to look at.
struct TracedSource {
    /// Texts by name: the source, and a project with its build options and its kernel.
    std::map<std::string, std::string> files;
    std::string name;
    std::uint32_t line = 1;
};

/// The launch must have a program.
[[nodiscard]] TracedSource sourceOf(const Trace& trace, const Activity& launch);

/// It refuses if the project would replace one.
[[nodiscard]] Result<void> checkRoomFor(const WantedLaunch& wanted);

/// Gives the project file. The contents of the launch's memory are in the folder `spools`.
[[nodiscard]] Result<std::filesystem::path> extractProject(const WantedLaunch& wanted,
                                                           const Spooled& spooled,
                                                           const std::filesystem::path& spools,
                                                           Diagnostics& warnings);

} // namespace kiln
