#include "workflow/compare.h"

#include "data/text.h"
#include "project/space.h"
#include "workflow/history.h"
#include "workflow/recordings.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

namespace kiln {
namespace {

using namespace std::chrono_literals;

/// Transfers are the median of this many whole passes, after the first.
constexpr std::size_t transferPasses = 3;
constexpr Nanoseconds leastBudgetForASize = 150ms;
constexpr std::string_view currentVersion = "current";

/// A variant, as a project and the texts that its sources have.
struct Version {
    std::string name;
    Result<Project> project;
    UnsavedFiles texts;
    /// Null unless it is one of the project's.
    const Variant* variant = nullptr;
};

/// Whether a shape follows a parameter, if only through others.
bool follows(const Expressions& shape, const std::string& name, const Project& project) {
    std::vector<std::string> names;
    for (const Expression& size : shape)
        std::ranges::copy(namesIn(size.text), std::back_inserter(names));
    for (std::size_t next = 0; next < names.size(); ++next) {
        if (const Parameter* parameter = findNamed(project.parameters, names[next]))
            std::ranges::copy_if(
                namesIn(parameter->value.text), std::back_inserter(names),
                [&](const auto& each) { return std::ranges::count(names, each) == 0; });
    }
    return std::ranges::count(names, name) > 0;
}

/// Times for problems of other sizes would say nothing of the kernels.
Project atSizesOf(const Setup& setup, Project baseline) {
    const Project& own = setup.project;
    for (Parameter& parameter : baseline.parameters) {
        bool isSize = setup.parameters.contains(parameter.name) &&
                      std::ranges::any_of(own.buffers, [&](const BufferSpec& buffer) {
                          return follows(buffer.shape, parameter.name, own);
                      });
        forEachLaunch(own.steps, [&](const LaunchStep& launch, const FieldPath&) {
            isSize = isSize && !follows(launch.local, parameter.name, own);
        });
        if (isSize && parameter.sweep.empty() && namesIn(parameter.value.text).empty())
            parameter.value = {toText(setup.parameters.at(parameter.name))};
    }
    return baseline;
}

std::vector<Version> versionsOf(const Setup& setup, const CompareRequest& request) {
    std::vector<Version> versions;
    if (const auto& baseline = request.baseline) {
        const auto project =
            readProject(baseline->setup)
                .map(std::bind_front(atSizesOf, std::cref(setup)))
                .map_error([](const Diagnostics& problems) { return problems.front().message; });
        return {{"baseline", project, textsOf(*baseline, setup.projectFile)},
                {std::string(currentVersion), setup.project}};
    }
    versions.reserve(request.kernels.size());
    for (const std::string& kernel : request.kernels)
        versions.push_back({kernel, withVariant(setup.project, {.launch = {kernel}})});
    if (!versions.empty())
        return versions;
    versions.push_back({"default", setup.project});
    if (request.byCores)
        return versions;
    for (const Variant& variant : setup.project.variants) {
        Result<Project> project = withVariant(setup.project, variant);
        if (request.sizes && findNamed(variant.parameters, request.sizes->name) != nullptr)
            project = failure(
                fmt::format("it sets `{}`, over which the comparison runs.", request.sizes->name));
        versions.push_back({variant.name, std::move(project), {}, &variant});
    }
    return versions;
}

/// A launch follows its kernel's signature, so it would drop such an argument in silence.
std::optional<std::string> strayArgumentOf(const Variant& variant, const Setup& derived) {
    std::optional<std::string> stray;
    forEachLaunch(derived.project.steps, [&](const LaunchStep& launch, const FieldPath&) {
        for (const ArgumentSpec& argument : variant.launch.arguments) {
            if (findNamed(launch.arguments, argument.name) == nullptr)
                stray = fmt::format("`{}` has no argument `{}`.", launch.kernel, argument.name);
        }
    });
    return stray;
}

struct TransferTimes {
    std::vector<Nanoseconds> uploads;
    std::vector<Nanoseconds> downloads;
};

/// The kind and size of each transfer of a pass.
using Moves = std::vector<std::pair<EventKind, std::uint64_t>>;

Moves movesOf(const Timeline& timeline) {
    Moves moves;
    for (const Event& event : timeline.events) {
        if (event.what->kind != EventKind::Kernel)
            moves.emplace_back(event.what->kind, event.what->bytes);
    }
    return moves;
}

class Comparing {
public:
    Comparing(const Setup& setup, const CompareRequest& request, WorkerPool& pool,
              const StudyControl& control, Study& study)
        : m_setup(setup),
          m_request(request),
          m_pool(pool),
          m_control(control),
          m_study(study),
          m_versions(versionsOf(setup, request)),
          m_devices(request.devices) {}

