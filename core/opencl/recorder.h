#pragma once

#include "opencl/api.h"

namespace kiln {

/// Collects what the host and the device do during one pass, on one clock.
class Recorder {
public:
    [[nodiscard]] Nanoseconds now() const { return std::chrono::steady_clock::now() - m_origin; }

    /// Notes what the host has done from `start` until now.
    void noteHost(std::string name, HostActivity activity, Nanoseconds start);

    /// Notes a command whose enqueue call began at `start` and has just returned.
    void noteCommand(Activity what, cl::Event handle, Nanoseconds start);

    /// Waits for every command and reads its timestamps.
    void finish(std::span<const cl::CommandQueue> queues);

    [[nodiscard]] Timeline& timeline() { return m_timeline; }

private:
    std::chrono::steady_clock::time_point m_origin = std::chrono::steady_clock::now();
    Timeline m_timeline;
    std::vector<cl::Event> m_handles;
    std::vector<ClockReading> m_readings;
};

} // namespace kiln
