#include "bench/bench.h"
#include "support/ide.h"

#include <fmt/format.h>

// Every command at a small, a usual and ten times the usual size, to show what grows faster than
// its job.
namespace kiln::bench {
namespace {

using test::Scratch;

std::string repeated(int count, std::string_view pattern) {
    std::string text;
    for (int index = 0; index < count; ++index)
        text += fmt::format(fmt::runtime(pattern), index, index + 1);
    return text;
}

void writeLongSource(Scratch& files, int lines) {
    files.write("k.cl", repeated(lines / 5, "float wave{0}(float x) {{\n    const float y = x * "
                                            "{1}.0f;\n    return y < 1 ? y : 1 / y;\n}}\n\n") +
                            "kernel void k(global float* a, int n) {\n    const int i = "
                            "get_global_id(0);\n    if (i < n) a[i] = wave0(a[i]);\n}\n");
}

void writeManyKernels(Scratch& files, int kernels) {
    files.write("k.cl",
                repeated(kernels, "kernel void k{0}(global int* a, int n) {{\n    const int i = "
                                  "get_global_id(0);\n    if (i < n) a[i] += {1};\n}}\n"));
}

void writeCuda(Scratch& files, int lines) {
    files.write(
        "k.cu",
        repeated(lines / 5,
                 "__global__ void k{0}(float* a, int n) {{\n    int i = threadIdx.x + blockIdx.x * "
                 "blockDim.x;\n    if (i < n)\n        a[i] = sqrtf(a[i] + {1});\n}}\n"));
}

void writeProjectOf(Scratch& files, int elements, const std::string& fill, const std::string& steps,
                    const std::string& more = "") {
    files.write("k.cl", R"(kernel void k(global const float* a, global float* c, int n) {
    const int i = get_global_id(0);
    if (i < n) c[i] = hypot(a[i], a[n - 1 - i]);
})");
    files.write("k.kiln.toml", fmt::format(R"toml(sources = ["k.cl"]
params.N = {}
buffers = {{ a = {{ shape = ["N"], fill = {} }}, c = {{ shape = ["N"] }} }}
expect = [{{ buffer = "c", expr = "hypot(a[N - 1 - i], a[i])" }}]
{}
steps = [{}])toml",
                                           elements, fill, more, steps));
}

constexpr auto oneLaunch =
    R"toml({ kernel = "k", global = ["round_up(N, 64)"], local = [64], args = { a = "a", c = "c", n = "N" } },)toml";

void writeElements(Scratch& files, int elements) {
    writeProjectOf(files, elements, "{ random = [0, 9] }", oneLaunch);
}

void writeTable(Scratch& files, int numbers) {
    files.write("a.csv", repeated(numbers / 2, "{0}.5,{1}\n"));
    writeProjectOf(files, numbers, "{ file = 'a.csv' }", oneLaunch);
}

void writeSteps(Scratch& files, int steps) {
    writeProjectOf(files, 1000, "1",
                   fmt::format("{}", fmt::join(std::vector<std::string>(steps, oneLaunch), "\n")));
}

void writeRounds(Scratch& files, int rounds) {
    writeProjectOf(files, 1000, "1",
                   fmt::format("{{ repeat = {}, steps = [{}] }}", rounds, oneLaunch));
}

void writeSweep(Scratch& files, int values) {
    writeProjectOf(files, 100000, "1", oneLaunch,
                   fmt::format("params.P = {{ value = 0, define = true, sweep = [{}] }}",
                               repeated(values, "{0},")));
}

void writeLoop(Scratch& files, int rounds) {
    files.write("k.cl", fmt::format("kernel void k(global int* a) {{\n    for (int j = 0; j < {}; "
                                    "++j)\n        a[get_global_id(0)] += j;\n}}\n",
                                    rounds));
    files.write("k.kiln.toml", "sources = ['k.cl']\nbuffers.a.shape = [64]\nsteps = [{ kernel = "
                               "'k', global = [64], local = [64], args = { a = 'a' } }]");
}

