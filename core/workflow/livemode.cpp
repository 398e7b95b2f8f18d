#include "workflow/livemode.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

LiveMode::LiveMode(Workbench& bench) : m_bench(bench) {
    connect(&bench.workspace(), &Workspace::textChanged, this, [this] {
        m_edited = true;
        // A run that never ends would keep the next from being built.
        if (m_bench.isLive() && m_bench.stage())
            m_bench.stop();
    });
    connect(&bench, &Workbench::setupChanged, this,
            [this] { m_edited = m_edited && m_bench.setup(); });
    connect(&bench, &Workbench::runStarted, this, [this] {
        m_edited = false;
        if (!m_bench.isLive())
            setNotice({});
    });
    connect(&bench, &Workbench::reportChanged, this, [this] {
        if (const auto& report = m_bench.report(); report && report->firstPass && !m_bench.isLive())
            m_tried = {report->device, report->setup->plan.programs.front()};
    });
    connect(&bench, &Workbench::compiledAhead, this, &LiveMode::runIfClean);
}

void LiveMode::setOn(bool on) {
    m_on = on;
    m_edited = false;
    setNotice({});
}

void LiveMode::setNotice(std::string notice) {
    if (const std::string before = std::exchange(m_notice, std::move(notice)); before != m_notice)
        Q_EMIT noticeChanged();
}

void LiveMode::runIfClean() {
    if (!m_on || !m_edited || m_bench.stage() || !m_bench.setup()->hasProgram() ||
        hasErrors(m_bench.problems()))
        return;
    const Device& selected = *m_bench.device();
    if (selected.type == DeviceType::Cpu || selected.isSimulator() || m_trustsAnyDevice ||
        m_tried == std::pair(selected.name, m_bench.setup()->plan.programs.front())) {
        setNotice({});
        return m_bench.runLive(selected);
    }
    const std::vector<Device>& devices = m_bench.inventory()->devices;
    const auto cpu = std::ranges::find_if(devices, [](const Device& device) {
        return device.type == DeviceType::Cpu && !device.isSimulator();
    });
    setNotice(fmt::format("live mode runs new code only on a CPU{}. Press F5 to run it on {}.",
                          cpu != devices.end() ? ", here " + cpu->name : ", and there is none",
                          selected.name));
    if (cpu != devices.end())
        m_bench.runLive(*cpu);
}

} // namespace kiln
