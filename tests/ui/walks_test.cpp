#include "lab/labpanel.h"
#include "ui/matchers.h"
#include "workflow/course.h"

#include <QRadioButton>

// Whole visits, each by one of the three kinds of users.
namespace kiln::test {
namespace {

using namespace testing;

class Walk : public Test {
protected:
    void see(const QString& text) {
        EXPECT_TRUE(
            QTest::qWaitFor([&] { return ide.visibleText().contains(text); }, patienceMilliseconds))
            << text.toStdString() << " is not among:\n"
            << ide.visibleText().toStdString();
    }

    void waitForProblem(const char* text) {
        Ide::waitFor(
            [&] { return messagesOf(ide.bench().problems()).find(text) != std::string::npos; });
    }

    void mark(const QString& verdict) {
        ide.finish("Ctrl+Return");
        see(verdict);
    }

    void answerQuestions(std::size_t lesson) {
        Course course(ide.bench(), ":/lessons");
        for (const Question& question : course.entries().at(lesson).lesson.exercise.questions)
            ide.find<QRadioButton>(qs(question.choices[question.answer])).click();
        mark("All are right");
    }

    void next() {
        ide.click("Next");
        ide.settle();
    }

    Environment devices{"POCL_DEVICES", "pthread basic"};
    Scratch files;
    Ide ide;
};

TEST_F(Walk, ALearnerDoesFiveLessonsAndMakesTheUsualMistakes) {
    EXPECT_THAT(ide.run(), IsCorrect());
    ide.replaceInEditor("if (i < n)", " ");
    EXPECT_THAT(ide.run(), Ended(Status::Fault));
    ide.enterLesson("Host and device");
    EXPECT_THAT(ide.run(), IsCorrect());
    answerQuestions(0);
    next();
    answerQuestions(1);
    next();
    mark("Not yet");
    ide.replaceInEditor("float shared", "__shared__ float shared");
    waitForProblem("__local");
    ide.replaceInEditor("__shared__", "__local");
    mark("barrier");
    ide.replaceInEditor("output[get", "barrier(CLK_LOCAL_MEM_FENCE); output[get");
    mark("Passed");
    next();
    answerQuestions(3);
    next();
    ide.replaceInEditor("// Square one element.",
                        "int i = threadIdx.x; output[i] = input[i] * input[i]");
    mark("get_local_id(0)");
    ide.replaceInEditor("threadIdx.x", "get_local_id(0)");
    mark("Expected ';'");
    ide.replaceInEditor("* input[i]", "* input[i];");
    mark("should the index come from");
    ide.replaceInEditor("get_local_id", "get_global_id");
    mark("Passed");
    ide.replaceInEditor("* input[i]", "* input[i] + 1");
    see("Changed since. Passed");
    ide.click("All lessons");
    see("5 of 19 passed");
}

TEST_F(Walk, ADeveloperMendsTunesComparesAndReports) {
    files.write("weights.h", "#define THIRD (1.0f / 3)\r\n");
    ide.drop(files.write("filters.cl", QString(R"(#include "weights.h"
kernel void clear(global float* data, int n) {
	if (get_global_id(0) < n) data[get_global_id(0)] = 0;
}
kernel void smooth(global const float* in, global float* out, int n) {
	int i = get_global_id(0);
	if (i >= n) return;
	float window[3];
	for (int j = 0; j <= 3; ++j) window[j] = in[clamp(i + j - 1, 0, n - 1)];
	out[i] = (window[0] + window[1] + window[2]) * THIRD;
}
)")
                                           .replace("\n", "\r\n")
                                           .toStdString()));
    ide.settle();
    QTest::keyClicks(&ide.find<QComboBox>("Kernel"), "s");
    ide.settle();
    EXPECT_THAT(ide.run().diagnostics, AllOf(Says("filters.cl:9: "), Says("window")));
    ide.replaceInEditor("<= 3", "!= 3");
    ide.finish("F7");
    see("no faults found");
    ide.finish("Ctrl+Shift+N");
    see("Tried ");
    ide.finish("Ctrl+Shift+C");
    const std::vector<Device>& both = ide.bench().inventory()->devices;
    see(qs(both.at(1).name));
    Ide::answerFileDialog(files / "report.html");
    ide.click("Export a report, table or chart…");
    EXPECT_THAT(files.read("report.html"),
                AllOf(HasSubstr(both[0].name), HasSubstr(both[1].name), HasSubstr("j != 3")));
    ide.press("Ctrl+S");
    EXPECT_THAT(files.read("filters.cl"), HasSubstr("* THIRD;\r\n}\r\n"));
}

TEST_F(Walk, AnInstructorPresentsAndGrades) {
    ide.choose("Transpose");
    Ide::answerFileDialog(files / "transpose.cl");
    ide.press("Ctrl+S");
    ide.press("Ctrl+5");
    const Lab& lab = ide.find<LabPanel>().lab();
    Ide::waitFor([&] { return lab.setup() && lab.isIdle(); });
    ide.click("Run All");
    Ide::waitFor([&] { return lab.isIdle() && lab.points().size() > 2; });
    ide.addScene("Sizes of groups");
    ide.run();
    ide.click("Warps");
    ide.addScene("Coalescing");
    ide.press("F4");
    see("Sizes of groups");
    ide.press("PgDown");
    see("Coalescing");
    see("transactions");
    ide.press("Esc");

    ide.enterLesson("Square an array");
    Ide::answerFileDialog(files / "week.kilnlesson");
    ide.choose("Hand Out This Lesson…");
    EXPECT_THAT(files.read("week.kilnlesson"), StartsWith("PK"));
    const auto answer = [&](const char* name, const std::string& body) {
        return '"' +
               files
                   .write(name, "kernel void square(global const float* input, global float* "
                                "output) { int i = get_global_id(0); " +
                                    body + " }")
                   .string() +
               "\" ";
    };
    Ide::answerFileDialog(answer("right.cl", "output[i] = pown(input[i], 2);") +
                          answer("wrong.cl", "output[i] = 2 * input[i];") +
                          answer("broken.cl", "output[i] ="));
    ide.choose("Grade Answers…");
    see("1 of 3 passed");
    Ide::answerFileDialog(files / "marks.csv");
    ide.click("Export CSV…");
    EXPECT_THAT(files.read("marks.csv"), AllOf(HasSubstr("right.cl,passed"), HasSubstr("wrong.cl,"),
                                               HasSubstr("broken.cl,")));
}

TEST(Windows, TakeAndShowPointsUnderADecimalComma) {
    const GermanLocale locale;
    Scratch files;
    Ide ide({files.write(
        "k.cl", "kernel void k(global float* c, float x) { c[get_global_id(0)] = x * 0.5f; }")});
    ide.setField({"steps", 0U, "args", "x"}, "2.5");
    EXPECT_EQ(largestIn(ide.run(), Scalar::Float), 1.25);
    ide.press("Ctrl+S");
    EXPECT_THAT(files.read("k.kiln.toml"), HasSubstr("x = 2.5"));
}

TEST(Windows, ListOnlyTheStartOfAVeryLongProjectAndRunItAll) {
    Scratch files;
    std::string project = "sources = ['k.cl']\nbuffers.c.shape = [1]\n";
    for (int step = 0; step < 500; ++step)
        project += "[[steps]]\nkernel = 'k'\nglobal = [1]\nargs.c = 'c'\n";
    files.write("k.kiln.toml", project);
    Ide ide({files.write("k.cl", "kernel void k(global int* c) { ++c[0]; }")});
    EXPECT_LT(ide.find<LaunchPanel>().findChildren<RowWidget*>().size(), 200);
    ide.setField({"steps", 0U, "global"}, "2 - 1");
    EXPECT_EQ(largestIn(ide.run(), Scalar::Int), 500);
}

TEST(Windows, KeepTheUsersDataThroughOtherKernelsAndSaveWhatTheFormShows) {
    Scratch files;
    files.write("in.csv", "1\n2\n3\n4\n");
    files.write("k.kiln.toml", R"(sources = ["k.cl"]
buffers = { in = { shape = [4], fill.file = "in.csv" }, out.shape = [4] }
steps = [{ kernel = "copy", global = [4], local = [2], args = { in = "in", out = "out" } }])");
    Ide ide({files.write("k.cl", R"(#define I get_global_id(0)
kernel void copy(global const float* in, global float* out) { out[I] = in[I]; }
kernel void blank(global float* out) { out[I] = 0; }
kernel void staged(global const float* in, global float* out, local float* tile) {
    tile[get_local_id(0)] = in[I];
    out[I] = tile[get_local_id(0)];
})")});
    for (int kernel = 1; kernel <= 2; ++kernel) {
        QTest::keyClick(&ide.find<QComboBox>("Kernel"), Qt::Key_Down);
        ide.settle();
        ide.run();
        ide.press("Ctrl+S");
        ide.settle();
    }
    EXPECT_EQ(largestIn(ide.run(), Scalar::Float), 4);
    EXPECT_THAT(files.read("k.kiln.toml"), AllOf(HasSubstr("in.csv"), HasSubstr("tile")));
    ide.replaceInEditor("float* tile", "float* tile, int more");
    ide.press("Ctrl+S");
    Ide::waitFor([&] { return files.read("k.kiln.toml").find("more") != std::string::npos; });
    EXPECT_EQ(execute(KILN_CLI, {"run", files / "k.cl"}).status, 0);
}

TEST(Windows, StayTheirSizeWhenTheLayoutIsReset) {
    Ide ide;
    ide.choose("Reset Layout");
    ide.settle();
    EXPECT_EQ(ide.window().size(), QSize(1366, 768));
}

TEST(Windows, SayWhereAGuessLeavesRoomForAMistake) {
    Scratch files;
    Ide ide({files.write("k.cl", "kernel void k(global const int* in, global int* out, int n) { "
                                 "int i = get_global_id(0); if (i < n) out[i] = in[i + 1]; }")});
    EXPECT_THAT(ide.bench().problems(), Says("`in` needs n + 1 elements"));
}

TEST(Windows, TwoOnOneFileLoseNeitherOnesEdits) {
    Scratch files;
    const auto file =
        files.write("k.cl", "kernel void k(global int* c) { c[get_global_id(0)] = 1; }");
    Ide one({file}, files.folder());
    one.replaceInEditor("= 1", "= 2");
    Ide other({file}, files.folder());
    other.replaceInEditor("= 1", "= 3");
    other.press("Ctrl+S");
    Ide::waitFor([&] { return one.visibleText().contains("Another program has changed k.cl"); });
    EXPECT_EQ(largestIn(one.run(), Scalar::Int), 2);
    EXPECT_EQ(largestIn(other.run(), Scalar::Int), 3);
}

} // namespace
} // namespace kiln::test
