#pragma once

#include "opencl/intercept/journal.h"
#include "opencl/intercept/next.h"

#include <vector>

namespace kiln::intercept {

/// An argument as it was last set.
struct SetArgument {
    spool::Argument::Type type = spool::Argument::Type::Unknown;
    std::size_t size = 0;
    std::string bytes;
};

/// The arguments of one launch, and its memory before and after. It copies on the device and waits
/// for nothing, because the launch may depend on something that the program has yet to do.
class Snapshot {
public:
    /// Just before the launch is enqueued.
    Snapshot(cl_command_queue queue, std::span<const SetArgument> arguments,
             std::span<const cl_event> waits);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot();

    void noteLaunched(cl_command_queue queue, std::uint32_t command);
    [[nodiscard]] bool isComplete() const;
    [[nodiscard]] bool writeContents(const std::string& folder) const;
    void appendTo(Journal& journal) const;

private:
    struct Taken {
        spool::Argument record;
        std::string bytes;
        /// Null unless it is the first argument with this memory.
        cl_mem memory = nullptr;
        std::array<cl_mem, 2> copies{};
    };

    void describeMemory(Taken& taken, cl_mem memory) const;
    void copyAll(cl_command_queue queue, bool after, cl_event* done);

    cl_context m_context;
    cl_device_id m_device;
    std::vector<Taken> m_arguments;
    cl_event m_done = nullptr;
    std::uint32_t m_command = 0;
    bool m_failed = false;
};

} // namespace kiln::intercept
