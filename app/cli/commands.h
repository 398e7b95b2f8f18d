#pragma once

#include "exchange/hostcode.h"
#include "findings.h"
#include "project/space.h"

namespace kiln::cli {

struct Options {
    std::filesystem::path file;
    Overrides overrides;
    std::vector<std::string> devices;
    /// Only `compare` takes more than one.
    std::vector<std::string> kernels;
    double timeoutSeconds = std::chrono::duration<double>(defaultTimeLimit).count();
    bool brief = false;
    bool force = false;
    bool fixes = false;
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
    /// `NAME=SIZES`
    std::string sizes;
    bool byCores = false;
    bool cold = false;
    double budgetSeconds = 2;
    std::filesystem::path baseline;
    std::filesystem::path savedBaseline;
    double tolerancePercent = 5;
    std::size_t budget = mostConfigurations;
    bool resume = false;
    bool apply = false;
    std::vector<std::filesystem::path> exports;
    HostLanguage language = HostLanguage::C;
    /// Or, for a command that writes one file, that.
    std::filesystem::path folder;
    std::string slider;
    bool records = false;
    bool showsRecorded = false;
    check::WarpModel model;
    std::vector<std::filesystem::path> answers;
    bool withSolution = false;
    std::vector<std::string> command;
    /// `KERNEL` or `KERNEL:NUMBER`
    std::string launchToExtract;
    bool json = false;
};

[[nodiscard]] Findings listDevices(const Options& options);
[[nodiscard]] Findings init(const Options& options);
[[nodiscard]] Findings run(const Options& options);
[[nodiscard]] Findings checkKernels(const Options& options);
[[nodiscard]] Findings debug(const Options& options);
[[nodiscard]] Findings showWarps(const Options& options);
[[nodiscard]] Findings exportHost(const Options& options);

[[nodiscard]] Findings lint(const Options& options);
[[nodiscard]] Findings port(const Options& options);
[[nodiscard]] Findings showGenerated(const Options& options);

[[nodiscard]] Findings compareAll(const Options& options);
[[nodiscard]] Findings tuneKernels(const Options& options);
[[nodiscard]] Findings explainTime(const Options& options);
[[nodiscard]] Findings profileDevices(const Options& options);
[[nodiscard]] Findings slideThrough(const Options& options);

[[nodiscard]] Findings captureProgram(const Options& options);
[[nodiscard]] Findings showTrace(const Options& options);

[[nodiscard]] Findings gradeAnswers(const Options& options);
[[nodiscard]] Findings handOut(const Options& options);
/// What runs inside the sandbox, from standard input to standard output. Gives the exit status.
[[nodiscard]] int attemptAnswer();

} // namespace kiln::cli
