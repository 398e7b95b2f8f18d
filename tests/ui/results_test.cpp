#include "buffers/buffertable.h"
#include "buffers/heatmap.h"
#include "timeline/timelineview.h"
#include "ui/matchers.h"

#include <QApplication>
#include <QSlider>
#include <QTableView>
#include <QTreeWidget>

#include <unistd.h>

namespace kiln::test {
namespace {

using namespace testing;

TEST(Running, TheFirstStartIsOneKeyFromACorrectResult) {
    Ide ide;
    ide.run();
    EXPECT_THAT(ide.find<Label>("Verdict").text().toStdString(),
                MatchesRegex("correct · .* ± .*B/s"));
    EXPECT_THAT(ide.visibleText(),
                AllOf(Shows("Build"), Shows("First launch"), Shows("Transfers"), Shows("Kernel")));
    ide.replaceInEditor("Squaring", "x");
    EXPECT_THAT(ide.find<Label>("Verdict").text(), Shows("changed since"));
}

TEST(Running, NeverLoadsOpenClIntoTheIde) {
    Ide ide;
    ide.run();
    EXPECT_THAT(execute("grep", {"-c", "-E", "libOpenCL|libpocl",
                                 "/proc/" + std::to_string(getpid()) + "/maps"})
                    .output,
                "0\n");
}

TEST(Running, SurvivesAHangAndACrashWithTheEditsIntact) {
    {
        Ide ide;
        ide.replaceInEditor("if (i < n)", "while (((volatile __global float*)input)[0] < 99);");
        ide.press("F5");
        Ide::waitFor([&] { return ide.bench().stage() == Stage::Running; });
        ide.click("Stop");
        EXPECT_THAT(*ide.bench().report(), Ended(Status::Stopped));

        ide.replaceInEditor("< 99);", "> 99); output[(long)n << 28] = 0; if (i < n)");
        EXPECT_THAT(ide.run(), Ended(Status::Fault));
        ide.choose("Check Bounds after Each Change");
        EXPECT_THAT(ide.run(), Ended(Status::Crash));
        ide.replaceInEditor("output[(long)n << 28] = 0;", "/* mended */");
        EXPECT_THAT(ide.run(), IsCorrect());
        EXPECT_THAT(ide.editor().text(), Shows("> 99); /* mended */"));
    }
    EXPECT_THAT(workersOf(getpid()), IsEmpty());
}

TEST(Running, ANewRunReplacesOneThatHangs) {
    Ide ide;
    ide.replaceInEditor("if (i < n)",
                        "while (((volatile __global float*)input)[0] < 99); if (i < n)");
    ide.press("F5");
    Ide::waitFor([&] { return ide.bench().stage() == Stage::Running; });
    ide.replaceInEditor("< 99", "> 99");
    EXPECT_THAT(ide.run(), IsCorrect());
}

TEST(Devices, WithNoneTheEditorWorksAndRescanFindsOne) {
    Scratch vendors;
    const Environment chosen("OCL_ICD_VENDORS", vendors.folder());
    Ide ide;
    EXPECT_THAT(ide.visibleText(), Shows("apt install pocl-opencl-icd"));
    ide.replaceInEditor("const int i", "const int j");
    Ide::waitFor([&] {
        return messagesOf(ide.bench().problems()).find("undeclared identifier 'i'") !=
               std::string::npos;
    });
    ide.replaceInEditor("const int j", "const int i");
    EXPECT_THAT(ide.run(), Ended(Status::NoDevice));
    vendors.write("pocl.icd", "libpocl.so.2");
    ide.click("Rescan");
    Ide::waitFor([&] { return ide.bench().device() != nullptr; });
    EXPECT_THAT(ide.run(), IsCorrect());
}

TEST(Devices, CanBeSearchedSideBySide) {
    const Environment two("POCL_DEVICES", "pthread basic cpu cpu-minimal");
    Ide ide;
    ide.choose("Device");
    EXPECT_THAT(ide.visibleText(), Shows("Largest work-group"));
    QTest::keyClick(&ide.find<QComboBox>("A device to compare with"), Qt::Key_Down);
    ide.click("All Properties");
    ide.find<QLineEdit>("Search properties").setFocus();
    ide.type("max_compute");
    QTreeWidgetItemIterator shown(&ide.find<QTreeWidget>("Device properties"),
                                  QTreeWidgetItemIterator::NotHidden |
                                      QTreeWidgetItemIterator::NoChildren);
    EXPECT_EQ((*shown)->text(0), "Compute units");
    EXPECT_THAT((*shown)->text(2).toInt(), Ge(1));
    EXPECT_EQ(*++shown, nullptr);
}

TEST(Timeline, IsLinkedToItsTableAndZoomsAndPans) {
    Ide ide;
    ide.run();
    auto& view = ide.find<TimelineView>("Timeline");
    auto& table = ide.find<QTableView>("Events");
    const QPoint kernel = view.rectOf({false, 1}).center().toPoint();
    EXPECT_THAT(view.tipAt(kernel),
                AllOf(Shows("kernel square"), Shows("Queued for"), Shows("3,907 groups")));
    QTest::mouseClick(&view, Qt::LeftButton, {}, kernel);
    EXPECT_EQ(table.currentIndex().row(), 1);
    table.selectRow(2);
    EXPECT_EQ(view.selectedEvent(), 2U);

    const Viewport whole = view.viewport();
    ide.click("Zoom in (+)");
    EXPECT_DOUBLE_EQ(view.viewport().length, whole.length / 2);
    const double start = view.viewport().start;
    QTest::mousePress(&view, Qt::LeftButton, {}, {300, 40});
    QTest::mouseMove(&view, {250, 40});
    QTest::mouseRelease(&view, Qt::LeftButton, {}, {250, 40});
    EXPECT_GT(view.viewport().start, start);
}

TEST(Timeline, FoldsWhatIsTooNarrowAndLosesNothing) {
    const auto timeline = std::make_shared<Timeline>();
    const auto work = std::make_shared<HostWork>();
    for (std::int64_t index = 0; index < 100000; ++index)
        timeline->host.push_back({work, Nanoseconds(10 * index), Nanoseconds(10 * index + 9)});
    const Lanes lanes(timeline);
    const Track& track = lanes.tracks().front();
    const std::vector<Bar> bars = layOutTrack(lanes, track, {0, 1e6, 900});
    EXPECT_LE(bars.size(), 310U);
    EXPECT_EQ(bars.back().first + bars.back().count, track.spans.size());
    EXPECT_THAT(layOutTrack(lanes, track, {500, 25, 900}),
                ElementsAre(testing::Field(&Bar::first, 50), testing::Field(&Bar::first, 51),
                            testing::Field(&Bar::first, 52)));
    EXPECT_EQ(tickLabel(Nanoseconds(1250000), Nanoseconds(50000)), "1.25 ms");
}

TEST(Buffers, OpenAtTheFirstWrongElementAndStepThroughTheOthers) {
    Ide ide;
    ide.replaceInEditor("if (i < n)", "if (i < n && i % 400000 != 1234)");
    EXPECT_THAT(ide.run(), Ended(Status::Mismatch));
    auto& table = ide.find<BufferTable>();
    Ide::waitFor([&] { return table.contentOf({1234, 1}).wrong; });
    EXPECT_EQ(table.contentOf({1234, 1}).text, "unwritten");
    EXPECT_THAT(ide.visibleText(), Shows("3 of 1,000,000 elements are wrong"));
    ide.click("Previous wrong element");
    Ide::waitFor([&] { return table.currentElement() == 801234; });
    ide.click("Next wrong element");
    Ide::waitFor([&] { return table.currentElement() == 1234; });
}

TEST(Buffers, ShowAGridInEveryWay) {
    Scratch files;
    Ide ide;
    ide.choose("Local ids in 2-D");
    ide.run();
    ide.choose("Buffers");
    auto& table = ide.find<BufferTable>();
    ide.find<QLineEdit>("Go to index").setFocus();
    ide.type("15, 30\n");
    Ide::waitFor([&] { return ide.visibleText().contains("ids[15][30] = 306"); });
    ide.click("Hex");
    Ide::waitFor([&] { return table.contentOf({15, 30}).text == "0x00000132"; });

    const auto readsOut = [&](QWidget* view, const char* text) {
        Ide::waitFor([&] {
            QMouseEvent move(QEvent::MouseMove, view->rect().center(), QPointF(), Qt::NoButton,
                             Qt::NoButton, Qt::NoModifier);
            QApplication::sendEvent(view, &move);
            return ide.visibleText().contains(QRegularExpression(text));
        });
    };
    ide.click("Heat Map");
    readsOut(&ide.find<HeatMap>(), R"(ids\[\d+\]\[\d+\] = \d+)");
    ide.click("Line");
    readsOut(ide.find<QAbstractScrollArea>("Line plot").viewport(), R"(\[2\d\d\].*\d)");
    ide.click("Histogram");
    readsOut(ide.find<QAbstractScrollArea>("Histogram").viewport(), "values from");

    Ide::answerFileDialog(files / "ids.csv");
    ide.click("Save this buffer…");
    Ide::waitFor([&] { return ide.visibleText().contains("Saved"); });
    EXPECT_THAT(files.read("ids.csv"), StartsWith("0,1,2,3,4,5,6,7,0,1"));
}

TEST(Buffers, PlayARepeat) {
    Ide ide;
    ide.choose("Breadth-first search");
    ide.run();
    ide.choose("Buffers");
    ide.click("Heat Map");
    const auto& map = ide.find<HeatMap>();
    const auto reached = [&] {
        const std::span pixels(reinterpret_cast<const QRgb*>(map.image().constBits()),
                               map.image().sizeInBytes() / sizeof(QRgb));
        return std::ranges::count_if(pixels, [](QRgb pixel) { return pixel != heatColor(0); });
    };
    Ide::waitFor([&] { return reached() > 2000; });
    ide.click("Play the repeat");
    Ide::waitFor([&] { return reached() < 100; });
    ide.click("Play the repeat");
    ide.find<QSlider>("Round").setValue(2);
    Ide::waitFor([&] { return reached() == 13; }); // The diamond after two rounds.
}

} // namespace
} // namespace kiln::test
