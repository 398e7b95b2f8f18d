#pragma once

#include "data/number.h"
#include "measure/timing.h"

#include <map>

// The results of comparing and of tuning.
namespace kiln {

/// One variant or configuration on one device.
struct Measurement {
    std::string variant = "default";
    std::string device;
    std::map<std::string, Number> parameters;
    /// For each axis of the study, the position of this one's value.
    std::vector<std::size_t> position;
    Status status = Status::Ok;
    /// Why it is not `Ok`.
    std::string reason;
    /// Whether its result met an expectation, or was that of the first.
    bool verified = false;
    std::optional<Timing> timing;
    Nanoseconds upload{};
    Nanoseconds download{};
    /// Beside the first at the same position or, in tuning, the starting configuration.
    std::optional<Relative> relative;
    /// Stands for the code, launches and data, on any machine; see `identityOf`.
    std::uint64_t identity = 0;

    /// A slider does not time them.
    [[nodiscard]] bool hasTransfers() const { return upload + download > Nanoseconds(); }
    [[nodiscard]] Nanoseconds time(bool withTransfers) const {
        return timing->median + (withTransfers ? upload + download : Nanoseconds());
    }
    [[nodiscard]] double speedUpWithTransfers(const Measurement& other) const {
        return 1.0 * std::max(other.time(true), Nanoseconds(1)) /
               std::max(time(true), Nanoseconds(1));
    }
};

struct Study {
    enum class Kind : std::uint8_t { Variants, Sizes, Cores, Tuning, Slider };

    struct Axis {
        std::string name;
        std::vector<Number> values;
    };

    Kind kind = Kind::Variants;
    Status status = Status::Ok;
    Diagnostics diagnostics;
    std::vector<Device> devices;
    Caches caches = Caches::Warm;
    std::vector<Axis> axes;
    std::vector<Measurement> results;
    /// How many results there will be.
    std::size_t planned = 0;
    /// Of tuning: how many configurations the budget leaves out, and how many results an earlier
    /// search gave.
    std::size_t beyondBudget = 0;
    std::size_t resumed = 0;
    /// Of tuning: the winner among the results, and the project as it stands.
    std::optional<std::size_t> best;
    std::optional<Measurement> start;

    [[nodiscard]] bool variesIn(std::string Measurement::* part) const;
    /// No more of it than tells it from the others.
    [[nodiscard]] std::string deviceNameOf(const Measurement& result) const;
    /// "tiled on NVIDIA H100", less what all results have in common.
    [[nodiscard]] std::string nameOf(const Measurement& result) const;
    /// "TILE = 16, WPT = 4"
    [[nodiscard]] std::string settingsOf(const Measurement& result) const;
    /// The timed results of each name, in order.
    [[nodiscard]] std::vector<std::vector<const Measurement*>> series() const;
    /// Whether there is a winner, and it is not slower than the project as it stands.
    [[nodiscard]] bool hasGain() const;
    /// The positions of the results: the winner, then the others by speed, then those that failed.
    [[nodiscard]] std::vector<std::size_t> ranking() const;
};

/// Where, over a range of sizes, another overtakes the first for good.
struct BreakEven {
    enum class Kind : std::uint8_t { From, UpTo, Always, WhereClear, Never };

    std::string name;
    bool withTransfers = false;
    Kind kind = Kind::Never;
    /// Between two measured sizes, as if both times were powers of the size there.
    double size = 0;

    /// To two digits, as more would claim too much.
    [[nodiscard]] std::string roughSize() const;
};

/// The one that is fastest at its largest size comes first.
[[nodiscard]] std::vector<BreakEven> breakEvensOf(const Study& study);

/// What a study shows, in a sentence or a few.
[[nodiscard]] std::vector<std::string> conclusionsOf(const Study& study);

} // namespace kiln
