#include "plan/diagnostic.h"

#include <algorithm>
#include <array>
#include <functional>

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
    constexpr std::array<std::string_view, 28> names{"usage",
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
                                                     "mistake",
                                                     "suspicious",
                                                     "port",
                                                     "lesson"};
    return names.at(static_cast<std::size_t>(code));
}

bool onOneLine(const Diagnostic& one, const Diagnostic& other) {
    return one.location.line != 0 && one.location.line == other.location.line &&
           one.location.file == other.location.file;
}

Diagnostics reconcile(std::span<const Diagnostic> clang, std::span<const Diagnostic> driver) {
    const bool builds = !hasErrors(driver);
    // Once the cause is named, the driver's errors are mostly its echoes.
    if (!builds && std::ranges::count(clang, Code::Mistake, &Diagnostic::code) > 0)
        return {clang.begin(), clang.end()};
    Diagnostics all;
    for (Diagnostic own : clang) {
        const bool shared = std::ranges::any_of(driver, [&](const Diagnostic& other) {
            return other.severity == own.severity && onOneLine(own, other);
        });
        if (own.code == Code::Mistake && !own.fixes.empty())
            own.severity = Severity::Warning;
        if (own.severity != Severity::Error || shared)
            all.push_back(std::move(own));
    }
    for (const Diagnostic& other : driver) {
        if (std::ranges::none_of(all,
                                 [&](const Diagnostic& own) {
                                     return own.severity == other.severity &&
                                            onOneLine(own, other) &&
                                            std::ranges::count(driver, own) == 0;
                                 }) &&
            std::ranges::count(all, other) == 0)
            all.push_back(other);
    }
    return all;
}

void dropConfirmedSuspicions(Diagnostics& all) {
    Diagnostics faults = all;
    std::erase_if(faults,
                  [](const Diagnostic& each) { return each.code != Code::DivergentBarrier; });
    std::erase_if(all, [&](const Diagnostic& each) {
        return each.code == Code::Suspicious &&
               std::ranges::any_of(faults, std::bind_front(onOneLine, each));
    });
}

bool hasErrors(std::span<const Diagnostic> diagnostics) {
    return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

void append(Diagnostics& all, std::span<const Diagnostic> more) {
    all.insert(all.end(), more.begin(), more.end());
}

} // namespace kiln
