#pragma once

#include "measure/tracesummary.h"

// A timeline's calls and commands, sorted into rows. It needs no window, and any thread may do it.
namespace kiln {

/// A row of spans that are in order and do not overlap.
struct Track {
    enum class Kind : std::uint8_t { Host, Running, Waiting };

    Kind kind = Kind::Host;
    std::uint32_t lane = 0;
    /// Among the timeline's host spans or its events.
    std::vector<std::uint32_t> spans;
};

/// A call of the host, or a command.
struct SpanId {
    bool isCall = false;
    std::uint32_t index = 0;
    bool operator==(const SpanId&) const = default;
};

struct Lane {
    std::string name;
    /// Of the first queue of a device, the device's name.
    std::string heading;
};

/// A lane for each thread and each queue. A queue's has a track for the commands that run, more if
/// they overlap, and a few for commands while they are queued or submitted.
class Lanes {
public:
    static constexpr std::size_t loadBins = 1024;
    /// For equal parts of the whole, the share in which something goes on.
    using Load = std::array<float, loadBins>;

    explicit Lanes(std::shared_ptr<const Timeline> timeline);

    [[nodiscard]] const Timeline& timeline() const { return *m_timeline; }
    [[nodiscard]] Nanoseconds end() const { return m_end; }
    [[nodiscard]] const std::vector<Lane>& all() const { return m_lanes; }
    /// In the order of their lanes.
    [[nodiscard]] const std::vector<Track>& tracks() const { return m_tracks; }
    [[nodiscard]] const Load& loadOf(bool host) const { return host ? m_hostLoad : m_deviceLoad; }

    [[nodiscard]] Stretch stretchOf(Track::Kind kind, std::uint32_t index) const {
        if (kind == Track::Kind::Host)
            return {m_timeline->host[index].start, m_timeline->host[index].end};
        const Timestamps& times = m_timeline->events[index].times;
        return kind == Track::Kind::Running ? Stretch{times.start, times.end}
                                            : Stretch{times.queued, times.start};
    }
    [[nodiscard]] Stretch stretchOf(SpanId span) const {
        return stretchOf(span.isCall ? Track::Kind::Host : Track::Kind::Running, span.index);
    }
    /// `noIndex` for one that overlaps too many to be shown.
    [[nodiscard]] std::uint32_t trackOf(SpanId span) const {
        return (span.isCall ? m_trackOfCall : m_trackOfEvent)[span.index];
    }
    /// The command itself, or the one that a call has enqueued, or `noIndex`.
    [[nodiscard]] std::uint32_t eventOf(SpanId span) const {
        return span.isCall ? m_eventOfCall[span.index] : span.index;
    }

    /// The tracks again, with only the spans whose titles hold the text, in any case.
    [[nodiscard]] std::vector<Track> matching(std::string_view text) const;
    /// The span of `tracks` that starts next after or before one, or else the first or the last.
    [[nodiscard]] std::optional<SpanId>
    neighbourIn(std::span<const Track> tracks, std::optional<SpanId> from, bool forwards) const;
    /// How many commands start within it.
    [[nodiscard]] std::size_t commandsIn(Stretch stretch) const;

private:
    void addTracks(std::vector<std::uint32_t>& spans, Track::Kind kind);
    void addLoad(Load& load, Stretch stretch) const;

    std::shared_ptr<const Timeline> m_timeline;
    Nanoseconds m_end;
    std::vector<Lane> m_lanes;
    std::vector<Track> m_tracks;
    std::vector<std::uint32_t> m_trackOfCall;
    std::vector<std::uint32_t> m_trackOfEvent;
    std::vector<std::uint32_t> m_eventOfCall;
    Load m_hostLoad{};
    Load m_deviceLoad{};
};

/// What a tool tip says of a span, a line for each thing.
[[nodiscard]] std::string describe(const Timeline& timeline, SpanId span);

} // namespace kiln
