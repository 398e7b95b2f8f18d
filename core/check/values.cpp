#include "check/values.h"

#include "data/number.h"

#include <fmt/format.h>

#include <cstring>

namespace kiln::check {
namespace {

constexpr std::size_t mostListed = 16;

template <class Item>
std::string listOf(std::size_t count, std::string_view brackets, Item item) {
    std::string text;
    for (std::size_t index = 0; index < std::min(count, mostListed); ++index)
        text += (index == 0 ? "" : ", ") + item(index);
    return count == 1 && (brackets[0] != '{' || text.find('=') == std::string::npos)
               ? text
               : fmt::format("{}{}{}{}", brackets[0], text, count > mostListed ? ", …" : "",
                             brackets[1]);
}

std::string describeAccess(const Recording::Entry& entry) {
    const Site& site = *entry.site;
    const Region& region = *entry.region;
    if (region.variable == nullptr)
        return entry.flag ? "a stray pointer" : "";
    const std::string name = region.nameAt(entry.offset);
    if (entry.flag)
        return name + " is out of bounds";
    if (entry.value.empty() || !site.type->layout)
        return "";
    const char* verb = (site.operation & Writes) != 0 ? "=" : "is";
    const std::size_t lane = site.type->laneBytes();
    if (site.lanes.size() == 1)
        return fmt::format("{} {} {}", region.partAt(entry.offset + site.lanes.front() * lane),
                           verb,
                           formatScalar(site.type->layout->fields.front().type.scalar,
                                        entry.value.subspan(site.lanes.front() * lane, lane)));
    const bool part = site.type->isNumeric() && !site.type->isVector() &&
                      std::cmp_less(site.bytes, region.elementBytes());
    return fmt::format("{} {} {}", part ? region.partAt(entry.offset) : name, verb,
                       formatValue(*site.type->layout, entry.value));
}

} // namespace

std::string formatValue(const DataType& type, ByteView bytes, ByteView known) {
    return listOf(bytes.size() / type.size, "[]", [&](std::size_t element) {
        return listOf(type.fields.size(), "{}", [&](std::size_t index) {
            const Field& field = type.fields[index];
            return (field.name.empty() ? "" : field.name + " = ") +
                   listOf(field.type.lanes, "()", [&](std::size_t lane) {
                       const std::size_t size = sizeOf(field.type.scalar);
                       const std::size_t offset = element * type.size + field.offset + lane * size;
                       return !known.empty() && known[offset] == 0
                                  ? "?"
                                  : formatScalar(field.type.scalar, bytes.subspan(offset, size));
                   });
        });
    });
}

std::string formatVariable(const Instrumented& program, const syntax::Variable& variable,
                           ByteView bytes, ByteView known) {
    if (variable.type->kind != syntax::Type::Kind::Pointer)
        return formatValue(*variable.type->layout, bytes, known);
    std::array<std::int64_t, 2> place{};
    std::memcpy(place.data(), bytes.data(), sizeof place);
    const auto [number, offset] = place;
    if (!known.empty() && known.front() == 0)
        return "?";
    if (number == 0)
        return offset == 0 ? "null" : fmt::format("{:#x}", static_cast<std::uint64_t>(offset));
    return "&" + program.regions.at(number).nameAt(offset);
}

std::string describe(const Instrumented& program, const Recording::Entry& entry) {
    const Site& site = *entry.site;
    switch (site.kind) {
    case Site::Kind::Assign:
        return entry.value.empty()
                   ? ""
                   : fmt::format("{} = {}", site.variable->name,
                                 formatVariable(program, *site.variable, entry.value));
    case Site::Kind::Access:
        return describeAccess(entry);
    case Site::Kind::Branch:
        return entry.flag ? "true" : "false";
    case Site::Kind::Division:
        return "division by zero";
    case Site::Kind::Index:
    case Site::Kind::Pixel:
        return entry.flag ? program.quote(*site.node) + " is out of bounds" : "";
    default:
        return "";
    }
}
std::vector<Step> listSteps(const Recording& recording, std::uint32_t item) {
    const Instrumented& program = recording.program();
    std::vector<Step> steps;
    for (const std::uint32_t moment : recording.stepsOf(item)) {
        const Site& site = recording.siteAt(moment);
        const syntax::Node* condition =
            site.node->type == nullptr ? site.node->condition() : nullptr;
        Step& step = steps.emplace_back(
            Step{program.lineAt(site.offset()), recording.moments()[moment].depth,
                 site.kind == Site::Kind::Leave
                     ? "}"
                     : program.quote(condition != nullptr ? *condition : *site.node)});
        // What happens after a function has ended is its caller's doing.
        const auto owner =
            std::ranges::find(steps.rbegin(), steps.rend(),
                              step.depth - (site.kind == Site::Kind::Leave ? 1 : 0), &Step::depth);
        for (const Recording::Entry& entry : recording.entriesOf(item, moment)) {
            if (std::string effect = describe(program, entry); !effect.empty())
                owner->effects.push_back(std::move(effect));
        }
    }
    return steps;
}

} // namespace kiln::check
