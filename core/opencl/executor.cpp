#include "opencl/executor.h"

#include "data/text.h"
#include "opencl/inspection.h"
#include "opencl/oclgrind.h"
#include "opencl/passrunner.h"
#include "opencl/pocl.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

struct Executor::State {
    /// A pass that stands between two rounds of the plan's first loop.
    struct Playback {
        explicit Playback(Session& session)
            : runner(session, PassRunner::Scope::DeviceOnly, recorder) {}
        Recorder recorder;
        PassRunner runner;
        std::uint64_t round = 0;
    };

    explicit State(const Device& device)
        : isPocl(device.isPocl()),
          session(std::make_unique<Session>(std::vector{device.address.index},
                                            isPocl ? poclPrelude : "")) {}

    /// A context holds just the devices that the plan uses, because a program is built for all.
    void suitContextTo(const Plan& plan) {
        std::vector<std::uint32_t> devices{session->devices().front()};
        for (const Queue& queue : plan.queues) {
            if (std::ranges::count(devices, queue.device) == 0)
                devices.push_back(queue.device);
        }
        if (devices != session->devices()) {
            playback.reset();
            session = std::make_unique<Session>(devices, isPocl ? poclPrelude : "");
        }
    }

    Done seek(std::optional<std::uint64_t> round) {
        const std::span<const Command> commands = session->plan().commands;
        const Command* loop = session->plan().firstLoop();
        if (loop == nullptr)
            return {};
        const auto position = static_cast<std::size_t>(loop - commands.data());
        if (!playback || !round || *round < playback->round) {
            playback = std::make_unique<Playback>(*session);
            playback->runner.run(round ? commands.first(position) : commands);
        }
        while (round && playback->round < std::min(*round, std::get<Loop>(loop->action).count))
            playback->runner.runRound(*loop, playback->round++);
        playback->runner.snapshot();
        if (!round)
            playback.reset();
        return {};
    }

    Outcome<Built> buildAll(const Plan& plan, Programs& programs, Recorder& recorder) {
        compilingAhead.reset();
        suitContextTo(plan);
        ProgramCache& cache = session->cache();
        const bool reused = cache.holds(plan.programs.front());
        for (const ProgramSource& source : plan.programs) {
            const bool known = cache.holds(source);
            const bool users = programs.empty();
            const Nanoseconds start = recorder.now();
            auto program = cache.build(source);
            if (!program) {
                // The other programs come from expressions, which are part of the project.
                program.error().status = users ? program.error().status : Status::Invalid;
                return tl::unexpected(program.error());
            }
            if (!known)
                recorder.noteHost(users ? "build" : "build expressions", HostActivity::Build,
                                  start);
            programs.push_back(*program);
        }
        const BuiltProgram& main = *programs.front();
        return Built{parseBuildLog(main.log(), plan.programs.front()), main.log(), main.duration(),
                     reused};
    }

    Outcome<Built> load(const Plan& plan, Recorder& recorder, const StageListener& onStage) {
        Programs programs;
        playback.reset();
        onStage(Stage::Building);
        return buildAll(plan, programs, recorder).and_then([&](const Built& built) {
            onStage(Stage::Filling);
            const Nanoseconds filling = recorder.now();
            return session->load(plan, std::move(programs), onStage).map([&] {
                recorder.noteHost("fill buffers", HostActivity::Prepare, filling);
                return built;
            });
        });
    }

    /// A pass whose results come to the host only if they differ from the last that were right.
    /// Absent if they are wrong, which an earlier kernel's damage to the inputs may have caused.
    std::optional<Pass> makeResidentPass(Built built, const StageListener& onStage) {
        onStage(Stage::Running);
        Recorder recorder;
        PassRunner runner(*session, PassRunner::Scope::DeviceOnly, recorder);
        runner.run(session->plan().commands);
        recorder.finish(session->queues());
        session->setHolders(runner.holders());
        Pass pass{std::move(built), recorder.timeline()};
        pass.loops = runner.loops();
        onStage(Stage::Verifying);
        const bool known = session->holdsKeptResults();
        if (!known)
            runner.snapshot();
        inspect(*session, known ? Inspection::OverrunsOnly : Inspection::VerdictOnly, pass);
        if (std::ranges::any_of(pass.comparisons, &Comparison::wrongElements))
            return std::nullopt;
        if (!known)
            session->keepResults();
        return pass;
    }

