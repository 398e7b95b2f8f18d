#include "workflow/studies.h"

#include "workflow/history.h"

namespace kiln {
namespace {

template <class Request>
Request onDevicesOf(const Workbench::JobContext& job, Request request) {
    std::erase_if(request.devices,
                  [&](const Device& device) { return device.address == job.device.address; });
    request.devices.insert(request.devices.begin(), job.device);
    request.inventory = job.inventory->devices;
    return request;
}

/// Each report copies all results, so they come no faster than they can be read.
template <class Show>
StudyControl reportingTo(const Workbench::JobContext& job, const Show& show) {
    using Clock = std::chrono::steady_clock;
    return {job.control.watch, [show, last = Clock::time_point()](const Study& study) mutable {
                if (Clock::now() - last < std::chrono::microseconds(100 * study.results.size()))
                    return;
                show(study);
                last = Clock::now();
            }};
}

} // namespace

Studies::Studies(Workbench& bench) : m_bench(bench) {
    for (const auto signal : {&Workbench::revised, &Workbench::setupChanged})
        connect(&bench, signal, this, &Studies::changed);
    connect(&bench, &Workbench::jobDropped, this, [this] {
        Results& results = m_results[m_bench.projectFile()];
        results.explanation.underWay = false;
        for (Kept<Study>* kept : {&results.comparison, &results.tuning}) {
            if (!std::exchange(kept->underWay, false) || !kept->value)
                continue;
            Study stopped = *kept->value;
            stopped.status = Status::Stopped;
            kept->value = std::make_shared<const Study>(std::move(stopped));
        }
        Q_EMIT changed();
    });
}

bool Studies::isAsItStands(const RunRecord* subject) const {
    if (subject == nullptr || !m_bench.isSetupCurrent())
        return false;
    const RunRecord present = recordOf(*m_bench.setup(), "", "", {});
    return present.files == subject->files && present.setup == subject->setup;
}

template <class Value, class Work>
void Studies::start(Kept<Value> Results::* place, const Work& work) {
    m_bench.measure([=, this, project = m_bench.projectFile()](const Workbench::JobContext& job) {
        const auto subject =
            std::make_shared<const RunRecord>(recordOf(*job.setup, job.device.name, "", {}));
        const auto keep = [&](std::shared_ptr<const Value> value, bool underWay) {
            job.post([this, project, place,
                      kept = Kept<Value>{std::move(value), subject, job.revision, underWay}] {
                m_results[project].*place = kept;
                Q_EMIT changed();
            });
        };
        keep(nullptr, true);
        keep(std::make_shared<const Value>(work(
                 job, [&](const Value& soFar) { keep(std::make_shared<Value>(soFar), true); })),
             false);
    });
}

void Studies::compare(const CompareRequest& request) {
    Q_EMIT comparisonRequested();
    start(&Results::comparison, [request](const Workbench::JobContext& job, const auto& show) {
        return kiln::compare(*job.setup, onDevicesOf(job, request), *job.pool,
                             reportingTo(job, show));
    });
}

void Studies::tune(const TuneRequest& request) {
    start(&Results::tuning, [request](const Workbench::JobContext& job, const auto& show) {
        return kiln::tune(job.setup, onDevicesOf(job, request), *job.pool, reportingTo(job, show));
    });
}

void Studies::explain(Caches caches) {
    start(&Results::explanation, [caches](const Workbench::JobContext& job, const auto& /*show*/) {
        return kiln::explain(job.setup, job.device, caches, *job.pool, job.control.watch);
    });
}

} // namespace kiln
