#include "support/madetrace.h"

#include <random>

namespace kiln::test {

Trace madeTrace(std::uint32_t commands) {
    Timeline timeline{.queues = {"1", "2"},
                      .deviceOfQueue = {"Device", "Device"},
                      .threads = {"Host", "Thread 2"},
                      .programs = {{"/* }, { \" */", "-DN=1"}}};
    std::vector<std::pair<std::shared_ptr<const HostWork>, std::shared_ptr<const Activity>>> kinds;
    for (std::uint32_t kind = 0; kind < 16; ++kind) {
        const std::uint32_t lane = kind % 2;
        kinds.emplace_back(
            std::make_shared<HostWork>(
                HostWork{kind < 4 ? "clEnqueueWriteBuffer" : "clEnqueueNDRangeKernel",
                         HostActivity::Enqueue, lane}),
            std::make_shared<Activity>(kind < 4 ? Activity{"4 KiB", EventKind::Write, lane, 4096}
                                                : Activity{.name = "step" + std::to_string(kind),
                                                           .queue = lane,
                                                           .shape = {{1024, 768}, {16, 16}},
                                                           .program = 0}));
    }
    std::minstd_rand random(commands);
    std::array<Nanoseconds, 2> busyUntil{};
    for (std::uint32_t index = 0; index < commands; ++index) {
        const auto& [call, what] = kinds[index < 2 ? index : random() % kinds.size()];
        const Nanoseconds now(index * std::int64_t{10'000});
        Nanoseconds& busy = busyUntil.at(what->queue);
        const Nanoseconds start = std::max(busy, now + Nanoseconds(5000));
        busy = start + Nanoseconds(1000 + random() % 30'000);
        timeline.host.push_back({call, now, now + Nanoseconds(1000 + random() % 3000)});
        timeline.events.push_back(
            {what, {now + Nanoseconds(500), now + Nanoseconds(2000), start, busy}, true, index});
        if (index % 4 == 3)
            timeline.waits.push_back({index, index - 1});
    }
    return {std::move(timeline), {"./made up"}, "/"};
}

} // namespace kiln::test
