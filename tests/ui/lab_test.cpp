#include "buffers/bufferpanel.h"
#include "lab/labpanel.h"
#include "studies/comparepanel.h"
#include "ui/matchers.h"
#include "workflow/recordings.h"

#include <QDialog>
#include <QMenuBar>

namespace kiln::test {
namespace {

using namespace testing;

class InTheLab : public Test {
protected:
    /// It is wrong in groups over 16.
    std::filesystem::path project() {
        files.write("k.kiln.toml", R"toml(sources = ["k.cl"]
params = { N = 20, WG = { value = 8, sweep = [4, 8, 16, 32, 8192] } }
buffers = { a = { shape = ["N", 100], fill = 1 }, c = { shape = [100, "N"] } }
steps = [{ kernel = "k", global = ["round_up(100, WG)", "N"], local = ["WG", 1], args = { a = "a", c = "c", n = "N" } }])toml");
        return files.write("k.cl",
                           R"(__kernel void k(__global const int* a, __global int* c, int n) {
    __local int spare[8];
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= 100) return;
    const int value = a[y * 100 + x];
    c[x * n + y] = value + get_local_id(0) / 16;
})");
    }

    void settle() {
        Ide::waitFor([&] {
            return panel.lab().setup() && panel.lab().isIdle() && panel.inspector().isIdle() &&
                   panel.isUpToDate();
        });
    }

    void slide(const char* keys) {
        ide.find<QSlider>("Local size (WG)").setFocus();
        ide.press(keys);
        QTest::qWait(20);
        settle();
    }

    std::string text() { return ide.visibleText().toStdString(); }

    Scratch files;
    Ide ide{{project()}};
    LabPanel& panel = ide.find<LabPanel>();
};

TEST_F(InTheLab, SlidersRunTheKernelAndMarkWrongAndInvalidPoints) {
    ide.press("Ctrl+5");
    settle();
    EXPECT_THAT(panel.lab().prepared(), Each(true));
    EXPECT_THAT(panel.lab().points(), IsEmpty()) << "opening runs nothing";
    slide("Right");
    EXPECT_THAT(text(), HasSubstr("Correct · "));
    slide("Right");
    EXPECT_THAT(text(), HasSubstr("c[16][0] is 2 but should be 1"));
    slide("Right");
    EXPECT_THAT(text(), ContainsRegex("invalid: .*8,?192"));
    EXPECT_THAT(panel.lab().points(), SizeIs(4));

    slide("Home");
    ide.click("Apply");
    ide.settle();
    EXPECT_EQ(ide.bench().setup()->plan.steps().front()->shape.local, (Extent{4, 1}));
}

TEST_F(InTheLab, RunAllRightAfterAnEditIsNotLost) {
    ide.press("Ctrl+5");
    settle();
    ide.replaceInEditor("/ 16", "/ 17");
    ide.click("Run All");
    ide.settle();
    settle();
    EXPECT_THAT(panel.lab().points(), SizeIs(panel.lab().prepared().size()));
}

TEST_F(InTheLab, ShowsWhatAnotherDeviceRecordedUntilTheCodeChanges) {
    ide.press("Ctrl+5");
    ide.click("Run All");
    settle();
    ASSERT_TRUE(panel.lab().keepAsRecorded());
    QString recorded = qs(files.read("k.recorded.json"));
    files.write("k.recorded.json",
                recorded.replace(qs(ide.bench().device()->name), "Far GPU").toStdString());
    const auto legendAfter = [&](const char* old, const char* typed) {
        ide.replaceInEditor(old, typed);
        ide.settle();
        ide.click("Run All");
        settle();
        return ide.find<TimePage>().chart()->legend;
    };
    EXPECT_THAT(legendAfter("/ 16", "/ 17"), Not(Contains(Key(HasSubstr("Far GPU")))));
    EXPECT_THAT(legendAfter("/ 17", "/ 16"), Contains(Key(StartsWith("Far GPU (recorded 20"))));
}

TEST_F(InTheLab, DrawsWorkItemsWarpsAndTheDevice) {
    ide.press("Ctrl+5");
    ide.click("Work-items");
    settle();
    EXPECT_THAT(text(), HasSubstr("Press F5"));
    ide.run();
    settle();
    EXPECT_THAT(text(), HasSubstr("80 idle"));
    std::vector<std::uint32_t> turns = panel.inspector().survey()->turns;
    std::ranges::sort(turns);
    EXPECT_EQ(std::ranges::unique(turns).size(), 0);
    EXPECT_EQ(turns.back(), 13 * 20 - 1);

    auto& range = ide.find<RangeView>();
    QTest::mouseMove(ide.window().windowHandle(),
                     range.mapTo(&ide.window(), range.placeOf(104 * 3 + 42).center().toPoint()));
    settle();
    EXPECT_THAT(text(), HasSubstr("global (42, 3) = group (5, 3) × size (8, 1) + local (2, 0)"));
    EXPECT_THAT(ide.find<TouchView>().accessibleDescription().toStdString(),
                AllOf(HasSubstr("reads a[3][42]"), HasSubstr("writes c[42][3]")));

    ide.click("Warps");
    settle();
    EXPECT_THAT(text(), HasSubstr("8 transactions, not 1"));
    ide.editor().goTo(4, 1);
    Ide::waitFor([&] { return ide.visibleText().contains("All lanes agree"); });

    panel.restore({"device"});
    settle();
    EXPECT_THAT(ide.find<DeviceDiagram>().accessibleDescription().toStdString(),
                AllOf(ContainsRegex("Global.*a · 7.8"), ContainsRegex("Local.*spare · 32 B")));
}

