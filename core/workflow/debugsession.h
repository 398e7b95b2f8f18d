#pragma once

#include "check/debugger.h"
#include "workflow/workbench.h"

namespace kiln {

/// The IDE's debugger: a recording of the active project as it is now, and a place in it. An edit
/// ends it.
class DebugSession : public QObject {
    Q_OBJECT
public:
    explicit DebugSession(Workbench& bench);

    /// Goes to the target, recording its group first unless that is the one in hand.
    void show(const DebugTarget& target);
    /// Records afresh the work-item that was followed last.
    void restart();
    void end();

    /// Null while there is no recording.
    [[nodiscard]] const check::Debugger* debugger() const {
        return m_debugger ? &*m_debugger : nullptr;
    }
    /// Why there is none, or what there is to say about the one in hand.
    [[nodiscard]] const std::optional<Diagnostic>& notice() const { return m_notice; }

    /// Does nothing while there is no recording.
    void act(const std::function<Result<void>(check::Debugger&)>& action);

Q_SIGNALS:
    /// A target was asked for, which the user will want to see.
    void requested();
    void changed();

private:
    void adopt(const Outcome<Recorded>& recorded);
    [[nodiscard]] bool holds(const WorkItem& item) const;

    Workbench& m_bench;
    std::optional<check::Debugger> m_debugger;
    std::optional<Diagnostic> m_notice;
    WorkItem m_followed;
};

} // namespace kiln
