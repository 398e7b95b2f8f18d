#include "opencl/passrunner.h"

#include "opencl/pocl.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace kiln {

PassRunner::PassRunner(Session& session, Scope scope, Recorder& recorder)
    : m_session(session),
      m_plan(session.plan()),
      m_scope(scope),
      m_recorder(recorder),
      m_holders(m_plan.buffers.size()),
      m_hazards(m_plan.buffers.size()) {
    std::iota(m_holders.begin(), m_holders.end(), 0);
    // Poison is Kiln's own doing, not a transfer that a real host would make.
    const Nanoseconds start = recorder.now();
    for (BufferId id = 0; id < m_plan.buffers.size(); ++id) {
        const Buffer& buffer = m_plan.buffers[id];
        if (scope == Scope::Whole ? buffer.startsPoisoned()
                                  : buffer.written && (scope == Scope::DeviceOnly || buffer.read))
            session.restore(id);
    }
    session.housekeeping().finish();
    if (scope == Scope::Whole && std::ranges::any_of(m_plan.buffers, &Buffer::startsPoisoned))
        recorder.noteHost("mark outputs as unwritten", HostActivity::Prepare, start);
}

const DeviceMemory& PassRunner::memoryOf(BufferId buffer) const {
    return m_session.slots()[m_holders[buffer]].device;
}

void PassRunner::run(std::span<const Command> commands) {
    for (const Command& command : commands) {
        const auto copy = [&](const CopyBuffer& action) {
            const Buffer& from = m_plan.buffers[action.from];
            enqueue(command, command.uses(),
                    {.name = fmt::format("{} to {}", from.name, m_plan.buffers[action.to].name),
                     .kind = EventKind::Copy,
                     .bytes = from.bytes()},
                    [&](const auto& queue, auto order) {
                        memoryOf(action.from).copyTo(queue, memoryOf(action.to), order);
                    });
        };
        const auto fill = [&](const FillBuffer& action) {
            const Buffer& buffer = m_plan.buffers[action.buffer];
            enqueue(command, command.uses(),
                    {.name = buffer.name, .kind = EventKind::Fill, .bytes = buffer.bytes()},
                    [&](const auto& queue, auto order) {
                        memoryOf(action.buffer).fill(queue, action.pattern, order);
                    });
        };
        std::visit(Overloaded{[&](const WriteBuffer& write) {
                                  transfer(command, write.buffer, EventKind::Write);
                              },
                              [&](const ReadBuffer& read) {
                                  transfer(command, read.buffer, EventKind::Read);
                              },
                              [&](const Launch& action) { launch(command, action); },
                              [&](const SwapBuffers& swap) {
                                  std::swap(m_holders[swap.one], m_holders[swap.other]);
                              },
                              [&](const Loop&) { runLoop(command); }, copy, fill},
                   command.action);
    }
}

void PassRunner::runLoop(const Command& command) {
    const auto& loop = std::get<Loop>(command.action);
    LoopResult result{command.origin, 0, true};
    while (result.reachedCap && result.rounds < loop.count)
        result.reachedCap = runRound(command, result.rounds++);
    if (!loop.until)
        return;
    // Of a loop inside another, the longest run is reported.
    const auto earlier = std::ranges::find(m_loops, command.origin, &LoopResult::origin);
    if (earlier == m_loops.end())
        m_loops.push_back(result);
    else
        *earlier = {command.origin, std::max(earlier->rounds, result.rounds),
                    earlier->reachedCap || result.reachedCap};
}

bool PassRunner::runRound(const Command& loop, std::uint64_t round) {
    const auto& until = std::get<Loop>(loop.action).until;
    run(std::get<Loop>(loop.action).body(round));
    if (!until)
        return true;
    const Buffer& buffer = m_plan.buffers[until->buffer];
    Bytes flag(until->value.size());
    const std::array uses{BufferArgument{until->buffer, true, false}};
    const cl::Event done = enqueue(
        loop, uses, {.name = buffer.name, .kind = EventKind::Read, .bytes = flag.size()},
        [&](const auto& queue, auto order) { memoryOf(until->buffer).read(queue, flag, order); });
    const Nanoseconds start = m_recorder.now();
    done.wait();
    m_recorder.noteHost("wait for " + buffer.name, HostActivity::Wait, start);
    const Scalar scalar = buffer.type.fields.front().type.scalar;
    return loadNumber(scalar, flag) != loadNumber(scalar, until->value);
}

