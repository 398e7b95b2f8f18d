#include "ui/matchers.h"

#include "data/files.h"
#include "support/madetrace.h"
#include "traces/tracepanel.h"
#include "workflow/commandline.h"

namespace kiln::test {
namespace {

using namespace testing;

class Traces : public Test {
protected:
    void capture(const std::string& steps) {
        ide.choose("Capture a Program…");
        ide.find<QLineEdit>("Run in").setText(toQString(files.folder()));
        ide.find<QLineEdit>("Command").setText(qs(commandLineOf({KILN_APPLICATION}) + " " + steps));
        ide.click("Capture");
    }

    TimelineChart& chart() { return ide.find<TimelineChart>("Timeline of the trace"); }
    TimelineView& view() { return chart().view(); }
    void waitForPanel() {
        Ide::waitFor([this] { return ide.find<TracePanel>().isUpToDate(); });
    }

    Scratch files;
    Ide ide;
};

TEST_F(Traces, LeadFromACaptureToTheSourceAndToAProject) {
    capture("pipeline");
    waitForPanel();
    const SpanId second{false, 2};
    view().select(second);
    QTest::keyClick(&view(), Qt::Key_Z);
    QTest::mouseClick(&view(), Qt::LeftButton, {}, view().rectOf(second).center().toPoint());
    EXPECT_THAT(ide.editor().text(ide.editor().caretLine()), Shows("void scale("));
    ide.settle();
    EXPECT_FALSE(hasErrors(ide.bench().problems())) << messagesOf(ide.bench().problems());
    EXPECT_EQ(ide.bench().setup()->plan.steps().at(0)->kernel, "scale");

    ide.click("Extract…");
    EXPECT_THAT(ide.visibleText(), Shows("launch 2 of scale"));
    ide.click("Extract");
    Ide::waitFor(
        [&] { return ide.bench().projectFile() == files / "scale-launch/scale.kiln.toml"; });
    EXPECT_TRUE(ide.run().verified());
}

TEST_F(Traces, KeepWhatAStoppedProgramDidAndCompareWithTheOneBefore) {
    capture("waste");
    waitForPanel();
    ide.click("Findings (4)");
    waitForPanel();
    auto& findings = ide.find<QListWidget>("Findings in the trace");
    QTest::mouseClick(findings.viewport(), Qt::LeftButton, {},
                      findings.visualItemRect(findings.item(0)).center());
    EXPECT_THAT(view().lanes()->commandsIn(view().range().value()), AllOf(Ge(4), Le(7)));

    capture("pipeline sleep");
    Ide::waitFor(
        [&] { return ide.find<CodeEditor>("The program's output").text().contains("sum"); });
    ide.choose("Stop");
    waitForPanel();
    EXPECT_THAT(ide.visibleText(), AllOf(Shows("signal 15"), Shows("5 commands")));
    ide.click("Comparison");
    waitForPanel();
    const QAbstractItemModel& table = *ide.find<TextTable>("Comparison of traces").model();
    EXPECT_EQ(table.match(table.index(0, 0), Qt::DisplayRole, "kernel nothing")
                  .at(0)
                  .siblingAtColumn(2)
                  .data(),
              "200");
    Ide::answerFileDialog(files / "kept");
    ide.click("Save this trace…");
    waitForPanel();
    EXPECT_THAT(readTrace(files / "kept.json")->timeline.events, SizeIs(5));
}

TEST_F(Traces, AreSearchedMeasuredAndWalkedByKeys) {
    const Trace made = madeTrace(5000);
    ASSERT_TRUE(
        writeFile(files / "t.json", [&](std::ostream& stream) { writeTrace(stream, made); }));
    Ide::answerFileDialog(files / "t.json");
    ide.choose("Open…");
    waitForPanel();
    std::vector<std::uint32_t> wanted;
    for (std::uint32_t index = 0; index < made.timeline.events.size(); ++index) {
        if (made.timeline.events[index].what->name == "step12")
            wanted.push_back(index);
    }
    auto& query = *chart().findChild<QLineEdit*>();
    QTest::keyClicks(&query, "STEP12");
    waitForPanel();
    EXPECT_THAT(ide.visibleText().toStdString(), HasSubstr(formatCount(wanted.size()) + " found"));
    QTest::keyClick(&query, Qt::Key_Return);
    EXPECT_EQ(view().selected(), (SpanId{false, wanted[0]}));
    EXPECT_GT(view().rectOf({false, wanted[0]}).width(), 10);

    ide.click("Only These");
    waitForPanel();
    for (const Qt::Key key : {Qt::Key_M, Qt::Key_Right, Qt::Key_M})
        QTest::keyClick(&view(), key);
    EXPECT_THAT(view().range(), Optional(FieldsAre(made.timeline.events[wanted[0]].times.start,
                                                   made.timeline.events[wanted[1]].times.end)));
    query.clear();
    QTest::keyClick(&view(), Qt::Key_Up);
    EXPECT_TRUE(view().selected().value().isCall);

    auto& overview = *chart().layout()->itemAt(0)->widget();
    QTest::mouseClick(&overview, Qt::LeftButton, {}, {overview.width() - 2, 5});
    EXPECT_DOUBLE_EQ(view().viewport().start + view().viewport().length,
                     static_cast<double>(made.timeline.end().count()));
}

TEST_F(Traces, SayWhatIsWrongWithACommand) {
    ide.choose("Capture a Program…");
    ide.find<QLineEdit>("Command").setText("N=1 ./solver");
    ide.click("Capture");
    Ide::waitFor([&] { return ide.visibleText().contains("begin with “env”"); });
    EXPECT_TRUE(ide.find<QLineEdit>("Command").isVisible());
}

} // namespace
} // namespace kiln::test
