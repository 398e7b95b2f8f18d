#pragma once

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace kiln {

/// Slices begin at multiples of this, so no vector and no comparison block is ever split.
constexpr std::size_t sliceAlignment = 192;

/// Calls `work(first, last)` on slices of [0, count), a slice per core, and returns the results
/// in order. The threads end with the call: a pool's spinning threads would disturb kernel timing.
template <class Work>
auto inSlices(std::size_t count, Work work) {
    constexpr std::size_t worthAThread = std::size_t{1} << 19;
    const std::size_t slices = std::clamp<std::size_t>(
        count / worthAThread, 1, std::max(1U, std::thread::hardware_concurrency()));
    const std::size_t length = (count / slices / sliceAlignment + 1) * sliceAlignment;

    using Part = decltype(work(count, count));
    std::vector<std::future<Part>> pending;
    for (std::size_t first = length; first < count; first += length)
        pending.push_back(
            std::async(std::launch::async, work, first, std::min(count, first + length)));
    std::vector<Part> parts{work(0, std::min(count, length))};
    for (auto& part : pending)
        parts.push_back(part.get());
    return parts;
}

/// Calls `work` on every item, each on a thread of its own.
template <class Items, class Work>
void inParallel(Items& items, Work work) {
    std::vector<std::future<void>> running;
    running.reserve(items.size());
    for (auto& item : items)
        running.push_back(std::async(std::launch::async, work, std::ref(item)));
    for (std::future<void>& each : running)
        each.get();
}

} // namespace kiln
