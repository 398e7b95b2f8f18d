#pragma once

#include "measure/tracesummary.h"
#include "workflow/background.h"
#include "workflow/capture.h"

namespace kiln {

struct OpenTrace {
    /// Of its file or its program.
    std::string name;
    Trace trace;
    TraceSummary summary;
};

/// The trace that the window shows, and the one that it is compared with. It does one job at a
/// time.
class TraceSession : public QObject {
    Q_OBJECT
public:
    struct Other {
        std::string name;
        TraceSummary summary;
    };

    TraceSession() = default;
    TraceSession(const TraceSession&) = delete;
    TraceSession& operator=(const TraceSession&) = delete;
    ~TraceSession() override { stop(); }

    /// With `wanted`, the trace on show stays, and `extracted` follows.
    void capture(std::vector<std::string> command, std::filesystem::path folder,
                 std::optional<WantedLaunch> wanted = {});
    void open(const std::filesystem::path& file);
    void compareWith(const std::filesystem::path& file);
    void save(const std::filesystem::path& file);
    /// What a program has done so far is kept.
    void stop() { m_stop.request_stop(); }

    /// Null until there is one.
    [[nodiscard]] const std::shared_ptr<const OpenTrace>& trace() const { return m_trace; }
    /// The one before, unless another was chosen.
    [[nodiscard]] const std::optional<Other>& other() const { return m_other; }
    /// Empty while there is none.
    [[nodiscard]] const std::string& job() const { return m_job; }
    /// Whether quitting would lose a job, or a capture that took long.
    [[nodiscard]] bool holdsWork() const;
    /// The start of the last program's output.
    [[nodiscard]] const std::string& output() const { return m_output; }

Q_SIGNALS:
    void changed();
    /// A job has ended, with these things to say.
    void finished(const kiln::Diagnostics& remarks);
    void extracted(const std::filesystem::path& project);

private:
    struct Ending {
        Diagnostics remarks;
        std::shared_ptr<const OpenTrace> trace;
        std::optional<Other> other;
        std::filesystem::path project;
        /// Nothing where that stays as it was.
        std::optional<bool> isUnsaved;
    };

    [[nodiscard]] static Ending endingOf(std::string name, Result<Trace> trace);
    void start(std::string job, std::function<Ending(const std::stop_token&)> work);

    std::shared_ptr<const OpenTrace> m_trace;
    std::optional<Other> m_other;
    bool m_isUnsaved = false;
    std::string m_job;
    std::string m_output;
    std::stop_source m_stop;
    Background m_background;
};

/// Which launch of its kernel an event is, from 1.
[[nodiscard]] std::uint64_t launchNumberOf(const Timeline& timeline, std::uint32_t event);

} // namespace kiln
