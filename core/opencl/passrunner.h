#pragma once

#include "opencl/recorder.h"
#include "opencl/session.h"

namespace kiln {

/// Takes a session's plan through one pass, from the starting contents.
class PassRunner {
public:
    enum class Scope : std::uint8_t {
        Whole,
        /// Leaves out transfers to and from the host, and so leaves the last results alone.
        DeviceOnly,
        /// Nor does it put back the buffers that nothing reads.
        Timing,
    };

    PassRunner(Session& session, Scope scope, Recorder& recorder);

    void run(std::span<const Command> commands);
    /// One round of a loop; false if its condition ends it.
    bool runRound(const Command& loop, std::uint64_t round);
    /// Waits for what is enqueued, and reads every buffer that can change, off the record.
    void snapshot();

    [[nodiscard]] const std::vector<LoopResult>& loops() const { return m_loops; }
    [[nodiscard]] const std::vector<BufferId>& holders() const { return m_holders; }

private:
    /// The commands that the next user of some memory must wait for.
    struct Hazards {
        std::vector<cl::Event> lastWrite;
        std::vector<cl::Event> readsSince;
    };

    using Enqueue = std::function<void(const cl::CommandQueue&, DeviceMemory::Order)>;

    cl::Event enqueue(const Command& command, std::span<const BufferArgument> uses, Activity what,
                      const Enqueue& call);
    void runLoop(const Command& command);
    void launch(const Command& command, const Launch& launch);
    void transfer(const Command& command, BufferId buffer, EventKind kind);
    [[nodiscard]] const DeviceMemory& memoryOf(BufferId buffer) const;

    Session& m_session;
    const Plan& m_plan;
    Scope m_scope;
    Recorder& m_recorder;
    /// Which slot's device memory each buffer's name stands for, after the swaps so far.
    std::vector<BufferId> m_holders;
    std::vector<Hazards> m_hazards;
    std::map<std::string, cl::Event> m_named;
    std::vector<LoopResult> m_loops;
    cl_uint m_launches = 0;
};

} // namespace kiln
