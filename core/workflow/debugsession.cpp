#include "workflow/debugsession.h"

#include <algorithm>

namespace kiln {

DebugSession::DebugSession(Workbench& bench) : m_bench(bench) {
    connect(&bench, &Workbench::revised, this, [this] {
        if (m_debugger || m_notice)
            end();
    });
    connect(&bench, &Workbench::setupChanged, this, [this] {
        if (!m_bench.setup())
            m_followed = {};
    });
    connect(&bench, &Workbench::recorded, this, &DebugSession::adopt);
}

bool DebugSession::holds(const WorkItem& item) const {
    if (!m_debugger)
        return false;
    const check::Recording& recording = m_debugger->recording();
    return item.launch == recording.launch().number && item.id.size() == recording.group().size() &&
           recording.launch().groupOf(item) == recording.group();
}

void DebugSession::show(const DebugTarget& target) {
    Q_EMIT requested();
    const auto* witness = std::get_if<Witness>(&target);
    const auto* item = witness != nullptr ? &witness->item : std::get_if<WorkItem>(&target);
    if (item == nullptr || !holds(*item))
        return m_bench.record(target);
    if (witness != nullptr)
        return adopt(Recorded{m_debugger->sharedRecording(), *item, *witness});
    act([&](check::Debugger& debugger) {
        debugger.follow(debugger.recording().indexOf(*item));
        return Result<void>();
    });
}

void DebugSession::restart() {
    Q_EMIT requested();
    m_bench.record(m_followed);
}

void DebugSession::end() {
    m_debugger.reset();
    m_notice.reset();
    Q_EMIT changed();
}

void DebugSession::adopt(const Outcome<Recorded>& recorded) {
    if (!recorded) {
        const Diagnostics& reasons = recorded.error().diagnostics;
        const auto reason = std::ranges::find(reasons, Severity::Error, &Diagnostic::severity);
        m_notice = reason != reasons.end() ? std::optional(*reason) : std::nullopt;
        // After an edit, the work-item may be gone.
        m_followed =
            m_debugger || recorded.error().status != Status::Invalid ? m_followed : WorkItem();
        Q_EMIT changed();
        return;
    }
    m_debugger.emplace(recorded->recording, recorded->item);
    act([&](check::Debugger& debugger) -> Result<void> {
        if (recorded->witness && !debugger.show(*recorded->witness))
            return failure(
                debugger.recording().isCutShort()
                    ? "that moment comes later: " + check::recordingCapNotice()
                    : "the work-item did not do that again this time, which points to a race.");
        return {};
    });
}

void DebugSession::act(const std::function<Result<void>(check::Debugger&)>& action) {
    if (!m_debugger)
        return;
    const Result<void> done = action(*m_debugger);
    m_followed = m_debugger->recording().workItem(m_debugger->item());
    m_notice.reset();
    if (!done || m_debugger->recording().isCutShort())
        m_notice = {Severity::Warning, Code::Usage,
                    done ? check::recordingCapNotice() : done.error()};
    Q_EMIT changed();
}

} // namespace kiln
