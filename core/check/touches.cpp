#include "check/touches.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln::check {

std::map<const Region*, Touched> touchesOf(const Recording& recording, std::uint32_t first,
                                           std::uint32_t last) {
    std::map<const Region*, Touched> all;
    const auto note = [&](const Recording::Entry& entry) {
        const Site& site = *entry.site;
        if ((site.kind != Site::Kind::Access && site.kind != Site::Kind::Stretch) || entry.flag ||
            entry.region == nullptr || entry.region->variable == nullptr ||
            entry.region->type().space == AddressSpace::Private)
            return;
        const auto size = static_cast<std::uint64_t>(entry.region->elementBytes());
        Touched& touched = all[entry.region];
        for (std::uint64_t element = entry.offset / size;
             element * size < entry.offset + site.bytes; ++element) {
            if ((site.operation & Reads) != 0)
                touched.read.push_back(element);
            if ((site.operation & Writes) != 0)
                touched.written.push_back(element);
        }
    };
    for (std::uint32_t item = first; item < last; ++item) {
        for (const std::uint32_t moment : recording.stepsOf(item))
            std::ranges::for_each(recording.entriesOf(item, moment), note);
    }
    for (auto& [region, touched] : all) {
        for (std::vector<std::uint64_t>* elements : {&touched.read, &touched.written}) {
            std::ranges::sort(*elements);
            elements->erase(std::ranges::unique(*elements).begin(), elements->end());
        }
    }
    return all;
}

std::string describe(const Touched& touched,
                     const std::function<std::string(std::uint64_t)>& nameOf) {
    std::vector<std::string> parts;
    for (const auto& [verb, elements] :
         {std::pair("reads", &touched.read), std::pair("writes", &touched.written)}) {
        if (elements->size() == 1)
            parts.push_back(fmt::format("{} {}", verb, nameOf(elements->front())));
        else if (!elements->empty())
            parts.push_back(fmt::format("{} {}: {} … {}", verb, formatCount(elements->size()),
                                        nameOf(elements->front()), nameOf(elements->back())));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string explainIds(const Launched& launch, const WorkItem& item) {
    const auto id = [](const Extent& numbers) {
        return numbers.size() == 1 ? std::to_string(numbers.front()) : formatId(numbers);
    };
    if (launch.shape.local.empty())
        return "global " + id(item.id);
    return fmt::format("global {} = group {} × size {} + local {}{}", id(item.id),
                       id(launch.groupOf(item)), id(launch.shape.local), id(launch.localIdOf(item)),
                       launch.shape.offset.empty() ? "" : " + offset " + id(launch.shape.offset));
}

} // namespace kiln::check
