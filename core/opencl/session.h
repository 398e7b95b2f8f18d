#pragma once

#include "opencl/executor.h"
#include "opencl/residence.h"

namespace kiln {

/// A buffer on both sides.
struct Slot {
    DeviceMemory device;
    HostMemory start;
    HostMemory result; ///< Empty unless a command changes the buffer.
    std::vector<Summary> startSummaries;

    [[nodiscard]] ByteView latest() const {
        return result.bytes().empty() ? start.bytes() : result.bytes();
    }
};

/// A context, and the plan that it has loaded: programs, queues and buffers. Loading the next plan
/// keeps whatever the two share, so that an edit to a kernel refills nothing.
class Session {
public:
    /// `devices` are positions among the driver's; the first is the one that the user chose.
    /// `prelude` goes before every program.
    Session(std::vector<std::uint32_t> devices, std::string_view prelude);

    [[nodiscard]] const std::vector<std::uint32_t>& devices() const { return m_devices; }
    [[nodiscard]] ProgramCache& cache() { return m_cache; }

    [[nodiscard]] Outcome<void> load(const Plan& plan, Programs programs,
                                     const StageListener& onStage);

    /// Puts other steps in place of the plan's, and keeps its buffers and expected results.
    [[nodiscard]] Outcome<void> adopt(const Steps& steps);
    void uploadAll();
    /// Gives a buffer its starting contents, off the record and without waiting.
    void restore(BufferId buffer);
    /// Expects of other steps what the last pass has left, where the plan asks for that.
    void adoptOwnResults();
    /// Remembers on the device the results of the last pass, which have met all expectations.
    void keepResults();
    /// Whether the last pass left just the results that were kept.
    [[nodiscard]] bool holdsKeptResults();
    /// Builds the programs that Kiln itself launches for most plans.
    void buildOwnPrograms();
    /// Goes through more memory than any cache holds.
    void evictCaches();

    [[nodiscard]] const std::vector<Footprint>& footprints() const { return m_footprints; }
    [[nodiscard]] const Plan& plan() const { return m_plan; }
    [[nodiscard]] const Programs& programs() const { return m_programs; }
    /// One per queue of the plan.
    [[nodiscard]] const std::vector<cl::CommandQueue>& queues() const { return m_queues; }
    /// For Kiln's own commands, which are not on the timeline.
    [[nodiscard]] const cl::CommandQueue& housekeeping() const { return m_housekeeping; }
    [[nodiscard]] std::vector<Slot>& slots() { return m_slots; }
    [[nodiscard]] const std::vector<Slot>& slots() const { return m_slots; }
    /// Which slot's device memory each buffer's name stood for at the end of the last pass.
    [[nodiscard]] const std::vector<BufferId>& holders() const { return m_holders; }
    void setHolders(std::vector<BufferId> holders) { m_holders = std::move(holders); }
    /// One per expectation.
    [[nodiscard]] const std::vector<HostMemory>& expected() const { return m_expected; }

    /// Gives the memory behind a `BufferArgument` or a `ResultArgument`.
    using MemoryOf = std::function<cl::Memory(const Argument&)>;
    /// The launch's kernel, with its arguments set.
    cl::Kernel& bind(const Launch& launch, const MemoryOf& memoryOf);

private:
    void createQueues();
    [[nodiscard]] Outcome<void> checkSteps();
    [[nodiscard]] Outcome<void> checkResources(const Launch& launch,
                                               const cl::Kernel& kernel) const;

    // contents.cpp
    [[nodiscard]] Outcome<void> loadContents(const Plan& previous, const StageListener& onStage);
    [[nodiscard]] Outcome<void> make(const Contents& contents, const Buffer& buffer,
                                     MutableBytes target, const StageListener& onStage);
    [[nodiscard]] Outcome<void> make(const Recipe& recipe, const Buffer& buffer,
                                     MutableBytes target, const StageListener& onStage);
    [[nodiscard]] Outcome<void> compute(const Launch& launch, const Buffer& buffer,
                                        MutableBytes target, const StageListener& onStage);

    std::vector<std::uint32_t> m_devices;
    cl::Context m_context;
    ProgramCache m_cache;
    cl::CommandQueue m_housekeeping;
    Plan m_plan;
    Programs m_programs;
    std::vector<cl::CommandQueue> m_queues;
    std::vector<Slot> m_slots;
    std::vector<BufferId> m_holders;
    std::vector<Footprint> m_footprints;
    /// The program that the contents were computed with, if other steps have been adopted since.
    std::optional<ProgramSource> m_ownProgram;
    cl::Buffer m_evictor;
    std::optional<Residence> m_residence;
    std::shared_ptr<BuiltProgram> m_comparer;
    std::vector<HostMemory> m_expected;
    std::vector<std::pair<Sampler, cl::Sampler>> m_samplers;
};

void enqueueLaunch(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                   const LaunchShape& shape, DeviceMemory::Order order);

} // namespace kiln
