#pragma once

#include "worker/client/worker.h"

namespace kiln {

/// The best that a device was seen to do. Rates are per second.
struct Profile {
    double memoryBytes = 0;
    /// Of loads that all hit the nearest cache.
    double cacheBytes = 0;
    double floatOperations = 0;
    /// 0 without doubles.
    double doubleOperations = 0;
    double uploadBytes = 0;
    double downloadBytes = 0;
    /// From the queueing of an empty kernel to its start.
    Nanoseconds launchLatency{};
};

/// Takes a few seconds, in a worker of its own.
[[nodiscard]] Outcome<Profile> measureProfile(const Device& device, const Watch& watch);

[[nodiscard]] std::vector<DeviceFact> summarize(const Profile& profile);

/// "41.2 GFLOP/s"
[[nodiscard]] std::string formatFlops(double perSecond);
[[nodiscard]] std::string formatByteRate(double perSecond);

} // namespace kiln
