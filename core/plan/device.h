#pragma once

#include "data/basics.h"
#include "plan/diagnostic.h"

#include <array>

namespace kiln {

enum class DeviceType : std::uint8_t { Cpu, Gpu, Accelerator, Other };

[[nodiscard]] std::string_view nameOf(DeviceType type);

/// One answer of `clGetDeviceInfo` or `clGetPlatformInfo`.
struct Property {
    using Value = std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
                               std::vector<std::string>>;

    std::string name; ///< As in the OpenCL API: `CL_DEVICE_LOCAL_MEM_SIZE`.
    std::string group;
    std::string label;
    std::string text; ///< The value in readable units.
    Value value;
};

/// What a launch must respect.
struct DeviceLimits {
    std::uint64_t groupItems = 0;
    std::array<std::uint64_t, 3> groupSize{};
    std::uint64_t localBytes = 0;
    std::uint64_t constantBytes = 0;
    std::uint64_t bufferBytes = 0;
    std::uint64_t globalBytes = 0;
    std::uint64_t addressBits = 64;
    /// The largest width and height of a 2-D image, and sides of a 3-D one; zero without images.
    std::array<std::uint64_t, 2> planeSize{};
    std::array<std::uint64_t, 3> volumeSize{};
    std::uint64_t imageLayers = 0;
    bool outOfOrder = false;
};

/// The OpenCL C that a device's compiler takes when no option says otherwise.
struct Dialect {
    std::string standard = "CL1.2";
    int openclVersion = 120;
    /// Extensions and optional features; empty stands for all that clang knows.
    std::vector<std::string> extensions;
    std::vector<std::string> macros;
    bool operator==(const Dialect&) const = default;
};

/// A computer that a worker can be started on. Without a name, it is this one.
struct Machine {
    std::string name;
    /// The launcher's words, and then the worker's path over there.
    std::vector<std::string> command;
    /// How many workers a search may start, each of which the launcher gives a device of its own.
    std::uint32_t copies = 1;

    [[nodiscard]] bool isRemote() const { return !name.empty(); }
    auto operator<=>(const Machine&) const = default;
};

/// How a worker finds a device.
struct DeviceAddress {
    std::string driver; ///< The library that an ICD file names.
    std::uint32_t index = 0;
    Machine machine;
    /// If not 0, only so many of its compute units.
    std::uint64_t cores = 0;
    auto operator<=>(const DeviceAddress&) const = default;
};

struct Device {
    DeviceAddress address;
    std::string name;
    std::string platform;
    DeviceType type = DeviceType::Other;
    std::uint64_t computeUnits = 0;
    DeviceLimits limits;
    Dialect dialect;
    std::vector<Property> properties;

    /// The driver's text for a property, or an empty one.
    [[nodiscard]] std::string textOf(std::string_view property) const;
    /// Its name without that of its machine.
    [[nodiscard]] std::string model() const { return textOf("CL_DEVICE_NAME"); }
    /// Changes when measurements of it no longer hold.
    [[nodiscard]] std::string identity() const;
    [[nodiscard]] bool isPocl() const { return platform == "Portable Computing Language"; }
    /// Oclgrind interprets kernels, and checks them by itself.
    [[nodiscard]] bool isSimulator() const { return platform == "Oclgrind"; }
};

/// Devices, and what kept others from being found.
struct Inventory {
    std::vector<Device> devices;
    Diagnostics problems;

    void add(const Inventory& more) {
        devices.insert(devices.end(), more.devices.begin(), more.devices.end());
        append(problems, more.problems);
    }
};

/// The device that `wanted` names: by its position, as `cpu` or `gpu`, or by part of its own or its
/// platform's name. Empty stands for the first CPU, which no kernel can freeze a display from.
[[nodiscard]] Result<std::size_t> chooseDevice(std::span<const Device> devices,
                                               std::string_view wanted);

/// One line of a device's summary, for someone who is new to OpenCL.
struct DeviceFact {
    std::string label;
    std::string value;
    std::string meaning;
};

[[nodiscard]] std::vector<DeviceFact> summarize(const Device& device);

} // namespace kiln