    void go() {
        if (m_request.byCores)
            splitDevice();
        const std::size_t sizes = m_request.sizes ? m_request.sizes->values.size() : 1;
        m_study.planned = sizes * m_versions.size() * m_devices.size();
        m_rule.budget = std::max<Nanoseconds>(m_request.budget / sizes,
                                              std::min(m_request.budget, leastBudgetForASize));
        for (std::size_t size = 0; size < sizes && !m_control.watch.stop.stop_requested(); ++size) {
            m_control.onProgress(m_study);
            measure(m_request.sizes ? std::optional(size) : std::nullopt);
        }
    }

private:
    struct Entrant {
        Measurement result;
        Candidate candidate;
        Station* station = nullptr;
        TransferTimes* transfers = nullptr;
    };

    void splitDevice() {
        const Device whole = m_devices.front();
        m_devices.clear();
        m_study.axes = {{"cores"}};
        for (std::uint64_t cores = 1; cores < 2 * whole.computeUnits; cores *= 2) {
            m_devices.emplace_back(whole).address.cores = cores < whole.computeUnits ? cores : 0;
            m_study.axes.front().values.emplace_back(Integer{std::min(cores, whole.computeUnits)});
        }
    }

    /// One worker for each device and set of buffers, so that taking turns never refills any.
    Station& stationFor(const DeviceAddress& address, const Candidate& candidate,
                        std::map<DeviceAddress, std::vector<const Plan*>>& bases) {
        std::vector<const Plan*>& known = bases[address];
        if (std::ranges::count(known, candidate.base.get()) == 0)
            known.push_back(candidate.base.get());
        const std::pair key(address,
                            std::ranges::find(known, candidate.base.get()) - known.begin());
        if (!m_stations.contains(key))
            m_stations.try_emplace(
                key, address,
                m_stations.empty() && address.cores == 0 ? m_pool.spareFor(address) : nullptr);
        return m_stations.at(key);
    }

    Outcome<std::shared_ptr<const Setup>> setupOf(const Version& version, const Device& device,
                                                  std::optional<std::size_t> size) const {
        if (!version.project)
            return fail(Status::Invalid, Code::Project, version.project.error());
        Project project = *version.project;
        if (Parameter* parameter =
                size ? findNamed(project.parameters, m_request.sizes->name) : nullptr)
            parameter->value = {toText(m_request.sizes->values[*size])};
        auto derived = std::make_shared<const Setup>(deriveSetup(
            m_setup, std::move(project), {m_request.inventory, &device}, version.texts));
        if (const auto stray = version.variant != nullptr
                                   ? strayArgumentOf(*version.variant, *derived)
                                   : std::nullopt)
            return fail(Status::Invalid, Code::Project, *stray);
        return derived;
    }

    /// Entrants that move the same data share its times, or chance would rank them.
    void noteTransfers(Entrant& entrant, const Timeline& pass) {
        entrant.transfers = &m_transfers[{entrant.station, movesOf(pass)}];
        const Nanoseconds upload = pass.uploadTime();
        entrant.transfers->uploads.push_back(upload);
        entrant.transfers->downloads.push_back(pass.transferTime() - upload);
    }

    /// Makes the first pass, against which the transfers and later entrants are then measured.
    void enter(Entrant& entrant, const std::shared_ptr<const Setup>& setup, const Device& device,
               std::optional<Yardstick>& yardstick,
               std::map<DeviceAddress, std::vector<const Plan*>>& bases) {
        const Watch& watch = m_control.watch;
        // A baseline may rightly compute something else, so each is held to its own expectations.
        Yardstick own(setup);
        const auto candidate =
            (yardstick && !m_request.baseline ? *yardstick : own).candidateFor(*setup);
        if (!candidate)
            return noteFailure(candidate.error(), entrant.result);
        entrant.candidate = *candidate;
        if (yardstick && m_request.baseline &&
            setup->plan.buffers == yardstick->setup().plan.buffers &&
            setup->plan.expectations == yardstick->setup().plan.expectations)
            entrant.candidate.base = yardstick->candidateFor(yardstick->setup())->base;
        entrant.station = &stationFor(device.address, entrant.candidate, bases);
        for (std::size_t round = 0; round <= transferPasses && entrant.result.status == Status::Ok;
             ++round) {
            const auto pass = entrant.station->tryOut(entrant.candidate, watch);
            judge(pass, entrant.candidate, entrant.result);
            if (!pass)
                return;
            const bool isLong = pass->timeline.total(EventKind::Kernel) > m_rule.budget;
            if (round > 0 || isLong)
                noteTransfers(entrant, pass->timeline);
            if (isLong)
                break;
        }
        if (yardstick || entrant.result.status != Status::Ok)
            return;
        if (own.needsResults() && !m_request.baseline && m_study.planned > 1 &&
            own.adoptResults(*entrant.station, watch)) {
            entrant.candidate = own.candidateFor(*setup).value();
            bases[device.address].back() = entrant.candidate.base.get();
        }
        yardstick = own;
    }

