#pragma once

#include "plan/event.h"

#include <array>

// What a program's timeline comes to.
namespace kiln {

struct Stretch {
    Nanoseconds start{};
    Nanoseconds end{};
    [[nodiscard]] Nanoseconds length() const { return end - start; }
};

/// Of all the commands, or all the host's calls, with one title.
struct Tally {
    std::string title;
    /// Of the kernel, the buffer or the function.
    std::string name;
    /// Nothing for calls.
    std::optional<EventKind> kind;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    Nanoseconds total{};
    Nanoseconds shortest{};
    Nanoseconds median{};
    Nanoseconds longest{};
    /// How many lie in each of equal ratios from the shortest to the longest.
    std::array<std::uint64_t, 10> spread{};
};

struct DeviceUse {
    std::string name;
    /// From its first command's start to its last one's end.
    Stretch active;
    Nanoseconds busy{};
    /// While it ran two commands or more.
    Nanoseconds overlap{};
    /// The longest within `active`, longest first.
    std::vector<Stretch> gaps;
};

struct TraceFinding {
    enum class Kind : std::uint8_t {
        WaitsAfterLaunches,
        RepeatedBuild,
        BuffersInLoop,
        SmallLaunches,
        FailedCall
    };

    Kind kind = Kind::WaitsAfterLaunches;
    std::string text;
    /// Where it can be seen.
    Stretch where;
};

[[nodiscard]] std::string_view nameOf(TraceFinding::Kind kind);

struct TraceSummary {
    Nanoseconds length{};
    /// The commands and then the calls, each by falling total.
    std::vector<Tally> tallies;
    std::vector<DeviceUse> devices;
    std::vector<TraceFinding> findings;
};

[[nodiscard]] TraceSummary summarize(const Timeline& timeline);

/// `summary` has all else. It is in tracefindings.cpp.
[[nodiscard]] std::vector<TraceFinding> findingsIn(const Timeline& timeline,
                                                   const TraceSummary& summary);

} // namespace kiln
