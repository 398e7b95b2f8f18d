#include "plan/device.h"

#include "data/number.h"
#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

std::string_view nameOf(DeviceType type) {
    constexpr std::array<std::string_view, 4> names{"cpu", "gpu", "accelerator", "other"};
    return names.at(static_cast<std::size_t>(type));
}

std::string Device::textOf(std::string_view property) const {
    const Property* found = findNamed(properties, property);
    return found != nullptr ? found->text : "";
}

std::string Device::identity() const {
    return fmt::format("{}, {} compute units, {} {}", name, computeUnits, platform,
                       textOf("CL_DRIVER_VERSION"));
}

Result<std::size_t> chooseDevice(std::span<const Device> devices, std::string_view wanted) {
    const std::string plain = lowerCase(trimmed(wanted));
    const auto position = parseNumber(plain);
    const bool byType = plain.empty() || plain == "cpu" || plain == "gpu";
    std::vector<std::string> known;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const Device& device = devices[index];
        const std::string names = lowerCase(
            fmt::format("{}\n{}\n{}", device.name, device.platform, device.address.driver));
        const bool byName = !byType && !position && names.find(plain) != std::string::npos;
        if (byName || position == Number(Integer{index}) ||
            nameOf(device.type) == (plain.empty() ? "cpu" : plain))
            return index;
        known.push_back(fmt::format("{} ({})", index, device.name));
    }
    if (plain.empty() && !devices.empty())
        return 0;
    return failure(fmt::format("no device matches `{}`. Use {}.", wanted, listed(known, "or")));
}

std::vector<DeviceFact> summarize(const Device& device) {
    const auto text = [&](std::string_view name) {
        return device.textOf(name).empty() ? "unknown" : device.textOf(name);
    };
    const bool doubles = std::ranges::count(device.dialect.extensions, "cl_khr_fp64") > 0;
    const DeviceLimits& limits = device.limits;
    return {
        {"Compute units",
         fmt::format("{} at {}", device.computeUnits, text("CL_DEVICE_MAX_CLOCK_FREQUENCY")),
         device.type == DeviceType::Cpu
             ? "Processor threads. Each runs one work-group at a time."
             : "Each runs whole work-groups. Launch many more groups than this."},
        {"Largest work-group", counted(limits.groupItems, "work-item"),
         "A group's work-items share local memory and can wait at a barrier."},
        {"Global memory", formatBytes(limits.globalBytes),
         fmt::format("Holds the buffers, each of up to {}.", formatBytes(limits.bufferBytes))},
        {"Local memory", formatBytes(limits.localBytes) + " per group",
         text("CL_DEVICE_LOCAL_MEM_TYPE") == "local"
             ? "On the chip, and much faster than global memory."
             : "Ordinary memory here, so no faster than global memory."},
        {"Constant memory", formatBytes(limits.constantBytes),
         "The largest read-only __constant buffer."},
        {"Double precision", doubles ? "yes" : "no",
         doubles ? "Kernels may use double." : "Kernels must use float."},
        {"Version",
         fmt::format("OpenCL {}.{}", device.dialect.openclVersion / 100,
                     device.dialect.openclVersion / 10 % 10),
         fmt::format("{}, driver {}.", device.platform, text("CL_DRIVER_VERSION"))},
    };
}

} // namespace kiln
