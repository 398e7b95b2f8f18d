#pragma once

#include "plan/edit.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kiln {

/// A place in a user's file. Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    bool operator==(const Location&) const = default;
};

/// The way to a value in the project, as keys and list positions: {"steps", 0, "local"}.
using FieldKey = std::variant<std::string, std::size_t>;
using FieldPath = std::vector<FieldKey>;

[[nodiscard]] FieldPath operator/(FieldPath path, FieldKey key);
/// Whether `path` is `outer` or lies inside it.
[[nodiscard]] bool isWithin(const FieldPath& path, const FieldPath& outer);

enum class Severity : std::uint8_t { Error, Warning, Note };

enum class Code : std::uint8_t {
    Usage,
    File,
    Project,
    Launch,
    Guess,
    Compiler,
    Driver,
    NoDevice,
    Crash,
    Timeout,
    Mismatch,
    OutOfBounds,
    NothingWritten,
    Printf,
    Timestamps,
    RepeatCap,
    Unwritten,
    UndefinedMacro,
    Race,
    Uninitialized,
    DivergentBarrier,
    DivisionByZero,
    Unchecked,
    Regression,
    Mistake,
    Suspicious,
    Port,
    Lesson,
};

[[nodiscard]] std::string_view nameOf(Severity severity);
[[nodiscard]] std::string_view nameOf(Code code);

/// One work-item in one launch of a pass.
struct WorkItem {
    /// Counts from 1; 0 stands for the first launch of `kernel`, or of any.
    std::uint32_t launch = 0;
    std::string kernel;
    /// What `get_global_id` gives in each dimension of the launch.
    std::vector<std::uint64_t> id;
    bool operator==(const WorkItem&) const = default;
};

/// Where the debugger can show something happen.
struct Witness {
    WorkItem item;
    /// The expression's offset in the preprocessed program.
    std::uint32_t expression = 0;
    /// The byte of a buffer or an array at which the access begins, if it is an access.
    std::optional<std::int64_t> offset;
    /// Whether it is the last time that the work-item does this, and not the first.
    bool isLast = false;
    bool operator==(const Witness&) const = default;
};

struct Diagnostic {
    Severity severity = Severity::Error;
    Code code = Code::Project;
    std::string message;
    /// The field that can mend it, if one can.
    FieldPath field;
    Location location;
    std::optional<Witness> witness;
    std::vector<Fix> fixes;
    bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] bool onOneLine(const Diagnostic& one, const Diagnostic& other);
/// A driver has the last word on whether a program builds, but clang names mistakes better, and
/// warns of more. `driver` is what a build said.
[[nodiscard]] Diagnostics reconcile(std::span<const Diagnostic> clang,
                                    std::span<const Diagnostic> driver);
/// Drops each warning of a barrier that the checker has found to be divergent.
void dropConfirmedSuspicions(Diagnostics& all);
[[nodiscard]] bool hasErrors(std::span<const Diagnostic> diagnostics);
void append(Diagnostics& all, std::span<const Diagnostic> more);

} // namespace kiln
