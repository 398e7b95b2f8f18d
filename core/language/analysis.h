#pragma once

#include "language/signature.h"
#include "plan/program.h"

#include <filesystem>
#include <map>
#include <set>

namespace kiln {

/// Text that stands in for files on disk, by absolute path.
using UnsavedFiles = std::map<std::filesystem::path, std::string>;

struct Macro {
    std::string name;
    std::string value;
    FieldPath origin;
    bool operator==(const Macro&) const = default;
};

enum class Width : std::uint8_t { Widest, Bits32, Bits64 };

/// Of `mint` and `Real_t`, which Kiln supplies to a source written for Mathematica's OpenCLLink.
struct OpenClLinkWidths {
    Width mint = Width::Widest;
    Width real = Width::Widest;
    bool operator==(const OpenClLinkWidths&) const = default;
};

/// What one program is compiled from. Several sources are joined in order, as OpenCL joins them.
struct SourceSet {
    std::vector<std::filesystem::path> sources;
    std::vector<std::filesystem::path> includeFolders;
    std::vector<Macro> macros;
    /// For the driver: everything but `-D` and `-I`.
    std::vector<std::string> options;
    OpenClLinkWidths widths;
    bool operator==(const SourceSet&) const = default;
};

struct OutlineEntry {
    enum class Kind : std::uint8_t { Kernel, Function, Macro, Constant, Type };

    std::string name;
    Kind kind = Kind::Function;
    Location location;
    bool operator==(const OutlineEntry&) const = default;
};

[[nodiscard]] std::string_view nameOf(OutlineEntry::Kind kind);

struct Analysis {
    std::vector<Kernel> kernels;
    /// Clang's view. Where a device is at hand, its driver has the last word.
    Diagnostics diagnostics;
    ProgramSource program;
    /// The sources and every header that they include.
    std::vector<std::filesystem::path> files;
    /// What they declare outside any function, but for macros.
    std::set<std::string> globalNames;
    /// What they define outside any function, by file and line.
    std::vector<OutlineEntry> outline;
    /// Those that it was given, and those that Kiln has supplied.
    std::vector<Macro> macros;
};

/// The arguments that make clang read OpenCL C as a device does that is given these `options`.
[[nodiscard]] std::vector<std::string> clangArguments(const Dialect& dialect,
                                                      std::span<const std::string> options);

/// Parses the sources with libclang. It needs no device, and takes milliseconds.
[[nodiscard]] Analysis analyze(const SourceSet& sources, const UnsavedFiles& unsaved,
                               const Dialect& dialect);

} // namespace kiln
