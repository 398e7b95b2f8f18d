#include "support/ondevice.h"

#include "data/text.h"

#include <fmt/core.h>

namespace kiln::test {

std::string messagesOf(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& each : diagnostics)
        text += fmt::format("{}:{}: {}\n",
                            std::filesystem::path(each.location.file).filename().string(),
                            each.location.line, each.message);
    return text;
}

const Device& OnDevice::device() {
    if (m_inventory.devices.empty())
        m_inventory = m_pool.discover();
    const char* wanted = std::getenv("KILN_TEST_DEVICE");
    return m_inventory.devices.at(
        chooseDevice(m_inventory.devices, wanted != nullptr ? wanted : "").value());
}

const Device* OnDevice::simulator() {
    std::ignore = device();
    const auto found = std::ranges::find_if(m_inventory.devices, &Device::isSimulator);
    return found != m_inventory.devices.end() ? &*found : nullptr;
}

kiln::Setup OnDevice::load(std::string_view source, std::string_view project,
                           const Overrides& overrides) {
    std::filesystem::remove(m_files / "k.kiln.toml");
    if (!project.empty())
        m_files.write("k.kiln.toml", fmt::format("sources = [\"k.cl\"]\n{}", project));
    return loadFile(m_files.write("k.cl", source), overrides);
}

kiln::Setup OnDevice::loadFile(const std::filesystem::path& file, const Overrides& overrides) {
    const Device& chosen = device();
    return loadSetup({.file = file, .overrides = overrides}, {m_inventory.devices, &chosen});
}

RunReport OnDevice::run(std::string_view source, std::string_view project,
                        const RunControl& control) {
    return run(load(source, project), control);
}

RunReport OnDevice::run(kiln::Setup setup, const RunControl& control) {
    return kiln::run(std::make_shared<kiln::Setup>(std::move(setup)), device(), m_pool, control);
}

CheckReport OnDevice::check(std::string_view source, std::string_view project,
                            const CheckRequest& request) {
    return check(load(source, project), request);
}

CheckReport OnDevice::check(const kiln::Setup& setup, const CheckRequest& request) {
    return checkSetup(std::make_shared<kiln::Setup>(setup), device(), m_pool, request, {});
}

Page OnDevice::pageOf(const RunReport& report, const std::string& buffer) {
    const auto& buffers = report.setup->plan.buffers;
    if (!report.worker)
        throw std::runtime_error(messagesOf(report.diagnostics));
    return report.worker
        ->call(PageQuery{static_cast<BufferId>(findNamed(buffers, buffer) - buffers.data()), 0,
                         UINT32_MAX},
               {})
        .value();
}

} // namespace kiln::test
