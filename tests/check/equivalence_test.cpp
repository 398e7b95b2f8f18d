#include "support/ondevice.h"
#include "support/randomkernel.h"

// A checked kernel must compute what the plain one does.
namespace kiln::test {
namespace {

class Equivalence : public OnDevice {
protected:
    /// The buffers after a pass of the instrumented kernels, which must find nothing.
    std::vector<Bytes> checkedResults(const kiln::Setup& setup, check::Probes probes) {
        const auto program = check::instrument(setup.plan, device(), probes);
        if (!program)
            throw std::runtime_error(program.error().message);
        const check::CheckedPlan plan =
            check::planCheck(setup.plan, setup.analysis.kernels, *program, device(), {WorkItem()});
        const auto worker = pool().spareFor(device().address);
        const auto checked = check::runChecked(plan, *worker, {});
        if (!checked)
            throw std::runtime_error(messagesOf(checked.error().diagnostics));
        EXPECT_EQ(messagesOf(checked->findings), "");
        return resultsIn(*worker, setup.plan);
    }

    std::vector<Bytes> plainResults(const kiln::Setup& setup, const Device& on) {
        const auto worker = pool().workerFor(on.address);
        if (const auto pass = worker->call(RunPlan{setup.plan}, {}); !pass)
            throw std::runtime_error(messagesOf(pass.error().diagnostics));
        return resultsIn(*worker, setup.plan);
    }

private:
    static std::vector<Bytes> resultsIn(Worker& worker, const Plan& plan) {
        std::vector<Bytes> results;
        results.reserve(plan.buffers.size());
        for (BufferId id = 0; id < plan.buffers.size(); ++id)
            results.push_back(worker.call(PageQuery{id, 0, UINT32_MAX}, {}).value().after);
        return results;
    }
};

class OfRandomKernel : public Equivalence, public testing::WithParamInterface<int> {};

// `--gtest_random_seed` gives other kernels. The plain one runs on the simulator where there is
// one, because PoCL 3 itself gets some of these barriers wrong.
TEST_P(OfRandomKernel, HoldsWithEveryProbe) {
    const std::string source = randomKernel(1000 * GTEST_FLAG_GET(random_seed) + GetParam());
    SCOPED_TRACE(source);
    const kiln::Setup setup = load(source, randomKernelProject);
    const auto plain = plainResults(setup, simulator() != nullptr ? *simulator() : device());
    EXPECT_TRUE(checkedResults(setup, {}) == plain);
    EXPECT_TRUE(checkedResults(setup, {.races = true, .counts = true}) == plain);
    EXPECT_TRUE(checkedResults(setup, {.recording = true}) == plain);
}

INSTANTIATE_TEST_SUITE_P(Seeds, OfRandomKernel, testing::Range(0, 10));

class OfExample : public Equivalence, public testing::WithParamInterface<std::string> {};

TEST_P(OfExample, HoldsToTheBitAndNothingIsFound) {
    const kiln::Setup setup = loadFile(examplePath(GetParam()));
    EXPECT_TRUE(checkedResults(setup, {.races = true, .counts = true}) ==
                plainResults(setup, device()));
}

INSTANTIATE_TEST_SUITE_P(Examples, OfExample, testing::ValuesIn(exampleNames()));

} // namespace
} // namespace kiln::test
