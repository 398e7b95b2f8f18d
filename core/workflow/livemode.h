#pragma once

#include "workflow/workbench.h"

namespace kiln {

/// Runs the active project after each edit that builds. Half-typed code may loop for ever, which
/// freezes a GPU's display, so by default only a CPU runs code that the user has not run.
class LiveMode : public QObject {
    Q_OBJECT
public:
    explicit LiveMode(Workbench& bench);

    void setOn(bool on);
    void setTrustsAnyDevice(bool trusts) { m_trustsAnyDevice = trusts; }
    /// Why the last edit did not run on the selected device; empty if it did.
    [[nodiscard]] const std::string& notice() const { return m_notice; }

Q_SIGNALS:
    void noticeChanged();

private:
    void runIfClean();
    void setNotice(std::string notice);

    Workbench& m_bench;
    bool m_on = false;
    bool m_trustsAnyDevice = false;
    /// Whether the active project has been edited since it was opened or run.
    bool m_edited = false;
    /// The device and the program of the user's last own run that came to an end.
    std::pair<std::string, ProgramSource> m_tried;
    std::string m_notice;
};

} // namespace kiln
