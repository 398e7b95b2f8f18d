#include "worker/client/worker.h"

#include "worker/client/obituary.h"

#include <fmt/core.h>

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;

/// The user's limit is for kernels. The driver's own work gets a generous one.
Nanoseconds limitFor(Stage stage, Nanoseconds forKernels) {
    switch (stage) {
    case Stage::Starting:
        return std::chrono::seconds(30);
    case Stage::Computing:
    case Stage::Running:
    case Stage::Timing:
        return forKernels;
    default:
        return std::max<Nanoseconds>(forKernels, std::chrono::minutes(5));
    }
}

} // namespace

Worker::Worker(const Machine& machine) : m_machine(machine), m_process(failure("")) {
    const std::vector<std::string> command =
        machine.isRemote() ? machine.command : std::vector{workerProgram().string()};
    m_process = Process::start(command.front(), {command.begin() + 1, command.end()})
                    .map_error([&](const std::string& reason) {
                        return fmt::format("cannot start {}: {}.", command.front(), reason);
                    });
}

void Worker::post(const Request& request) {
    const std::scoped_lock lock(m_mutex);
    if (m_process && !m_dead) {
        (*m_process)->send(encodeFrame(request));
        ++m_unanswered;
    }
}

void Worker::settle(const std::stop_token& stop) {
    // Stopping must not kill a worker that is only warming up, so this waits in short spells.
    const std::scoped_lock lock(m_mutex);
    const auto deadline = Clock::now() + limitFor(Stage::Starting, {});
    while (m_process && !m_dead && m_unanswered > 0 && !stop.stop_requested() &&
           Clock::now() < deadline)
        skipReplies(Clock::now() + std::chrono::milliseconds(5));
}

bool Worker::isSound() {
    const std::scoped_lock lock(m_mutex);
    if (m_process && !m_dead)
        skipReplies(Clock::now());
    return m_process && !m_dead && !m_retired;
}

void Worker::skipReplies(Process::Deadline deadline) {
    std::string bytes;
    Process::Reception reception{};
    while ((reception = (*m_process)->receive(bytes, deadline)) == Process::Reception::Data)
        m_reader.feed(bytes);
    m_dead = reception == Process::Reception::Ended;
    while (const auto message = m_reader.next().value_or(std::nullopt))
        m_unanswered -= std::holds_alternative<Stage>(*message) ? 0 : 1;
}

Outcome<Message> Worker::exchange(const Request& request, const Watch& watch) {
    if (!m_process)
        return fail(Status::NoDevice, Code::NoDevice, m_process.error());
    Process& process = **m_process;
    const std::stop_callback stopper(watch.stop, [&] { process.kill(); });
    const std::scoped_lock lock(m_mutex);
    if (m_dead)
        return fail(Status::Crash, Code::Crash, "the device's process has ended. Run again.");
    process.send(encodeFrame(request));
    ++m_unanswered;
    return awaitReply(process, watch);
}

Outcome<Message> Worker::awaitReply(Process& process, const Watch& watch) {
    const auto giveUp = [&](tl::unexpected<Failure> reason) {
        m_dead = true;
        process.kill();
        return reason;
    };
    Stage stage = Stage::Starting;
    Clock::time_point since = Clock::now();
    std::string bytes;
    for (;;) {
        if (watch.stop.stop_requested())
            return giveUp(tl::unexpected(Failure{Status::Stopped}));
        auto next = m_reader.next();
        if (!next)
            return giveUp(fail(Status::Crash, Code::Crash,
                               "the device's process sent nonsense: " + next.error()));
        std::optional<Message>& message = *next;
        if (!message) {
            const Nanoseconds limit = limitFor(stage, watch.timeLimit);
            // A flood of notices must not keep the deadline from being seen.
            const auto reception = Clock::now() < since + limit
                                       ? process.receive(bytes, since + limit)
                                       : Process::Reception::TimedOut;
            if (reception == Process::Reception::Data)
                m_reader.feed(bytes);
            else if (reception == Process::Reception::TimedOut)
                return giveUp(timedOut(stage, limit));
            else if (!watch.stop.stop_requested())
                return giveUp(isRemote() ? lostLine(process, stage, m_machine)
                                         : obituary(process, stage));
        } else if (const auto* begun = std::get_if<Stage>(&*message)) {
            stage = *begun;
            since = Clock::now();
            watch.onStage(stage);
        } else if (const auto* printed = std::get_if<Printed>(&*message)) {
            watch.onPrinted(*printed);
        } else if (--m_unanswered == 0) {
            if (auto* failed = std::get_if<Failure>(&*message))
                return tl::unexpected(std::move(*failed));
            return std::move(*message);
        }
    }
}

} // namespace kiln
