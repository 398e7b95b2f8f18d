#include "data/text.h"
#include "support/scratch.h"

#include <QProcess>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <thread>

namespace kiln::test {
namespace {

using namespace testing;
using Json = nlohmann::json;

constexpr std::string_view squaring = "typedef float real;\n__kernel void square(__global const "
                                      "real* in, __global real* out, uint n) {\n"
                                      "    if (get_global_id(0) < n) out[get_global_id(0)] = "
                                      "in[get_global_id(0)] * in[get_global_id(0)];\n}\n";

class CommandLine : public Test {
protected:
    Finished text(const std::vector<std::string>& arguments) {
        return execute(KILN_CLI, arguments, files.folder());
    }

    /// The JSON of a call that ends with this status and exit status.
    Json json(std::vector<std::string> arguments, const std::string& status = "ok",
              int exitStatus = 0) {
        arguments.emplace_back("--json");
        const Finished finished = text(arguments);
        Json parsed = Json::parse(finished.output);
        EXPECT_EQ(parsed["status"], status) << parsed["diagnostics"];
        EXPECT_EQ(finished.status, exitStatus);
        return parsed;
    }

    Scratch files;
    Environment settings{"XDG_CONFIG_HOME", files.folder()};
};

TEST_F(CommandLine, DevicesHaveEveryCorePropertyThatClinfoShows) {
    const Json properties = json({"devices"})["devices"][0]["properties"];
    for (const std::string& line : split(execute("clinfo", {"--raw", "-d", "0:0"}).output, "\n")) {
        const std::vector<std::string> words = split(line, " ");
        if (words.size() > 1 && words[1].starts_with("CL_DEVICE_") && !words[1].ends_with("_KHR") &&
            words[1] != "CL_DEVICE_SPIR_VERSIONS") {
            EXPECT_TRUE(properties.contains(words[1])) << words[1];
        }
        if (words.size() == 3 && words[1].starts_with("CL_DEVICE_MAX_WORK_GROUP")) {
            EXPECT_EQ(properties[words[1]].dump(), words[2]);
        }
    }
    EXPECT_THAT(text({"devices"}).output, ContainsRegex("Local memory +[0-9.]+ [KM]iB"));
}

TEST_F(CommandLine, TuneAppliesItsWinnerAndCompareHoldsToABaseline) {
    files.write("k.cl", "__kernel void k(__global int* c) {\n    volatile int spent = 0;\n"
                        "    for (int j = 0; j < ROUNDS; ++j) spent += j;\n"
                        "    c[get_global_id(0)] = 1;\n}\n");
    files.write("k.kiln.toml", R"(sources = ["k.cl"]
params.ROUNDS = { value = 9000, define = true } # Kept.
buffers.c.shape = [1024]
steps = [{ kernel = "k", global = [1024], args = { c = "c" } }])");
    const Json tuned = json({"tune", "k.cl", "--sweep", "ROUNDS=9000,100", "--apply"});
    EXPECT_EQ(tuned["results"].size(), 2);
    EXPECT_EQ(tuned["best"]["params"]["ROUNDS"], 100);
    EXPECT_THAT(files.read("k.kiln.toml"), HasSubstr("{ value = 100, define = true } # Kept."));

    json({"compare", "k.cl", "--seconds", "0.2", "--save-baseline", "base.json", "--export",
          "a.csv"});
    EXPECT_THAT(files.read("a.csv"), HasSubstr("median_ns"));
    const Json worse =
        json({"compare", "k.cl", "--baseline", "base.json", "--set", "ROUNDS=5000"}, "mismatch", 1);
    EXPECT_EQ(worse["diagnostics"].back()["code"], "regression");
    json({"compare", "k.cl", "--baseline", "k.cl"}, "invalid", 2);
    json({"compare", "k.cl", "--over", "ROUNDS"}, "invalid", 2);
    json({"compare", "k.cl", "--save-baseline", "k.cl"}, "invalid", 2);
    json({"compare", "k.cl", "--export", "base.json"}, "invalid", 2);
    json({"tune", "k.cl", "--apply", "--set", "ROUNDS=1"}, "invalid", 2);
    EXPECT_THAT(json({"tune", "k.cl", "--sweep", "ROUNDS=9000", "--apply"})["written"], IsEmpty());
}

TEST_F(CommandLine, CheckAndDebugTellWhatAKernelDoes) {
    files.write("k.cl",
                "__kernel void k(__global int* sum) {\n    const int i = get_global_id(0);\n"
                "    sum[0] += 6 / i;\n    printf(\"%d\\n\", i);\n}\n");
    files.write("k.kiln.toml",
                "sources = [\"k.cl\"]\nbuffers.sum.shape = [1]\n"
                "steps = [{ kernel = \"k\", global = [4], args = { sum = \"sum\" } }]");
    const Json all = json({"check", "k.cl"}, "fault", 1);
    EXPECT_EQ(all["diagnostics"].size(), 2);
    EXPECT_EQ(all["counts"][0]["stores"], 4);
    const Json only = json({"check", "k.cl", "--only", "Division-By-Zero,uninitialized"}, "fault",
                           1)["diagnostics"];
    ASSERT_EQ(only.size(), 1);
    EXPECT_EQ(only[0]["work_item"], Json::array({0}));
    EXPECT_EQ(json({"check", "k.cl", "--only", "out-of-bounds"})["clean"], true);
    json({"check", "k.cl", "--only", "races"}, "invalid", 2);
    EXPECT_EQ(json({"run", "k.cl", "--item", "2"}, "fault", 1)["printf"], "2\n");
    EXPECT_THAT(text({"debug", "k.cl", "--item", "3"}).output,
                ContainsRegex("2 +const int i = get_global_id.0.; +i = 3"));
    json({"debug", "k.cl", "--item", "4"}, "invalid", 2);
    files.write("k.cl", "__kernel void k(__global int* sum) { sum[0] = oops; }");
    json({"check", "k.cl"}, "build-error", 1);
}

TEST_F(CommandLine, WithoutAPlatformSaysWhatToInstallAndWhatIsUnregistered) {
    const Environment none("OCL_ICD_VENDORS", files.folder());
    files.write("k.cl", squaring);
    const Finished finished = text({"run", "k.cl"});
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("apt install pocl-opencl-icd"),
                                       HasSubstr("PoCL is installed but not registered")));
    EXPECT_THAT(json({"devices"}, "no-device", 3)["devices"], IsEmpty());
    EXPECT_EQ(json({"lint", "k.cl"})["kernels"].size(), 1U);
}

