#include "worker/server/server.h"

#include "opencl/drivers.h"
#include "opencl/executor.h"
#include "worker/server/printcapture.h"

#include <cstdio>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace kiln {
namespace {

class Server {
public:
    explicit Server(std::FILE* output) : m_output(output) {}

    void handle(const Request& request) {
        std::visit(
            [this](const auto& asked) {
                auto reply = answer(asked);
                send(reply ? Message(std::move(*reply)) : Message(std::move(reply.error())));
            },
            request);
    }

private:
    void send(const Message& message) {
        const std::string frame = encodeFrame(message);
        const std::scoped_lock lock(m_sending);
        std::fwrite(frame.data(), 1, frame.size(), m_output);
        std::fflush(m_output);
    }

    static Outcome<DriverList> answer(const ListDrivers& /*request*/) {
        const auto libraries = registeredDrivers();
        return DriverList{libraries, unregisteredDrivers(libraries)};
    }

    Outcome<std::vector<Device>> answer(const LoadDriver& request) {
        send(Stage::Starting);
        m_devices = loadDriver(request.library);
        return m_devices;
    }

    Outcome<Done> answer(const OpenDevice& request) {
        m_executor =
            m_devices.and_then([&](const std::vector<Device>& devices) -> decltype(m_executor) {
                if (request.index >= devices.size())
                    return fail(Status::NoDevice, Code::NoDevice,
                                "the device is gone. Rescan the devices.");
                return Executor::open(devices[request.index], request.cores);
            });
        return m_executor.map([](const auto&) { return Done{}; });
    }

    Outcome<Done> answer(const WarmUp& /*request*/) {
        return m_executor.map([](const auto& executor) {
            executor->warmUp();
            return Done{};
        });
    }

    Outcome<Built> answer(const BuildPlan& request) {
        send(Stage::Building);
        return m_executor.and_then(
            [&](const auto& executor) { return executor->build(request.plan, request.ahead); });
    }

    Outcome<std::string> answer(const BuildBinary& request) {
        send(Stage::Building);
        return m_executor.and_then(
            [&](const auto& executor) { return executor->binaryOf(request.plan); });
    }

    Outcome<Pass> answer(const RunPlan& request) {
        PrintCapture capture([this](Printed printed) { send(std::move(printed)); });
        return m_executor.and_then([&](const auto& executor) {
            return executor->run(request.plan, [&](Stage stage) {
                capture.setKeeping(stage == Stage::Running);
                send(stage);
            });
        });
    }

    Outcome<Done> answer(const LoadPlan& request) {
        const PrintCapture discard({});
        return m_executor.and_then([&](const auto& executor) {
            return executor->load(request.plan, [this](Stage stage) { send(stage); });
        });
    }

    Outcome<Pass> answer(const TrySteps& request) {
        const PrintCapture discard({});
        return m_executor.and_then([&](const auto& executor) {
            return executor->tryOut(request.steps, request.transfers,
                                    [this](Stage stage) { send(stage); });
        });
    }

    Outcome<Samples> answer(const TimePasses& request) {
        const PrintCapture discard({});
        return m_executor.and_then([&](const auto& executor) {
            return executor->time(request.count, request.caches, request.steps,
                                  [this](Stage stage) { send(stage); });
        });
    }

    template <class Query>
    Outcome<typename Query::Reply> answer(const Query& query) {
        constexpr bool runsKernels = std::is_same_v<Query, SeekQuery>;
        const PrintCapture discard({});
        send(runsKernels ? Stage::Running : Stage::Filling);
        return m_executor.and_then([&](const auto& executor) { return executor->answer(query); });
    }

    std::FILE* m_output;
    std::mutex m_sending;
    Outcome<std::vector<Device>> m_devices;
    Outcome<std::unique_ptr<Executor>> m_executor =
        fail(Status::NoDevice, Code::NoDevice, "no device is open.");
};

[[noreturn]] void exitWhenClientIsGone() {
    pollfd input{STDIN_FILENO, POLLRDHUP, 0};
    while (poll(&input, 1, -1) < 0) {
    }
    _exit(0);
}

} // namespace

void serve() {
    // Kernels crash as a matter of course, and dumping their buffers would take seconds.
    const rlimit noCoreDumps{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDumps);

    Server server(fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w"));
    redirectStandardOutput();
    std::thread(exitWhenClientIsGone).detach();

    FrameReader<Request> reader;
    std::array<char, 65536> chunk{};
    for (;;) {
        const auto request = reader.next();
        if (!request) {
            std::fprintf(stderr, "kiln-worker: %s\n", request.error().c_str());
            _exit(1);
        }
        if (const auto& whole = *request)
            server.handle(*whole);
        else if (const ssize_t got = read(STDIN_FILENO, chunk.data(), chunk.size()); got > 0)
            reader.feed({chunk.data(), static_cast<std::size_t>(got)});
        else if (got == 0 || errno != EINTR)
            _exit(0);
    }
}

} // namespace kiln
