#pragma once

#include "exchange/hostcode.h"
#include "findings.h"

namespace kiln::cli {

struct Options {
    std::filesystem::path file;
    Overrides overrides;
    std::vector<std::string> devices;
    double timeoutSeconds = std::chrono::duration<double>(defaultTimeLimit).count();
    bool brief = false;
    bool force = false;
    /// `BUFFER=FILE`
    std::vector<std::string> saves;
    std::filesystem::path trace;
    std::filesystem::path binary;
    bool unchecked = false;
    std::vector<Code> only;
    bool counts = false;
    /// A work-item's global id, as typed.
    std::string item;
    std::uint32_t launch = 0;
    HostLanguage language = HostLanguage::C;
    std::filesystem::path folder;
};

[[nodiscard]] Findings listDevices(const Options& options);
[[nodiscard]] Findings lint(const Options& options);
[[nodiscard]] Findings init(const Options& options);
[[nodiscard]] Findings run(const Options& options);
[[nodiscard]] Findings checkKernels(const Options& options);
[[nodiscard]] Findings debug(const Options& options);
[[nodiscard]] Findings exportHost(const Options& options);

} // namespace kiln::cli
