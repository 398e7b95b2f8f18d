#include "bench/bench.h"
#include "bench/rig.h"
#include "data/text.h"
#include "support/scratch.h"
#include "workflow/compare.h"
#include "workflow/explain.h"
#include "workflow/tune.h"

#include <fmt/format.h>

#include <regex>

namespace kiln::bench {
namespace {

const std::filesystem::path benchFolder = std::filesystem::path(KILN_SOURCE_DIR) / "tests/bench";

/// While it lives, no compiler has a cache to draw on.
class ColdCaches {
    test::Scratch m_folder;
    test::Environment m_general{"XDG_CACHE_HOME", m_folder.folder()};
    test::Environment m_nvidia{"CUDA_CACHE_PATH", m_folder / "nvidia"};
};

void tuneBesidePeer(const std::string& name) {
    const std::filesystem::path project = benchFolder / "tuning" / (name + ".kiln.toml");
    std::vector<std::string> theirs;
    {
        const ColdCaches cold;
        const Rig rig;
        const test::Finished peer =
            test::execute(KILN_PYTHON, {benchFolder / "kerneltuner.py", project,
                                        std::string(nameOf(rig.device().type))});
        theirs = split(peer.output, " \n");
        if (peer.status != 0)
            throw std::runtime_error(peer.errors);
    }
    const ColdCaches cold;
    Rig rig;
    rig.warmUp();
    const auto setup = rig.load(project);
    Study study;
    const double time =
        timeOf([&] { study = tune(setup, {{rig.device()}, {rig.device()}}, rig.pool(), {}); });
    const Samples peer{1000 * std::stod(theirs.front())};
    report(fmt::format("{}, {} configurations: Kernel Tuner", name, study.results.size()), peer);
    report(name + ": Kiln", {time}, peer);

    // The two winners take turns.
    Setup both = *rig.load(project, {.values = {theirs.begin() + 1, theirs.end()}});
    const Measurement& best = study.results.at(study.best.value());
    both.project.variants = {
        {.name = "Kiln's winner",
         .parameters = withConfiguration(setup->project, study, best).parameters}};
    const Study final = compare(both, {{rig.device()}, {rig.device()}}, rig.pool(), {});
    fmt::print("  {}: the peer's winner {}, Kiln's {} ({})\n", name,
               describe(*final.results[0].timing), describe(*final.results[1].timing),
               describe(*final.results[1].relative));
}

/// The highest figure under one of clpeak's headings.
double highestIn(const std::string& output, const std::string& heading) {
    static const std::regex figure(R"(: ([0-9.]+))");
    const std::size_t start = output.find(heading);
    const std::string part =
        start == std::string::npos ? "" : output.substr(start, output.find("\n\n", start) - start);
    double highest = 0;
    for (std::sregex_iterator match(part.begin(), part.end(), figure);
         match != std::sregex_iterator(); ++match)
        highest = std::max(highest, std::stod((*match)[1]));
    return highest;
}

} // namespace

void tuning() {
    for (const char* name : {"blur", "transpose", "product", "smooth"}) {
        tuneBesidePeer(name);
        std::fflush(stdout);
    }
}

void profiling() {
    const ColdCaches cold;
    const Rig rig;
    Profile profile;
    const double own = timeOf([&] { profile = profileOf(rig.device(), true, {}).value(); });
    test::Scratch vendors;
    vendors.write("only.icd", rig.device().address.driver + "\n");
    const test::Environment onlyThis("OCL_ICD_VENDORS", vendors.folder());
    // CUDA's loader puts the drivers named here first.
    const test::Environment first("OCL_ICD_FILENAMES", rig.device().address.driver);
    std::string output;
    const double peer = timeOf([&] {
        output = test::execute("clpeak", {"--global-bandwidth", "--compute-sp", "--compute-dp",
                                          "--transfer-bandwidth", "--kernel-latency"})
                     .output;
    });
    report("clpeak", {peer});
    report("Kiln", {own}, {peer});
    const auto line = [&](const char* what, double figure, const std::string& heading,
                          bool oneLine = false) {
        const std::size_t start = oneLine ? output.find(heading) : 0;
        fmt::print(
            "  {:24} Kiln {:9.1f}   clpeak {:9.1f}\n", what, figure,
            highestIn(oneLine ? output.substr(start, output.find('\n', start) - start) : output,
                      heading));
    };
    line("memory, GB/s", profile.memoryBytes / 1e9, "Global memory bandwidth");
    line("float, GFLOP/s", profile.floatOperations / 1e9, "Single-precision compute");
    line("double, GFLOP/s", profile.doubleOperations / 1e9, "Double-precision compute");
    line("upload, GB/s", profile.uploadBytes / 1e9, "enqueueWriteBuffer", true);
    line("download, GB/s", profile.downloadBytes / 1e9, "enqueueReadBuffer", true);
    line("latency, µs", static_cast<double>(profile.launchLatency.count()) / 1e3,
         "Kernel launch latency", true);
}

/// How often a comparison of 2 s calls a kernel different from itself, and finds a gap of 20%.
void verdicts() {
    constexpr int trials = 40;
    test::Scratch files;
    files.write(
        "k.cl",
        "__kernel void k(__global const float* a, __global float* c, int rounds) {\n"
        "    float sum = 0;\n    for (int j = 0; j < rounds; ++j)\n"
        "        sum = sum * 0.5f + a[(get_global_id(0) + 1031 * j) % get_global_size(0)];\n"
        "    c[get_global_id(0)] = min(sum, 0.0f);\n}\n");
    const auto project = files.write("k.kiln.toml", R"(sources = ["k.cl"]
params = { N = 1024, R = 50 }
buffers = { a = { shape = ["N"], fill = { random = [0, 1] } }, c = { shape = ["N"] } }
steps = [{ kernel = "k", global = ["N"], local = [64], args = { a = "a", c = "c", rounds = "R" } }])");
    Rig rig;
    for (const auto& [what, variant] :
         {std::pair("itself, built apart: called different",
                    Variant{.name = "same", .options = "-DOTHER"}),
          std::pair("20% more work: called slower",
                    Variant{.name = "more", .parameters = {{"R", {"60"}}}})}) {
        int count = 0;
        for (int trial = 0; trial < trials; ++trial) {
            Setup setup =
                *rig.load(project, {.values = {fmt::format("N={}", 2048 << (trial % 8))}});
            setup.project.variants = {variant};
            const Speed verdict = compare(setup, {{rig.device()}, {rig.device()}}, rig.pool(), {})
                                      .results.at(1)
                                      .relative.value()
                                      .verdict;
            count +=
                (variant.parameters.empty() ? verdict != Speed::Unclear : verdict == Speed::Slower)
                    ? 1
                    : 0;
        }
        fmt::print("  beside {} in {} of {}\n", what, count, trials);
    }
}

} // namespace kiln::bench
