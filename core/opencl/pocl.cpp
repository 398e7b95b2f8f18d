#include "opencl/pocl.h"

#include "data/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kiln {
namespace {

/// The name under which PoCL caches a kernel compiled for this shape.
std::string specialization(const LaunchShape& shape) {
    constexpr std::uint64_t smallGridLimit = 65535;
    Extent local = shape.local;
    local.resize(3, 1);
    const bool fromOrigin =
        std::ranges::all_of(shape.offset, [](auto offset) { return offset == 0; });
    // PoCL leaves the third dimension out of its test for a small grid.
    const bool smallGrid = shape.global[0] < smallGridLimit &&
                           (shape.global.size() < 2 || shape.global[1] < smallGridLimit);
    return fmt::format("{}{}{}", fmt::join(local, "-"), fromOrigin ? "-goffs0" : "",
                       smallGrid ? "-smallgrid" : "");
}

void compile(const CompileAhead::Job& job) {
    std::set<std::string> names;
    for (const LaunchShape& shape : job.shapes) {
        if (!shape.local.empty())
            names.insert(specialization(shape));
    }
    if (names.empty())
        return;
    setenv("POCL_BINARY_SPECIALIZE_WG", fmt::format("{}", fmt::join(names, ",")).c_str(), 1);
    std::size_t size = 0;
    clGetProgramInfo(job.program(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
}

/// Runs `work` in a copy of this process that cannot outlive it.
template <class Work>
pid_t inCopy(Work work) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == parent)
            work();
        _exit(0);
    }
    return child;
}

/// Without a cache that it can write to, PoCL has no device or builds nothing.
void ensureCache() {
    namespace fs = std::filesystem;
    constexpr std::uintmax_t leastRoom = std::uintmax_t{16} << 20;
    const fs::path usual = userFolder(UserFolder::Cache).parent_path();
    std::error_code error;
    fs::create_directories(usual, error);
    if (access(usual.c_str(), W_OK) == 0 && fs::space(usual, error).available >= leastRoom)
        return;
    if (const auto spare = privateTempFolder("pocl"))
        setenv("POCL_CACHE_DIR", spare->c_str(), 0);
}

} // namespace

void configurePocl() {
    ensureCache();

    // Pinned threads cut the spread of kernel times to about a third.
    setenv("POCL_AFFINITY", "1", 0);

    // A whole work-group's private arrays live on one thread's stack.
    constexpr std::size_t stackBytes = std::size_t{128} << 20;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackBytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

Unpinned::Unpinned() {
    cpu_set_t all;
    sched_getaffinity(0, sizeof all, &all);
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        const pid_t thread = std::stoi(task.path().filename());
        if (cpu_set_t own;
            sched_getaffinity(thread, sizeof own, &own) == 0 && !CPU_EQUAL(&own, &all)) {
            m_pinned.emplace_back(thread, own);
            sched_setaffinity(thread, sizeof all, &all);
        }
    }
}

Unpinned::~Unpinned() {
    for (const auto& [thread, cores] : m_pinned)
        sched_setaffinity(thread, sizeof cores, &cores);
}

bool cannotWait(const cl::CommandQueue& queue) {
    return queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_NAME>().starts_with("basic");
}

CompileAhead::CompileAhead(const std::vector<Job>& jobs)
    : m_process(inCopy([&] {
          for (const Job& job : jobs)
              waitpid(inCopy([&] { compile(job); }), nullptr, 0);
      })) {}

CompileAhead::~CompileAhead() {
    if (m_process > 0)
        kill(m_process, SIGKILL);
    wait();
}

void CompileAhead::wait() {
    if (m_process > 0)
        waitpid(std::exchange(m_process, -1), nullptr, 0);
}

} // namespace kiln
