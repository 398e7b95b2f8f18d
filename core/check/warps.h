#pragma once

#include "check/recording.h"

// What a recorded group would cost a GPU, by a model. Work-items run in lock-step in warps, in the
// order of their local ids. Caches are left out.
namespace kiln::check {

struct WarpModel {
    /// 32 as on NVIDIA's GPUs, or 64 as on many of AMD's.
    std::uint32_t width = 32;

    static constexpr std::uint32_t banks = 32;
    static constexpr std::uint32_t bankBytes = 4;
    /// Global memory moves in aligned pieces of this size.
    [[nodiscard]] std::uint32_t segmentBytes() const { return width; }
    [[nodiscard]] std::string describe() const;
};

/// What one work-item of a warp does.
struct Lane {
    std::uint32_t number = 0;
    const Region* region = nullptr;
    std::int64_t offset = 0;
    /// Of a branch.
    bool taken = false;
};

/// Transactions for global memory, turns for local memory, and ways taken for a branch.
struct WarpCost {
    std::uint64_t actual = 0;
    /// With the same data side by side, or with all lanes agreeing.
    std::uint64_t least = 0;
};

/// An access or a branch, with each time that the group came to it.
struct WarpSite {
    enum class Kind : std::uint8_t { Global, Local, Branch };
    /// A moment, and which of its uses of the site.
    using Visit = std::pair<std::uint32_t, std::uint32_t>;

    const Site* site = nullptr;
    Kind kind = Kind::Global;
    Location line;
    std::string code;
    std::vector<Visit> visits;
    /// How often a warp came to it, and the sum of what that cost.
    std::uint64_t requests = 0;
    WarpCost cost;

    /// 1 at best.
    [[nodiscard]] double waste() const {
        return static_cast<double>(cost.actual) / static_cast<double>(cost.least);
    }
    /// "global read", "local write", "branch"
    [[nodiscard]] std::string action() const;
    /// "32 transactions a warp, where 4 would do"
    [[nodiscard]] std::string verdict() const;
    /// The same for one request.
    [[nodiscard]] std::string verdictOn(const WarpCost& one) const;
};

/// In the order of the text.
[[nodiscard]] std::vector<WarpSite> warpSitesOf(const Recording& recording, const WarpModel& model);

[[nodiscard]] std::vector<Lane> lanesOf(const Recording& recording, const WarpModel& model,
                                        const WarpSite& site, WarpSite::Visit visit,
                                        std::uint32_t warp);
[[nodiscard]] WarpCost costOf(std::span<const Lane> lanes, const WarpSite& site,
                              const WarpModel& model);

} // namespace kiln::check
