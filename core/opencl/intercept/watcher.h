#pragma once

#include "opencl/intercept/snapshot.h"

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace kiln::intercept {

[[nodiscard]] inline Nanoseconds now() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

/// What the layer knows of its process. Any thread may call it. It never holds its lock while it
/// calls the driver, whose callbacks may call OpenCL in turn, and it has no thread of its own.
class Watcher {
public:
    Watcher(std::string folder, std::string_view wantedLaunch);

    /// `name` is a literal. The call ends now.
    void noteCall(const char* name, Nanoseconds start, cl_int error, std::uint64_t bytes = 0);
    void noteBuild(const char* name, Nanoseconds start, cl_int error, cl_program program,
                   const char* options);
    void noteQueue(cl_command_queue queue, bool wantsProfiling);
    void noteProgram(cl_program program, std::string_view source);
    /// A clone gives its original.
    void noteKernel(cl_kernel kernel, cl_kernel original = nullptr);
    /// For a handle that is no command's event, and may be an argument.
    void noteObject(const void* handle, spool::Argument::Type type);
    void noteArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);
    [[nodiscard]] bool extracts() const { return m_wantedLaunches != nullptr; }
    /// Whether the queue profiles only for Kiln.
    [[nodiscard]] bool hidesProfiling(cl_command_queue queue);

    struct Enqueued {
        const char* name = nullptr;
        cl_command_queue queue = nullptr;
        cl_kernel kernel = nullptr;
        std::span<const cl_event> waits;
        /// The watcher releases it.
        cl_event event = nullptr;
        bool programHasEvent = false;
        std::unique_ptr<Snapshot> snapshot;
    };
    /// Call it before a launch. Null unless this is the launch that is wanted.
    [[nodiscard]] std::unique_ptr<Snapshot> snapshotFor(const Enqueued& launch);
    /// A launch that the driver refuses does not count.
    void noteRefused(const Enqueued& launch);
    void noteCommand(spool::Command& command, Enqueued& enqueued);

    /// Records the times of commands that have ended. It gives up after so many that have not.
    void collect(std::size_t mostUnfinished);
    /// A forked child shares the journal's memory, and none of the driver's threads.
    void abandon();

private:
    struct KnownQueue {
        std::uint32_t number = 0;
        bool hidesProfiling = false;
    };
    struct KnownKernel {
        std::uint32_t number = spool::none;
        bool isWanted = false;
        std::vector<SetArgument> arguments;
    };
    struct Pending {
        cl_event event = nullptr;
        std::uint32_t command = 0;
    };

    void complete(spool::Call& call, const char* name);
    [[nodiscard]] std::uint32_t numberOf(cl_program program) const;
    void saveSnapshot();

    std::string m_folder;
    std::string m_wantedKernel;
    std::uint64_t m_wantedNumber = 0;
    /// Shared with the other processes. Null unless a launch is wanted.
    std::atomic<std::uint64_t>* m_wantedLaunches = nullptr;
    std::atomic<bool> m_abandoned = false;

    std::mutex m_lock;
    Journal m_journal;
    // A handle's address is used again once it is released, so these do not outgrow what is alive.
    std::unordered_map<const char*, std::uint32_t> m_names;
    std::unordered_map<cl_command_queue, KnownQueue> m_queues;
    std::unordered_map<cl_program, std::uint32_t> m_programs;
    std::unordered_map<cl_kernel, KnownKernel> m_kernels;
    std::unordered_map<const void*, std::uint32_t> m_events;
    std::unordered_map<const void*, spool::Argument::Type> m_objects;
    std::uint32_t m_queueCount = 0;
    std::uint32_t m_programCount = 0;
    std::uint32_t m_kernelCount = 0;
    std::uint32_t m_commandCount = 0;
    std::deque<Pending> m_pending;
    /// The last command by then, and the time.
    std::pair<std::uint32_t, Nanoseconds> m_collectedAt;
    std::unique_ptr<Snapshot> m_snapshot;
};

} // namespace kiln::intercept
