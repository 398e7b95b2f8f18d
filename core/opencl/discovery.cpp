#include "opencl/drivers.h"

#include "data/files.h"
#include "data/text.h"
#include "opencl/api.h"
#include "opencl/oclgrind.h"
#include "opencl/pocl.h"
#include "opencl/properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace kiln {
namespace {

/// Every loader reads the folder that `OCL_ICD_VENDORS` names, once, at its first call.
void offerOnly(const std::string& library) {
    const auto folder =
        privateTempFolder(fmt::format("driver-{:x}", std::hash<std::string>()(library)));
    const auto listed = folder.and_then([&](const std::filesystem::path& path) {
        return readFile(path / "driver.icd") == library + '\n'
                   ? Result<void>()
                   : writeFile(path / "driver.icd", library + '\n');
    });
    // ocl-icd, Debian's loader, also takes the library itself.
    setenv("OCL_ICD_VENDORS", listed ? (*folder / "").c_str() : library.c_str(), 1);
    unsetenv("OCL_ICD_FILENAMES");
}

template <class T>
T valueOf(const Device& device, std::string_view name) {
    const Property* property = findNamed(device.properties, name);
    return property != nullptr ? std::get<T>(property->value) : T{};
}

DeviceType typeOf(cl_device_type bits) {
    if ((bits & CL_DEVICE_TYPE_CPU) != 0)
        return DeviceType::Cpu;
    if ((bits & CL_DEVICE_TYPE_GPU) != 0)
        return DeviceType::Gpu;
    return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::Accelerator : DeviceType::Other;
}

DeviceLimits limitsOf(const Device& device) {
    const auto number = [&](std::string_view name) { return valueOf<std::uint64_t>(device, name); };
    auto sizes = valueOf<Extent>(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
    sizes.resize(3, 1);
    return {.groupItems = number("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
            .groupSize = {sizes[0], sizes[1], sizes[2]},
            .localBytes = number("CL_DEVICE_LOCAL_MEM_SIZE"),
            .constantBytes = number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"),
            .bufferBytes = number("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
            .globalBytes = number("CL_DEVICE_GLOBAL_MEM_SIZE"),
            .addressBits = number("CL_DEVICE_ADDRESS_BITS"),
            .planeSize = {number("CL_DEVICE_IMAGE2D_MAX_WIDTH"),
                          number("CL_DEVICE_IMAGE2D_MAX_HEIGHT")},
            .volumeSize = {number("CL_DEVICE_IMAGE3D_MAX_WIDTH"),
                           number("CL_DEVICE_IMAGE3D_MAX_HEIGHT"),
                           number("CL_DEVICE_IMAGE3D_MAX_DEPTH")},
            .imageLayers = number("CL_DEVICE_IMAGE_MAX_ARRAY_SIZE"),
            .outOfOrder = std::ranges::count(valueOf<std::vector<std::string>>(
                                                 device, "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"),
                                             "out of order") > 0};
}

Dialect dialectOf(const Device& device) {
    using Names = std::vector<std::string>;
    Dialect dialect{.extensions = valueOf<Names>(device, "CL_DEVICE_EXTENSIONS")};
    // The specification fixes the form "OpenCL 3.0 anything".
    if (const auto version = valueOf<std::string>(device, "CL_DEVICE_VERSION");
        version.size() >= 10)
        dialect.openclVersion = (version[7] - '0') * 100 + (version[9] - '0') * 10;
    // Without -cl-std the specification asks for 1.2, but PoCL compiles 3.0.
    if (device.isPocl() && dialect.openclVersion >= 300)
        dialect.standard = "CL3.0";
    for (const std::string& feature : valueOf<Names>(device, "CL_DEVICE_OPENCL_C_FEATURES"))
        dialect.extensions.push_back(feature.substr(0, feature.find(' ')));
    // Clang has no option for these, and declares the plain atomics of 3.0 only with them.
    for (const std::string& feature : dialect.extensions) {
        if (feature.starts_with("__opencl_c_atomic_scope"))
            dialect.macros.push_back(feature + "=1");
    }
    if (valueOf<bool>(device, "CL_DEVICE_IMAGE_SUPPORT"))
        dialect.macros.emplace_back("__IMAGE_SUPPORT__=1");
    if (device.platform == "NVIDIA CUDA")
        dialect.macros.emplace_back("__NV_CL_C_VERSION=120");
    return dialect;
}

Device describeDevice(const cl::Device& handle, DeviceAddress address) {
    cl_platform_id platform = nullptr;
    handle.getInfo(CL_DEVICE_PLATFORM, &platform);
    Device device{.address = std::move(address),
                  // Oclgrind claims to be of every type.
                  .type = isOclgrind(handle) ? DeviceType::Other
                                             : typeOf(handle.getInfo<CL_DEVICE_TYPE>()),
                  .properties = queryProperties(platform, handle())};
    device.name = valueOf<std::string>(device, "CL_DEVICE_NAME");
    device.platform = valueOf<std::string>(device, "CL_PLATFORM_NAME");
    device.computeUnits = valueOf<std::uint64_t>(device, "CL_DEVICE_MAX_COMPUTE_UNITS");
    device.limits = limitsOf(device);
    device.dialect = dialectOf(device);
    return device;
}

/// They last as long as the process, which never unloads its driver.
std::map<std::uint32_t, cl::Device>& narrowedDevices() {
    static auto* const devices = new std::map<std::uint32_t, cl::Device>;
    return *devices;
}

} // namespace

void narrowDevice(std::uint32_t position, std::uint64_t cores) {
    const std::array<cl_device_partition_property, 4> counts{
        CL_DEVICE_PARTITION_BY_COUNTS, static_cast<cl_device_partition_property>(cores),
        CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    std::vector<cl::Device> parts;
    loadedDevices().at(position).createSubDevices(counts.data(), &parts);
    narrowedDevices()[position] = parts.front();
}

std::vector<cl::Device> loadedDevices() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        all.insert(all.end(), devices.begin(), devices.end());
    }
    for (const auto& [position, part] : narrowedDevices())
        all[position] = part;
    return all;
}

Outcome<std::vector<Device>> loadDriver(const std::string& library) {
    configurePocl();
    configureOclgrind();
    offerOnly(library);
    return guarded([&]() -> Outcome<std::vector<Device>> {
        std::vector<Device> devices;
        for (const cl::Device& handle : loadedDevices())
            devices.push_back(
                describeDevice(handle, {library, static_cast<std::uint32_t>(devices.size())}));
        return devices;
    });
}

} // namespace kiln
