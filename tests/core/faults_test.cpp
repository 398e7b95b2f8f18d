#include "support/ondevice.h"

#include <csignal>

#include <unistd.h>

// Kernels that misbehave. These are for CPU devices only: an endless kernel can freeze a GPU.
namespace kiln::test {
namespace {

using namespace testing;
using namespace std::chrono_literals;

class Faults : public OnDevice {
protected:
    void SetUp() override {
        if (device().type != DeviceType::Cpu)
            GTEST_SKIP() << "not safe on a GPU";
    }

    /// Whatever happened, the next run works.
    void TearDown() override {
        if (!IsSkipped()) {
            EXPECT_THAT(contents<int>(runBody("a[i] = 7;"), "a"), Each(7));
        }
    }

    RunReport runBody(const std::string& body, RunControl control = {}) {
        // These tests are of what stands behind the bounds check.
        control.checksBounds = false;
        return run(
            "__kernel void k(__global volatile int* a) { const long i = get_global_id(0);\n" +
                body + "}",
            "[buffers.a]\nshape = [64]\nfill = 0\n[[steps]]\nkernel = 'k'\nglobal = [64]\nlocal = "
            "[32]\nargs = { a = 'a' }",
            control);
    }

    static constexpr const char* endless = "while (a[i] == 0) {}";
};

TEST_F(Faults, ASmallOverrunIsFoundInThePadding) {
    const RunReport report = runBody("a[i + 3] = 1;");
    EXPECT_THAT(report, Ended(Status::Fault));
    EXPECT_THAT(report.diagnostics,
                Says("k.cl:1: a kernel wrote a[64] to a[66], but `a` has 64 elements"));
    EXPECT_FALSE(report.worker->isSound());
    EXPECT_THAT(runBody("a[i - 1] = 1;").diagnostics, Says("wrote a[-1]"));
}

TEST_F(Faults, AWildWriteIsACrashWithLikelyCauses) {
    const RunReport report = runBody("a[(i + 1) << 40] = 1;");
    EXPECT_THAT(report, Ended(Status::Crash));
    EXPECT_THAT(report.diagnostics, Says("crashed (segmentation fault) while running the kernel. "
                                         "Look for an index far outside"));
}

TEST_F(Faults, AnEndlessLoopTimesOut) {
    const RunReport report = runBody(endless, {.watch = {.timeLimit = 500ms}});
    EXPECT_THAT(report, Ended(Status::Timeout));
    EXPECT_THAT(report.diagnostics, Says("stopped after 500 ms of running the kernel"));
}

TEST_F(Faults, StopEndsAnEndlessLoop) {
    const std::stop_source stop;
    const auto stopWhenRunning = [&](Stage stage) {
        stage == Stage::Running&& stop.request_stop();
    };
    EXPECT_THAT(runBody(endless, {.watch = {.stop = stop.get_token(), .onStage = stopWhenRunning}}),
                Ended(Status::Stopped));
}

TEST_F(Faults, AnAbortOfTheDriverIsReported) {
    const auto abortWhenRunning = [](Stage stage) {
        // LLVM's handler takes the first signal, which is why abort() raises it again.
        for (const int worker :
             stage == Stage::Running ? workersOf(getpid()) : std::vector<int>()) {
            while (isAlive(worker))
                kill(worker, SIGABRT);
        }
    };
    EXPECT_THAT(runBody(endless, {.watch = {.onStage = abortWhenRunning}}).diagnostics,
                Says("crashed (aborted) while running the kernel. The driver gave up"));
}

TEST_F(Faults, AWorkerThatDiedWhileIdleIsReplacedUnnoticed) {
    const RunReport first = runBody("a[i] = 1;");
    const int worker = workersOf(getpid()).front();
    kill(worker, SIGKILL);
    while (first.worker->isSound()) {
    }
    EXPECT_THAT(runBody("a[i] = 1;"), Ended(Status::Ok));
}

TEST_F(Faults, AFloodOfPrintfIsCut) {
    const RunReport report = runBody(
        "for (int j = 0; j < 2000; ++j) printf(\"item %d says %d\\n\", (int)i, j); a[i] = 1;");
    EXPECT_THAT(report, Ended(Status::Ok));
    EXPECT_EQ(report.printed.text.size(), printfLimit);
    EXPECT_THAT(report.diagnostics, Says("of which the first 1 MiB are kept"));
}

// PoCL would accept the launch and then abort.
TEST_F(Faults, TooMuchLocalMemoryIsRefused) {
    const RunReport report = runBody(
        "__local int all[1 << 26]; all[a[i]] = i; barrier(CLK_LOCAL_MEM_FENCE); a[i] = all[i];");
    EXPECT_THAT(report, Ended(Status::Invalid));
    EXPECT_THAT(report.diagnostics, Says("needs 256 MiB"));
}

TEST_F(Faults, LargePrivateArraysHaveRoom) {
    EXPECT_THAT(runBody("volatile int own[100000]; own[a[i]] = 1; barrier(CLK_LOCAL_MEM_FENCE); "
                        "a[i] = own[0];"),
                Ended(Status::Ok));
}

} // namespace
} // namespace kiln::test
