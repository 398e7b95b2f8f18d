#include "lessons/sandbox.h"

#include "data/text.h"
#include "worker/client/process.h"

#include <fmt/core.h>

#include <sys/resource.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largestReply = std::size_t{256} << 20;
constexpr rlim_t mostMemory = rlim_t{4} << 30;

// Lessons that are installed have their solutions under /usr/share, so that stays out.
constexpr std::string_view visibleFolders =
    "/usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share/pocl /bin /lib /lib64 /etc/OpenCL "
    "/etc/ld.so.cache "
    "/etc/alternatives /sys/devices/system";

} // namespace

Result<Sandbox> Sandbox::open(std::span<const fs::path> hidden) {
    Sandbox sandbox;
    std::vector<std::string>& words = sandbox.m_arguments = split(
        "--unshare-all --die-with-parent --new-session --cap-drop ALL --clearenv --setenv HOME "
        "/tmp --setenv PATH /usr/bin "
        "--setenv POCL_AFFINITY 0 --setenv POCL_MAX_PTHREAD_COUNT 4 --setenv OPENBLAS_NUM_THREADS "
        "1 "
        "--proc /proc --dev /dev --remount-ro /dev --size 268435456 --tmpfs /tmp --chdir /tmp",
        " ");
    for (const std::string& folder : split(visibleFolders, " ")) {
        // PoCL finds its headers by a path from wherever its library was loaded.
        if (fs::is_symlink(folder) && fs::is_directory(folder))
            words.insert(words.end(), {"--symlink", fs::read_symlink(folder), folder});
        else
            words.insert(words.end(), {"--ro-bind-try", folder, folder});
        for (const fs::path& each : hidden) {
            if (const fs::path real = fs::weakly_canonical(each);
                real.string().starts_with(folder + "/"))
                words.insert(words.end(), {"--tmpfs", real, "--remount-ro", real});
        }
    }
    for (const char* program : {"kiln-cli", "kiln-worker"})
        words.insert(words.end(), {"--ro-bind", workerProgram().replace_filename(program),
                                   fs::path("/kiln") / program});
    words.insert(words.end(), {"--remount-ro", "/", "/kiln/kiln-cli"});
    if (const auto tried = sandbox.run("--version", "", std::chrono::seconds(20), {}); !tried)
        return failure(fmt::format("answers are native code, and are run only when they can be "
                                   "confined. That takes bubblewrap "
                                   "(`sudo apt install bubblewrap`) and user namespaces, but: {}",
                                   tried.error().diagnostics.front().message));
    return sandbox;
}

Outcome<std::string> Sandbox::run(const std::string& command, std::string_view input,
                                  Nanoseconds limit, const std::stop_token& stop) const {
    std::vector<std::string> arguments = m_arguments;
    arguments.push_back(command);
    const auto finished =
        runToEnd("bwrap", std::move(arguments), input, {limit, largestReply, stop});
    if (!finished)
        return tl::unexpected(finished.error());
    if (finished->exit.code != 0 || finished->exit.signal != 0)
        return fail(Status::Crash, Code::Crash,
                    finished->errors.starts_with("bwrap")
                        ? split(finished->errors, "\n").front()
                        : "it brought down the process that was to build and run it.");
    return finished->output;
}

void Sandbox::limitThisProcess() {
    for (const auto& [resource, most] :
         {std::pair(RLIMIT_DATA, mostMemory), std::pair(RLIMIT_FSIZE, rlim_t{largestReply}),
          std::pair(RLIMIT_NPROC, rlim_t{256}), std::pair(RLIMIT_CORE, rlim_t{0})}) {
        const rlimit limit{most, most};
        setrlimit(resource, &limit);
    }
}

} // namespace kiln