    Pass makePass(Built built, Inspection inspection, Recorder& recorder,
                  const StageListener& onStage) {
        const Plan& plan = session->plan();
        onStage(Stage::Running);
        std::ignore = takeOclgrindLog();
        PassRunner runner(*session, PassRunner::Scope::Whole, recorder);
        runner.run(plan.commands);
        recorder.finish(session->queues());
        session->setHolders(runner.holders());

        onStage(Stage::Verifying);
        const Nanoseconds verifying = recorder.now();
        Pass pass{.build = std::move(built),
                  .loops = runner.loops(),
                  .reports = parseOclgrindLog(takeOclgrindLog(), plan.programs.front()),
                  .footprints = session->footprints()};
        inspect(*session, inspection, pass);
        recorder.noteHost("verify", HostActivity::Verify, verifying);
        pass.timeline = std::move(recorder.timeline());
        pass.timeline.queues = namesOf(plan.queues);
        return pass;
    }

    bool isPocl;
    std::unique_ptr<Session> session;
    std::unique_ptr<Playback> playback;
    std::optional<CompileAhead> compilingAhead;
};

Executor::Executor(std::unique_ptr<State> state) : m_state(std::move(state)) {}

Executor::~Executor() = default;

Outcome<std::unique_ptr<Executor>> Executor::open(const Device& device, std::uint64_t cores) {
    return guarded([&]() -> Outcome<std::unique_ptr<Executor>> {
        if (cores != 0)
            narrowDevice(device.address.index, cores);
        auto state = std::make_unique<State>(device);
        return std::unique_ptr<Executor>(new Executor(std::move(state)));
    });
}

void Executor::warmUp() {
    // Only a text that no disk cache has seen makes the driver load its compiler.
    const auto unique = std::chrono::system_clock::now().time_since_epoch().count();
    const ProgramSource source{fmt::format(
        "__kernel void warm(__global long* a) {{ a[get_global_id(0)] = {}; }}\n", unique)};
    std::ignore = guarded([&] {
        return m_state->session->cache().build(source).map([&](const auto& program) {
            m_state->session->buildOwnPrograms();
            // The code generator loads at the first launch.
            const cl::CommandQueue& queue = m_state->session->housekeeping();
            const cl::Buffer target(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_WRITE_ONLY,
                                    sizeof(cl_long));
            program->kernel("warm").setArg(0, target);
            enqueueLaunch(queue, program->kernel("warm"), {{1}, {1}}, {});
            queue.finish();
        });
    });
}

Outcome<Built> Executor::build(const Plan& plan, Ahead ahead) {
    return guarded([&] {
        Programs programs;
        Recorder unused;
        auto built = m_state->buildAll(plan, programs, unused);
        if (built && ahead != Ahead::No && m_state->isPocl) {
            std::vector<CompileAhead::Job> jobs;
            for (const auto& program : programs)
                jobs.push_back({program->handle()});
            for (const Launch* launch : plan.allLaunches())
                jobs[launch->program].shapes.push_back(launch->shape);
            m_state->compilingAhead.emplace(jobs);
            if (ahead == Ahead::Fully)
                m_state->compilingAhead->wait();
        }
        return built;
    });
}

Outcome<std::string> Executor::binaryOf(const Plan& plan) {
    return guarded([&] {
        Programs programs;
        Recorder unused;
        return build(plan, Ahead::Fully)
            .and_then([&](const Built&) { return m_state->buildAll(plan, programs, unused); })
            .map([&](const Built&) { return programs.front()->binary(); });
    });
}

Outcome<Pass> Executor::run(const Plan& plan, const StageListener& onStage) {
    return guarded([&] {
        Recorder recorder;
        return m_state->load(plan, recorder, onStage).map([&](const Built& built) {
            return m_state->makePass(built, Inspection::Summaries, recorder, onStage);
        });
    });
}

