#pragma once

#include "measure/sampling.h"
#include "worker/client/worker.h"

namespace kiln {

/// One way to do a job. Those that share a `base` share its buffers and expected results, which a
/// worker makes only once.
struct Candidate {
    std::shared_ptr<const Plan> base;
    Steps steps;
};

/// A worker that tries and times candidates. One that a candidate ends or damages is replaced.
class Station {
public:
    /// `worker`, if given, has the device open.
    explicit Station(DeviceAddress address, std::shared_ptr<Worker> worker = nullptr)
        : m_address(std::move(address)), m_worker(std::move(worker)) {}

    /// Makes the base's buffers, unless the worker has them.
    [[nodiscard]] Outcome<void> load(const std::shared_ptr<const Plan>& base, const Watch& watch);
    /// One whole pass, verified but not summarised.
    [[nodiscard]] Outcome<Pass> tryOut(const Candidate& candidate, const Watch& watch,
                                       Transfers transfers = Transfers::AsPlanned);
    /// Whether the driver builds the plan's programs, which the worker then keeps.
    [[nodiscard]] bool builds(const Plan& plan, const Watch& watch);
    /// It must not outlive the station, or the candidate.
    [[nodiscard]] PassTimer timerFor(const Candidate& candidate, Caches caches, const Watch& watch);
    /// What the last pass left in a buffer.
    [[nodiscard]] Outcome<Bytes> contentsOf(BufferId buffer, const Watch& watch);

    /// Gives up the worker, if there is one.
    [[nodiscard]] std::shared_ptr<Worker> release() { return std::move(m_worker); }

private:
    void replaceIfUnsound();
    template <class Request>
    Outcome<typename Request::Reply> ask(const Candidate& candidate, const Request& request,
                                         const Watch& watch);

    DeviceAddress m_address;
    std::shared_ptr<Worker> m_worker;
    std::shared_ptr<const Plan> m_loaded;
};

} // namespace kiln
