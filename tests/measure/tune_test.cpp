#include "measure/studying.h"

#include "language/joining.h"

#include <fmt/format.h>

namespace kiln::test {
namespace {

using namespace testing;
using Tuning = Studying;

std::string overModes(const std::string& modes, const std::string& rest = {}) {
    return doublingProject(
        fmt::format("ROUNDS = 5000, MODE = {{ value = 0, define = true, sweep = [{}] }}", modes),
        rest);
}

TEST_F(Tuning, NeverLetsAWrongOrOutOfBoundsConfigurationWin) {
    for (const char* expected : {"", "expect = [{ buffer = 'c', expr = '2 * i' }]"}) {
        const Study study = tune(load(doubling, overModes("1, 2, 5, 0", expected)));
        ASSERT_THAT(study, Ended(Status::Ok));
        EXPECT_THAT(statusesOf(study),
                    ElementsAre(Status::Mismatch, Status::BuildError, Status::Fault, Status::Ok));
        EXPECT_EQ(study.best, 3);
    }
    EXPECT_THAT(tune(load(doubling, overModes("1"))).diagnostics, Says("no configuration wins"));
}

TEST_F(Tuning, GoesOnAfterACrashAndAHang) {
    if (device().type != DeviceType::Cpu)
        GTEST_SKIP() << "an endless kernel can freeze a display";
    const Study study =
        tune(load(doubling, overModes("3, 4, 0")), {}, {{.timeLimit = std::chrono::seconds(3)}});
    EXPECT_THAT(statusesOf(study), ElementsAre(Status::Crash, Status::Timeout, Status::Ok));
    EXPECT_EQ(study.best, 2);
}

TEST_F(Tuning, GivesTheProjectsOwnRowItsTimeFromTheFinal) {
    const Study study =
        tune(load(doubling, doublingProject("ROUNDS = { value = 20000, sweep = [10, 20000] }")));
    ASSERT_THAT(study, Ended(Status::Ok));
    const Nanoseconds before = study.start.value().timing.value().median;
    EXPECT_EQ(study.results.at(study.ranking().back()).timing.value().median, before);
    EXPECT_THAT(conclusionsOf(study).front(), HasSubstr("as it stands (" + formatDuration(before)));
}

TEST_F(Tuning, OffersLocalSizesThatDivideTheLaunch) {
    const kiln::Setup setup = load(doubling, doublingProject(), {.values = {"N=96"}});
    const Study study = tune(setup);
    ASSERT_THAT(study, Ended(Status::Ok));
    EXPECT_THAT(study.results,
                AllOf(SizeIs(Ge(4)), Each(testing::Field(&Measurement::verified, true))));
    const Measurement& best = study.results[study.best.value()];
    const RunReport applied = run(deriveSetup(setup, withConfiguration(setup.project, study, best),
                                              {std::span(&device(), 1), &device()}));
    ASSERT_THAT(applied, Ended(Status::Ok));
    EXPECT_EQ(Number(Integer{applied.setup->plan.steps().front()->shape.local.at(0)}),
              best.parameters.at("local_x"));
}

TEST_F(Tuning, FollowsBlockSizesConstraintsAndABudget) {
    const kiln::Setup setup = load(R"(__kernel void k(__global int* c) {
    if (get_global_id(0) < 100) c[get_global_id(0)] = get_local_size(0) == block_size_x;
})",
                                   R"(constraints = ["block_size_x != 8"]
params.block_size_x = { value = 4, sweep = [4, 8, 16, 32, 64] }
buffers.c.shape = [100]
steps = [{ kernel = "k", global = [100], args = { c = "c" } }]
expect = [{ buffer = "c", expr = "1" }])");
    EXPECT_THAT(statusesOf(tune(setup)), AllOf(SizeIs(4), Each(Status::Ok)));
    EXPECT_THAT(tune(setup, {.budget = 2}).results, SizeIs(2));
}

