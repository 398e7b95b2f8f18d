#pragma once

#include "plan/program.h"

#include <map>
#include <set>

// What a driver made of a program, as text to read beside the source.
namespace kiln {

struct Listing {
    struct Line {
        std::string text;
        /// Empty where the driver does not tell.
        Location source;
    };

    /// "PTX", "LLVM IR" or "Assembly"
    std::string title;
    /// A sentence on what it is.
    std::string note;
    std::vector<Line> lines;

    [[nodiscard]] std::string text() const;
};

/// These take line information out of the text, and give it to the lines.
[[nodiscard]] std::vector<Listing::Line> readPtx(std::string_view text,
                                                 const ProgramSource& program);
/// Only the definitions of these functions are kept.
[[nodiscard]] std::vector<Listing::Line> readLlvmIr(std::string_view text,
                                                    const ProgramSource& program,
                                                    const std::set<std::string>& functions);
/// From `objdump -d -l`.
[[nodiscard]] std::vector<Listing::Line> readDisassembly(std::string_view text,
                                                         const ProgramSource& program);

/// A program binary of PoCL's is an archive of its cache. This gives the bitcode and the machine
/// code in it by path, such as `/program.bc` and `/KERNEL/16-1-1-goffs0/KERNEL.so`.
[[nodiscard]] std::map<std::string, std::string_view> filesInPoclBinary(std::string_view binary);

} // namespace kiln