TEST_F(CommandLine, ADriverThatCrashesHidesNoOther) {
    files.write("bad.c",
                "__attribute__((constructor)) static void crash(void) { __builtin_trap(); }");
    ASSERT_EQ(
        execute("cc", {"-shared", "-fPIC", "bad.c", "-o", "libbad.so"}, files.folder()).status, 0);
    files.write("vendors/a.icd", (files / "libbad.so").string());
    files.write("vendors/b.icd", "libgone.so");
    files.write("vendors/c.icd", "libpocl.so.2\r\n");
    const Environment vendors("OCL_ICD_VENDORS", files / "vendors");
    const Json found = json({"devices"});
    EXPECT_EQ(found["devices"].size(), 1U);
    EXPECT_THAT(found["diagnostics"].dump(),
                AllOf(HasSubstr("libbad.so is registered but does not work"),
                      HasSubstr("libgone.so is registered")));
}

TEST_F(CommandLine, LintGivesSignaturesAndPlaces) {
    files.write("k.cl", squaring);
    EXPECT_EQ(json({"lint", "k.cl"})["kernels"][0]["args"][0],
              (Json{{"name", "in"}, {"type", "float*"}, {"space", "global"}}));
    files.write("k.cl", "\n__kernel void k(__global int* a) { a[0] = N; }");
    const Json problem = json({"lint", "k.cl"}, "build-error", 1)["diagnostics"][0];
    EXPECT_EQ(std::tuple(problem["line"], problem["column"], problem["severity"]),
              std::tuple(2, 43, "error"));
    json({"lint", "-DN=2", "k.cl"});
}

TEST_F(CommandLine, InitWritesTheGuessAndNeverOverwrites) {
    files.write("k.cl", squaring);
    json({"init", "k.cl"});
    EXPECT_THAT(files.read("k.kiln.toml"), HasSubstr("# from the kernel's guard"));
    files.write("k.kiln.toml",
                files.read("k.kiln.toml") + "[[expect]]\nbuffer = 'out'\nexpr = 'in[i] * in[i]'\n");
    json({"init", "k.cl"}, "invalid", 2);
    EXPECT_EQ(json({"run", "k.cl", "--set", "n=1000"})["verified"], true);
}