TEST_F(Tuning, KeepsTheNamesAndMacrosOfVersionsApartWhenItBuildsThemTogether) {
    const kiln::Setup setup =
        load(R"(#ifndef GUARD
#define GUARD
typedef struct Pair { enum Side { LEFT = V, RIGHT } side; int n[V]; } Pair;
#endif
#if V == 3
#define EXTRA 1
#undef INT_MAX
#endif
#ifndef EXTRA
#define EXTRA (INT_MAX - 0x7fffffff)
#endif
__constant int factor = V;
int helper(void) { return factor + RIGHT + sizeof(Pair) / 4; }
__kernel void k(__global int* c) { c[get_global_id(0)] = helper() - 3 * V + EXTRA; })",
             R"(params.V = { value = 1, define = true, sweep = [1, 2, 3, 4, 5, 6, 7, 8] }
buffers.c.shape = [64]
steps = [{ kernel = "k", global = [64], args = { c = "c" } }])");
    const Study study = tune(setup);
    EXPECT_THAT(statusesOf(study), ElementsAre(Status::Ok, Status::Ok, Status::Mismatch, Status::Ok,
                                               Status::Ok, Status::Ok, Status::Ok, Status::Ok));

    const std::array versions{&setup.analysis, &setup.analysis};
    Steps steps{joinVersions(versions), setup.plan.commands};
    steps.renameKernels([](const std::string& name) { return joinedName(name, 1); });
    EXPECT_TRUE(Station(device().address).tryOut({std::make_shared<Plan>(setup.plan), steps}, {}));
}

TEST_F(Tuning, HoldsAConfigurationWithOtherBuffersToTheSameResults) {
    const Study study =
        tune(load(R"(__kernel void k(__global int* scratch, __global int* c, int parts) {
    scratch[get_global_id(0) * parts] = 1;
    c[get_global_id(0)] = get_global_id(0) + (parts == 3);
})",
                  R"(params.P = { value = 1, sweep = [1, 2, 3] }
buffers = { scratch = { shape = ["64 * P"], fill = 0 }, c.shape = [64] }
steps = [{ kernel = "k", global = [64], args = { scratch = "scratch", c = "c", parts = "P" } }])"));
    EXPECT_THAT(statusesOf(study), ElementsAre(Status::Ok, Status::Ok, Status::Mismatch));
}

TEST_F(Tuning, DoesNotBlameAConfigurationForAnInputThatAnotherHasDamaged) {
    const kiln::Setup setup =
        load(R"(__kernel void k(__global const int* a, __global int* c, int mode) {
    c[get_global_id(0)] = a[get_global_id(0)];
    if (mode == 1) *(__global int*)((ulong)(a + get_global_id(0)) + mode - 1) = 7;
})",
             R"(params.M = { value = 0, sweep = [1, 2] }
buffers = { a = { shape = [64], fill = 3 }, c.shape = [64] }
steps = [{ kernel = "k", global = [64], args = { a = "a", c = "c", mode = "M" } }])");
    EXPECT_NE(statusesOf(tune(setup)).at(1), Status::Mismatch);
}

TEST_F(Tuning, ResumesButNeverWithTimesFromBeforeAnEdit) {
    const Environment cache("XDG_CACHE_HOME", files() / "cache");
    std::vector<int> rounds(20);
    std::ranges::generate(rounds, [next = 0]() mutable { return next += 200; });
    const std::string project = doublingProject(
        fmt::format("ROUNDS = {{ value = 1, sweep = [{}] }}", fmt::join(rounds, ", ")));
    std::stop_source stop;
    const Study first =
        tune(load(doubling, project), {}, {{stop.get_token()}, [&](const Study& soFar) {
                                               if (!soFar.results.empty())
                                                   stop.request_stop();
                                           }});
    ASSERT_THAT(first, Ended(Status::Stopped));
    const Study second = tune(load(doubling, project), {.resumes = true});
    EXPECT_EQ(second.results.size(), rounds.size());
    EXPECT_EQ(second.resumed, first.results.size());
    // The five finalists at most are timed again.
    EXPECT_GE(keptOf(first, second), std::max<std::ptrdiff_t>(1, std::ssize(first.results) - 5));

    std::string edited(doubling);
    edited.replace(edited.find("spent += j"), 10, "spent ^= j");
    EXPECT_EQ(keptOf(second, tune(load(edited, project), {.resumes = true})), 0);
}

} // namespace
} // namespace kiln::test
