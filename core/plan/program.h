#pragma once

#include "plan/diagnostic.h"

namespace kiln {

/// From line `firstLine` on, a program's text is that of `origin` and the lines after it.
struct SourceStretch {
    std::uint32_t firstLine = 1;
    Location origin;
    /// Set for text that Kiln generated from a field of the project.
    FieldPath field;
    bool operator==(const SourceStretch&) const = default;
};

/// All that a driver needs to build: one text, with includes and macro options folded in. A worker
/// thus needs none of the user's files, and no driver's cache can miss an edited header.
struct ProgramSource {
    std::string text;
    std::string options;
    /// Kiln's own line map, because NVIDIA's log ignores `#line`.
    std::vector<SourceStretch> stretches;
    std::uint32_t lineCount = 0;
    /// If not empty, a program binary that the driver loads instead of compiling `text`.
    std::string binary;

    /// Adds whole lines that begin at `origin`.
    void append(std::string_view lines, Location origin, FieldPath field = {});

    /// Points `diagnostic` at the origin of a place in `text`.
    void locate(std::uint32_t line, std::uint32_t column, Diagnostic& diagnostic) const;

    bool operator==(const ProgramSource&) const = default;
};

/// The errors and warnings in a driver's build log, at their places in the user's files.
[[nodiscard]] Diagnostics parseBuildLog(std::string_view log, const ProgramSource& source);
/// The faults in Oclgrind's log, one for each line and kind.
[[nodiscard]] Diagnostics parseOclgrindLog(std::string_view log, const ProgramSource& source);

} // namespace kiln
