#include "workflow/capture.h"

#include "data/files.h"
#include "data/text.h"
#include "worker/client/process.h"
#include "workflow/extraction.h"
#include "workflow/tools.h"
#include "workflow/workspace.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <fmt/core.h>

#include <csignal>
#include <cstring>

#include <sys/prctl.h>
#include <unistd.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr auto loaderName = "libOpenCL.so.1";
constexpr auto layersVariable = "OPENCL_LAYERS";

/// Beside the programs in a build, and among the libraries once installed.
fs::path layerLibrary() {
    const fs::path beside = workerProgram().replace_filename("libkiln-capture.so");
    std::error_code ignored;
    return fs::exists(beside, ignored)
               ? beside
               : (beside.parent_path() / KILN_LAYER_FOLDER / beside.filename()).lexically_normal();
}

bool takesLayers(const fs::path& loader) {
    return readFile(loader).value_or("").find(layersVariable) != std::string::npos;
}

/// The one that a program is linked with or else, as it may open one later, the one that Kiln's own
/// worker would get.
fs::path loaderOf(const fs::path& program) {
    for (const fs::path& each : {program, workerProgram()}) {
        for (const std::string& line : split(runTool("ldd", {each}, "").value_or(""), "\n")) {
            if (const std::size_t arrow = line.find(" => /");
                trimmed(line).starts_with("libOpenCL") && arrow != std::string::npos)
                return line.substr(arrow + 4, line.rfind(" (") - arrow - 4);
        }
    }
    return {};
}

void prependTo(QProcessEnvironment& environment, const char* variable, const fs::path& path) {
    environment.insert(variable, toQString(path) + (environment.value(variable).isEmpty()
                                                        ? ""
                                                        : ":" + environment.value(variable)));
}

/// The system's loader does not read the list of drivers that others take from `OCL_ICD_FILENAMES`.
void registerNamedDrivers(QProcessEnvironment& environment, const fs::path& folder) {
    const QStringList named = environment.value("OCL_ICD_FILENAMES").split(':', Qt::SkipEmptyParts);
    if (named.isEmpty())
        return;
    std::error_code ignored;
    fs::copy(toPath(environment.value("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")), folder, ignored);
    fs::create_directories(folder, ignored);
    for (qsizetype index = 0; index < named.size(); ++index)
        std::ignore =
            writeFile(folder / fmt::format("{}.icd", index), named[index].toStdString() + '\n');
    environment.insert("OCL_ICD_VENDORS", toQString(folder));
}

QString programOf(const CaptureRequest& request) {
    const std::string name = request.command.empty() ? "" : request.command.front();
    return QStandardPaths::findExecutable(
        toQString(name.find('/') != std::string::npos ? request.folder / name : fs::path(name)));
}

class Capturer {
public:
    explicit Capturer(const CaptureRequest& request) : m_request(request) {}

    Capture run() {
        std::error_code ignored;
        // The folder for temporary files is often in memory.
        fs::create_directories(userFolder(UserFolder::Cache), ignored);
        const QTemporaryDir spools(toQString(userFolder(UserFolder::Cache) / "capture-XXXXXX"));
        m_spools = toPath(spools.path());
        if (const auto sound = checkRequest(m_request); !sound)
            return refuse(sound.error(), programOf(m_request).isEmpty()
                                             ? cannotStartStatus
                                             : exitStatusOf(Status::Invalid));
        if (!spools.isValid() || !fs::exists(layerLibrary(), ignored))
            return refuse(spools.isValid() ? fmt::format("Kiln's capture layer is missing from {}.",
                                                         layerLibrary().string())
                                           : fmt::format("cannot write to {}.",
                                                         userFolder(UserFolder::Cache).string()));
        if (const auto ended = execute(programOf(m_request)); !ended)
            return refuse(ended.error());
        collect();
        if (m_request.wanted && m_result.project.empty() && m_result.exitStatus == 0)
            m_result.exitStatus = exitStatusOf(Status::Invalid);
        return std::move(m_result);
    }

private:
    static Capture refuse(std::string message, int status = cannotStartStatus) {
        return {.exitStatus = status,
                .diagnostics = {{Severity::Error, Code::Usage, std::move(message)}}};
    }

