#include "buffers/buffertable.h"
#include "debugger/debugpanel.h"
#include "editor/editormarks.h"
#include "ui/matchers.h"

#include <QInputDialog>
#include <QListWidget>

namespace kiln::test {
namespace {

constexpr const char* shifting = R"(int doubled(int v) {
    return 2 * v;
}
__kernel void k(__global const int* a, __global int* c) {
    __local int tile[4];
    const int own = get_local_id(0);
    tile[own] = doubled(a[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    printf("from %d\n", (int)get_global_id(0));
    c[get_global_id(0)] = tile[3 - own];
}
)";

class Debugging : public testing::Test {
protected:
    std::filesystem::path project() {
        files.write("k.kiln.toml", R"(sources = ["k.cl"]
buffers = { a = { shape = [8], fill = { expr = "i" } }, c = { shape = [8] } }
steps = [{ kernel = "k", global = [8], local = [4], args = { a = "a", c = "c" } }])");
        return files.write("k.cl", shifting);
    }

    QString shown(const QString& name) {
        Ide::waitFor(
            [this] { return !ide.bench().stage() && ide.find<DebugPanel>().isUpToDate(); });
        if (name == "Calls" || name == "Verdict")
            return ide.find<Label>(name).text();
        if (name == "Group" || name == "Work-item")
            return ide.find<QLineEdit>(name).text();
        const QAbstractItemModel& model = *ide.find<QAbstractItemView>(name).model();
        QStringList cells;
        for (int row = 0; row < model.rowCount(); ++row) {
            for (int column = 0; column < model.columnCount(); ++column)
                cells.append(model.index(row, column).data().toString());
        }
        return cells.join(' ').simplified();
    }

    void clickCell(const QString& name, int row, int column) {
        auto& view = ide.find<QAbstractItemView>(name);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          view.visualRect(view.model()->index(row, column)).center());
    }

    void enter(const QString& field, const QString& text) {
        ide.find<QLineEdit>(field).setFocus();
        ide.press("Ctrl+A");
        ide.type(text);
    }

    Scratch files;
    Ide ide{{project()}};
};

TEST_F(Debugging, StepsThroughAGroupWithKeysAndClicks) {
    ide.finish("F6");
    EXPECT_EQ(shown("Calls"), "k:6");
    ide.press("F10");
    ide.press("F11");
    EXPECT_EQ(shown("Calls"), "doubled:2 ← k:7");
    EXPECT_EQ(shown("Across the group"), "0 1 2 3");
    ide.press("Ctrl+B");
    EXPECT_EQ(shown("Local memory"), "0 2 4 6");
    clickCell("Across the group", 0, 2);
    EXPECT_EQ(shown("Work-item"), "2");
    EXPECT_EQ(EditorMarks::of(ide.editor()).remarks().back().text, "a[2] is 2 · tile[2] = 4");
    ide.press("Shift+F10");
    EXPECT_EQ(shown("Local memory"), "? ? ? ?");

    enter("Group", "1\n");
    EXPECT_EQ(shown("Work-item"), "4");
    enter("Group", "2\n");
    EXPECT_THAT(ide.visibleText(), Shows("There is no group (2): the last one is (1)."));
    ide.replaceInEditor("2 * v", "3 * v");
    ide.settle();
    EXPECT_THAT(ide.visibleText(), Shows("No recording"));
    EXPECT_TRUE(EditorMarks::of(ide.editor()).remarks().empty());
    ide.finish("F6");
    EXPECT_EQ(shown("Work-item"), "4");
}

TEST_F(Debugging, ABreakpointKeepsItsLineAndItsCondition) {
    ide.editor().goTo(10, 1);
    ide.press("Shift+F9");
    auto& dialog = ide.find<QInputDialog>();
    QTest::keyClicks(dialog.findChild<QLineEdit*>(), "own == 3");
    QTest::keyClick(&dialog, Qt::Key_Return);
    ide.editor().setFocus();
    ide.editor().goTo(1, 1);
    ide.type("\n");
    ide.finish("F6");
    ide.press("F8");
    EXPECT_EQ(shown("Calls"), "k:11");
    EXPECT_EQ(shown("Work-item"), "3");
}

TEST_F(Debugging, CheckListsARaceThatLeadsToItsMomentAndCountsLines) {
    ide.finish("F7");
    EXPECT_EQ(shown("Verdict"), "no faults found");
    const auto margin = [&](int line) {
        std::string text(64, '\0');
        text.resize(
            ide.editor().SendScintilla(CodeEditor::SCI_MARGINGETTEXT, line - 1UL, text.data()));
        return QString::fromStdString(text).simplified();
    };
    EXPECT_EQ(margin(10), "8 ld 8 st 64B 8 op");
    ide.replaceInEditor("barrier(CLK_LOCAL_MEM_FENCE);", ";");
    EXPECT_EQ(margin(10), "");
    ide.finish("F7");
    EXPECT_EQ(shown("Verdict"), "race");
    EXPECT_THAT(
        shown("Problems"),
        Shows("k.cl:7 Work-item (2) writes tile[2] while work-item (1) reads it at line 10."));
    clickCell("Problems", 1, 0);
    EXPECT_EQ(shown("Calls"), "k:10");
    EXPECT_EQ(shown("Work-item"), "1");
}

TEST_F(Debugging, AnElementLeadsToItsWriterAndOutputFollowsAWorkItem) {
    ide.run();
    enter("Only work-item", "6");
    Ide::waitFor([&] { return ide.find<CodeEditor>("Output").bytes() == "from 6\n"; });
    ide.press("Alt+5");
    ide.settle();
    enter("Go to index", "5\n");
    ide.click("Who Wrote It?");
    EXPECT_EQ(shown("Calls"), "k:10");
    EXPECT_EQ(shown("Work-item"), "5");
}

TEST_F(Debugging, TheSimulatorIsOneMoreDeviceWithItsReportsAmongTheProblems) {
    ide.replaceInEditor("3 - own", "4 - own");
    ide.bench().selectDevice(chooseDevice(ide.bench().inventory()->devices, "oclgrind").value());
    EXPECT_THAT(ide.run(), Ended(Status::Fault));
    ide.settle();
    EXPECT_THAT(shown("Problems"), Shows("k.cl:10 Oclgrind: "));
}

TEST(Guessing, TheFormShowsALengthThatTheCheckCorrected) {
    Scratch files;
    Ide ide({files.write("k.cl", "__kernel void k(__global const int* a, __global int* c) {\n"
                                 "    c[get_global_id(0)] = a[(int)sqrt(9.0f * get_global_id(0) * "
                                 "get_global_id(0))];\n}\n")});
    for (int time = 0; time < 2; ++time) {
        EXPECT_THAT(ide.run(), Ended(Status::Ok));
        const std::vector<Buffer>& buffers = ide.bench().setup()->plan.buffers;
        EXPECT_GT(buffers[0].elements(), 2 * buffers[1].elements());
    }
}

} // namespace
} // namespace kiln::test
