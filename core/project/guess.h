#pragma once

#include "language/signature.h"
#include "project/projectfile.h"

namespace kiln {

/// A project with its gaps filled.
struct Completed {
    Project project;
    /// Each field that was guessed, with the reason.
    Remarks guesses;
    /// What the user gave that no longer fits a kernel, and was carried over or left out; and
    /// guesses that make room for what may be a mistake.
    Diagnostics notes;
};

/// Gives every launch what it lacks, from the way its kernel uses its arguments. Whatever the
/// project says stays as it is. A project without steps gets a launch of `kernelName`, or of the
/// first kernel.
[[nodiscard]] Completed completeProject(Project project, std::span<const Kernel> kernels,
                                        const std::string& kernelName);

/// Fills the gaps of one launch, adding the parameters and buffers that it needs.
void guessLaunch(const Kernel& kernel, LaunchStep& launch, const FieldPath& path,
                 Completed& completed);

} // namespace kiln
