#pragma once

#include "measure/study.h"

#include <chrono>

namespace kiln {

constexpr int recordedFormat = 1;

/// Results from other machines, to be shown where their device is not at hand.
class RecordedTimes {
public:
    /// An empty text has none.
    [[nodiscard]] static Result<RecordedTimes> read(std::string_view text);
    [[nodiscard]] std::string write() const;

    /// Replaces an earlier result for the same device and identity.
    void add(const Measurement& result, std::chrono::sys_days day);
    /// One for each device that is not among those `present`, named "DEVICE (recorded DAY)".
    [[nodiscard]] std::vector<Measurement> of(std::uint64_t identity,
                                              std::span<const Device> present) const;

private:
    /// Each device's last day, and its results by identity.
    std::map<std::string, std::pair<std::string, std::map<std::uint64_t, Measurement>>> m_devices;
};

[[nodiscard]] bool isRecorded(const Measurement& result);

} // namespace kiln
