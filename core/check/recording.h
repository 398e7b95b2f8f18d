#pragma once

#include "check/history.h"
#include "check/instrumented.h"
#include "check/launches.h"

namespace kiln::check {

/// All that one work-group did: its steps, values, addresses and branch outcomes.
///
/// Whatever order the device ran its work-items in, they are laid out here in lock-step: a moment
/// is one statement, made by all the work-items that have come to it. Those are numbered by local
/// id, dimension 0 running fastest.
class Recording {
public:
    struct Moment {
        std::uint32_t site = 0;
        /// 1 in the kernel, and one more in each call.
        std::uint32_t depth = 0;
        bool hasBarrier = false;
    };

    /// Something that a work-item did within a step.
    struct Entry {
        const Site* site = nullptr;
        /// Of a branch, that it was taken; else, that it was a fault.
        bool flag = false;
        /// Of an access: where it went, and what was there afterwards.
        const Region* region = nullptr;
        std::int64_t offset = 0;
        ByteView value;
    };

    /// `lengths` and `tape` are as the device left them, without the unused stretches.
    Recording(std::shared_ptr<const Instrumented> program, Launched launch, Extent group,
              std::span<const std::uint32_t> lengths, std::vector<std::uint32_t> tape);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    [[nodiscard]] const Instrumented& program() const { return *m_program; }
    [[nodiscard]] const Launched& launch() const { return m_launch; }
    [[nodiscard]] const Extent& group() const { return m_group; }
    [[nodiscard]] std::uint32_t items() const { return m_tracks.size(); }
    [[nodiscard]] WorkItem workItem(std::uint32_t item) const;
    [[nodiscard]] std::uint32_t indexOf(const WorkItem& item) const {
        return ravel(m_launch.localIdOf(item), m_launch.shape.local);
    }
    /// Whether it ends early because the tape was full.
    [[nodiscard]] bool isCutShort() const { return m_cutShort; }

    [[nodiscard]] std::span<const Moment> moments() const { return m_moments; }
    [[nodiscard]] const Site& siteAt(std::uint32_t moment) const {
        return m_program->sites[m_moments[moment].site];
    }
    /// The moments in which a work-item takes part.
    [[nodiscard]] std::span<const std::uint32_t> stepsOf(std::uint32_t item) const {
        return m_tracks[item].steps;
    }
    [[nodiscard]] bool takesPart(std::uint32_t item, std::uint32_t moment) const;
    /// What a work-item did in a moment; nothing if it took no part.
    [[nodiscard]] std::vector<Entry> entriesOf(std::uint32_t item, std::uint32_t moment) const;

    /// These give what is there before the moment's statement runs. A pointer is a region's
    /// number and an offset, each in 64 bits.
    [[nodiscard]] std::optional<Snapshot>
    variableAt(const syntax::Variable& variable, std::uint32_t item, std::uint32_t moment) const;
    [[nodiscard]] Snapshot localMemoryAt(const Region& region, std::uint32_t moment) const;
    /// The kernel's local memory. An argument is as long as the group used it.
    [[nodiscard]] std::vector<Region> localRegions() const;

private:
    struct Track {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
        bool cutShort = false;
        std::vector<std::uint32_t> steps;
        /// For each step, where on the tape its entries begin.
        std::vector<std::uint32_t> places;
        std::map<const syntax::Variable*, History> variables;
    };

    /// Reads the entry at `place`, and moves that on.
    [[nodiscard]] Entry read(std::uint32_t& place) const;
    void sizeLocalMemory();
    void layOut();
    /// Takes in entries up to the next step, which it gives, or null at the end of the track.
    const Site* advance(Track& track, std::uint32_t& place, std::uint32_t& depth);
    void noteChange(Track& track, const Entry& entry);

    std::shared_ptr<const Instrumented> m_program;
    Launched m_launch;
    Extent m_group;
    std::vector<std::uint32_t> m_tape;
    std::vector<Track> m_tracks;
    std::vector<Moment> m_moments;
    std::map<const Region*, History> m_localMemory;
    bool m_cutShort = false;
};
/// What to say of a recording that is cut short.
[[nodiscard]] std::string recordingCapNotice();

} // namespace kiln::check
