#pragma once

#include "plan/event.h"

// Between the numbers that a checked kernel gives work-items, and their ids.
namespace kiln::check {

/// A launch as a pass made it.
struct Launched {
    /// Counts from 1.
    std::uint32_t number = 0;
    std::string kernel;
    LaunchShape shape;
    /// How many launches the pass has.
    std::uint32_t among = 1;

    /// With the local size that the kernel itself saw, which may have been the driver's choice.
    [[nodiscard]] Launched withGroupShape(std::uint64_t packed) const;
    /// By position among all work-items, dimension 0 running fastest.
    [[nodiscard]] WorkItem itemAt(std::uint64_t position) const;
    /// These need the local size.
    [[nodiscard]] WorkItem itemAt(const Extent& group, const Extent& localId) const;
    [[nodiscard]] WorkItem itemNumbered(std::uint32_t item) const;
    [[nodiscard]] Result<WorkItem> firstOfGroup(const Extent& group) const;
    [[nodiscard]] Extent groupOf(const WorkItem& item) const;
    [[nodiscard]] Extent localIdOf(const WorkItem& item) const;
    [[nodiscard]] Extent groups() const;
};

/// Of a plain pass or a checked one.
[[nodiscard]] std::vector<Launched> launchesIn(const Timeline& timeline);

/// "(3, 17)"
[[nodiscard]] std::string formatId(const Extent& id);
/// Reads "3, 17", with or without parentheses.
[[nodiscard]] Result<Extent> parseId(std::string_view text);

} // namespace kiln::check
