#include "support/ondevice.h"
#include "workflow/verdict.h"

#include <fmt/core.h>

#include <thread>

namespace kiln::test {
namespace {

using namespace testing;

using Runs = OnDevice;

constexpr std::string_view doubling =
    "__kernel void k(__global float* a, __global float* b, int n) { int i = get_global_id(0); if "
    "(i < n) b[i] = 2 * a[i]; }";

std::string doublingProject(std::string_view count, std::string_view expectation) {
    return fmt::format(
        "[buffers.a]\nshape = [100]\nfill = {{ expr = 'i' }}\n[buffers.b]\nshape = [100]\n"
        "[[steps]]\nkernel = 'k'\nglobal = [128]\nargs = {{ a = 'a', b = 'b', n = {} }}\n{}",
        count, expectation);
}

class Examples : public OnDevice, public WithParamInterface<std::string> {};

TEST_P(Examples, AreCorrectAndRaiseNothing) {
    const RunReport report = run(loadFile(examplePath(GetParam())));
    EXPECT_THAT(report, Ended(Status::Ok));
    EXPECT_EQ(report.verified(), GetParam() != "mandelbrot");
    EXPECT_EQ(messagesOf(report.diagnostics), "");
}

INSTANTIATE_TEST_SUITE_P(Bundled, Examples, ValuesIn(exampleNames()));

TEST_F(Runs, PassScalarsAndVectorsOfEveryType) {
    std::string body;
    std::string project;
    // Without cl_khr_fp16 a half cannot be an argument.
    for (const ElementType& type : allElementTypes()) {
        const std::string name = type.name();
        if (type.scalar == Scalar::Half)
            continue;
        body += fmt::format("__kernel void k_{0}(__global {0}* out, __constant {0}* in, {0} v) {{ "
                            "*out = *in + v; }}\n",
                            name);
        std::string lanes;
        std::string sums;
        for (int lane = 0; lane < type.lanes; ++lane) {
            lanes += fmt::format("{},", lane);
            sums += fmt::format("{},", lane + 100);
        }
        project +=
            fmt::format("[buffers.in_{0}]\nshape = [1]\nfill = 100\n[buffers.out_{0}]\nshape = "
                        "[1]\n[[steps]]\nkernel = 'k_{0}'\nglobal = [1]\n"
                        "args = {{ out = 'out_{0}', in = 'in_{0}', v = [{1}] "
                        "}}\n[[expect]]\nbuffer = 'out_{0}'\nvalues = [{2}]\n",
                        name, lanes, sums);
    }
    EXPECT_THAT(run(body, project), IsCorrect());
}

TEST_F(Runs, LaunchInThreeDimensionsWithAnOffset) {
    const RunReport report =
        run("__kernel void k(__global int* out) { out[((get_global_id(2) - 30) * 2 + "
            "get_global_id(1) - 20) * 2 + get_global_id(0) - 10] ="
            "get_global_id(0) + 100 * get_local_id(1) + 1000 * get_group_id(2); }",
            "[buffers.out]\nshape = [2, 2, 2]\n[[steps]]\nkernel = 'k'\nglobal = [2, 2, 2]\nlocal "
            "= [1, 2, 1]\noffset = [10, 20, 30]\nargs = { out = 'out' }");
    EXPECT_THAT(contents<int>(report, "out"),
                ElementsAre(10, 11, 110, 111, 1010, 1011, 1110, 1111));
}

TEST_F(Runs, StartEveryPassFromTheSameContents) {
    // A pass that started from an earlier one's result would store into the padding.
    const RunReport report =
        run("__kernel void k(__global int* c) { if (c[get_global_id(0)] != 5) c[-1] = 0; "
            "c[get_global_id(0)] += 1; }",
            "[buffers.c]\nshape = [64]\nfill = 5\n[[steps]]\nkernel = 'k'\nglobal = [64]\nargs = { "
            "c = 'c' }\n[[expect]]\nbuffer = 'c'\nexpr = 'c[i] + 1'");
    EXPECT_THAT(report, IsCorrect());
    EXPECT_GE(report.timing->samples.size(), 5U);
}

TEST_F(Runs, GiveEveryCommandFourTimestampsOnTheHostsClock) {
    const RunReport report = run(doubling, doublingProject("100", ""));
    const Timeline& timeline = report.pass()->timeline;
    ASSERT_EQ(timeline.events.size(), 3U);
    EXPECT_THAT((std::array{timeline.events[0].what->kind, timeline.events[1].what->kind,
                            timeline.events[2].what->kind}),
                ElementsAre(EventKind::Write, EventKind::Kernel, EventKind::Read));
    const auto firstCall =
        std::ranges::find(timeline.host, HostActivity::Enqueue,
                          [](const HostSpan& span) { return span.what->activity; });
    for (const Event& event : timeline.events) {
        EXPECT_TRUE(event.trusted);
        EXPECT_TRUE(std::ranges::is_sorted(std::array{firstCall->start, event.times.queued,
                                                      event.times.submit, event.times.start,
                                                      event.times.end, timeline.host.back().end}));
    }
    EXPECT_FALSE(report.verified());
    EXPECT_EQ(verdictWord(report), "ran");
}

TEST_F(Runs, NameTheFirstWrongElement) {
    const std::string expectation = "[[expect]]\nbuffer = 'b'\nexpr = '2 * a[i]'";
    EXPECT_THAT(run(doubling, doublingProject("100", expectation)), IsCorrect());
    const RunReport shortRun = run(doubling, doublingProject("97", expectation));
    EXPECT_THAT(shortRun, Ended(Status::Mismatch));
    EXPECT_THAT(shortRun.diagnostics, Says("b[97] was never written but should be 194; 3 of 100 "
                                           "elements are wrong, all never written."));
    EXPECT_THAT(run(doubling, doublingProject("100", "[[expect]]\nbuffer = 'b'\nexpr = 'aa[i]'"))
                    .diagnostics,
                Says("k.kiln.toml:13: use of undeclared identifier 'aa'"));
    EXPECT_THAT(
        run(doubling, doublingProject("100", "[[expect]]\nbuffer = 'b'\nsum = 9901\natol = 0.5"))
            .diagnostics,
        Says("the sum of b is 9900 but should be 9901"));
    EXPECT_THAT(run(doubling, doublingProject("0", "")).diagnostics,
                ElementsAre(testing::Field(&Diagnostic::code, Code::NothingWritten)));
}

TEST_F(Runs, AcceptALongFloatProductButNotATenthOfAPercent) {
    const auto product = [this](const char* factor) {
        return run(fmt::format(R"(
            #pragma OPENCL EXTENSION cl_khr_fp64 : enable
            #define DOT(T) T s = 0; for (int j = 0; j < 2048; ++j) s += (T)a[get_global_id(1) * 2048 + j] * b[j * 2048 + get_global_id(0)];
            #define AT (get_global_id(1) * 2048 + get_global_id(0))
            __kernel void k(__global float* a, __global float* b, __global float* c) {{ DOT(float) c[AT] = AT == 777 ? s * {} : s; }}
            __kernel void exact(__global float* a, __global float* b, __global float* c) {{ DOT(double) c[AT] = s; }})",
                               factor),
                   "[buffers]\na = { shape = [8, 2048], fill = { random = [-1, 1] } }\nb = { shape "
                   "= [2048, 2048], fill = { random = [-1, 1] } }\nc = { shape = [8, 2048] }\n"
                   "[[steps]]\nkernel = 'k'\nglobal = [2048, 8]\nargs = { a = 'a', b = 'b', c = "
                   "'c' }\n[[expect]]\nbuffer = 'c'\nkernel = 'exact'");
    };
    EXPECT_THAT(product("1"), IsCorrect());
    EXPECT_THAT(product("1.001f").diagnostics, Says("1 of 16,384 elements is wrong"));
}

TEST_F(Runs, PutTheDriversErrorsInTheRightFile) {
    files().write("my headers/h.h", "\n\nint f(void) { return gone; }\n");
    const RunReport report =
        run(load("#include \"h.h\"\n__kernel void k(__global int* a) {\n  a[0] = TWO WORDS }", {},
                 {.macros = {"WORDS=+ 1"}, .includeFolders = {files() / "my headers"}}));
    EXPECT_THAT(report, Ended(Status::BuildError));
    EXPECT_THAT(report.diagnostics,
                AllOf(Says("h.h:3: use of undeclared identifier 'gone'"),
                      Says("k.cl:3: use of undeclared identifier 'TWO'"), Says("-D TWO=16")));
}

// PoCL would replay the log of the first text for the second.
TEST_F(Runs, FollowAWarningThatOnlyMoved) {
    const std::string source = "__kernel void k(__global int* a) { a[0] = 1 / 0; a[1] = 1; }";
    EXPECT_THAT(run(source).diagnostics, Says("k.cl:1: division by zero"));
    EXPECT_THAT(run("\n// a comment\n" + source).diagnostics, Says("k.cl:3: division by zero"));
}

TEST_F(Runs, SeeAnEditedHeaderAndAnEditedDataFile) {
    const auto result = [this](const char* header, const char* data) {
        files().write("h.h", header);
        files().write("a.txt", data);
        return contents<int>(
                   run("#include \"h.h\"\n__kernel void k(__global int* a) { a[0] += ADD; }",
                       "[buffers.a]\nfill = { file = 'a.txt' }\n[[steps]]\nkernel = 'k'\nglobal = "
                       "[1]\nargs = { a = 'a' }"),
                   "a")
            .front();
    };
    EXPECT_EQ(result("#define ADD 1", "10"), 11);
    EXPECT_EQ(result("#define ADD 2", "10"), 12);
    EXPECT_EQ(result("#define ADD 2", "200"), 202);
}

TEST_F(Runs, AreCompiledAheadWithoutRunning) {
    const Environment cache("POCL_CACHE_DIR", files() / "cache");
    const auto setup =
        load("__kernel void k(__global int* a) { printf(\"ran\\n\"); a[get_global_id(0)] = 1; }",
             "[buffers.a]\nshape = [8]\n[[steps]]\nkernel = 'k'\nglobal = [8]\nlocal = [4]\nargs = "
             "{ a = 'a' }");
    const auto compiledShapes = [this] {
        std::error_code vanished;
        return std::count_if(
            std::filesystem::recursive_directory_iterator(files() / "cache", vanished), {},
            [](const auto& entry) {
                return entry.path().filename() == "k.so" &&
                       entry.path().parent_path().filename().string().starts_with("4-1-1");
            });
    };
    EXPECT_THAT(compileAhead(setup, device(), pool(), {}), IsEmpty());
    for (int wait = 0; wait < 600 && device().type == DeviceType::Cpu && compiledShapes() == 0;
         ++wait)
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const auto before = compiledShapes();
    const RunReport report = run(setup);
    EXPECT_TRUE(report.firstPass->build.reused);
    EXPECT_EQ(std::ranges::count(report.printed.text, '\n'), 8);
    EXPECT_EQ(compiledShapes(), before)
        << "the launch needed another shape than the one compiled ahead";
}

} // namespace
} // namespace kiln::test
