#include "data/datafile.h"
#include "ui/matchers.h"

#include <QApplication>

#include <boost/algorithm/string/replace.hpp>

namespace kiln::test {
namespace {

using namespace testing;

const FieldPath firstStep{"steps", 0U};

TEST(Forms, SaveIntoATypedFileAndUndo) {
    Scratch files;
    std::filesystem::copy(examplePath("matmul").parent_path(), files.folder());
    const std::string typed = files.read("matmul.kiln.toml");
    Ide ide({files / "matmul.kiln.toml"});
    ide.setField({"params", "M"}, "N + 8");
    ide.setField({"params", "N"}, "64");
    EXPECT_THAT(ide.run(), IsCorrect());
    ide.press("Ctrl+Z");
    EXPECT_EQ(ide.field({"params", "N"}).typed(), "256");
    ide.press("Ctrl+S");
    EXPECT_EQ(files.read("matmul.kiln.toml"),
              boost::replace_first_copy(typed, "M = \"N\"", "M = \"N + 8\""));
    ide.press("Ctrl+Shift+Z");
    EXPECT_EQ(ide.field({"params", "N"}).typed(), "64");
}

TEST(Forms, TakeOverUndoFromTheEditorWhenAMenuChangesThem) {
    Ide ide;
    ide.replaceInEditor("const int n", "int n");
    const QString typed = ide.editor().text();
    ide.chooseInRowMenu(firstStep, "Repeat This Step");
    ide.press("Ctrl+Z");
    EXPECT_EQ(ide.editor().text(), typed);
    ide.settle();
    EXPECT_TRUE(ide.find<LaunchPanel>().rowAt(firstStep / "repeat") == nullptr);
}

TEST(Forms, ExplainABadLaunchAtItsField) {
    Ide ide;
    ide.setField(firstStep / "local", "100");
    Ide::waitFor([&] { return ide.field(firstStep / "local").row().problem.has_value(); });
    EXPECT_THAT(ide.visibleText(), Shows("Local size 100 does not divide global size 1000192"));
    EXPECT_THAT(ide.run(), Ended(Status::Invalid));
    ide.setField(firstStep / "local", "");
    EXPECT_THAT(ide.run(), IsCorrect());
}

TEST(Forms, KeepTheirValuesWhileTheSignatureChanges) {
    Ide ide;
    ide.setField(firstStep / "args" / "n", "N - 0");
    ide.replaceInEditor("const int n", "const float boost");
    EXPECT_EQ(ide.field(firstStep / "args" / "n").typed(), "N - 0")
        << "the source is broken, so the form holds still";
    ide.replaceInEditor("boost", "boost, const int n");
    EXPECT_TRUE(ide.field(firstStep / "args" / "boost").row().guessed);
    EXPECT_EQ(ide.field(firstStep / "args" / "n").typed(), "N - 0");
    EXPECT_THAT(ide.run(), IsCorrect());
}

TEST(Forms, BuildAPipelineAndItsExpectation) {
    Scratch files;
    Ide ide({files.write("k.cl", "__kernel void k(__global int* a, __global int* b) { "
                                 "b[get_global_id(0)] = a[get_global_id(0)] + 1; }")});
    ide.chooseInRowMenu(firstStep, "Repeat This Step");
    ide.chooseInRowMenu(firstStep, "Add Swap");
    ide.setField(firstStep / "repeat", "7");
    ide.chooseInRowMenu({"expect"}, "Say What a Should Hold");
    ide.setField({"expect", 0U, "expr"}, "a[i] + 7");
    ide.setField({"buffers", "a", "fill"}, "an expression");
    EXPECT_THAT(ide.run(), IsCorrect());
    EXPECT_EQ(ide.bench().report()->pass()->timeline.events.size(), 11U);
    ide.chooseInRowMenu({"buffers", "a"}, "All Settings");
    ide.setField({"buffers", "a", "name"}, "start\n");
    EXPECT_EQ(ide.field({"expect", 0U, "expr"}).typed(), "start[i] + 7");
}

TEST(Forms, GiveAStructARowPerFieldAndShowPadding) {
    Ide ide;
    ide.choose("N-body");
    EXPECT_THAT(ide.field({"buffers", "bodies", "fill", "fields", "position"}).row().note,
                Shows("then 4 bytes of padding"));
    ide.setField(firstStep / "args" / "physics" / "count", "1.5");
    EXPECT_THAT(ide.run().diagnostics, Says("1.5 does not fit int"));
}

TEST(Forms, OfferToDefineAMacro) {
    Scratch files;
    Ide ide(
        {files.write("k.cl", "__kernel void k(__global REAL* a) { a[get_global_id(0)] = TILE; }")});
    ide.click("Define");
    EXPECT_THAT(ide.run(), Ended(Status::Ok));
    EXPECT_EQ(ide.field({"params", "TILE"}).typed(), "16");
}

TEST(Forms, TakeADroppedPictureAndFollowItsSize) {
    Scratch files;
    ASSERT_TRUE(saveDataFile(files / "p.png", DataType::of({Scalar::UChar, 4}), {5, 7},
                             Bytes(5 * 7 * 4, 200)));
    Ide ide;
    ide.choose("Image blur");
    ide.settle();
    ide.drop(files / "p.png");
    ide.choose("Fill picture from This File");
    Ide::waitFor([&] { return ide.field({"params", "WIDTH"}).typed() == "7"; });
    EXPECT_THAT(ide.run(), IsCorrect());
}

TEST(Forms, LeaveAProjectThatTheyCannotReadAlone) {
    Scratch files;
    files.write("k.kiln.toml", "format = 2\n");
    Ide ide({files.write("k.cl", "__kernel void k(__global int* a) {}")});
    EXPECT_THAT(ide.visibleText(), Shows("has format 2"));
    ide.press("Ctrl+S");
    EXPECT_EQ(files.read("k.kiln.toml"), "format = 2\n");
}

TEST(HostCode, FollowsTheFormAndLightsAFieldsLines) {
    Ide ide;
    ide.choose("Host Code");
    ide.setField(firstStep / "args" / "n", "N - 1");
    auto& code = ide.find<CodeEditor>("Host code");
    Ide::waitFor([&] { return code.text().contains("&(cl_int){N - 1}"); });
    EXPECT_THAT(code.text(code.markerFindNext(0, ~0U)), Shows("clSetKernelArg(square_kernel, 2"));
    ide.click("PyOpenCL");
    Ide::waitFor([&] { return code.text().contains("np.int32(N - 1)"); });
}

} // namespace
} // namespace kiln::test
