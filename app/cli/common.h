#pragma once

#include "commands.h"

// What several commands need.
namespace kiln::cli {

[[nodiscard]] SetupRequest requestFor(const Options& options);
[[nodiscard]] Watch watchFor(const Options& options);

/// This machine's devices, and those of the others only if the options need them: reaching a
/// machine takes time, and on a cluster a place in its queue.
[[nodiscard]] Inventory discover(WorkerPool& pool, const Options& options, bool everywhere = false);

/// The devices that the options name; none, with the reason in `findings`, if one is missing.
[[nodiscard]] std::vector<const Device*> chosenDevices(const Inventory& inventory,
                                                       const Options& options, Findings& findings);

/// Reports what keeps a set-up from being used without a driver, and returns whether nothing does.
bool accept(const Setup& setup, bool withProblems, Findings& findings);

void write(const std::filesystem::path& file, const Result<std::string>& bytes, Findings& findings);

} // namespace kiln::cli
