#pragma once

#include "worker/client/process.h"
#include "worker/protocol/messages.h"

#include <atomic>
#include <functional>
#include <stop_token>

namespace kiln {

constexpr Nanoseconds defaultTimeLimit = std::chrono::seconds(30);

/// How a call to a worker is followed and cut short.
struct Watch {
    std::stop_token stop;
    /// For one pass of the kernels.
    Nanoseconds timeLimit = defaultTimeLimit;
    std::function<void(Stage)> onStage = [](Stage) {};
    std::function<void(const Printed&)> onPrinted = [](const Printed&) {};
};

/// One `kiln-worker` process. Calls block, and may come from any thread. A worker that crashes,
/// runs out of time or is stopped is killed, and every later call fails.
class Worker {
public:
    explicit Worker(const Machine& machine = {});

    [[nodiscard]] bool isRemote() const { return m_machine.isRemote(); }

    /// Sends a request whose reply is of no interest; the next call skips it.
    void post(const Request& request);

    template <class Asked>
    [[nodiscard]] Outcome<typename Asked::Reply> call(const Asked& request, const Watch& watch) {
        using Reply = Asked::Reply;
        return exchange(request, watch).map([](Message message) {
            return std::get<Reply>(std::move(message));
        });
    }

    /// Waits until the worker has done all that was posted.
    void settle(const std::stop_token& stop);

    /// False once it is dead, or has been retired.
    [[nodiscard]] bool isSound();
    /// Marks a worker whose memory a kernel may have damaged. Its buffers can still be read.
    void retire() { m_retired = true; }

private:
    Outcome<Message> exchange(const Request& request, const Watch& watch);
    Outcome<Message> awaitReply(Process& process, const Watch& watch);
    void skipReplies(Process::Deadline deadline);

    Machine m_machine;
    std::mutex m_mutex;
    Result<std::unique_ptr<Process>> m_process;
    FrameReader<Message> m_reader;
    std::size_t m_unanswered = 0;
    bool m_dead = false;
    std::atomic<bool> m_retired = false;
};

} // namespace kiln
