#include "project/planning.h"

#include "data/files.h"
#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

void checkNames(Planning& planning) {
    const auto check = [&](const std::string& name, const char* section) {
        if (!isIdentifier(name) || name == "null")
            planning.scope.report(
                {section, name},
                fmt::format(
                    "`{}` cannot be a name. Use letters, digits and `_`, with no digit first.",
                    name));
    };
    for (const Parameter& parameter : planning.project.parameters)
        check(parameter.name, "params");
    for (const BufferSpec& buffer : planning.project.buffers) {
        check(buffer.name, "buffers");
        if (findNamed(planning.project.parameters, buffer.name) != nullptr)
            planning.scope.report(
                {"buffers", buffer.name},
                fmt::format("`{}` is both a parameter and a buffer. Rename one.", buffer.name));
    }
}

void loadBinary(Planning& planning) {
    constexpr std::uint64_t largestBinary = std::uint64_t{256} << 20;
    const std::string& name = planning.project.binary;
    const auto bytes = readFile(planning.folder / name, largestBinary);
    if (!bytes || bytes->empty()) {
        planning.scope.report(
            {"binary"},
            fmt::format("cannot use {}: {}.", name, bytes ? "it is empty" : bytes.error()),
            Code::File);
        return;
    }
    planning.plan.programs.front().binary = *bytes;
    planning.scope.report({"binary"},
                          fmt::format("the device runs the binary {}. The source only tells the "
                                      "kernels' signatures, and edits to it have no effect.",
                                      name),
                          Code::Project, Severity::Warning);
}

} // namespace

DeviceLimits Planning::limits(std::optional<std::uint32_t> queue) const {
    if (target.device == nullptr) {
        constexpr std::uint64_t many = 1 << 16;
        return {many,
                {many, many, many},
                UINT64_MAX,
                UINT64_MAX,
                UINT64_MAX / 2,
                UINT64_MAX,
                64,
                {UINT64_MAX, UINT64_MAX},
                {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                UINT64_MAX,
                true};
    }
    DeviceAddress address = target.device->address;
    address.index = queue ? plan.queues.at(*queue).device : address.index;
    const auto found = std::ranges::find(target.devices, address, &Device::address);
    return found != target.devices.end() ? found->limits : target.device->limits;
}

std::optional<BufferId> Planning::findBuffer(const std::string& name,
                                             const FieldPath& field) const {
    if (const Buffer* buffer = findNamed(plan.buffers, name))
        return static_cast<BufferId>(buffer - plan.buffers.data());
    const std::string missing = name.empty() ? "a buffer's name is missing here."
                                             : fmt::format("there is no buffer `{}`.", name);
    return scope.report(field, missing + suggestName(name, namesOf(plan.buffers)));
}

Spelling spellingOf(const Expressions& given, const Extent& resolved) {
    Spelling spelling;
    for (std::size_t index = 0; index < resolved.size(); ++index)
        spelling.push_back(index < given.size() ? given[index].text
                                                : std::to_string(resolved[index]));
    return spelling;
}

Planned makePlan(const Project& project, const Analysis& analysis,
                 const std::filesystem::path& folder, const Target& target) {
    Planned planned{.plan = {.programs = {analysis.program}}};
    Scope scope(project, planned.problems);
    Planning planning{project, analysis, folder, target, scope, planned.plan};
    checkNames(planning);
    for (const Parameter& parameter : project.parameters) {
        if (const auto value = scope.parameter(parameter))
            planned.parameters[parameter.name] = *value;
    }
    if (!project.binary.empty())
        loadBinary(planning);
    planBuffers(planning);
    planSteps(planning);
    planFills(planning);
    planExpectations(planning);
    planTransfers(planned.plan);
    return planned;
}

} // namespace kiln
