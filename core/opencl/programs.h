#pragma once

#include "opencl/api.h"

#include <list>
#include <map>

namespace kiln {

/// A program that built, and the kernels made from it so far.
class BuiltProgram {
public:
    BuiltProgram(ProgramSource source, cl::Program program, std::string log, Nanoseconds duration)
        : m_source(std::move(source)),
          m_program(std::move(program)),
          m_log(std::move(log)),
          m_duration(duration) {}

    [[nodiscard]] bool isBuiltFrom(const ProgramSource& source) const {
        return source.text == m_source.text && source.options == m_source.options &&
               source.binary == m_source.binary;
    }
    [[nodiscard]] const cl::Program& handle() const { return m_program; }
    [[nodiscard]] const std::string& log() const { return m_log; }
    [[nodiscard]] Nanoseconds duration() const { return m_duration; }
    [[nodiscard]] std::string binary() const;
    [[nodiscard]] cl::Kernel& kernel(const std::string& name);

private:
    ProgramSource m_source;
    cl::Program m_program;
    std::string m_log;
    Nanoseconds m_duration;
    std::map<std::string, cl::Kernel> m_kernels;
};

using Programs = std::vector<std::shared_ptr<BuiltProgram>>;

/// Builds programs, and keeps the latest so that undoing an edit costs no build.
class ProgramCache {
public:
    ProgramCache(cl::Context context, std::string_view prelude)
        : m_context(std::move(context)), m_prelude(prelude) {}

    [[nodiscard]] bool holds(const ProgramSource& source) const;
    [[nodiscard]] Outcome<std::shared_ptr<BuiltProgram>> build(const ProgramSource& source);

private:
    cl::Context m_context;
    std::string m_prelude;
    std::list<std::shared_ptr<BuiltProgram>> m_recent;
};

} // namespace kiln
