#pragma once

#include "measure/station.h"
#include "worker/client/pool.h"

#include <deque>
#include <future>

namespace kiln {

/// The workers of a search: on each device one that stays to the end, and helpers that compile.
class Crew {
public:
    struct Post {
        Device device;
        std::deque<Station> stations;
        /// Whether the line to its machine is down.
        std::atomic<bool> lost = false;
    };

    /// No device gets more than `wanted` workers. All but the first start on `base` at once.
    Crew(std::span<const Device> devices, std::size_t wanted, std::shared_ptr<const Plan> base,
         WorkerPool& pool, const Watch& watch);
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    [[nodiscard]] std::size_t size() const { return m_starting.size() + 1; }
    /// The first that is not lost, or null.
    [[nodiscard]] Post* firstPost();

    /// Has the stations take the numbers below `count` in turn, and returns when all are done.
    void share(std::size_t count, const std::function<void(std::size_t, Post&, Station&)>& work);
    /// Calls `work` for all posts at once, when no compiler takes a core from their devices.
    void forEachPost(const std::function<void(Post&)>& work);
    /// Whether a station's crash was the line to another machine.
    [[nodiscard]] bool isLost(Post& post, Station& station, const Watch& watch) const;
    /// Ends the helpers that are still starting.
    void stopHiring();

private:
    bool start(Post& post, Station& station, const Watch& watch);

    std::shared_ptr<const Plan> m_base;
    WorkerPool& m_pool;
    std::stop_source m_hiring;
    std::stop_callback<std::function<void()>> m_stopper;
    std::mutex m_opening;
    std::deque<Post> m_posts;
    /// False for a helper that could not start.
    std::map<const Station*, std::shared_future<bool>> m_starting;
};

} // namespace kiln
