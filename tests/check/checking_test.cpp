#include "support/ondevice.h"
#include "workflow/verdict.h"

#include <fmt/core.h>

namespace kiln::test {
namespace {

using testing::Not;
using Checking = OnDevice;

/// A launch of `k` over `items`, in groups of 8, with the buffers `a` and `c` of `length`.
std::string launchOf(int items, int length, std::string_view more = "") {
    return fmt::format(R"([buffers]
a = {{ shape = [{1}], fill = {{ expr = "i" }} }}
c = {{ shape = [{1}] }}
[[steps]]
kernel = "k"
global = [{0}]
local = [8]
args = {{ a = "a", c = "c" }}
{2})",
                       items, length, more);
}

std::string kernelOf(std::string_view body, std::string_view before = "") {
    return fmt::format("{}__kernel void k(__global const int* a, __global int* c) {{\n"
                       "    const int i = get_global_id(0);\n{}\n}}\n",
                       before, body);
}

TEST_F(Checking, RunNamesTheAccessAndDoesNotTime) {
    const RunReport report = run(kernelOf("c[i] = 1;"), launchOf(1024, 1000));
    EXPECT_THAT(report, Ended(Status::Fault));
    EXPECT_EQ(
        messagesOf(report.diagnostics),
        "k.cl:3: work-item (1000) writes c[1000]; c has 1000 elements; 24 work-items do this. The "
        "launch has more work-items than that: guard the access with `if (i < n)`.\n");
    EXPECT_FALSE(report.timing);
}

TEST_F(Checking, ARightResultIsNotCorrectUntilItsReadsAreChecked) {
    std::vector<std::string> words;
    const RunControl control{
        .onResult = [&](const RunReport& so) { words.emplace_back(verdictWord(so)); }};
    const std::string project = launchOf(64, 64, "[[expect]]\nbuffer = \"c\"\nexpr = \"i\"");
    const RunReport stray = run(kernelOf("c[i] = a[i] + 0 * a[i + 1];"), project, control);
    EXPECT_EQ(verdictWord(stray), "out of bounds");
    EXPECT_THAT(std::exchange(words, {}), testing::ElementsAre("provisional"));
    EXPECT_THAT(run(kernelOf("c[i] = a[i];"), project, control), IsCorrect());
    EXPECT_THAT(words, testing::ElementsAre("provisional", "correct"));
}

TEST_F(Checking, RunChecksOnlyAfterAChange) {
    CheckMemory memory;
    int checks = 0;
    const RunControl control{
        .watch = {.onStage = [&](Stage stage) { checks += stage == Stage::Checking ? 1 : 0; }},
        .memory = &memory};
    for (int time = 0; time < 2; ++time)
        EXPECT_THAT(run(kernelOf("c[i] = a[i - 1];"), launchOf(64, 64), control).diagnostics,
                    Says("reads a[-1]"));
    EXPECT_EQ(checks, 1);
    EXPECT_THAT(run(kernelOf("c[i] = a[i];"), launchOf(64, 64), control), Ended(Status::Ok));
    EXPECT_EQ(checks, 2);
}

TEST_F(Checking, ExplainsAWildStoreWithoutMakingIt) {
    const CheckReport report = check(kernelOf("c[i + (1L << 40)] = 1;"), launchOf(8, 8));
    EXPECT_THAT(report.diagnostics,
                Says("writes c[1099511627776]; c has 8 elements; 8 work-items"));
}

TEST_F(Checking, ALoopThatASuppressedLoadWouldHaveEndedEnds) {
    const CheckReport report =
        check(kernelOf("int j = i; while (a[j] != -5) ++j;\nc[i] = j;"), launchOf(8, 8));
    EXPECT_THAT(report.diagnostics, Says("k.cl:3: work-item (0) reads a[8]"));
}

TEST_F(Checking, CountsOnlyTheFirstLaunchThatHasTheFault) {
    const CheckReport report =
        check("__kernel void k(__global int* c, int round) { c[get_global_id(0) + round] = 1; }",
              R"([buffers.c]
shape = [10]
[[steps]]
repeat = 6
index = "r"
steps = [{ kernel = "k", global = [8], offset = [1], args = { c = "c", round = "r" } }])");
    EXPECT_THAT(report.diagnostics,
                Says("in launch 3, work-item (8) writes c[10]; c has 10 elements; no other"));
}

TEST_F(Checking, FindsAFaultInAHeaderAtItsOwnLine) {
    files().write(
        "get.h", "#line 500\n\nint get(__global const int* p, int i) {\n    return p[i + 1];\n}\n");
    EXPECT_THAT(
        check(kernelOf("c[i] = get(a, i);", "#include \"get.h\"\n"), launchOf(8, 8)).diagnostics,
        Says("get.h:4: work-item (7) reads a[8]"));
}

TEST_F(Checking, SaysWhatItCannotCover) {
    const CheckReport assembly =
        check(kernelOf("__asm__ volatile(\"\");\nc[i] = a[i];"), launchOf(8, 8));
    EXPECT_THAT(assembly, Not(IsClean()));
    EXPECT_THAT(assembly.diagnostics, Says("k.cl:3: this statement is not checked"));
    const CheckReport hidden =
        check(kernelOf("c[i + 1] = i < 99 ? wait() : 0;",
                       "int wait(void) { barrier(CLK_LOCAL_MEM_FENCE); return 1; }\n"),
              launchOf(8, 8));
    EXPECT_THAT(hidden.diagnostics,
                Says("k.cl:4: whether all work-items reach the barriers is not checked"));
    EXPECT_THAT(hidden.diagnostics, Says("writes c[8]"));
}

TEST_F(Checking, RefusesNestingPastItsLimit) {
    std::string sum = "a[i]";
    for (int term = 0; term < syntax::deepestNesting; ++term)
        sum += " + i";
    EXPECT_THAT(check(kernelOf("c[i] = " + sum + ";"), launchOf(8, 8)).diagnostics,
                Says("nests more than 1000 levels"));
}

TEST_F(Checking, ABarrierThatNeverRunsIsNoFault) {
    if (device().type != DeviceType::Cpu)
        GTEST_SKIP();
    const CheckReport report = check(kernelOf("c[i] = 1;\nif (i > 3) return;\nfor (int j = 0; j < "
                                              "a[0]; ++j) barrier(CLK_LOCAL_MEM_FENCE);"),
                                     launchOf(8, 8));
    EXPECT_THAT(report, IsClean());
}

TEST_F(Checking, OneBarrierInDifferentRoundsIsDivergent) {
    if (device().type != DeviceType::Cpu)
        GTEST_SKIP();
    EXPECT_THAT(
        check(
            kernelOf(
                "for (int j = 0; j < 2; ++j) { if ((i & 1) == j) barrier(CLK_LOCAL_MEM_FENCE); }"),
            launchOf(8, 8))
            .diagnostics,
        Says("work-item (1) of its group comes to it in another round of the loop"));
}

TEST_F(Checking, AnUnsignedCountdownIsOutOfBoundsAndNotEndless) {
    if (device().type != DeviceType::Cpu)
        GTEST_SKIP();
    EXPECT_THAT(
        check(kernelOf("for (uint j = 7; j >= 0; j--) c[i] += a[j];"), launchOf(8, 8)).diagnostics,
        Says("The index goes below 0"));
}

TEST_F(Checking, WorksUnderEachLanguageVersion) {
    for (const auto& [version, store] :
         {std::pair("1.1", "c[i + 1] = 1;"),
          {"3.0", "atomic_store((volatile __global atomic_int*)c + i + 1, 1);"}}) {
        if (device().isPocl()) {
            EXPECT_THAT(check(kernelOf(store),
                              fmt::format("options = '-cl-std=CL{}'\n{}", version, launchOf(8, 8)))
                            .diagnostics,
                        Says("c[8]; c has 8 elements"));
        }
    }
}

TEST_F(Checking, ACompareAndSwapLoopIsNoRace) {
    EXPECT_THAT(
        check(
            kernelOf("int old;\ndo old = c[0]; while (atomic_cmpxchg(c, old, old + a[i]) != old);"),
            launchOf(64, 64), {{Code::Race}}),
        IsClean());
}

TEST_F(Checking, NeighbouringBytesDoNotRace) {
    EXPECT_THAT(check(kernelOf("((__global char*)c)[i] = a[i];"), launchOf(64, 64)), IsClean());
}

TEST_F(Checking, AKernelMayCallAnotherAndAnArrayParameterIsAPointer) {
    const std::string other = "inline int second(__global const int p[]) { return (p + 1)[0]; }\n"
                              "__kernel void put(__global int* to, int i, int v) { to[i] = v; }\n";
    EXPECT_THAT(check(kernelOf("put(c, i, second(&a[i]));", other), launchOf(8, 8)).diagnostics,
                Says("k.cl:1: work-item (7) reads a[8]"));
}

TEST_F(Checking, FindsAReadOfAnOutputThatAnEarlierKernelLeftOut) {
    const std::string source = "__kernel void first(__global int* t) { t[get_global_id(0)] = 1; }\n"
                               "__kernel void second(__global int* t, __global int* c) { "
                               "c[get_global_id(0)] = t[get_global_id(0)]; }\n";
    const auto project = [](std::string_view fill) {
        return fmt::format(R"(steps = [{{ kernel = "first", global = [6], args = {{ t = "t" }} }},
    {{ kernel = "second", global = [8], args = {{ t = "t", c = "c" }} }}]
buffers = {{ t = {{ shape = [8]{} }}, c = {{ shape = [8] }} }})",
                           fill);
    };
    const CheckReport report = check(source, project(""));
    EXPECT_THAT(report, Ended(Status::Fault));
    EXPECT_THAT(report.diagnostics, Says("k.cl:2: in launch 2, work-item (6) reads t[6], which "
                                         "nothing has written; 2 work-items"));
    EXPECT_THAT(check(source, project(", fill = 0")), IsClean());
}

