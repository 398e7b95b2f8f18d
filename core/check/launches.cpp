#include "check/launches.h"

#include "check/instrumented.h"
#include "data/number.h"
#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace kiln::check {
namespace {

std::uint64_t at(const Extent& numbers, std::size_t axis) {
    return axis < numbers.size() ? numbers[axis] : 0;
}

template <class Number>
Extent perAxis(const LaunchShape& shape, Number number) {
    Extent numbers;
    for (std::size_t axis = 0; axis < shape.global.size(); ++axis)
        numbers.push_back(number(axis));
    return numbers;
}

} // namespace

Launched Launched::withGroupShape(std::uint64_t packed) const {
    constexpr std::uint64_t side = 1 << 20;
    Launched launch = *this;
    launch.shape.local = unravel(packed, Extent(shape.global.size(), side));
    return launch;
}

WorkItem Launched::itemAt(std::uint64_t position) const {
    const Extent id = unravel(position, shape.global);
    return {number, kernel,
            perAxis(shape, [&](auto axis) { return at(shape.offset, axis) + id[axis]; })};
}

WorkItem Launched::itemAt(const Extent& group, const Extent& localId) const {
    return itemAt(ravel(
        perAxis(shape,
                [&](auto axis) { return at(group, axis) * shape.local[axis] + at(localId, axis); }),
        shape.global));
}

WorkItem Launched::itemNumbered(std::uint32_t item) const {
    const std::uint64_t stride = std::bit_ceil(volumeOf(shape.local));
    return itemAt(unravel(item / stride, groups()), unravel(item % stride, shape.local));
}

Result<WorkItem> Launched::firstOfGroup(const Extent& group) const {
    const Extent counts = groups();
    if (group.size() > counts.size() ||
        !std::equal(group.begin(), group.end(), counts.begin(), std::less()))
        return failure(fmt::format("there is no group {}: the last one is {}.", formatId(group),
                                   formatId(unravel(volumeOf(counts) - 1, counts))));
    return itemAt(group, {});
}

Extent Launched::groupOf(const WorkItem& item) const {
    return perAxis(shape, [&](auto axis) {
        return axis < item.id.size() ? (item.id[axis] - at(shape.offset, axis)) / shape.local[axis]
                                     : 0;
    });
}

Extent Launched::localIdOf(const WorkItem& item) const {
    return perAxis(shape, [&](auto axis) {
        return axis < item.id.size() ? (item.id[axis] - at(shape.offset, axis)) % shape.local[axis]
                                     : 0;
    });
}

Extent Launched::groups() const {
    return perAxis(shape, [&](auto axis) { return shape.global[axis] / shape.local[axis]; });
}

std::vector<Launched> launchesIn(const Timeline& timeline) {
    std::vector<Launched> launches;
    for (const Event& event : timeline.events) {
        const std::string& name = event.what->name;
        if (event.what->kind == EventKind::Kernel)
            launches.push_back(
                {static_cast<std::uint32_t>(launches.size() + 1),
                 name.substr(name.starts_with(checkedPrefix) ? checkedPrefix.size() : 0),
                 event.what->shape});
    }
    for (Launched& launch : launches)
        launch.among = launches.size();
    return launches;
}

std::string formatId(const Extent& id) {
    return fmt::format("({})", fmt::join(id, ", "));
}

Result<Extent> parseId(std::string_view text) {
    const std::vector<std::string> words = split(text, " ,;()");
    Extent id;
    for (const std::string& word : words) {
        if (const auto number = toInteger(parseNumber(word).value_or(0.5)); number && *number >= 0)
            id.push_back(static_cast<std::uint64_t>(*number));
    }
    if (id.empty() || id.size() > 3 || id.size() != words.size())
        return failure("write one whole number for each dimension, such as `17` or `3, 4`.");
    return id;
}

} // namespace kiln::check
