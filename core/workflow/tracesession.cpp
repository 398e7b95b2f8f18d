#include "workflow/tracesession.h"

#include "data/files.h"

#include <QTime>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {

TraceSession::Ending TraceSession::endingOf(std::string name, Result<Trace> trace) {
    if (!trace)
        return {{{Severity::Error, Code::File,
                  fmt::format("cannot read {}: {}.", name, trace.error())}}};
    Ending ending;
    for (const std::string& gap : trace->gaps)
        ending.remarks.push_back({Severity::Warning, Code::File, gap});
    ending.isUnsaved = false;
    TraceSummary summary = summarize(trace->timeline);
    ending.trace = std::make_shared<OpenTrace>(
        OpenTrace{std::move(name), std::move(*trace), std::move(summary)});
    return ending;
}

void TraceSession::start(std::string job, std::function<Ending(const std::stop_token&)> work) {
    if (!m_job.empty())
        return Q_EMIT finished(
            {{Severity::Error, Code::Usage, "stop what is under way first, or wait for its end."}});
    m_job = std::move(job);
    m_stop = {};
    m_background.start([work = std::move(work), stop = m_stop.get_token()] { return work(stop); },
                       [this](const Ending& ending) {
                           m_job.clear();
                           if (ending.trace && m_trace)
                               m_other = {m_trace->name, m_trace->summary};
                           if (ending.trace)
                               m_trace = ending.trace;
                           m_isUnsaved = ending.isUnsaved.value_or(m_isUnsaved);
                           if (ending.other)
                               m_other = ending.other;
                           Q_EMIT finished(ending.remarks);
                           Q_EMIT changed();
                           if (!ending.project.empty())
                               Q_EMIT extracted(ending.project);
                       });
    Q_EMIT changed();
}

void TraceSession::capture(std::vector<std::string> command, std::filesystem::path folder,
                           std::optional<WantedLaunch> wanted) {
    const std::string name = std::filesystem::path(command.front()).filename();
    CaptureRequest request{std::move(command), std::move(folder), std::move(wanted)};
    request.onOutput = [this, room = std::size_t{4} << 20](std::string_view text) mutable {
        if (room == 0)
            return;
        std::string kept(text.substr(0, room));
        room -= kept.size();
        m_background.post(
            [this, kept = std::move(kept) + (room == 0 ? "\n[The rest is dropped.]\n" : "")] {
                m_output += kept;
                Q_EMIT changed();
            });
    };
    if (m_job.empty())
        m_output.clear();
    start(fmt::format("Running {}", name),
          [name, request = std::move(request)](const std::stop_token& stop) mutable {
              request.isStopped = [&stop] { return stop.stop_requested(); };
              Capture captured = kiln::capture(request);
              Ending ending =
                  captured.trace && !request.wanted
                      ? endingOf(name + QTime::currentTime().toString(", HH:mm:ss").toStdString(),
                                 std::move(*captured.trace))
                      : Ending{.project = captured.project};
              if (ending.trace)
                  ending.isUnsaved = true;
              ending.remarks.insert(ending.remarks.begin(), captured.diagnostics.begin(),
                                    captured.diagnostics.end());
              if (captured.exitStatus != 0 && captured.exitStatus < cannotStartStatus)
                  ending.remarks.push_back(
                      {Severity::Warning, Code::Usage,
                       fmt::format("The program's exit status is {}.", captured.exitStatus)});
              return ending;
          });
}

bool TraceSession::holdsWork() const {
    constexpr std::chrono::seconds soonDoneAgain{10};
    return !m_job.empty() || (m_isUnsaved && m_trace->summary.length > soonDoneAgain);
}

void TraceSession::open(const std::filesystem::path& file) {
    start("Reading " + file.filename().string(), [file](const std::stop_token& stop) {
        auto trace = readTrace(file, stop);
        return stop.stop_requested() ? Ending() : endingOf(file.filename(), std::move(trace));
    });
}

void TraceSession::compareWith(const std::filesystem::path& file) {
    start("Reading " + file.filename().string(), [file](const std::stop_token& stop) {
        Ending ending = endingOf(file.filename(), readTrace(file, stop));
        if (const auto other = std::exchange(ending.trace, {}); other && !stop.stop_requested())
            ending.other = {other->name, other->summary};
        ending.isUnsaved.reset();
        return ending;
    });
}

void TraceSession::save(const std::filesystem::path& file) {
    start("Writing " + file.filename().string(), [file, open = m_trace](const std::stop_token&) {
        const auto written =
            writeFile(file, [&](std::ostream& stream) { writeTrace(stream, open->trace); });
        return written
                   ? Ending{.isUnsaved = false}
                   : Ending{
                         {{Severity::Error, Code::File,
                           fmt::format("cannot write {}: {}.", file.string(), written.error())}}};
    });
}

std::uint64_t launchNumberOf(const Timeline& timeline, std::uint32_t event) {
    const Event& launch = timeline.events.at(event);
    return std::ranges::count_if(timeline.events, [&](const Event& other) {
        return std::pair(other.times.queued, &other) <= std::pair(launch.times.queued, &launch) &&
               (other.what == launch.what ||
                (other.what->kind == launch.what->kind && other.what->name == launch.what->name));
    });
}

} // namespace kiln