TEST_F(Checking, CountsEachLine) {
    const CheckReport report =
        check(kernelOf("__local float4 tile[8];\n"
                       "if (i >= 20) return;\n"
                       "tile[i % 8] = (float4)(a[i]) * 2.0f;\n"
                       "for (int j = 0; j < 3; ++j)\n"
                       "    c[i] += j == 1 ? mad(tile[i % 8].x, 2.0f, 1.0f) : 0;"),
              launchOf(24, 20));
    std::map<std::uint32_t, check::Counts> counts;
    for (const auto& [line, ofLine] : report.checked.value().counts)
        counts[line.line] = ofLine;
    EXPECT_EQ(counts[5], (check::Counts{20, 20, 20 * 4, 20 * 16, 20 * 4, 20, 20}));
    EXPECT_EQ(counts[6], (check::Counts{.integerOperations = 60}));
    EXPECT_EQ(counts[7], (check::Counts{60 + 20, 60, 60 * 8, 20 * 4, 60 + 20 * 2, 20, 60}));
}

TEST_F(Checking, TellsWhichWorkItemPrintedWhat) {
    const RunReport report =
        run(kernelOf(R"(printf("a%d ", a[i]); printf("%s\n", "b");)"), launchOf(16, 16));
    EXPECT_EQ(check::printedBy(report.checked.value().printed, {11}), "a11 b\n");
    EXPECT_EQ(report.printed.text.find(check::printTagStart), std::string::npos);
}