    void measure(std::optional<std::size_t> size) {
        std::list<Entrant> entrants;
        std::optional<Yardstick> yardstick;
        std::map<DeviceAddress, std::vector<const Plan*>> bases;
        std::vector<PassTimer> timers;
        m_transfers.clear();
        for (const Device& device : m_devices) {
            for (const Version& version : m_versions) {
                Entrant& entrant = entrants.emplace_back(Entrant{{version.name, device.name}});
                if (size || m_request.byCores)
                    entrant.result.position = {size.value_or(&device - m_devices.data())};
                if (const auto setup = setupOf(version, device, size)) {
                    entrant.result.parameters = (*setup)->parameters;
                    entrant.result.identity = m_request.byCores || m_request.caches == Caches::Cold
                                                  ? 0
                                                  : identityOf(**setup);
                    enter(entrant, *setup, device, yardstick, bases);
                } else {
                    noteFailure(setup.error(), entrant.result);
                }
                if (m_control.watch.stop.stop_requested())
                    return;
                if (entrant.result.status == Status::Ok)
                    timers.push_back(entrant.station->timerFor(entrant.candidate, m_request.caches,
                                                               m_control.watch));
            }
        }
        addResults(entrants, sampleInTurns(timers, m_rule));
    }

    /// `sampled` is for those entrants that have not failed.
    void addResults(std::list<Entrant>& entrants, const std::vector<Sampled>& sampled) {
        auto next = sampled.begin();
        for (Entrant& entrant : entrants) {
            Measurement& result = entrant.result;
            if (const Sampled* own = result.status == Status::Ok ? &*next++ : nullptr;
                own != nullptr && own->timing)
                std::tie(result.timing, result.relative) = std::pair(*own->timing, own->relative);
            else if (own != nullptr)
                noteFailure(own->timing.error(), result);
            if (entrant.transfers != nullptr) {
                result.upload = summarize(Samples{entrant.transfers->uploads}).median;
                result.download = summarize(Samples{entrant.transfers->downloads}).median;
            }
            if (result.status != Status::Stopped)
                m_study.results.push_back(std::move(result));
        }
    }

