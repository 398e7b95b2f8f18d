#include "plan/shape.h"

#include "data/basics.h"
#include "data/text.h"
#include "data/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace kiln {
namespace {

using Problems = std::vector<LaunchProblem>;

/// PoCL counts a launch's groups in 32 bits and silently drops the rest.
constexpr std::uint64_t mostGroups = std::numeric_limits<std::uint32_t>::max();

/// The largest divisor of `size` up to `limit`.
std::uint64_t divisorUpTo(std::uint64_t size, std::uint64_t limit) {
    std::uint64_t divisor = std::max<std::uint64_t>(1, std::min(size, limit));
    while (size % divisor != 0)
        --divisor;
    return divisor;
}

/// A local size near the given one that breaks no rule, found by shrinking its longest side.
Extent nearestLocal(const LaunchShape& shape, const DeviceLimits& limits) {
    Extent local = shape.local;
    for (std::size_t axis = 0; axis < local.size(); ++axis)
        local[axis] =
            divisorUpTo(shape.global[axis], std::min(local[axis], limits.groupSize.at(axis)));
    while (volumeOf(local) > std::max<std::uint64_t>(1, limits.groupItems)) {
        const auto longest = std::ranges::max_element(local.rbegin(), local.rend());
        *longest = divisorUpTo(shape.global[local.rend() - longest - 1], *longest - 1);
    }
    return local;
}

std::string notDividing(const LaunchShape& shape, std::size_t axis, const KernelLimits& limits) {
    const std::uint64_t global = shape.global[axis];
    const std::uint64_t local = shape.local[axis];
    std::vector<std::string> sizes{std::to_string(divisorUpTo(global, local))};
    const std::uint64_t room = std::min(limits.device.groupSize.at(axis),
                                        limits.device.groupItems / (volumeOf(shape.local) / local));
    for (std::uint64_t larger = local; larger <= room && sizes.size() < 2; ++larger) {
        if (global % larger == 0)
            sizes.push_back(std::to_string(larger));
    }
    const std::string start = limits.requiredLocal.empty()
                                  ? fmt::format("Use {}, or round", listed(sizes, "or"))
                                  : "Round";
    return fmt::format(
        "local size {} does not divide global size {} in dimension {}. {} the global size up "
        "to {}, as `round_up` does, and have the kernel skip the extra work-items.",
        local, global, axis, start, roundUp(global, local));
}

/// The rules without which the others make no sense.
Problems checkDimensions(const LaunchShape& shape) {
    const std::size_t rank = shape.global.size();
    if (rank < 1 || rank > 3)
        return {{ShapeField::Global, fmt::format("a launch has 1 to 3 dimensions, not {}.", rank)}};
    Problems problems;
    const auto sameRank = [&](ShapeField field, std::string_view name, const Extent& sizes) {
        if (!sizes.empty() && sizes.size() != rank) {
            problems.push_back(
                {field,
                 fmt::format("the {} has {} but the global size has {}. Give it {}, or none.", name,
                             counted(sizes.size(), "dimension"), rank, counted(rank, "number"))});
        }
    };
    sameRank(ShapeField::Local, "local size", shape.local);
    sameRank(ShapeField::Offset, "offset", shape.offset);
    if (volumeOf(shape.global) == 0)
        problems.push_back(
            {ShapeField::Global, "a global size of 0 launches nothing. Use at least 1."});
    if (volumeOf(shape.local) == 0)
        problems.push_back(
            {ShapeField::Local,
             "a local size of 0 is no group. Use at least 1, or leave it to the driver."});
    return problems;
}

void checkRange(const LaunchShape& shape, const DeviceLimits& limits, Problems& problems) {
    const std::uint64_t largest =
        std::numeric_limits<std::uint64_t>::max() >> (64 - limits.addressBits);
    for (std::size_t axis = 0; axis < shape.global.size(); ++axis) {
        const std::uint64_t offset = shape.offset.empty() ? 0 : shape.offset[axis];
        if (offset > largest || shape.global[axis] > largest - offset) {
            problems.push_back({offset > 0 ? ShapeField::Offset : ShapeField::Global,
                                fmt::format("offset {} plus global size {} in dimension {} passes "
                                            "{}, the device's largest id.",
                                            offset, shape.global[axis], axis, largest)});
        }
    }
    const std::uint64_t items = shape.local.empty() ? limits.groupItems : volumeOf(shape.local);
    if (volumeOf(shape.global) / items > mostGroups) {
        problems.push_back(
            {ShapeField::Global,
             fmt::format("global size {} makes more than {} work-groups, the most in one launch.",
                         formatExtent(shape.global), formatCount(mostGroups))});
    }
}

void checkGroup(const LaunchShape& shape, const KernelLimits& limits, Problems& problems) {
    const auto report = [&](std::string message) {
        problems.push_back({ShapeField::Local, std::move(message)});
    };
    const DeviceLimits& device = limits.device;
    Extent full = shape.local;
    full.resize(3, 1);
    if (!limits.requiredLocal.empty() && (shape.local.empty() || full != limits.requiredLocal)) {
        report(fmt::format(
            "the kernel requires local size {} through `reqd_work_group_size`. Use that size.",
            formatExtent(limits.requiredLocal)));
        return;
    }
    if (volumeOf(shape.local) > device.groupItems) {
        report(fmt::format("local size {} makes groups of {} work-items, but the device allows at "
                           "most {}. Use {}.",
                           formatExtent(shape.local), volumeOf(shape.local), device.groupItems,
                           formatExtent(nearestLocal(shape, device))));
        return;
    }
    for (std::size_t axis = 0; axis < shape.local.size(); ++axis) {
        if (shape.local[axis] > device.groupSize.at(axis)) {
            report(fmt::format(
                "local size {} in dimension {} is above the device's limit of {}. Use {}.",
                shape.local[axis], axis, device.groupSize.at(axis),
                formatExtent(nearestLocal(shape, device))));
        } else if (shape.global[axis] % shape.local[axis] != 0) {
            report(notDividing(shape, axis, limits));
        }
    }
}

} // namespace

std::vector<LaunchProblem> checkShape(const LaunchShape& shape, const KernelLimits& limits) {
    Problems problems = checkDimensions(shape);
    if (problems.empty()) {
        checkRange(shape, limits.device, problems);
        checkGroup(shape, limits, problems);
    }
    return problems;
}

std::optional<std::string> checkLocalMemory(std::uint64_t bytes, const DeviceLimits& limits) {
    if (bytes <= limits.localBytes)
        return std::nullopt;
    return fmt::format(
        "a work-group needs {} ({} bytes) of local memory, but the device has {} ({} bytes). "
        "Make the `__local` arrays smaller.",
        formatBytes(bytes), bytes, formatBytes(limits.localBytes), limits.localBytes);
}

std::string describe(const LaunchShape& shape) {
    const std::uint64_t items = volumeOf(shape.global);
    if (shape.local.empty())
        return counted(items, "work-item") + " in groups of the driver's choice";
    return fmt::format("{} in {} of {}", counted(items, "work-item"),
                       counted(items / volumeOf(shape.local), "group"), formatExtent(shape.local));
}

Extent unravel(std::uint64_t position, const Extent& sizes) {
    Extent indices;
    for (const std::uint64_t size : sizes) {
        indices.push_back(position % size);
        position /= size;
    }
    return indices;
}

std::uint64_t ravel(const Extent& indices, const Extent& sizes) {
    std::uint64_t position = 0;
    for (std::size_t axis = sizes.size(); axis-- > 0;)
        position = position * sizes[axis] + indices[axis];
    return position;
}

} // namespace kiln
