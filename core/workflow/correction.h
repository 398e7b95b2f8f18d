#pragma once

#include "check/checker.h"
#include "workflow/setup.h"

namespace kiln {

/// The set-up with its guessed lengths raised to what a check saw the kernels use; null if none can
/// be. A length that the user gave is never changed.
[[nodiscard]] std::shared_ptr<const Setup>
correctGuesses(const Setup& setup, std::span<const check::Shortfall> shortfalls,
               const Device& device);

/// Gives the report of `attempt`, on a set-up that is corrected for as long as that helps.
template <class Attempt>
auto withCorrectedGuesses(std::shared_ptr<const Setup> setup, const Device& device,
                          Attempt attempt) {
    // Longer inputs may lead to yet other elements. If that goes on, the kernel follows the length.
    constexpr int mostCorrections = 3;
    auto first = attempt(setup);
    auto report = first;
    for (int round = 0; report.checked; ++round) {
        setup = correctGuesses(*setup, report.checked->shortfalls, device);
        if (!setup)
            break;
        if (round == mostCorrections)
            return first;
        report = attempt(setup);
    }
    return report;
}

} // namespace kiln
