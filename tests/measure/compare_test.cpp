#include "exchange/studycharts.h"
#include "exchange/studyfiles.h"
#include "measure/studying.h"
#include "workflow/explain.h"
#include "workflow/history.h"

#include <QXmlStreamReader>

namespace kiln::test {
namespace {

using namespace testing;
using Comparisons = Studying;

TEST_F(Comparisons, HoldVariantsToTheFirstWhenNothingIsExpected) {
    const Study study = compare(load(doubling, doublingProject() + R"([variants]
slow = { params = { ROUNDS = 20000 } }
other = { kernel = "adding" }
wrong = { options = "-DMODE=1" }
broken = { options = "-DMODE=2" })"));
    std::map<std::string, Measurement> results;
    for (const Measurement& result : study.results)
        results[result.variant] = result;
    ASSERT_EQ(results.size(), 5) << messagesOf(study.diagnostics);
    EXPECT_TRUE(results["other"].verified);
    EXPECT_EQ(results["slow"].relative.value().verdict, Speed::Slower);
    EXPECT_EQ(results["wrong"].status, Status::Mismatch);
    EXPECT_FALSE(results["wrong"].timing);
    EXPECT_THAT(results["wrong"].reason, HasSubstr("[7]"));
    EXPECT_THAT(results["broken"].reason, HasSubstr("not this one"));
    EXPECT_GT(results["default"].upload.count(), 0);
    EXPECT_EQ(results["other"].upload, results["default"].upload);
    EXPECT_EQ(results["other"].download, results["default"].download);
    EXPECT_THAT(study, Ended(Status::BuildError));
}

TEST_F(Comparisons, NameAMistakeInTheSourceAtItsLine) {
    const Study study = compare(load("kernel void k(global int* a) {\n    a[threadIdx.x] = 1;\n}"));
    EXPECT_THAT(study, Ended(Status::BuildError));
    EXPECT_THAT(study.diagnostics, AllOf(Says(":2: "), Says("get_local_id(0)")));
}

TEST_F(Comparisons, NameASlipInAVariant) {
    const Study study = compare(load(
        doubling, doublingProject("ROUNDS = 1, MODE = { value = 0, define = true }") + R"([variants]
a = { params = { rounds = 2 } }
b = { args = { m = 2 } }
c = { options = "-DMODE=1" }
d = { params = { N = 64 } })"));
    EXPECT_THAT(study.diagnostics,
                AllOf(Says("no parameter `rounds`"), Says("no argument `m`"),
                      Says("`MODE` is a parameter"), Says("d: its buffers differ")));
}

TEST_F(Comparisons, RunOverSizes) {
    const Study study = compare(
        load(doubling, doublingProject()),
        {.kernels = {"k", "adding"}, .sizes = Study::Axis{"N", parseSizes("64..256").value()}});
    ASSERT_THAT(study, Ended(Status::Ok));
    ASSERT_EQ(study.results.size(), 6);
    EXPECT_EQ(study.results.back().parameters.at("N"), Number(Integer{256}));
    EXPECT_EQ(breakEvensOf(study).size(), 2);
    EXPECT_THAT(compare(load(doubling, doublingProject()), {.sizes = Study::Axis{"n"}}).diagnostics,
                Says("no parameter `n`"));
    for (const char* text : {"", "0", "a..b", "1.5", "-4..4"})
        EXPECT_FALSE(parseSizes(text)) << text;
}

TEST_F(Comparisons, SplitACpuDownToOneCore) {
    const Study study = compare(load(doubling, doublingProject()), {.byCores = true});
    if (device().type != DeviceType::Cpu) {
        EXPECT_THAT(study.diagnostics, Says("only a CPU"));
        return;
    }
    ASSERT_THAT(study, Ended(Status::Ok));
    EXPECT_EQ(study.settingsOf(study.results.front()), "cores = 1");
    EXPECT_EQ(study.axes.front().values.back(), Number(Integer{device().computeUnits}));
}

TEST_F(Comparisons, RunABaselineAgainFromItsOwnSources) {
    const auto project = doublingProject("ROUNDS = 100");
    const auto baseline =
        readRunRecord(writeRunRecord(recordOf(load(doubling, project), "", "ran", {}))).value();
    std::string slower(doubling);
    slower.replace(slower.find("? rounds"), 8, "? 200 * rounds");
    const Study worse = compare(load(slower, project), {.baseline = baseline});
    EXPECT_THAT(worse.diagnostics, Says("slower than the baseline's"));
    EXPECT_THAT(worse, Ended(Status::Mismatch));
    EXPECT_THAT(compare(load(doubling, doublingProject()), {.baseline = baseline}),
                Ended(Status::Ok));
}

TEST_F(Comparisons, RunABaselineAtTheProjectsSize) {
    const auto baseline = recordOf(load(doubling, doublingProject()), "", "ran", {});
    std::string larger = doublingProject();
    larger.insert(larger.find("1024"), "6");
    const Study study = compare(load(doubling, larger), {.baseline = baseline});
    ASSERT_THAT(study.results, SizeIs(2));
    EXPECT_EQ(toDouble(study.results[0].parameters.at("N")), 61024);
}

TEST_F(Comparisons, ExportNamesAsText) {
    const auto setup = load(std::string(doubling) + "// </pre><script>",
                            doublingProject() + R"([variants."=1+1,<b>&\"x"]
kernel = "adding")");
    const Study study = compare(setup);
    ASSERT_THAT(study, Ended(Status::Ok));
    const auto exported = [&](const char* file) {
        return exportOf(study, recordOf(setup, device().name, "", {}), file).value();
    };
    EXPECT_THAT(exported("a.CSV"), HasSubstr(R"("'=1+1,<b>&""x")"));
    EXPECT_THAT(exported("a.html"),
                AllOf(HasSubstr("&#60;/pre&#62;&#60;script&#62;"), Not(HasSubstr("<b>&")),
                      HasSubstr("<svg"), Not(HasSubstr("src="))));
    for (const Chart& chart : chartsOf(study)) {
        QXmlStreamReader reader(QByteArray::fromStdString(draw(chart).svg));
        while (!reader.atEnd())
            reader.readNext();
        EXPECT_FALSE(reader.hasError()) << chart.name;
    }
    EXPECT_FALSE(exportOf(study, {}, "a.doc"));
}

TEST_F(Comparisons, AnExplanationCountsWhatTheKernelDoes) {
    const auto explanation = explain(std::make_shared<const kiln::Setup>(load(R"(
__kernel void k(__global const float* a, __global float* c) {
    c[get_global_id(0)] = a[get_global_id(0)] * a[0] + 1;
})",
                                                                              R"(
buffers = { a = { shape = [64], fill = 1 }, c = { shape = [64] } }
steps = [{ kernel = "k", global = [64], local = [64], args = { a = "a", c = "c" } }])")),
                                     device(), Caches::Cold, pool(), {});
    ASSERT_TRUE(explanation) << messagesOf(explanation.error().diagnostics);
    EXPECT_EQ(explanation->operations(), 128);
    EXPECT_EQ(explanation->counts.globalBytes, 64 * 12);
    EXPECT_EQ(explanation->leastBytes, 64 * 8);
    EXPECT_GT(explanation->profile.memoryBytes, 0);
    if (device().computeUnits > 1) {
        EXPECT_THAT(conclusionsOf(*explanation), Contains(HasSubstr("compute units")));
    }
}

TEST(Histories, KeepTheLatestRunsAndTheBaseline) {
    Scratch files;
    const Environment data("XDG_DATA_HOME", files.folder());
    const History history(files / "k.kiln.toml");
    const auto runAt = [](std::size_t time) {
        return RunRecord{.time = History::Id(std::chrono::milliseconds(time)),
                         .files = {{"k.cl", "// caf\xE9\r\nrun " + std::to_string(time) + "\n"}}};
    };
    ASSERT_TRUE(history.add(runAt(1)));
    ASSERT_TRUE(history.pin(runAt(1).time));
    for (std::size_t time = 2; time <= runsKept + 5; ++time)
        ASSERT_TRUE(history.add(runAt(time)));
    const std::vector<RunRecord> runs = history.runs();
    ASSERT_EQ(runs.size(), runsKept + 1);
    EXPECT_EQ(runs[0].files, runAt(1).files);
    EXPECT_EQ(runs[1].time, runAt(6).time);
    EXPECT_THAT(diffOf(runs[0], runs[1]), HasSubstr("-run 1\n+run 6\n"));
    EXPECT_THAT(History(files / "other/k.kiln.toml").runs(), IsEmpty());
}

} // namespace
} // namespace kiln::test
