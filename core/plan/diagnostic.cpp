#include "plan/diagnostic.h"

#include <algorithm>
#include <array>

namespace kiln {

FieldPath operator/(FieldPath path, FieldKey key) {
    path.push_back(std::move(key));
    return path;
}

bool isWithin(const FieldPath& path, const FieldPath& outer) {
    return std::ranges::mismatch(outer, path).in1 == outer.end();
}

std::string_view nameOf(Severity severity) {
    constexpr std::array<std::string_view, 3> names{"error", "warning", "note"};
    return names.at(static_cast<std::size_t>(severity));
}

std::string_view nameOf(Code code) {
    constexpr std::array<std::string_view, 25> names{"usage",
                                                     "file",
                                                     "project",
                                                     "launch",
                                                     "guess",
                                                     "compiler",
                                                     "driver",
                                                     "no-device",
                                                     "crash",
                                                     "timeout",
                                                     "mismatch",
                                                     "out-of-bounds",
                                                     "nothing-written",
                                                     "printf",
                                                     "timestamps",
                                                     "repeat-cap",
                                                     "unwritten",
                                                     "undefined-macro",
                                                     "race",
                                                     "uninitialized",
                                                     "divergent-barrier",
                                                     "division-by-zero",
                                                     "unchecked",
                                                     "regression",
                                                     "lesson"};
    return names.at(static_cast<std::size_t>(code));
}

bool hasErrors(std::span<const Diagnostic> diagnostics) {
    return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

void append(Diagnostics& all, std::span<const Diagnostic> more) {
    all.insert(all.end(), more.begin(), more.end());
}

} // namespace kiln