TEST_F(CommandLine, RunReportsSavesAndTraces) {
    const Json report =
        json({"run", examplePath("matmul"), "--set", "N=32", "--save", "A=a.npy", "--save",
              "B=b.npy", "--save", "C=c.csv", "--trace", "t.json", "--device", "cpu"});
    EXPECT_EQ(report["events"][2]["global"], Json({32, 32}));
    EXPECT_EQ(report["results"][0]["params"]["K"], 32);
    EXPECT_GT(report["results"][0]["median_ns"], 0);
    EXPECT_EQ(python("print(np.allclose(np.load('a.npy') @ np.load('b.npy'), np.loadtxt('c.csv', "
                     "delimiter=','), atol=1e-5))",
                     files.folder())
                  .output,
              "True\n");
    const Json trace = Json::parse(files.read("t.json"))["traceEvents"];
    EXPECT_EQ(
        std::ranges::count_if(
            trace, [](const Json& event) { return event["ph"] == "X" && event["cat"] == "write"; }),
        2);
    EXPECT_THAT(text({"run", examplePath("square")}).output,
                AllOf(HasSubstr("First launch"), ContainsRegex("\ncorrect · .* · .*B/s\n$")));
}

TEST_F(CommandLine, EachEndHasItsExitStatus) {
    files.write(
        "k.cl",
        "__kernel void fine(__global int* a) { printf(\"\\xFF{\"); *a = 1; }\n"
        "__kernel void crash(__global int* a, __global long* far) { a[(ulong)far << 8] = 1; }\n"
        "__kernel void spin(__global volatile int* a) { while (*a >= 0) {} }\n");
    EXPECT_EQ(json({"run", "k.cl"})["printf"], "\uFFFD{");
    json({"run", "k.cl", "--kernel", "crash"}, "fault", 1);
    json({"run", "k.cl", "--kernel", "crash", "--no-check"}, "crash", 1);
    json({"run", "k.cl", "--kernel", "spin", "--timeout", "0.5"}, "timeout", 1);
    json({"run", "k.cl", "-D", "fine=1"}, "build-error", 1);
    json({"run", "k.cl", "--device", "abacus"}, "no-device", 3);
    for (const std::vector<std::string>& call :
         std::vector<std::vector<std::string>>{{"run", "gone.cl"},
                                               {"run", "k.cl", "--kernel", "gone"},
                                               {"run", "k.cl", "--set", "Q=1"},
                                               {"run", "k.cl", "--save", "b=b.npy"},
                                               {"run"},
                                               {"fly"}})
        json(call, "invalid", 2);
}

TEST_F(CommandLine, ANewerProjectIsRefusedAndLeftAlone) {
    files.write("k.cl", squaring);
    files.write("k.kiln.toml", "format = 99\n");
    json({"run", "k.cl"}, "invalid", 2);
    EXPECT_EQ(files.read("k.kiln.toml"), "format = 99\n");
}

TEST_F(CommandLine, ExportReplacesOnlyItsOwnProgram) {
    json({"export", examplePath("square"), "--to", "pyopencl", "-o", "out"});
    json({"export", examplePath("reduce"), "--to", "pyopencl", "-o", "out"});
    EXPECT_THAT(files.read("out/main.py"), HasSubstr("reduce_kernel"));
    files.write("out/main.c", "mine");
    json({"export", examplePath("square"), "--to", "c", "-o", "out"}, "invalid", 2);
    EXPECT_EQ(files.read("out/main.c"), "mine");
}

TEST_F(CommandLine, AWorkerDoesNotOutliveAKilledClient) {
    files.write("k.cl", "__kernel void spin(__global volatile int* a) { while (*a >= 0) {} }");
    QProcess client;
    client.start(KILN_CLI, {"run", QString::fromStdString(files / "k.cl")});
    std::this_thread::sleep_for(std::chrono::seconds(2));
    const std::vector<int> workers = workersOf(static_cast<int>(client.processId()));
    ASSERT_THAT(workers, Not(IsEmpty()));
    client.kill();
    client.waitForFinished();
    for (int wait = 0; wait < 200 && std::ranges::any_of(workers, isAlive); ++wait)
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    EXPECT_TRUE(std::ranges::none_of(workers, isAlive));
}

} // namespace
} // namespace kiln::test
