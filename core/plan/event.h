#pragma once

#include "data/units.h"
#include "plan/shape.h"

#include <memory>
#include <optional>

// Times count from the start of a pass or a trace, on the host's clock.
namespace kiln {

constexpr std::uint32_t noIndex = UINT32_MAX;

enum class EventKind : std::uint8_t { Kernel, Write, Read, Copy, Fill, Map };

[[nodiscard]] std::string_view nameOf(EventKind kind);

struct Timestamps {
    Nanoseconds queued{};
    Nanoseconds submit{};
    Nanoseconds start{};
    Nanoseconds end{};

    [[nodiscard]] Nanoseconds duration() const { return end - start; }
    /// Whether a driver's can be true.
    [[nodiscard]] bool isOrdered() const {
        return queued > Nanoseconds(0) && queued <= submit && submit <= start && start <= end;
    }
    [[nodiscard]] Timestamps shiftedBy(Nanoseconds time) const {
        return {queued + time, submit + time, start + time, end + time};
    }
    bool operator==(const Timestamps&) const = default;
};

/// What a command is. The rounds of a loop share one, which keeps long timelines small.
struct Activity {
    std::string name;
    EventKind kind = EventKind::Kernel;
    std::uint32_t queue = 0;
    /// What a transfer moved, or the size of the buffers that a kernel reads plus those it writes.
    std::uint64_t bytes = 0;
    LaunchShape shape;
    FieldPath origin;
    /// Among the timeline's programs.
    std::uint32_t program = noIndex;

    /// "kernel blur", "write 4 MiB"
    [[nodiscard]] std::string title() const { return std::string(nameOf(kind)) + " " + name; }
    bool operator==(const Activity&) const = default;
};

/// A command as the device ran it.
struct Event {
    std::shared_ptr<const Activity> what;
    Timestamps times;
    /// False where the driver's timestamps were impossible and the host's stand in for them.
    bool trusted = true;
    /// The host's span that enqueued it.
    std::uint32_t call = noIndex;
};

/// One event's dependence on another.
struct Wait {
    std::uint32_t event = 0;
    std::uint32_t on = 0;
};

enum class HostActivity : std::uint8_t { Build, Prepare, Enqueue, Wait, Verify };

[[nodiscard]] std::string_view nameOf(HostActivity activity);
[[nodiscard]] std::optional<HostActivity> hostActivityNamed(std::string_view name);

/// What follows the name of a call that has failed.
constexpr std::string_view failedCall = " failed";

struct HostWork {
    std::string name;
    HostActivity activity = HostActivity::Enqueue;
    std::uint32_t thread = 0;
    /// Of what it makes or moves.
    std::uint64_t bytes = 0;
    /// What it builds.
    std::uint32_t program = noIndex;

    [[nodiscard]] std::string title() const { return "call " + name; }
};

/// Something that the host did meanwhile.
struct HostSpan {
    std::shared_ptr<const HostWork> what;
    Nanoseconds start{};
    Nanoseconds end{};
};

struct TracedProgram {
    std::string source;
    std::string options;
};

struct Timeline {
    std::vector<std::string> queues;
    std::vector<Event> events;
    std::vector<HostSpan> host;
    /// In the order of their events.
    std::vector<Wait> waits;
    /// One of Kiln's own passes has none of these three.
    std::vector<std::string> deviceOfQueue;
    std::vector<std::string> threads;
    std::vector<TracedProgram> programs;

    [[nodiscard]] Nanoseconds end() const;
    [[nodiscard]] Nanoseconds total(EventKind kind) const;
    [[nodiscard]] std::uint64_t bytes(EventKind kind) const;
    /// Of writes, reads and maps.
    [[nodiscard]] Nanoseconds transferTime() const {
        return total(EventKind::Write) + total(EventKind::Read) + total(EventKind::Map);
    }
    /// The part of that which goes to the device.
    [[nodiscard]] Nanoseconds uploadTime() const;
    /// How long kernels stood ready on a free device without starting. In a first pass this is
    /// the driver's compile for the launch's shape, which PoCL does between SUBMIT and START.
    [[nodiscard]] Nanoseconds launchDelay() const;
    /// Whether every event is.
    [[nodiscard]] bool isTrusted() const;
};

/// A command's timestamps on the device's own clock, and the host's time around its enqueue call.
struct ClockReading {
    Timestamps device;
    Nanoseconds callStart{};
    Nanoseconds callEnd{};
    /// NVIDIA does not time a map that discards the contents, as it has nothing to move.
    bool mayBeUntimed = false;
};

struct AlignedTimes {
    Timestamps times;
    bool trusted = true;
};

/// Moves device timestamps onto the host's clock, and replaces those that cannot be true. Every
/// command was queued during its call and ended by `finished`, which fixes the clocks' offset.
[[nodiscard]] std::vector<AlignedTimes> alignToHost(std::span<const ClockReading> readings,
                                                    Nanoseconds finished);

} // namespace kiln
