#pragma once

#include "plan/outcome.h"

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <stop_token>

namespace kiln {

/// A child process, in a group of its own, behind a byte stream. `QProcess` belongs to one thread,
/// whereas a worker is used by whichever runs a job and is stopped from another.
class Process {
public:
    using Deadline = std::chrono::steady_clock::time_point;
    enum class Reception : std::uint8_t { Data, Ended, TimedOut };

    struct Exit {
        int signal = 0; ///< 0 if it exited by itself.
        int code = 0;
    };

    [[nodiscard]] static Result<std::unique_ptr<Process>>
    start(const std::filesystem::path& program, std::vector<std::string> arguments = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Queues `bytes` and sends what it can at once; `receive` sends the rest.
    void send(std::string_view bytes);
    /// Ends the process's input once all that is queued has been sent.
    void endInput() {
        m_inputEnded = true;
        sendPending();
    }
    /// Waits until `bytes` holds something from the process.
    Reception receive(std::string& bytes, Deadline deadline);

    /// Kills the process and all that it started, and wakes `receive`. Any thread may call it.
    void kill();
    /// Kills the process if it still lives, and waits until it is gone.
    Exit reap();
    /// Lets it end by itself first, which it may do some time after it has closed its output.
    Exit reap(Deadline deadline);

    /// The end of what it wrote to standard error.
    [[nodiscard]] const std::string& errorOutput() const { return m_errorOutput; }

private:
    Process(int id, int stream, int errors) : m_id(id), m_stream(stream), m_errors(errors) {}
    void sendPending();
    bool readErrors();

    std::mutex m_lifetime;
    int m_id;
    int m_stream;
    int m_errors;
    Exit m_exit;
    std::string m_unsent;
    /// How much of that has gone; cutting it off each time would be quadratic.
    std::size_t m_sent = 0;
    bool m_inputEnded = false;
    std::string m_errorOutput;
};

struct ProcessResult {
    std::string output;
    /// The end of what it wrote to standard error.
    std::string errors;
    Process::Exit exit;
};

struct ProcessLimits {
    Nanoseconds time{};
    std::size_t outputBytes = 0;
    std::stop_token stop;
};

/// Gives a program all its input, and takes all its output. A failure is `Invalid` if it cannot be
/// started, `Crash` if it writes too much, or else `Timeout` or `Stopped`.
[[nodiscard]] Outcome<ProcessResult> runToEnd(const std::filesystem::path& program,
                                              std::vector<std::string> arguments,
                                              std::string_view input, const ProcessLimits& limits);

/// Where `kiln-worker` is: beside the running program.
[[nodiscard]] std::filesystem::path workerProgram();

} // namespace kiln
