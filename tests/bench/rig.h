#pragma once

#include "worker/client/pool.h"
#include "workflow/setup.h"

#include <algorithm>

namespace kiln::bench {

/// The device to measure, which `KILN_TEST_DEVICE` chooses, and its workers.
class Rig {
public:
    [[nodiscard]] WorkerPool& pool() { return m_pool; }
    [[nodiscard]] const Device& device() const {
        const char* wanted = std::getenv("KILN_TEST_DEVICE");
        return m_inventory.devices.at(
            chooseDevice(m_inventory.devices, wanted != nullptr ? wanted : "").value());
    }
    /// Null without Oclgrind.
    [[nodiscard]] const Device* simulator() const {
        const auto found = std::ranges::find_if(m_inventory.devices, &Device::isSimulator);
        return found != m_inventory.devices.end() ? &*found : nullptr;
    }
    [[nodiscard]] std::shared_ptr<Setup> load(const std::filesystem::path& file,
                                              const Overrides& overrides = {},
                                              const UnsavedFiles& unsaved = {}) const {
        return std::make_shared<Setup>(
            loadSetup({.file = file, .unsaved = unsaved, .overrides = overrides},
                      {m_inventory.devices, &device()}));
    }

    /// As the IDE has its workers while it waits for the user.
    void warmUp() {
        m_pool.keepWarm(device().address);
        m_pool.workerFor(device().address)->settle({});
        m_pool.waitForQuiet({});
    }

private:
    WorkerPool m_pool;
    Inventory m_inventory = m_pool.discover();
};

} // namespace kiln::bench
