#include "worker/client/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kiln {
namespace {

constexpr std::size_t chunkBytes = 65536;
constexpr std::size_t errorBytesKept = 4096;

int millisecondsUntil(Process::Deadline deadline) {
    constexpr std::int64_t longestWait = 60000;
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, longestWait));
}

} // namespace

Result<std::unique_ptr<Process>> Process::start(const std::filesystem::path& program,
                                                std::vector<std::string> arguments) {
    std::array stream{-1, -1};
    std::array errors{-1, -1};
    pid_t id = 0;
    int error = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream.data()) != 0 ||
        pipe2(errors.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
        error = errno;
    } else {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, stream[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, stream[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        arguments.insert(arguments.begin(), program);
        std::vector<char*> words(arguments.size() + 1);
        std::ranges::transform(arguments, words.begin(), [](auto& word) { return word.data(); });
        error = posix_spawnp(&id, words.front(), &actions, &attributes, words.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(stream[1]);
    close(errors[1]);
    std::unique_ptr<Process> process(new Process(error == 0 ? id : 0, stream[0], errors[0]));
    if (error != 0)
        return failure(std::generic_category().message(error));
    return process;
}

Process::~Process() {
    reap();
    close(m_stream);
    close(m_errors);
}

void Process::send(std::string_view bytes) {
    m_unsent.append(bytes);
    sendPending();
}

void Process::sendPending() {
    const ssize_t sent = ::send(m_stream, m_unsent.data() + m_sent, m_unsent.size() - m_sent,
                                MSG_NOSIGNAL | MSG_DONTWAIT);
    m_sent += static_cast<std::size_t>(std::max<ssize_t>(sent, 0));
    if (m_sent == m_unsent.size())
        std::tie(m_unsent, m_sent) = std::pair(std::string(), 0);
    if (m_inputEnded && m_unsent.empty())
        shutdown(m_stream, SHUT_WR);
}

bool Process::readErrors() {
    std::array<char, errorBytesKept> chunk{};
    const ssize_t got = read(m_errors, chunk.data(), chunk.size());
    if (got <= 0)
        return false;
    m_errorOutput.append(chunk.data(), static_cast<std::size_t>(got));
    m_errorOutput.erase(0, m_errorOutput.size() - std::min(m_errorOutput.size(), errorBytesKept));
    return true;
}

Process::Reception Process::receive(std::string& bytes, Deadline deadline) {
    std::array<pollfd, 2> watched{{{m_stream, POLLIN, 0}, {m_errors, POLLIN, 0}}};
    auto& [stream, errors] = watched;
    do {
        stream.events = static_cast<short>(m_unsent.empty() ? POLLIN : POLLIN | POLLOUT);
        if (poll(watched.data(), watched.size(), millisecondsUntil(deadline)) <= 0)
            continue;
        if (errors.revents != 0 && !readErrors())
            errors.fd = -1;
        if ((stream.revents & POLLOUT) != 0)
            sendPending();
        if ((stream.revents & ~POLLOUT) != 0) {
            bytes.resize(chunkBytes);
            const ssize_t got = read(m_stream, bytes.data(), bytes.size());
            bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
            return got > 0 ? Reception::Data : Reception::Ended;
        }
    } while (std::chrono::steady_clock::now() < deadline);
    return Reception::TimedOut;
}

void Process::kill() {
    const std::scoped_lock lock(m_lifetime);
    if (m_id != 0)
        ::kill(-m_id, SIGKILL);
    shutdown(m_stream, SHUT_RDWR);
}

Process::Exit Process::reap() {
    kill();
    // The id is given up before the wait frees it, so that it is never signalled once reused.
    const pid_t id = [this] {
        const std::scoped_lock lock(m_lifetime);
        return std::exchange(m_id, 0);
    }();
    int status = 0;
    if (id != 0 && TEMP_FAILURE_RETRY(waitpid(id, &status, 0)) == id)
        m_exit = WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)}
                                     : Exit{.code = WEXITSTATUS(status)};
    while (readErrors()) {
    }
    return m_exit;
}

Process::Exit Process::reap(Deadline deadline) {
    for (siginfo_t ended{}; waitid(P_PID, m_id, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                            ended.si_pid == 0 && std::chrono::steady_clock::now() < deadline;) {
        readErrors();
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return reap();
}

Outcome<ProcessResult> runToEnd(const std::filesystem::path& program,
                                std::vector<std::string> arguments, std::string_view input,
                                const ProcessLimits& limits) {
    const auto started = Process::start(program, std::move(arguments));
    if (!started)
        return fail(Status::Invalid, Code::File,
                    fmt::format("{} cannot be started: {}.", program.string(), started.error()));
    Process& process = **started;
    const std::stop_callback stopper(limits.stop, [&] { process.kill(); });
    process.send(input);
    process.endInput();
    const auto deadline = std::chrono::steady_clock::now() + limits.time;
    ProcessResult result;
    for (std::string bytes; std::chrono::steady_clock::now() < deadline &&
                            process.receive(bytes, deadline) == Process::Reception::Data;) {
        result.output += bytes;
        if (result.output.size() > limits.outputBytes)
            return fail(Status::Crash, Code::Crash,
                        fmt::format("it wrote more than {}.", formatBytes(limits.outputBytes)));
    }
    result.exit = process.reap(deadline);
    result.errors = process.errorOutput();
    if (limits.stop.stop_requested())
        return tl::unexpected(Failure{Status::Stopped});
    if (std::chrono::steady_clock::now() >= deadline)
        return fail(Status::Timeout, Code::Timeout,
                    fmt::format("it did not end within {}.", formatDuration(limits.time)));
    return result;
}

std::filesystem::path workerProgram() {
    auto beside = std::filesystem::read_symlink("/proc/self/exe").replace_filename("kiln-worker");
    Dl_info library{};
    if (std::error_code ignored; std::filesystem::exists(beside, ignored) ||
                                 dladdr(reinterpret_cast<void*>(&workerProgram), &library) == 0)
        return beside;
    // The program is someone else's, and links Kiln's shared library.
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path() /
           KILN_PROGRAMS_FROM_LIBRARY / beside.filename();
}

} // namespace kiln
