#pragma once

#include "worker/client/worker.h"

#include <future>
#include <map>

namespace kiln {

/// A new worker with the device open, which any thread may ask for.
[[nodiscard]] std::shared_ptr<Worker> openWorker(const DeviceAddress& address);

/// The devices of other machines, each named `DEVICE @ MACHINE`.
[[nodiscard]] Inventory discoverRemote(std::span<const Machine> machines,
                                       const std::stop_token& stop = {});

/// The workers of one client: one per device in use, and a warm spare. It belongs to one thread
/// at a time.
class WorkerPool {
public:
    /// Ends every worker, and asks each registered driver for its devices in a process of its own.
    [[nodiscard]] Inventory discover(const std::stop_token& stop = {});

    /// The device's worker. One that has died or been retired is replaced, by the spare if it can
    /// be.
    [[nodiscard]] std::shared_ptr<Worker> workerFor(const DeviceAddress& address);

    /// Has the device's worker load its compiler, and a spare stand ready. It returns at once.
    void keepWarm(const DeviceAddress& address);

    /// A second worker for the device. Checks run there, which leaves the first one's buffers
    /// alone.
    [[nodiscard]] std::shared_ptr<Worker> spareFor(const DeviceAddress& address);

    /// Lets go of a worker without waiting for its end, which on a GPU takes tenths of a second.
    void dismiss(std::shared_ptr<Worker> worker);

    /// Waits until the spare is warm and the dismissed have ended, so that they take no core from
    /// what is timed next.
    void waitForQuiet(const std::stop_token& stop);

private:
    std::shared_ptr<Worker> startWorker(const DeviceAddress& address);
    [[nodiscard]] bool hasSpareFor(const DeviceAddress& address) const;

    /// Workers that discovery left with their driver loaded.
    std::map<std::string, std::shared_ptr<Worker>> m_loaded;
    std::map<DeviceAddress, std::shared_ptr<Worker>> m_working;
    /// The working one that last loaded its compiler.
    std::weak_ptr<Worker> m_warmed;
    DeviceAddress m_spareAddress;
    std::shared_ptr<Worker> m_spare;
    std::vector<std::future<void>> m_ending;
};

} // namespace kiln
