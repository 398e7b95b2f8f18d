#pragma once

#include "project/knobs.h"
#include "workflow/candidates.h"

#include <mutex>

// What a slider does, without the window. All calls block.
namespace kiln {

/// A project on one device, at any settings of its knobs. Any thread may use it.
class Positions {
public:
    Positions(std::shared_ptr<const Setup> setup, std::vector<Knob> knobs,
              std::vector<Device> inventory, Device device);

    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] std::shared_ptr<const Setup> setupAt(const Settings& settings);

    /// Has `helper` put into the driver's cache all that a launch will need. It runs nothing.
    void compile(const Settings& settings, std::shared_ptr<Worker>& helper, const Watch& watch);
    /// Has the station take the programs from that cache. It runs nothing.
    void adopt(const Settings& settings, Station& station, const Watch& watch);
    /// One verified pass, with its time. Without expectations, another local size must give the
    /// results of the project's own.
    [[nodiscard]] Measurement tryOut(const Settings& settings, Station& station,
                                     const Watch& watch);
    /// Adds a few milliseconds' worth of passes to those of `result`.
    void timeFurther(const Settings& settings, Station& station, const Watch& watch,
                     Measurement& result);

private:
    [[nodiscard]] Outcome<Candidate> candidateAt(const Settings& settings);

    std::shared_ptr<const Setup> m_setup;
    std::vector<Knob> m_knobs;
    std::vector<Device> m_inventory;
    Device m_device;
    std::mutex m_mutex;
    std::map<Settings, std::shared_ptr<const Setup>> m_setups;
    std::map<Settings, Yardstick> m_yardsticks;
};

/// Whether a result has had all the passes that a slider gives it.
[[nodiscard]] bool isTimedEnough(const Measurement& result);

/// Every value of the knob with this name, or of the first, on each device.
[[nodiscard]] Study slide(const std::shared_ptr<const Setup>& setup, const std::string& knob,
                          std::span<const Device> devices, const std::vector<Device>& inventory,
                          const StudyControl& control);

} // namespace kiln
