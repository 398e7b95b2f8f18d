#pragma once

#include "check/recording.h"

namespace kiln::check {

struct Breakpoint {
    Location line;
    /// Over the numbers in scope and `get_local_id(0)` and its like; empty for always.
    std::string condition;
    bool operator==(const Breakpoint&) const = default;
};

/// A place in a recording, and one work-item to follow from there. Values are those before the
/// present statement runs.
class Debugger {
public:
    enum class Move : std::uint8_t { Into, Over, Out, Barrier };
    enum class Direction : std::int8_t { Backward = -1, Forward = 1 };

    struct Named {
        const syntax::Variable* variable = nullptr;
        std::string value;
    };

    struct Frame {
        std::string function;
        Location line;
    };

    struct Cell {
        std::string text;
        /// Of a work-item, that it takes part in this moment; of memory, that it has just changed.
        bool lit = false;
    };

    /// What the followed work-item did when it last ran a line, or does on the present one.
    struct Remark {
        Location line;
        std::string text;
        bool isFault = false;
    };

    Debugger(std::shared_ptr<const Recording> recording, const WorkItem& item);

    [[nodiscard]] const Recording& recording() const { return *m_recording; }
    [[nodiscard]] const std::shared_ptr<const Recording>& sharedRecording() const {
        return m_recording;
    }
    [[nodiscard]] std::uint32_t item() const { return m_item; }
    [[nodiscard]] std::uint32_t moment() const { return m_moment; }
    [[nodiscard]] Location line() const { return lineOf(m_moment); }

    void follow(std::uint32_t item) { m_item = std::min(item, m_recording->items() - 1); }
    void seek(std::uint32_t moment);
    /// Where there is nothing of the kind to move to, these go to the work-item's first or last
    /// step.
    void move(Move kind, Direction direction);
    /// If only other work-items stop at a breakpoint, the first of those is followed from then on.
    [[nodiscard]] Result<void> runTo(std::span<const Breakpoint> breakpoints, Direction direction);
    /// False if the recording does not have it.
    bool show(const Witness& witness);

    /// The innermost first.
    [[nodiscard]] std::vector<Frame> calls() const;
    [[nodiscard]] std::vector<Named> variables() const;
    [[nodiscard]] std::vector<Cell> acrossGroup(const syntax::Variable& variable) const;
    /// One cell for each element, up to `most`.
    [[nodiscard]] std::vector<Cell> localMemory(const Region& region, std::size_t most) const;
    [[nodiscard]] std::vector<Remark> remarks() const;

private:
    [[nodiscard]] Location lineOf(std::uint32_t moment) const;
    [[nodiscard]] std::vector<const syntax::Variable*> inScope(std::uint32_t moment) const;
    [[nodiscard]] std::string valueOf(const syntax::Variable& variable, std::uint32_t item) const;
    /// The followed work-item's steps before the present moment.
    [[nodiscard]] std::span<const std::uint32_t> stepsSoFar() const;
    [[nodiscard]] Result<std::optional<std::uint32_t>> whoStops(const Breakpoint& breakpoint,
                                                                std::uint32_t moment) const;
    void goToEnd(Direction direction);

    std::shared_ptr<const Recording> m_recording;
    std::uint32_t m_item;
    std::uint32_t m_moment = 0;
};

} // namespace kiln::check