Outcome<Done> Executor::load(const Plan& plan, const StageListener& onStage) {
    return guarded([&] {
        Recorder unused;
        return m_state->load(plan, unused, onStage).map([&](const Built&) {
            Session& session = *m_state->session;
            session.uploadAll();
            if (std::ranges::any_of(plan.expectations, &Expectation::ofOwnResult)) {
                onStage(Stage::Computing);
                PassRunner runner(session, PassRunner::Scope::DeviceOnly, unused);
                runner.run(plan.commands);
                runner.snapshot();
                session.setHolders(runner.holders());
                session.adoptOwnResults();
                session.keepResults();
            }
            return Done{};
        });
    });
}

Outcome<Pass> Executor::tryOut(const Steps& steps, Transfers transfers,
                               const StageListener& onStage) {
    return guarded([&] {
        onStage(Stage::Building);
        std::optional<Unpinned> whileCompiling;
        if (const Plan& last = m_state->session->plan();
            last.commands != steps.commands || last.programs.front() != steps.program)
            whileCompiling.emplace();
        return m_state->session->adopt(steps).map([&] {
            const Built built{.log = m_state->session->programs().front()->log()};
            if (const auto pass = transfers == Transfers::Fewest
                                      ? m_state->makeResidentPass(built, onStage)
                                      : std::nullopt)
                return *pass;
            Recorder recorder;
            return m_state->makePass(built, Inspection::VerdictOnly, recorder, onStage);
        });
    });
}

Outcome<Samples> Executor::time(std::uint32_t passes, Caches caches,
                                const std::optional<Steps>& steps, const StageListener& onStage) {
    return guarded([&]() -> Outcome<Samples> {
        Session& session = *m_state->session;
        m_state->compilingAhead.reset();
        m_state->playback.reset();
        if (steps) {
            onStage(Stage::Building);
            if (const auto adopted = session.adopt(*steps); !adopted)
                return tl::unexpected(adopted.error());
        }
        Samples samples;
        while (samples.kernelTimes.size() < passes) {
            onStage(Stage::Timing);
            Recorder recorder;
            PassRunner runner(session, PassRunner::Scope::Timing, recorder);
            if (caches == Caches::Cold)
                session.evictCaches();
            runner.run(session.plan().commands);
            recorder.finish(session.queues());
            const Timeline& timeline = recorder.timeline();
            const Nanoseconds onHost = timeline.host.back().end - timeline.host.front().start;
            samples.kernelTimes.push_back(timeline.isTrusted() ? timeline.total(EventKind::Kernel)
                                                               : onHost);
            samples.idleTimes.push_back(onHost - (timeline.events.empty()
                                                      ? onHost
                                                      : timeline.events.back().times.end -
                                                            timeline.events.front().times.start));
            samples.trusted = samples.trusted && timeline.isTrusted();
        }
        return samples;
    });
}

template <class Query>
Outcome<typename Query::Reply> Executor::answer(const Query& query) {
    return guarded([&]() -> Outcome<typename Query::Reply> {
        if constexpr (std::is_same_v<Query, SeekQuery>)
            return m_state->seek(query.round);
        else
            return kiln::answer(*m_state->session, query);
    });
}

template Outcome<PageQuery::Reply> Executor::answer(const PageQuery&);
template Outcome<EnvelopeQuery::Reply> Executor::answer(const EnvelopeQuery&);
template Outcome<HistogramQuery::Reply> Executor::answer(const HistogramQuery&);
template Outcome<WindowQuery::Reply> Executor::answer(const WindowQuery&);
template Outcome<MismatchQuery::Reply> Executor::answer(const MismatchQuery&);
template Outcome<ExpectedQuery::Reply> Executor::answer(const ExpectedQuery&);
template Outcome<SaveQuery::Reply> Executor::answer(const SaveQuery&);
template Outcome<SeekQuery::Reply> Executor::answer(const SeekQuery&);
template Outcome<BytesQuery::Reply> Executor::answer(const BytesQuery&);
template Outcome<BinaryQuery::Reply> Executor::answer(const BinaryQuery&);

} // namespace kiln
