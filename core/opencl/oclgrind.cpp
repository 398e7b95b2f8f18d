#include "opencl/oclgrind.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include <sys/mman.h>

namespace kiln {
namespace {

/// A nameless file, by the name under which it can be opened.
const std::string& logFile() {
    static const std::string name =
        fmt::format("/proc/self/fd/{}", memfd_create("oclgrind", MFD_CLOEXEC));
    return name;
}

} // namespace

void configureOclgrind() {
    setenv("OCLGRIND_LOG", logFile().c_str(), 1);
    setenv("OCLGRIND_DATA_RACES", "1", 0);
    setenv("OCLGRIND_UNINITIALIZED", "1", 0);
    // Its check for uninitialised values crashes on optimised code, and lines stay exact.
    setenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable", 0);
    // It counts reports over the life of a process, and would fall silent after a thousand.
    setenv("OCLGRIND_MAX_ERRORS", "1000000", 0);
}

bool isOclgrind(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_NAME>().starts_with("Oclgrind");
}

std::string takeOclgrindLog() {
    static std::streamoff taken = 0;
    std::ostringstream fresh;
    fresh << std::ifstream(logFile()).seekg(taken).rdbuf();
    std::string text = std::move(fresh).str();
    taken += std::ssize(text);
    return text;
}

} // namespace kiln
