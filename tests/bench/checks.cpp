#include "bench/bench.h"
#include "bench/rig.h"
#include "data/files.h"
#include "support/scratch.h"
#include "workflow/run.h"

#include <QRandomGenerator>
#include <fmt/core.h>

namespace kiln::bench {
namespace {

using namespace std::chrono_literals;

constexpr int timings = 3;

constexpr std::string_view stencil = R"(
__kernel void stencil(__global const float* from, __global float* to, int side) {
    const int x = get_global_id(0), y = get_global_id(1), at = y * side + x;
    if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
        to[at] = 0.2f * (from[at] + from[at - 1] + from[at + 1] + from[at - side] + from[at + side]);
})";

constexpr std::string_view stencilProject = R"(sources = ["stencil.cl"]
buffers = { from = { shape = [1024, 1024], fill = { random = [0, 1] } }, to = { shape = [1024, 1024] } }
[[steps]]
kernel = "stencil"
global = [1024, 1024]
local = [16, 16]
args = { from = "from", to = "to", side = 1024 })";

const Overrides squareProduct{.values = {"N=256", "M=256", "K=256"}};

double inMilliseconds(Nanoseconds time) {
    return std::chrono::duration<double, std::milli>(time).count();
}

/// The source with a line that no compiler cache has seen.
std::string unseen(const std::string& source) {
    return fmt::format("{}\n__constant uint unseen = {};\n", source,
                       QRandomGenerator::global()->generate());
}

double plainTime(Rig& rig, const Setup& setup, const Device& on) {
    Plan plan = setup.plan;
    plan.expectations.clear();
    return inMilliseconds(rig.pool()
                              .workerFor(on.address)
                              ->call(RunPlan{plan}, {.timeLimit = 10min})
                              .value()
                              .timeline.total(EventKind::Kernel));
}

void compareLaunches(const std::string& name, const std::filesystem::path& file,
                     const Overrides& overrides) {
    // Oclgrind has its own defaults here: optimised, and checking bounds.
    const test::Environment unwritten("OCLGRIND_UNINITIALIZED", "0");
    const test::Environment options("OCLGRIND_BUILD_OPTIONS", "");
    for (const bool races : {false, true}) {
        const test::Environment racing("OCLGRIND_DATA_RACES", races ? "1" : "0");
        Rig rig;
        const auto setup = rig.load(file, overrides);
        Samples plain;
        Samples checked;
        Samples simulated;
        for (int round = 0; round < timings; ++round) {
            if (rig.simulator() != nullptr)
                simulated.push_back(plainTime(rig, *setup, *rig.simulator()));
            for (int repeat = 0; repeat < timings; ++repeat) {
                plain.push_back(plainTime(rig, *setup, rig.device()));
                checked.push_back(
                    inMilliseconds(checkSetup(setup, rig.device(), rig.pool(),
                                              races ? CheckRequest() : boundsCheck(), {})
                                       .checked.value()
                                       .duration));
            }
        }
        const std::string what = name + (races ? ", races: " : ", bounds: ");
        if (!races)
            report(name + ", unchecked", plain);
        if (!simulated.empty())
            report(what + "Oclgrind", simulated);
        report(what + "Kiln", checked, simulated);
    }
}

/// From the start of a process to its end. Oclgrind runs the project's exported host in C.
void compareCommands(test::Scratch& files) {
    const std::string project = test::examplePath("matmul");
    std::vector<std::string> sizes;
    for (const std::string& value : squareProduct.values)
        sizes.insert(sizes.end(), {"--set", value});
    const auto cli = [&](std::vector<std::string> words) {
        words.insert(words.end(), sizes.begin(), sizes.end());
        if (test::execute(KILN_CLI, words, files.folder()).status != 0)
            throw std::runtime_error("kiln-cli failed");
    };
    // Without its expectation, or Oclgrind would run the reference kernel too.
    std::filesystem::copy(std::filesystem::path(project).parent_path(), files.folder());
    const std::string text = files.read("matmul.kiln.toml");
    files.write("matmul.kiln.toml", text.substr(0, text.find("[[expect]]")));
    cli({"export", "matmul.cl", "--to", "c", "-o", "host"});
    if (test::execute("cc", {"-O2", "main.c", "-lOpenCL", "-lm"}, files / "host").status != 0 ||
        test::execute("oclgrind", {"--version"}).status != 0)
        return;
    const std::string source = files.read("matmul.cl");
    Samples kiln;
    Samples peer;
    for (int round = 0; round < timings; ++round) {
        peer.push_back(timeOf([&] {
            std::ignore = test::execute("oclgrind", {"--data-races", "./a.out"}, files / "host");
        }));
        files.write("matmul.cl", unseen(source));
        kiln.push_back(timeOf([&] { cli({"check", "matmul.cl"}); }));
    }
    report("oclgrind --data-races, whole", peer);
    report("kiln-cli check, whole", kiln, peer);
}

} // namespace

void checks() {
    test::Scratch files;
    files.write("stencil.cl", stencil);
    compareLaunches("product", test::examplePath("matmul"), squareProduct);
    compareLaunches("stencil", files.write("stencil.kiln.toml", stencilProject), {});
    compareLaunches("reduction", test::examplePath("reduce"), {});
    compareLaunches("histogram", test::examplePath("histogram"), {});
    compareCommands(files);
}

/// How much later a run's verdict comes with the bounds check, after an edit and with warm workers.
void checkDelay() {
    Rig rig;
    for (const std::string& name : test::exampleNames()) {
        const auto untilVerdict = [&](bool checksBounds) {
            rig.warmUp();
            const auto source = test::examplePath(name).replace_filename(name + ".cl");
            const auto setup = rig.load(source, {}, {{source, unseen(readFile(source).value())}});
            std::stop_source enough;
            const auto onResult = [&](const RunReport& so) {
                std::ignore = !so.provisional && enough.request_stop();
            };
            return timeOf([&] {
                std::ignore = run(setup, rig.device(), rig.pool(),
                                  {.superseded = enough.get_token(),
                                   .onResult = onResult,
                                   .checksBounds = checksBounds});
            });
        };
        Samples added;
        for (int round = 0; round < 5; ++round)
            added.push_back(untilVerdict(true) - untilVerdict(false));
        report(name, added);
    }
}

} // namespace kiln::bench
