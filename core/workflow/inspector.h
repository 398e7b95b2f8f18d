#pragma once

#include "check/touches.h"
#include "check/warps.h"
#include "workflow/lab.h"

namespace kiln {

/// One group of a launch, recorded.
struct GroupView {
    std::shared_ptr<const check::Recording> recording;
    std::map<const check::Region*, check::Touched> touches;
    check::WarpModel model;
    std::vector<check::WarpSite> sites;
};

/// A buffer or a local array, with what one work-item and its group do to it.
struct TouchedArray {
    std::string title;
    std::string summary;
    /// Rows first; empty if it is not known.
    Extent shape;
    check::Touched own;
    check::Touched group;
};

/// Surveys the first launch of one of the lab's kernels, and records the group that the user points
/// at. It runs only what the lab is armed for.
class Inspector : public QObject {
    Q_OBJECT
public:
    Inspector(Workbench& bench, Lab& lab);
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector() override { m_stop.request_stop(); }

    void setWatched(bool watched);
    void chooseKernel(const std::string& name);
    void setModel(check::WarpModel model);
    /// By its position in the launch.
    void point(std::uint64_t item);

    /// Null if the lab has no set-up that can run.
    [[nodiscard]] const Launch* launch() const;
    /// With the driver's local size, once that is known.
    [[nodiscard]] check::Launched launched() const;
    [[nodiscard]] std::uint64_t item() const { return m_item; }
    /// These two are null until they are there, and `obstacle` says why they are not.
    [[nodiscard]] const std::shared_ptr<const check::Survey>& survey() const { return m_survey; }
    [[nodiscard]] const std::shared_ptr<const GroupView>& group() const { return m_group; }
    [[nodiscard]] std::string obstacle() const;
    /// Empty unless `holdsItem`.
    [[nodiscard]] std::vector<TouchedArray> touchedArrays() const;
    /// Whether `group` is that of the item.
    [[nodiscard]] bool holdsItem() const;
    [[nodiscard]] bool isIdle() const { return !m_busy; }

Q_SIGNALS:
    void changed();

private:
    struct Answer {
        Outcome<std::shared_ptr<const GroupView>> group;
        std::shared_ptr<const check::Survey> survey;
    };

    void restart();
    void ask();
    /// On the thread.
    Answer look(const std::shared_ptr<const Setup>& setup, const Device& device,
                const check::Focus& focus, check::WarpModel model, const Watch& watch);

    Workbench& m_bench;
    Lab& m_lab;
    bool m_watched = false;
    bool m_busy = false;
    std::string m_kernel;
    check::WarpModel m_model;
    std::uint64_t m_item = 0;
    std::shared_ptr<const Setup> m_setup;
    std::shared_ptr<const check::Survey> m_survey;
    std::shared_ptr<const GroupView> m_group;
    std::string m_failure;
    std::uint64_t m_round = 0;
    std::stop_source m_stop;

    /// The thread's own.
    std::shared_ptr<Worker> m_worker;
    DeviceAddress m_address;
    std::shared_ptr<const Setup> m_instrumented;
    std::shared_ptr<const check::Instrumented> m_program;
    Background m_thread;
};

} // namespace kiln