    const Setup& m_setup;
    const CompareRequest& m_request;
    WorkerPool& m_pool;
    const StudyControl& m_control;
    Study& m_study;
    std::vector<Version> m_versions;
    std::vector<Device> m_devices;
    SamplingRule m_rule;
    std::map<std::pair<DeviceAddress, std::ptrdiff_t>, Station> m_stations;
    std::map<std::pair<const Station*, Moves>, TransferTimes> m_transfers;
};

std::optional<Failure> refusalOf(const Setup& setup, const CompareRequest& request) {
    if (const auto obstacle = obstacleTo(setup))
        return obstacle;
    const auto refuse = [](std::string message) {
        return fail(Status::Invalid, Code::Usage, std::move(message)).value();
    };
    if (request.sizes && findNamed(setup.project.parameters, request.sizes->name) == nullptr)
        return refuse(
            fmt::format("there is no parameter `{}`.{}", request.sizes->name,
                        suggestName(request.sizes->name, namesOf(setup.project.parameters))));
    for (const BufferSpec& buffer : setup.project.buffers) {
        if (request.sizes && std::holds_alternative<FileFill>(buffer.fill.whole) &&
            follows(buffer.shape, request.sizes->name, setup.project))
            return refuse(
                fmt::format("`{}` is filled from a file, which has only one size. Fill it "
                            "otherwise to compare over `{}`.",
                            buffer.name, request.sizes->name));
    }
    for (const std::string& kernel : request.kernels) {
        if (findNamed(setup.analysis.kernels, kernel) == nullptr)
            return refuse(fmt::format("the sources have no kernel `{}`.{}", kernel,
                                      suggestName(kernel, namesOf(setup.analysis.kernels))));
    }
    if (request.byCores && request.devices.front().type != DeviceType::Cpu)
        return refuse("only a CPU can be split by cores.");
    return std::nullopt;
}

bool isRegression(const Measurement& result, const CompareRequest& request) {
    return request.baseline && result.variant == currentVersion && result.relative &&
           result.relative->verdict == Speed::Slower &&
           result.relative->high <= 1 / (1 + request.tolerance);
}

void conclude(Study& study, const CompareRequest& request) {
    bool warned = false;
    for (const Measurement& result : study.results) {
        const std::string name =
            study.nameOf(result) + (result.position.empty() ? "" : ", " + study.settingsOf(result));
        study.status = std::min(study.status, result.status);
        if (result.status != Status::Ok)
            study.diagnostics.push_back({Severity::Error, codeOf(result.status),
                                         fmt::format("{}: {}", name, result.reason)});
        else if (!result.timing->trusted)
            study.diagnostics.push_back({Severity::Warning, Code::Timestamps,
                                         name + ": the driver's times cannot be true, so the "
                                                "host's stand in and include overhead."});
        else if (!result.verified && result.relative && !std::exchange(warned, true))
            study.diagnostics.push_back(
                {Severity::Warning, Code::Mismatch,
                 name + (request.baseline ? ": nothing is expected of it, so only its time is held "
                                            "to the baseline's."
                                          : ": its buffers differ from the first's, so its result "
                                            "is not verified, and it may do other work.")});
    }
    for (const Measurement& result : study.results) {
        if (!isRegression(result, request))
            continue;
        study.status = std::min(study.status, Status::Mismatch);
        study.diagnostics.push_back(
            {Severity::Error, Code::Regression,
             fmt::format("the kernels are {} than the baseline's.", describe(*result.relative))});
    }
}

} // namespace

Study compare(const Setup& setup, const CompareRequest& request, WorkerPool& pool,
              const StudyControl& control) {
    Study study{request.sizes     ? Study::Kind::Sizes
                : request.byCores ? Study::Kind::Cores
                                  : Study::Kind::Variants};
    study.devices = request.devices;
    study.caches = request.caches;
    if (const auto refusal = refusalOf(setup, request)) {
        std::tie(study.status, study.diagnostics) = std::tie(refusal->status, refusal->diagnostics);
        return study;
    }
    if (request.sizes)
        study.axes = {*request.sizes};
    pool.waitForQuiet(control.watch.stop);
    Comparing(setup, request, pool, control, study).go();
    // One comparison in a hundred may be wrong by chance, or by where its code lies in the worker.
    // That is too many for a build to fail by, so other workers must find the same.
    if (std::ranges::any_of(study.results,
                            [&](const Measurement& each) { return isRegression(each, request); })) {
        study.results.clear();
        Comparing(setup, request, pool, control, study).go();
    }
    conclude(study, request);
    blameSource(setup, study);
    if (request.showsRecorded && !request.baseline)
        addRecorded(study, setup);
    if (control.watch.stop.stop_requested())
        study.status = Status::Stopped;
    return study;
}

Result<std::vector<Number>> parseSizes(std::string_view text) {
    const std::size_t dots = text.find("..");
    const bool range = dots != std::string_view::npos;
    std::vector<Integer> sizes;
    for (const Expression& each : range ? Expressions{{std::string(text.substr(0, dots))},
                                                      {std::string(text.substr(dots + 2))}}
                                        : splitExpressions(text)) {
        const auto value =
            evaluate(each, Arithmetic::C, [](const std::string& name) -> Result<Number> {
                return failure(fmt::format("`{}` is not a number", name));
            });
        if (!value)
            return failure(value.error() + ". Write sizes as in `64, 256, 1024` or `64..1<<20`.");
        sizes.push_back(toInteger(*value).value_or(0));
    }
    std::ranges::sort(sizes);
    if (sizes.empty() || sizes.front() < 1 || sizes.size() > mostSizes)
        return failure(
            fmt::format("give from 1 to {} sizes, each a whole number above 0.", mostSizes));
    for (Integer size = sizes.front() * 2; range && size < sizes.back(); size *= 2)
        sizes.insert(sizes.end() - 1, size);
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
    return std::vector<Number>(sizes.begin(), sizes.end());
}

} // namespace kiln
