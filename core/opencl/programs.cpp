#include "opencl/programs.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t programsKept = 32;

Failure rejection(const ProgramSource& source, int code, std::string log) {
    Failure rejected{Status::BuildError, parseBuildLog(log, source), std::move(log)};
    // NVIDIA only warns of a call to an unknown function, and then fails without an error.
    for (Diagnostic& diagnostic : rejected.diagnostics) {
        if (diagnostic.message.starts_with("implicit declaration of function"))
            diagnostic.severity = Severity::Error;
    }
    if (code == CL_INVALID_BUILD_OPTIONS) {
        rejected.status = Status::Invalid;
        rejected.diagnostics = {
            {Severity::Error,
             Code::Driver,
             fmt::format("{} They are `{}`.", describeError(code), source.options),
             {"options"}}};
    } else if (!hasErrors(rejected.diagnostics)) {
        constexpr std::size_t excerpt = 400;
        rejected.diagnostics.push_back(
            {Severity::Error, Code::Compiler,
             fmt::format("{} {}", describeError(code), trimmed(rejected.log).substr(0, excerpt))});
    }
    return rejected;
}

} // namespace

std::string BuiltProgram::binary() const {
    const auto binaries = m_program.getInfo<CL_PROGRAM_BINARIES>();
    return {binaries.front().begin(), binaries.front().end()};
}

cl::Kernel& BuiltProgram::kernel(const std::string& name) {
    if (const auto known = m_kernels.find(name); known != m_kernels.end())
        return known->second;
    return m_kernels.emplace(name, cl::Kernel(m_program, name.c_str())).first->second;
}

bool ProgramCache::holds(const ProgramSource& source) const {
    return std::ranges::any_of(m_recent,
                               [&](const auto& built) { return built->isBuiltFrom(source); });
}

Outcome<std::shared_ptr<BuiltProgram>> ProgramCache::build(const ProgramSource& source) {
    const auto known = std::ranges::find_if(
        m_recent, [&](const auto& built) { return built->isBuiltFrom(source); });
    if (known != m_recent.end()) {
        m_recent.splice(m_recent.begin(), m_recent, known);
        return m_recent.front();
    }

    // PoCL's cache ignores comments and blank lines, and then replays a log with stale line
    // numbers. A macro that differs with every text keeps its entries apart.
    const std::string options =
        fmt::format("{} -DKILN_SOURCE={}", source.options, std::hash<std::string>()(source.text));
    const auto began = std::chrono::steady_clock::now();
    const auto devices = m_context.getInfo<CL_CONTEXT_DEVICES>();
    const cl::Program program =
        source.binary.empty()
            ? cl::Program(m_context, m_prelude + source.text)
            : cl::Program(m_context, devices,
                          cl::Program::Binaries(devices.size(),
                                                {source.binary.begin(), source.binary.end()}));
    cl_int code = CL_SUCCESS;
    std::string log;
    // PoCL 5 may fail without a reason while another process builds the same text.
    for (int attempt = 0; attempt == 0 || (attempt < 3 && code == CL_BUILD_PROGRAM_FAILURE &&
                                           parseBuildLog(log, source).empty());
         ++attempt) {
        code = clBuildProgram(program(), 0, nullptr, options.c_str(), nullptr, nullptr);
        log = trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(devices.front()));
    }
    const Nanoseconds duration = std::chrono::steady_clock::now() - began;
    if (code != CL_SUCCESS)
        return tl::unexpected(rejection(source, code, std::move(log)));

    m_recent.push_front(std::make_shared<BuiltProgram>(source, program, std::move(log), duration));
    m_recent.resize(std::min(m_recent.size(), programsKept));
    return m_recent.front();
}

} // namespace kiln
