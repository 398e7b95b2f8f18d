#include "measure/explanation.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace kiln {
namespace {

std::uint64_t numberOf(const Device& device, std::string_view property) {
    const Property* found = findNamed(device.properties, property);
    return found != nullptr ? std::get<std::uint64_t>(found->value) : 0;
}

/// By NVIDIA's published limits for a compute unit of each generation.
double occupancyOf(const Footprint& footprint, std::uint64_t registers, const Device& device) {
    constexpr std::uint64_t warp = 32;
    constexpr std::uint64_t registerFile = 65536;
    const std::uint64_t version = 10 * numberOf(device, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV") +
                                  numberOf(device, "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV");
    const bool small = version == 86 || version == 87 || version == 89 || version >= 120;
    const std::uint64_t items = version == 75 ? 1024 : small ? 1536 : 2048;
    const std::uint64_t localKiB = small ? 100 : version >= 90 ? 228 : version == 80 ? 164 : 64;
    const std::uint64_t group = roundUp(volumeOf(footprint.shape.local), warp);
    const std::uint64_t groups =
        std::min({items / group, std::uint64_t{items < 2048 ? 16U : 32U},
                  registerFile / (roundUp(std::max<std::uint64_t>(registers, 1), 8) * group),
                  localKiB * 1024 / std::max<std::uint64_t>(footprint.localBytes, 1)});
    return static_cast<double>(groups * group) / static_cast<double>(items);
}

std::string percent(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share < 0.01 ? 1 : 0);
}

std::string rooflineOf(const Explanation& of) {
    const double ofMemory =
        static_cast<double>(of.leastBytes) / of.seconds() / of.profile.memoryBytes;
    const double ofPeak = of.operations() / of.seconds() / of.peak();
    if (ofMemory > 1.05)
        return fmt::format("The kernels move {}, more than memory can give, so their data stays in "
                           "the caches between passes. "
                           "Time them with cold caches to see the rest.",
                           formatByteRate(ofMemory * of.profile.memoryBytes));
    if (ofMemory > 0.6)
        return fmt::format("Memory is the limit: the kernels use {} of its bandwidth. Only moving "
                           "fewer bytes will help much.",
                           percent(ofMemory));
    if (ofPeak > 0.5)
        return fmt::format("Arithmetic is the limit: the kernels reach {} of the peak.",
                           percent(ofPeak));
    return fmt::format("The kernels use {} of the memory's bandwidth and {} of the arithmetic "
                       "peak, so neither is the limit.",
                       percent(ofMemory), percent(ofPeak));
}

void concludeLaunch(const Explanation::KernelUse& use, const Device& device,
                    std::vector<std::string>& sentences) {
    const Footprint& launch = use.footprint;
    if (launch.shape.local.empty())
        return;
    const std::uint64_t items = volumeOf(launch.shape.local);
    const std::uint64_t groups = volumeOf(launch.shape.global) / items;
    if (groups < device.computeUnits)
        sentences.push_back(fmt::format("{} has {} for {} compute units, so the others stand idle.",
                                        launch.kernel, counted(groups, "group"),
                                        device.computeUnits));
    if (device.type == DeviceType::Gpu && items % launch.preferredMultiple != 0)
        sentences.push_back(fmt::format(
            "{} has groups of {}, which is no multiple of {}, so {} of the lanes stand idle.",
            launch.kernel, items, launch.preferredMultiple,
            percent(1 - 1.0 * items / roundUp(items, launch.preferredMultiple))));
    if (use.occupancy && *use.occupancy < 0.5)
        sentences.push_back(fmt::format("{} can fill only {} of a compute unit, with groups of {}, "
                                        "{} registers and {} of local memory.",
                                        launch.kernel, percent(*use.occupancy), items,
                                        *use.registers, formatBytes(launch.localBytes)));
}

} // namespace

double Explanation::operations() const {
    return static_cast<double>(counts.floatOperations > 0 ? counts.floatOperations
                                                          : counts.integerOperations);
}

double Explanation::seconds() const {
    return std::chrono::duration<double>(std::max(measured.timing->median, Nanoseconds(1))).count();
}

Explanation::KernelUse useOf(const Footprint& footprint, const Device& device,
                             std::string_view log) {
    constexpr std::string_view used = "Used ";
    Explanation::KernelUse use{footprint};
    const std::size_t entry = log.find(fmt::format("entry function '{}'", footprint.kernel));
    const std::size_t at = entry == std::string_view::npos ? entry : log.find(used, entry);
    if (at == std::string_view::npos)
        return use;
    std::from_chars(log.data() + at + used.size(), log.data() + log.size(),
                    use.registers.emplace());
    if (!footprint.shape.local.empty())
        use.occupancy = occupancyOf(footprint, *use.registers, device);
    return use;
}

std::vector<DeviceFact> factsOf(const Explanation& explanation) {
    const check::Counts& counts = explanation.counts;
    const double seconds = explanation.seconds();
    const auto moved = [&](std::uint64_t bytes) {
        return fmt::format("{}, {}", formatBytes(bytes),
                           formatByteRate(static_cast<double>(bytes) / seconds));
    };
    std::vector<DeviceFact> facts{
        {"Kernels", describe(*explanation.measured.timing),
         describeSampling(*explanation.measured.timing)},
        {"Transfers", formatDuration(explanation.measured.upload + explanation.measured.download)},
        {"Arithmetic", formatFlops(explanation.operations() / seconds),
         counted(static_cast<std::uint64_t>(explanation.operations()),
                 counts.floatOperations > 0 ? "floating-point operation" : "integer operation")},
        {"All accesses", moved(counts.globalBytes), "every load and store of global memory"},
        {"Each byte once", moved(explanation.leastBytes), "the least that memory must move"}};
    for (const auto& [footprint, registers, occupancy] : explanation.kernels) {
        facts.push_back({footprint.kernel,
                         fmt::format("{} local, {} private", formatBytes(footprint.localBytes),
                                     formatBytes(footprint.privateBytes)),
                         describe(footprint.shape)});
        if (registers)
            facts.push_back({"",
                             counted(*registers, "register") +
                                 (occupancy ? ", occupancy " + percent(*occupancy) : ""),
                             "the occupancy is an estimate"});
    }
    return facts;
}

std::vector<std::string> conclusionsOf(const Explanation& explanation) {
    const Measurement& measured = explanation.measured;
    std::vector<std::string> sentences;
    if (const double share =
            1 - 1.0 * measured.time(false) / std::max(measured.time(true), Nanoseconds(1));
        share > 0.5)
        sentences.push_back(fmt::format("Transfers are {} of the time. A faster kernel would gain "
                                        "little; keep the data on the device.",
                                        percent(share)));
    if (const Nanoseconds each =
            measured.time(false) / std::max<std::uint64_t>(explanation.launches, 1);
        each < 2 * explanation.profile.launchLatency)
        sentences.push_back(
            fmt::format("A launch works for {}, and takes {} to start. Give each more to do.",
                        formatDuration(each), formatDuration(explanation.profile.launchLatency)));
    for (const Explanation::KernelUse& use : explanation.kernels)
        concludeLaunch(use, explanation.device, sentences);
    sentences.push_back(rooflineOf(explanation));
    if (const double reuse = static_cast<double>(explanation.counts.globalBytes) /
                             std::max(1.0, static_cast<double>(explanation.leastBytes));
        reuse >= 8)
        sentences.push_back(fmt::format(
            "Each byte is loaded {:.0f} times, mostly from the caches, and waiting for those loads "
            "may be the limit. Try keeping values in local or private memory.",
            reuse));
    return sentences;
}

} // namespace kiln
