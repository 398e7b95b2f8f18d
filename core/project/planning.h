#pragma once

#include "project/planner.h"
#include "project/scope.h"

// The parts of the planner, for its sources only.
namespace kiln {

/// What the parts share. Each reports problems through `scope` and goes on as far as it can.
struct Planning {
    const Project& project;
    const Analysis& analysis;
    const std::filesystem::path& folder;
    const Target& target;
    Scope& scope;
    Plan& plan;

    /// Of the device behind a queue, or of the chosen one.
    [[nodiscard]] DeviceLimits limits(std::optional<std::uint32_t> queue = {}) const;
    [[nodiscard]] std::optional<BufferId> findBuffer(const std::string& name,
                                                     const FieldPath& field) const;
};

/// The expressions' texts, or where there are none the numbers that were inferred.
[[nodiscard]] Spelling spellingOf(const Expressions& given, const Extent& resolved);

/// planbuffers.cpp: types and shapes. A buffer that could not be resolved has no elements.
void planBuffers(Planning& planning);

/// planlaunch.cpp
[[nodiscard]] std::optional<Launch> planLaunch(Planning& planning, const LaunchStep& step,
                                               const FieldPath& path, const DeviceLimits& limits);

/// plansteps.cpp: queues and commands, without the transfers that the user left unsaid.
void planSteps(Planning& planning);
/// Adds those transfers, once it is known which buffers start poisoned.
void planTransfers(Plan& plan);

/// plancontents.cpp
void planFills(Planning& planning);
[[nodiscard]] Contents planContents(Planning& planning, const ContentsSpec& spec,
                                    const Buffer& buffer, const FieldPath& path);

/// plancode.cpp: a launch that evaluates OpenCL C for `count` indices.
[[nodiscard]] std::optional<Launch> planCode(Planning& planning, const std::string& code,
                                             ElementType type, std::uint64_t count,
                                             const std::string& countSpelling,
                                             const FieldPath& path);

/// planexpectations.cpp
void planExpectations(Planning& planning);

} // namespace kiln