    QProcessEnvironment environmentFor(const QString& program) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        prependTo(environment, layersVariable, layerLibrary());
        environment.insert(spool::folderVariable, toQString(m_spools));
        if (m_request.wanted)
            environment.insert(spool::launchVariable,
                               QString::fromStdString(fmt::format("{}:{}", m_request.wanted->kernel,
                                                                  m_request.wanted->number)));
        // PyOpenCL's cache would hide the sources.
        environment.insert("PYOPENCL_NO_CACHE", "1");
        m_loader = loaderOf(toPath(program));
        if (const fs::path system = fs::path(KILN_SYSTEM_LIBRARIES) / loaderName;
            !takesLayers(m_loader) && takesLayers(system)) {
            prependTo(environment, "LD_PRELOAD", system);
            registerNamedDrivers(environment, m_spools / "vendors");
            m_result.diagnostics.push_back(
                {Severity::Note, Code::Driver,
                 fmt::format("{} takes no layers, so the program was given {}.", m_loader.string(),
                             system.string())});
            m_loader = system;
        }
        return environment;
    }

    Result<void> execute(const QString& program) {
        constexpr int pollMilliseconds = 40;
        constexpr std::chrono::seconds grace{2};
        QProcess process;
        process.setProgram(program);
        QStringList arguments;
        std::ranges::transform(
            std::span(m_request.command).subspan(1), std::back_inserter(arguments),
            [](const std::string& word) { return QFile::decodeName(word.c_str()); });
        process.setArguments(arguments);
        process.setWorkingDirectory(toQString(m_request.folder));
        process.setProcessEnvironment(environmentFor(program));
        // One that shares a terminal must stay in the group that this serves.
        const bool apart = m_request.onOutput != nullptr;
        process.setProcessChannelMode(apart ? QProcess::MergedChannels
                                            : QProcess::ForwardedChannels);
        apart ? process.setStandardInputFile(QProcess::nullDevice())
              : process.setInputChannelMode(QProcess::ForwardedInputChannel);
        process.setChildProcessModifier([apart] {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (apart)
                setpgid(0, 0);
        });
        process.start();
        if (!process.waitForStarted(-1))
            return failure(fmt::format("cannot start {}: {}.", program.toStdString(),
                                       process.errorString().toStdString()));
        const auto target = static_cast<pid_t>(apart ? -process.processId() : process.processId());
        QDeadlineTimer patience(QDeadlineTimer::Forever);
        for (bool running = true; running;) {
            process.waitForFinished(pollMilliseconds);
            running = process.state() != QProcess::NotRunning;
            if (apart && process.bytesAvailable() > 0)
                m_request.onOutput(process.readAll().toStdString());
            if (running && (patience.isForever() ? m_request.isStopped() : patience.hasExpired())) {
                kill(target, patience.isForever() ? SIGTERM : SIGKILL);
                patience.setRemainingTime(grace);
            }
        }
        constexpr int signalled = 128;
        m_signal = process.exitStatus() == QProcess::CrashExit ? process.exitCode() : 0;
        m_result.exitStatus = process.exitCode() + (m_signal != 0 ? signalled : 0);
        return {};
    }

    [[nodiscard]] std::string whyEmpty(std::size_t processes) const {
        constexpr std::uintmax_t leastRoom = std::uintmax_t{2} << 20;
        if (std::error_code ignored; fs::space(m_spools, ignored).available < leastRoom)
            return fmt::format("the disk of {} is full.", m_spools.parent_path().string());
        if (processes > 0)
            return "the program loaded OpenCL, but made no context.";
        if (!takesLayers(m_loader))
            return "no OpenCL loader here takes layers. Install ocl-icd 2.3 or later: `sudo apt "
                   "install ocl-icd-libopencl1`.";
        return "the program never loaded Kiln's layer. It made no OpenCL call, or it has a loader "
               "built in that takes no layers, or it clears its environment.";
    }

    void collect() {
        Spooled spooled = readSpools(m_spools);
        Trace& trace = spooled.trace;
        if (trace.timeline.host.empty())
            return m_result.diagnostics.push_back(
                {Severity::Error, Code::Driver,
                 "nothing was captured: " + whyEmpty(spooled.processes)});
        trace.command = m_request.command;
        trace.folder = m_request.folder;
        if (m_signal != 0)
            trace.gaps.insert(trace.gaps.begin(),
                              fmt::format("The program was ended by signal {} ({}).", m_signal,
                                          strsignal(m_signal)));
        if (m_request.wanted)
            extractProject(*m_request.wanted, spooled, m_spools, m_result.diagnostics)
                .map([this](const fs::path& project) { m_result.project = project; })
                .or_else([this](const std::string& reason) {
                    m_result.diagnostics.push_back({Severity::Error, Code::Usage, reason});
                });
        m_result.trace = std::move(trace);
    }

    const CaptureRequest& m_request;
    fs::path m_spools;
    fs::path m_loader;
    int m_signal = 0;
    Capture m_result;
};

} // namespace

Result<void> checkRequest(const CaptureRequest& request) {
    if (std::error_code ignored; !fs::is_directory(request.folder, ignored))
        return failure(fmt::format("there is no folder {}.", request.folder.string()));
    if (request.command.empty())
        return failure("give the command that starts the program.");
    if (const std::string& name = request.command.front(); programOf(request).isEmpty())
        return failure(fmt::format("there is no program `{}` that can be run.{}", name,
                                   name.find('=') != std::string::npos
                                       ? " To set a variable, begin with `env`."
                                   : QFileInfo(toQString(request.folder / name)).isExecutable()
                                       ? fmt::format(" Did you mean `./{}`?", name)
                                       : ""));
    return request.wanted ? checkRoomFor(*request.wanted) : Result<void>();
}

Capture capture(const CaptureRequest& request) {
    return Capturer(request).run();
}

} // namespace kiln