TEST_F(InTheLab, LiveModeRunsCleanEditsAndOutlivesAnEndlessOne) {
    ide.press("Ctrl+F5");
    ide.replaceInEditor("return;", "return; while (((volatile __global int*)a)[0] == 1) {}");
    Ide::waitFor([&] { return ide.bench().stage() == Stage::Running; });
    ide.replaceInEditor("== 1", "== 2");
    Ide::waitFor([&] {
        return !ide.bench().stage() && !ide.bench().isReportStale() && ide.bench().report()->timing;
    });
    ide.replaceInEditor("== 2", "== ");
    Ide::waitFor([&] { return hasErrors(ide.bench().problems()); });
    QTest::qWait(300);
    EXPECT_TRUE(ide.bench().isReportStale());
}

TEST_F(InTheLab, LiveModeKeepsNewCodeOffAGpu) {
    const auto gpu = chooseDevice(ide.bench().inventory()->devices, "gpu");
    if (!gpu)
        GTEST_SKIP() << "there is no GPU";
    ide.bench().selectDevice(*gpu);
    const auto deviceOfRun = [&] {
        Ide::waitFor([&] {
            return ide.bench().report() && !ide.bench().stage() && !ide.bench().isReportStale();
        });
        return ide.bench().report()->device;
    };
    ide.press("Ctrl+F5");
    ide.replaceInEditor("/ 16", "/ 17");
    EXPECT_NE(deviceOfRun(), ide.bench().device()->name);
    EXPECT_THAT(text(), HasSubstr("only on a CPU"));
    ide.run();
    ide.setField({"params", "N"}, "30");
    EXPECT_EQ(deviceOfRun(), ide.bench().device()->name);
}

TEST_F(InTheLab, ScenesBringBackWhatTheirPanelsShowed) {
    files.write("k.scenes.json", R"({"format": 1, "scenes": [
        {"title": "Sizes", "file": "k.cl", "views": ["Compare"], "over": "N", "sizes": "5, 7"},
        {"title": "Input", "file": "k.cl", "views": ["Buffers"], "buffer": "a", "buffer_as": "heat map"},
        {"title": "Groups", "file": "k.cl", "views": ["Lab"], "slider": "WG", "swept": true}]})");
    ide.press("F4");
    Ide::waitFor([&] { return !ide.bench().stage(); });
    EXPECT_EQ(ide.find<ComparePanel>().view(), (CompareView{{}, "N", "5, 7"}));
    ide.press("PgDown");
    Ide::waitFor([&] { return ide.find<BufferPanel>().view() == BuffersView{"a", "heat map"}; });
    ide.press("Esc");
    ide.press("F4");
    EXPECT_THAT(text(), HasSubstr("2 of 3"));
    ide.press("PgDown");
    Ide::waitFor([&] { return panel.lab().points().size() == 5; });
    EXPECT_TRUE(panel.view().swept);
}

TEST_F(InTheLab, PresentsSavedScenesInLargeType) {
    ide.addScene("The timeline");
    ide.press("Ctrl+5");
    settle();
    slide("Left");
    ide.addScene("Small groups");
    slide("End");
    const double usual = QApplication::font().pointSizeF();

    ide.press("F4");
    Ide::waitFor([&] { return ide.bench().report() && !ide.bench().stage(); });
    EXPECT_THAT(text(), AllOf(HasSubstr("The timeline"), HasSubstr("1 of 2"),
                              Not(HasSubstr("Global size"))));
    EXPECT_GT(QApplication::font().pointSizeF(), 1.3 * usual);
    ide.press("PgDown");
    Ide::waitFor([&] { return panel.view().values == std::map<std::string, double>{{"WG", 4}}; });
    EXPECT_THAT(text(), HasSubstr("Small groups"));
    ide.press("Esc");
    EXPECT_NEAR(QApplication::font().pointSizeF(), usual, 0.01);
    EXPECT_TRUE(ide.window().menuBar()->isVisible());
    EXPECT_THAT(files.read("k.scenes.json"), HasSubstr("Small groups"));
}

TEST(RangeLayout, NumbersGroupsAsTheLaunchDoes) {
    for (const LaunchShape& shape : {LaunchShape{{960}, {24}}, LaunchShape{{12, 10}, {4, 5}},
                                     LaunchShape{{6, 4, 6}, {3, 2, 2}}}) {
        const RangeLayout layout(shape, 2);
        const check::Launched launch{1, "k", shape};
        for (std::uint64_t item = 0; item < volumeOf(shape.global); ++item) {
            ASSERT_EQ(layout.itemAt(layout.cellOf(item).center()), item);
            ASSERT_EQ(layout.groupOfRow(item / layout.columns()) +
                          layout.groupOfColumn(item % layout.columns()),
                      ravel(launch.groupOf(launch.itemAt(item)), launch.groups()));
        }
    }
}

} // namespace
} // namespace kiln::test
