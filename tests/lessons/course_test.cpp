#include "project/space.h"
#include "support/ondevice.h"
#include "workflow/attempt.h"
#include "workflow/compare.h"
#include "workflow/marker.h"
#include "workflow/recordings.h"

#include <boost/algorithm/string/replace.hpp>

#include <set>

namespace kiln::test {
namespace {

using namespace testing;

const std::filesystem::path lessonsFolder =
    std::filesystem::path(KILN_SOURCE_DIR) / "kernels/lessons";

/// A solution with one piece replaced, and what the marking must say of that.
struct Mistake {
    std::string lesson;
    std::string piece;
    std::string replacement;
    std::string says;
};

const std::vector<Mistake> mistakes{
    {"03-memory", "    barrier(CLK_LOCAL_MEM_FENCE);\n", "", "barrier"},
    {"03-memory", "63 - own", "64 - own", "shared[64]"},
    {"05-square", "input[i] * input[i]", "input[i] * 2", "Work-item (0) wrote it"},
    {"05-square", "get_global_id", "get_local_id", "with N = 1024"},
    {"06-add-two", "i < n", "i <= n", "data[1000]"},
    {"06-add-two", "i < n", "i < 1000", "with N = 1,"},
    {"07-vector-add", "c[i] =", "c[i] +=", "c[0]"},
    {"07-vector-add", "float* b", "int* b", "must point to float"},
    {"08-matrix-product", "row * k + j", "row * n + j", "a has"},
    {"08-matrix-product", "row >= m || ", "", "work-item (0, 13)"},
    {"09-several-each", "int i = get_global_id(0); i < n; i += get_global_size(0)",
     "int each = (n + 1023) / 1024, i = get_global_id(0) * each; i < n && i < (get_global_id(0) + "
     "1) * each; ++i",
     "32 transactions, not 4"},
    {"09-several-each", "get_global_size", "get_local_size", "reads global memory"},
    {"10-vector-types", "j < n;", "j < 0;", "c[1000] was never written"},
    {"10-vector-types", "vstore4(vload4(i, a) + vload4(i, b), i, c);",
     "for (int j = 4 * i; j < 4 * i + 4; ++j) c[j] = a[j] + b[j];",
     "reads global memory 8,192 times"},
    {"11-launch-form", "global = [\"N\"]", "global = [2048]", "with N = 96"},
    {"11-launch-form", "result = \"result\"", "result = \"offsets\"", "needs a buffer of its own"},
    {"11-launch-form", "factor = \"FACTOR\"", "factor = 0.5", "FACTOR = 1.75"},
    {"12-host-script", "np.float32(FACTOR)", "np.int32(FACTOR)", "but should be"},
    {"12-host-script", "    context = cl.",
     "    return np.float32(FACTOR) * counts.astype(np.float32) + offsets\n    context = cl.",
     "but should be"},
    {"13-from-cuda", "100 * get_local_id(1)", "100 * get_group_id(1)", "Work-item (0, 1) wrote it"},
    {"14-images", "CLK_ADDRESS_CLAMP_TO_EDGE", "CLK_ADDRESS_CLAMP", "target[0][0].x"},
    {"14-images", "CLK_ADDRESS_CLAMP_TO_EDGE", "CLK_ADDRESS_NONE", "source"},
    {"15-reduction", "if (own < active)", "if (own >= active) break;", "barrier"},
    {"15-reduction", "active > 0", "active > 1", "partial[0]"},
    {"16-transpose", "[32][33]", "[32][32]", "32 turns, not 1"},
    {"16-transpose", "top + x < rows && left + y < columns", "left + x < columns && top + y < rows",
     "with ROWS = 45"},
    {"17-tiling", "barrier(CLK_LOCAL_MEM_FENCE); // All", "// All", "barrier"},
    {"17-tiling", "    float sum", "    if (row >= m || column >= n) return;\n    float sum",
     "with M = 21"},
    {"18-find-a-race", "atomic_add(&counts[own], own_counts[own])",
     "counts[own] += own_counts[own]", "counts["},
    {"18-find-a-race", "atomic_inc(&own_counts[values[i]])", "++own_counts[values[i]]",
     "own_counts["}};

std::vector<std::string> lessonNames() {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(lessonsFolder))
        names.insert(entry.path().filename());
    return {names.begin(), names.end()};
}

class BundledLesson : public OnDevice, public WithParamInterface<std::string> {};

TEST_P(BundledLesson, FailsItsStartAndMistakesAndPassesItsSolution) {
    const Lesson lesson = loadLesson(lessonsFolder / GetParam()).value();
    EXPECT_THAT(lesson.exercise.part, Not(IsEmpty()));
    EXPECT_THAT(run(loadFile(lessonsFolder / GetParam() / lessonProject)), Ended(Status::Ok));
    if (lesson.kind == Lesson::Kind::Questions) {
        EXPECT_THAT(lesson.exercise.questions, SizeIs(3));
        return;
    }
    EXPECT_THAT(lesson.hints, SizeIs(Ge(2)));
    const Marker marker = Marker::prepare(lesson, device(), pool(), {}).value();
    const auto mark = [&](const std::string& answer) {
        return marker.mark("answer", answer, [&](const Assignment& assignment) {
            return attempt(assignment, device(), pool(), {});
        });
    };
    EXPECT_THAT(mark(*lesson.solution()), Ended(Status::Ok));
    EXPECT_THAT(mark(lesson.workingFiles().at(lesson.answerName())), Not(Ended(Status::Ok)));
    EXPECT_THAT(mistakes, Contains(testing::Field(&Mistake::lesson, GetParam())));
    for (const Mistake& mistake : mistakes) {
        if (mistake.lesson != GetParam())
            continue;
        ASSERT_THAT(*lesson.solution(), HasSubstr(mistake.piece));
        EXPECT_THAT(
            mark(boost::replace_first_copy(*lesson.solution(), mistake.piece, mistake.replacement))
                .diagnostics,
            Says(mistake.says))
            << mistake.replacement;
    }
}

INSTANTIATE_TEST_SUITE_P(Course, BundledLesson, ValuesIn(lessonNames()), [](const auto& each) {
    return boost::replace_all_copy(each.param, "-", "_");
});

class Ladder : public OnDevice, public WithParamInterface<std::string> {};

TEST_P(Ladder, HasRungsThatAreRightAndCleanAtAnySize) {
    for (const std::vector<std::string>& sizes :
         GetParam() == "matmul"
             ? std::vector<std::vector<std::string>>{{"N=128"}, {"N=70", "M=133", "K=37"}}
         : GetParam() == "reduce" ? std::vector<std::vector<std::string>>{{"N=40001"}}
                                  : std::vector<std::vector<std::string>>{{"N=70", "M=133"}}) {
        const kiln::Setup setup = loadFile(examplePath(GetParam()), {.values = sizes});
        EXPECT_THAT(setup.project.variants, SizeIs(Ge(2)));
        for (const Variant& variant : setup.project.variants) {
            Project project = withVariant(setup.project, variant).value();
            project.expectations.clear();
            EXPECT_THAT(check(deriveSetup(setup, project, {{&device(), 1}, &device()})), IsClean())
                << variant.name;
        }
        const Study study = compare(
            setup, {.devices = {device()}, .inventory = {device()}, .budget = {}}, pool(), {});
        EXPECT_THAT(study, Ended(Status::Ok));
        EXPECT_THAT(study.results, Each(testing::Field(&Measurement::verified, true)));
    }
}

INSTANTIATE_TEST_SUITE_P(Examples, Ladder, Values("matmul", "reduce", "transpose"),
                         [](const auto& each) { return each.param; });

using BundledRecordings = OnDevice;

TEST_F(BundledRecordings, AreOfTheCodeAsItStands) {
    for (const auto& project :
         {examplePath("matmul"), examplePath("reduce"), examplePath("transpose"),
          lessonsFolder / "04-what-does-not-suit" / lessonProject}) {
        const kiln::Setup setup = loadFile(project);
        const RecordedTimes times = recordedTimesOf(setup).value();
        EXPECT_THAT(times.of(identityOf(setup), {}), SizeIs(1)) << project;
        for (const Variant& variant : setup.project.variants)
            EXPECT_THAT(
                times.of(identityOf(deriveSetup(setup, withVariant(setup.project, variant).value(),
                                                {{&device(), 1}, &device()})),
                         {}),
                SizeIs(1))
                << variant.name;
    }
}

} // namespace
} // namespace kiln::test
