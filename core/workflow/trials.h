#pragma once

#include "workflow/crew.h"
#include "workflow/tunefinal.h"

namespace kiln {

/// A configuration on its way through a round.
struct Trial {
    std::size_t point = 0;
    Measurement result;
    Entry entry;
    std::size_t key = 0;
    /// Its steps in a program of its own, while those of its entry are in a joined one.
    std::optional<Steps> alone;
    /// Null unless it is verified and waits to be timed.
    Station* station = nullptr;
    /// Of the pass that was verified, beside which other workers may have been busy.
    Nanoseconds roughTime{};
    bool done = false;
};

/// Has a crew verify and time the configurations of a search. A trial whose device was lost is not
/// `done`.
class Trials {
public:
    Trials(Crew& crew, const Watch& watch, Caches caches)
        : m_crew(crew), m_watch(watch), m_caches(caches) {}

    /// On all workers at once. Programs that `differ` are built several at a time.
    void verifyAll(std::span<Trial* const> trials, bool differ);
    /// Those that are verified, one at a time on each device.
    void timeAll(std::vector<Trial>& round);
    [[nodiscard]] Nanoseconds fastest() const { return m_fastest; }

private:
    void verify(Trial& trial, Crew::Post& post, Station& station) const;
    void time(Crew::Post& post, std::vector<Trial>& round);

    Crew& m_crew;
    const Watch& m_watch;
    Caches m_caches;
    std::atomic<Nanoseconds> m_fastest = Nanoseconds::max();
};

} // namespace kiln