void writeAnswers(Scratch& files, int answers) {
    for (int index = 0; index < answers; ++index)
        files.write(
            fmt::format("{}.cl", index),
            fmt::format("kernel void square(global const float* input, global float* output) {{ "
                        "int i{0} = get_global_id(0); output[i{0}] = input[i{0}] * input[i{0}]; }}",
                        index));
}

struct Workload {
    const char* unit;
    std::array<int, 3> sizes;
    void (*write)(Scratch&, int);
    /// For kiln-cli, as a shell reads them.
    std::vector<std::string> commands;
    /// For the window, after the file has opened.
    std::vector<std::string> keys;
};

void printRow(const std::string& what, const Samples& times) {
    fmt::print("  {:46} {:8.0f} ms  {:4.1f}x\n", what, fmt::join(times, " "), times[2] / times[1]);
    std::fflush(stdout);
}

void measureWorkload(const Workload& load) {
    fmt::print(" {} {}\n", fmt::join(load.sizes, ", "), load.unit);
    std::map<std::string, Samples> rows;
    for (const int size : load.sizes) {
        Scratch files;
        const test::Environment cache("XDG_CACHE_HOME", files.folder());
        load.write(files, size);
        for (const std::string& command : load.commands) {
            test::Finished finished;
            rows[command.substr(0, command.find(" '"))].push_back(timeOf([&] {
                finished =
                    test::execute("sh", {"-c", "\"$0\" " + command, KILN_CLI}, files.folder());
            }));
            if (finished.status != 0)
                fmt::print("  {} failed: {}\n", command, finished.errors.substr(0, 200));
        }
        if (load.keys.empty())
            continue;
        test::Ide ide;
        rows["window: open"].push_back(timeOf([&] {
            ide.drop(files / "k.cl");
            ide.settle();
        }));
        for (const std::string& keys : load.keys)
            rows["window: " + keys].push_back(timeOf([&] { ide.finish(keys.c_str()); }));
    }
    for (const auto& [what, times] : rows)
        printRow(what, times);
}

} // namespace

void wide() {
    for (const Workload& load : std::vector<Workload>{
             {"lines",
              {100, 2000, 20000},
              writeLongSource,
              {"lint k.cl", "run k.cl", "check k.cl", "debug k.cl", "generated k.cl",
               "export k.cl --to c -o ."},
              {"F5", "F7", "F6", "Ctrl+7"}},
             {"kernels",
              {2, 50, 500},
              writeManyKernels,
              {"lint k.cl", "run k.cl", "check k.cl"},
              {"F5"}},
             {"lines of CUDA", {50, 1000, 10000}, writeCuda, {"port k.cu -o k.cl"}},
             {"elements",
              {1000, 3'000'000, 30'000'000},
              writeElements,
              {"run k.cl --save c=c.npy", "check k.cl", "compare k.cl", "explain k.cl",
               "warps k.cl"},
              {"F5", "Alt+5", "F7", "Ctrl+Shift+C", "Ctrl+Shift+E"}},
             {"numbers in CSV",
              {1000, 500'000, 5'000'000},
              writeTable,
              {"run k.cl --save c=c.csv"},
              {"F5"}},
             {"steps",
              {2, 50, 500},
              writeSteps,
              {"run k.cl", "export k.cl --to cpp -o ."},
              {"F5", "Alt+6"}},
             {"rounds", {10, 10'000, 100'000}, writeRounds, {"run k.cl --trace t.json"}, {"F5"}},
             {"recorded turns", {10, 500, 5000}, writeLoop, {"debug k.cl", "warps k.cl"}, {"F6"}},
             {"configurations", {2, 8, 80}, writeSweep, {"tune k.cl"}, {"Ctrl+Shift+N"}},
             {"answers",
              {1, 3, 30},
              writeAnswers,
              {"grade '" KILN_SOURCE_DIR "/kernels/lessons/05-square' *.cl"}}})
        measureWorkload(load);
}

} // namespace kiln::bench
