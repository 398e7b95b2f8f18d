#include "measure/station.h"

#include "worker/client/pool.h"

namespace kiln {

void Station::replaceIfUnsound() {
    if (!m_worker || !m_worker->isSound()) {
        m_worker = openWorker(m_address);
        m_loaded.reset();
    }
}

Outcome<void> Station::load(const std::shared_ptr<const Plan>& base, const Watch& watch) {
    replaceIfUnsound();
    if (m_loaded == base)
        return {};
    m_loaded.reset();
    return m_worker->call(LoadPlan{*base}, watch).map([&](Done) { m_loaded = base; });
}

template <class Request>
Outcome<typename Request::Reply> Station::ask(const Candidate& candidate, const Request& request,
                                              const Watch& watch) {
    auto reply =
        load(candidate.base, watch).and_then([&] { return m_worker->call(request, watch); });
    // After an error of the device, its context cannot be trusted.
    if (!reply && reply.error().status == Status::Crash)
        m_worker->retire();
    return reply;
}

Outcome<Pass> Station::tryOut(const Candidate& candidate, const Watch& watch, Transfers transfers) {
    auto pass = ask(candidate, TrySteps{candidate.steps, transfers}, watch);
    if (pass && !pass->overruns.empty())
        m_worker->retire();
    return pass;
}

bool Station::builds(const Plan& plan, const Watch& watch) {
    replaceIfUnsound();
    return m_worker->call(BuildPlan{plan}, watch).has_value();
}

PassTimer Station::timerFor(const Candidate& candidate, Caches caches, const Watch& watch) {
    return [this, &candidate, caches, watch](std::uint32_t passes) {
        return ask(candidate, TimePasses{passes, caches, candidate.steps}, watch);
    };
}

Outcome<Bytes> Station::contentsOf(BufferId buffer, const Watch& watch) {
    return m_worker->call(BytesQuery{buffer, {{0, m_loaded->buffers[buffer].bytes()}}}, watch);
}

} // namespace kiln
