#include "data/files.h"
#include "lessons/lessonpanel.h"
#include "lessons/markdownview.h"
#include "ui/matchers.h"

#include <QRadioButton>

namespace kiln::test {
namespace {

using namespace testing;

class Learning : public Test {
protected:
    std::string check() {
        ide.click("Check My Answer");
        Ide::waitFor([&] { return !ide.bench().stage(); });
        return ide.visibleText().toStdString();
    }

    Ide ide;
};

TEST_F(Learning, GoesFromAWrongAnswerThroughHintsToAPassThatIsKept) {
    ide.enterLesson("Square an array");
    ide.replaceInEditor("// Square one element.",
                        "output[get_global_id(0)] = 2 * input[get_global_id(0)];");
    EXPECT_THAT(check(), ContainsRegex("Line 2: .*output\\[0\\] is .*Work-item \\(0\\) wrote it"));
    EXPECT_THAT(ide.bench().problems(), Says("wrote it"));
    ide.click("Hint");
    EXPECT_THAT(
        ide.find<LessonPanel>().findChildren<QTextBrowser*>().back()->toPlainText().toStdString(),
        HasSubstr("no loop"));
    ide.replaceInEditor("2 *", "input[get_global_id(0)] *");
    EXPECT_THAT(check(), HasSubstr("Passed, in 3 trials"));
    EXPECT_THAT(ide.bench().problems(), testing::IsEmpty());

    const std::string answer(ide.editor().bytes());
    ide.click("Start over");
    EXPECT_THAT(std::string(ide.editor().bytes()), HasSubstr("// Square one element."));
    ide.click("Undo");
    EXPECT_EQ(ide.editor().bytes(), answer);

    Course later(ide.bench(), ":/lessons");
    const Lesson& lesson = later.entries().at(4).lesson;
    EXPECT_EQ(later.standingIn(lesson), (Standing{true, 1}));
    EXPECT_EQ(readFile(later.begin(lesson).value()), answer);
    ide.click("Next");
    ide.settle();
    EXPECT_THAT(ide.run().diagnostics,
                testing::Contains(testing::Field(&Diagnostic::code, Code::OutOfBounds)));
}

TEST_F(Learning, MarksQuestions) {
    ide.enterLesson("Host and device");
    for (const char* choice :
         {"Write, kernel, read", "At every launch", "The time to put a command into the queue"})
        ide.find<QRadioButton>(choice).click();
    EXPECT_THAT(check(), HasSubstr("2 of 3 are right"));
    ide.find<QRadioButton>("While the host runs").click();
    EXPECT_THAT(check(), HasSubstr("All are right"));
    ide.click("All lessons");
    EXPECT_THAT(ide.visibleText().toStdString(), HasSubstr("1 of 19 passed"));
}

TEST_F(Learning, CompletesALaunchInTheForm) {
    ide.enterLesson("in the form");
    EXPECT_THAT(check(), HasSubstr("Not yet"));
    for (const char* name : {"offsets", "result"}) {
        ide.field({"buffers"}).findChildren<QToolButton*>().back()->click();
        if (QApplication::activePopupWidget() != nullptr)
            ide.choose("Add Buffer");
        ide.settle();
        const std::string added = ide.bench().setup()->project.buffers.back().name;
        ide.setField({"buffers", added, "shape"}, "N");
        ide.setField({"steps", 0U, "args", name}, qs(added));
    }
    ide.setField({"steps", 0U, "global"}, "N");
    ide.setField({"steps", 0U, "local"}, "32");
    ide.setField({"steps", 0U, "args", "factor"}, "FACTOR");
    EXPECT_THAT(check(), AllOf(HasSubstr("Not yet"), HasSubstr("counts")));
    ide.setField({"buffers", "counts", "type"}, "int");
    EXPECT_THAT(check(), HasSubstr("Passed"));
}

TEST_F(Learning, HandsOutAndGrades) {
    Scratch files;
    ide.enterLesson("Square an array");
    Ide::answerFileDialog(files / "week-1.kilnlesson");
    ide.choose("Hand Out This Lesson…");
    Ide::answerFileDialog(files / "week-1.kilnlesson");
    ide.choose("Open Lesson…");
    ide.settle();
    EXPECT_THAT(ide.visibleText().toStdString(), HasSubstr("Lesson 20"));
    Ide::answerFileDialog(std::filesystem::path(KILN_SOURCE_DIR) /
                          "kernels/lessons/05-square/solution.cl");
    ide.choose("Grade Answers…");
    Ide::waitFor([&] { return ide.visibleText().contains("1 of 1 passed"); });
    Ide::answerFileDialog(files / "marks.csv");
    ide.click("Export CSV…");
    EXPECT_THAT(files.read("marks.csv"), HasSubstr("solution.cl,passed"));
}

} // namespace
} // namespace kiln::test