void PassRunner::launch(const Command& command, const Launch& launch) {
    const std::vector<BufferArgument> uses = command.uses();
    Activity what{.name = launch.kernel, .kind = EventKind::Kernel, .shape = launch.shape};
    for (const BufferArgument& use : uses)
        what.bytes +=
            m_plan.buffers[use.buffer].bytes() * ((use.read ? 1 : 0) + (use.written ? 1 : 0));
    enqueue(command, uses, std::move(what), [&](const auto& queue, auto order) {
        const auto memory = [this](const Argument& argument) {
            return memoryOf(std::get<BufferArgument>(argument).buffer).handle();
        };
        cl::Kernel& kernel = m_session.bind(launch, memory);
        if (launch.numbered)
            kernel.setArg(launch.arguments.size(), ++m_launches);
        enqueueLaunch(queue, kernel, launch.shape, order);
    });
}

void PassRunner::transfer(const Command& command, BufferId buffer, EventKind kind) {
    const bool uploads = kind == EventKind::Write;
    const Buffer& described = m_plan.buffers[buffer];
    // An upload in the middle of a pass resets the buffer, which the kernels after it rely on.
    if (m_scope != Scope::Whole &&
        (!uploads || command.origin == described.origin || !described.written))
        return;
    const DeviceMemory& memory = memoryOf(buffer);
    const Slot& slot = m_session.slots()[buffer];
    const MutableBytes host = uploads ? slot.start.bytes() : slot.result.bytes();
    if (described.memory.transfer == Transfer::Copy) {
        enqueue(command, command.uses(),
                {.name = described.name, .kind = kind, .bytes = host.size()},
                [&](const auto& queue, auto order) {
                    uploads ? memory.write(queue, host, order) : memory.read(queue, host, order);
                });
        return;
    }
    MutableBytes mapped;
    enqueue(command, command.uses(),
            {.name = described.name, .kind = EventKind::Map, .bytes = host.size()},
            [&](const auto& queue, auto order) { mapped = memory.map(queue, uploads, order); });
    const Nanoseconds start = m_recorder.now();
    std::ranges::copy(uploads ? host : mapped, (uploads ? mapped : host).begin());
    m_recorder.noteHost(fmt::format("copy {} mapped {}", uploads ? "into" : "from", described.name),
                        HostActivity::Prepare, start);
    enqueue(command, command.uses(), {.name = "unmap " + described.name, .kind = EventKind::Map},
            [&](const auto& queue, auto order) {
                queue.enqueueUnmapMemObject(memory.handle(), mapped.data(), order.after,
                                            order.done);
            });
}

cl::Event PassRunner::enqueue(const Command& command, std::span<const BufferArgument> uses,
                              Activity what, const Enqueue& call) {
    const bool ordered = m_plan.queues.size() == 1 && !m_plan.queues.front().outOfOrder;
    std::vector<cl::Event> after;
    for (const BufferArgument& use : uses) {
        const Hazards& hazards = m_hazards[m_holders[use.buffer]];
        std::ranges::copy(hazards.lastWrite, std::back_inserter(after));
        if (use.written)
            std::ranges::copy(hazards.readsSince, std::back_inserter(after));
    }
    for (const std::string& name : command.after) {
        if (const auto earlier = m_named.find(name); earlier != m_named.end())
            after.push_back(earlier->second);
    }

    const cl::CommandQueue& queue = m_session.queues()[command.queue];
    if (!after.empty() && cannotWait(queue))
        cl::WaitForEvents(after);
    cl::Event done;
    const Nanoseconds start = m_recorder.now();
    call(queue, {&after, &done});
    if (!ordered) {
        // A command that another queue waits for must have been flushed.
        queue.flush();
        for (const BufferArgument& use : uses) {
            Hazards& hazards = m_hazards[m_holders[use.buffer]];
            if (use.written)
                hazards = {.lastWrite = {done}};
            else
                hazards.readsSince.push_back(done);
        }
        m_named[command.name] = done;
    }
    what.queue = command.queue;
    what.origin = command.origin;
    m_recorder.noteCommand(std::move(what), done, start);
    return done;
}

void PassRunner::snapshot() {
    m_recorder.finish(m_session.queues());
    m_recorder = {};
    for (BufferId id = 0; id < m_plan.buffers.size(); ++id) {
        if (m_plan.buffers[id].written)
            memoryOf(id).read(m_session.housekeeping(), m_session.slots()[id].result.bytes(), {});
    }
}

} // namespace kiln