TEST_F(Checking, CorrectsAGuessButNotAGivenSize) {
    const std::string source = kernelOf("c[i] = a[(int)(sqrt((float)i * i) * 3.0f + 0.5f)];");
    const RunReport guessed = run(source);
    EXPECT_THAT(guessed, Ended(Status::Ok));
    EXPECT_THAT(guessed.diagnostics, Says("k.cl:3: the guess for `a` was"));
    const std::vector<Buffer>& buffers = guessed.setup->plan.buffers;
    EXPECT_EQ(buffers[0].elements(), 3 * (buffers[1].elements() - 1) + 1);
    EXPECT_THAT(run(source, launchOf(64, 64)), Ended(Status::Fault));
}

TEST_F(Checking, ShadowMemoryGrowsNoFasterThanTheBuffers) {
    const auto ratioAt = [this](int items) {
        const kiln::Setup setup =
            load(kernelOf("__local int tile[1024];\ntile[i % 8] = a[i];\nc[i] = tile[i % 8];"),
                 launchOf(items, items));
        std::array<double, 2> bytes{};
        const PreparedCheck prepared = prepareCheck(setup, device(), {});
        for (const Buffer& buffer : prepared.value().plan.buffers)
            bytes.at(buffer.deviceOnly ? 1 : 0) += static_cast<double>(buffer.bytes());
        return bytes[1] / bytes[0];
    };
    EXPECT_LE(ratioAt(1 << 26), ratioAt(1 << 20));
    EXPECT_LT(ratioAt(1 << 26), 1.5);
}

} // namespace
} // namespace kiln::test
