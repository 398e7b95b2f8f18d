#pragma once

#include "opencl/api.h"

#include <sys/types.h>

// What Kiln does for PoCL alone.
namespace kiln {

/// Sets up the process before PoCL starts its threads.
void configurePocl();

/// Whether the host must wait in a queue's stead: PoCL 3's `basic` device deadlocks when another
/// device's event wakes it.
[[nodiscard]] bool cannotWait(const cl::CommandQueue& queue);

/// What goes before a program, and keeps its line numbers. LLVM would merge a barrier before a loop
/// with one at the end of its body, and PoCL then runs a branch between them for all work-items.
constexpr std::string_view poclPrelude = R"(
__attribute__((overloadable, convergent, nomerge)) void barrier(cl_mem_fence_flags);
#if __OPENCL_C_VERSION__ >= 200
__attribute__((overloadable, convergent, nomerge)) void work_group_barrier(cl_mem_fence_flags);
#endif
#line 1
)";

/// PoCL compiles a kernel again at the first launch of each shape. This does that compile early,
/// into PoCL's disk cache, without running anything.
///
/// It works in a forked copy of the process, for three reasons: PoCL reads the variable that names
/// the shapes only once; it also compiles a generic version that no launch uses; and a run can end
/// the copy instead of waiting for it.
class CompileAhead {
public:
    struct Job {
        cl::Program program;
        std::vector<LaunchShape> shapes;
    };

    explicit CompileAhead(const std::vector<Job>& jobs);
    CompileAhead(const CompileAhead&) = delete;
    CompileAhead& operator=(const CompileAhead&) = delete;
    ~CompileAhead();

    void wait();

private:
    pid_t m_process = -1;
};

/// While it lives, this process's threads may run on any core. PoCL compiles for a local size on a
/// pinned thread, so workers that compile side by side would often share one.
class Unpinned {
public:
    Unpinned();
    Unpinned(const Unpinned&) = delete;
    Unpinned& operator=(const Unpinned&) = delete;
    ~Unpinned();

private:
    std::vector<std::pair<pid_t, cpu_set_t>> m_pinned;
};

} // namespace kiln
