#include "worker/client/pool.h"

#include <fmt/core.h>

namespace kiln {
namespace {

/// `loaded` gets the workers that are left with a driver loaded.
Inventory discoverOn(const Machine& machine, std::map<std::string, std::shared_ptr<Worker>>& loaded,
                     const Watch& watch) {
    const auto drivers = Worker(machine).call(ListDrivers{}, watch);
    if (!drivers)
        return {.problems = drivers.error().diagnostics};

    std::vector<std::future<Outcome<std::vector<Device>>>> answers;
    for (const std::string& library : drivers->libraries) {
        const auto worker = loaded[library] = std::make_shared<Worker>(machine);
        answers.push_back(std::async(std::launch::async,
                                     [=] { return worker->call(LoadDriver{library}, watch); }));
    }
    Inventory inventory;
    for (std::size_t index = 0; index < answers.size(); ++index) {
        const std::string& library = drivers->libraries[index];
        const auto report = [&](Severity severity, std::string_view what) {
            inventory.problems.push_back(
                {severity, Code::Driver, fmt::format("the driver {} {}", library, what)});
            loaded.erase(library);
        };
        const auto devices = answers[index].get();
        if (!devices) {
            for (const Diagnostic& reason : devices.error().diagnostics)
                report(Severity::Warning, "is registered but does not work: " + reason.message);
        } else if (devices->empty()) {
            report(Severity::Note, "found no hardware of its kind.");
        } else {
            inventory.devices.insert(inventory.devices.end(), devices->begin(), devices->end());
        }
    }
    append(inventory.problems, drivers->notes);
    return inventory;
}

} // namespace

std::shared_ptr<Worker> openWorker(const DeviceAddress& address) {
    auto worker = std::make_shared<Worker>(address.machine);
    worker->post(LoadDriver{address.driver});
    worker->post(OpenDevice{address.index, address.cores});
    return worker;
}

Inventory discoverRemote(std::span<const Machine> machines, const std::stop_token& stop) {
    std::vector<std::future<Inventory>> answers;
    for (const Machine& machine : machines) {
        answers.push_back(std::async(std::launch::async, [&] {
            std::map<std::string, std::shared_ptr<Worker>> loaded;
            return discoverOn(machine, loaded, {stop});
        }));
    }
    Inventory all;
    for (std::size_t index = 0; index < machines.size(); ++index) {
        const Machine& machine = machines[index];
        Inventory found = answers[index].get();
        for (Device& device : found.devices) {
            device.address.machine = machine;
            device.name += " @ " + machine.name;
            if (!device.isSimulator())
                all.devices.push_back(std::move(device));
        }
        for (const Diagnostic& problem : found.problems)
            all.problems.push_back({std::max(problem.severity, Severity::Warning), Code::Driver,
                                    machine.name + ": " + problem.message});
    }
    return all;
}

Inventory WorkerPool::discover(const std::stop_token& stop) {
    m_loaded.clear();
    m_working.clear();
    m_spare.reset();
    return discoverOn({}, m_loaded, {stop});
}

std::shared_ptr<Worker> WorkerPool::startWorker(const DeviceAddress& address) {
    std::shared_ptr<Worker> worker =
        address.machine.isRemote() ? nullptr : std::move(m_loaded[address.driver]);
    if (!worker || !worker->isSound())
        return openWorker(address);
    worker->post(OpenDevice{address.index, address.cores});
    return worker;
}

std::shared_ptr<Worker> WorkerPool::workerFor(const DeviceAddress& address) {
    std::shared_ptr<Worker>& worker = m_working[address];
    if (!worker || !worker->isSound()) {
        const bool spareFits = hasSpareFor(address);
        if (spareFits)
            m_warmed = m_spare;
        worker = spareFits ? std::move(m_spare) : startWorker(address);
    }
    return worker;
}

void WorkerPool::keepWarm(const DeviceAddress& address) {
    if (const auto worker = workerFor(address); worker != m_warmed.lock()) {
        worker->post(WarmUp{});
        m_warmed = worker;
    }
    if (!hasSpareFor(address))
        spareFor(address)->post(WarmUp{});
}

bool WorkerPool::hasSpareFor(const DeviceAddress& address) const {
    return m_spare && m_spareAddress == address && m_spare->isSound();
}

std::shared_ptr<Worker> WorkerPool::spareFor(const DeviceAddress& address) {
    if (!hasSpareFor(address)) {
        m_spareAddress = address;
        m_spare = startWorker(address);
    }
    return m_spare;
}

void WorkerPool::dismiss(std::shared_ptr<Worker> worker) {
    m_ending.push_back(
        std::async(std::launch::async, [last = std::move(worker)]() mutable { last.reset(); }));
}

void WorkerPool::waitForQuiet(const std::stop_token& stop) {
    m_ending.clear();
    if (m_spare)
        m_spare->settle(stop);
}

} // namespace kiln
