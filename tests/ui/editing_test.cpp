#include "ui/matchers.h"

#include <QListWidget>
#include <QMenuBar>
#include <QTreeWidget>

namespace kiln::test {
namespace {

using namespace testing;

constexpr std::string_view oneLiner =
    "__kernel void k(__global int* a) { a[get_global_id(0)] = 1; }\n";

TEST(Editing, HighlightsAddressSpacesVectorTypesAndBuiltInsApart) {
    Scratch files;
    Ide ide({files.write("k.cl", "__global float4 get_local_id name return")});
    CodeEditor& editor = ide.editor();
    editor.recolor();
    std::set<long> colors;
    for (const int position : {0, 9, 16, 29, 34})
        colors.insert(editor.SendScintilla(
            CodeEditor::SCI_STYLEGETFORE,
            editor.SendScintilla(CodeEditor::SCI_GETSTYLEAT, position) & 0xFF));
    EXPECT_EQ(colors.size(), 5U);
}

TEST(Editing, SavesBytesAsTheyWere) {
    Scratch files;
    const std::string original =
        "\xEF\xBB\xBF// caf\xE9 \xFF\r\n__kernel void k(__global int* a) {\r\n}\r\n";
    Ide ide({files.write("k.cl", original)});
    ide.replaceInEditor("{", "{\na[0] = 1;");
    ide.press("Ctrl+S");
    EXPECT_EQ(files.read("k.cl"), "\xEF\xBB\xBF// caf\xE9 \xFF\r\n__kernel void k(__global int* a) "
                                  "{\r\n    a[0] = 1;\r\n}\r\n");
    EXPECT_FALSE(std::filesystem::exists(files / "k.kiln.toml"))
        << "a guess that nobody touched is not saved";
}

TEST(Editing, ShowsTheDriversErrorUnderItsLineUntilItIsMended) {
    Ide ide;
    ide.replaceInEditor("input[i] * input[i]", "inpt");
    const int line = ide.editor().caretLine();
    EXPECT_THAT(ide.run(), Ended(Status::BuildError));
    EXPECT_THAT(ide.editor().annotation(line), Shows("undeclared identifier 'inpt'"));
    EXPECT_THAT(ide.find<QListWidget>("Problems").item(0)->text(), Shows("square.cl:10"));
    ide.replaceInEditor("inpt", "0");
    Ide::waitFor([&] { return ide.editor().markersAtLine(line) == 0; });
}

TEST(Editing, RunsAHeaderThatIsNotSaved) {
    Scratch files;
    files.write("h.h", "#define VALUE 1\n");
    Ide ide({files.write("k.cl", "#include \"h.h\"\n__kernel void k(__global int* a) { "
                                 "printf(\"%d\\n\", VALUE); a[0] = 1; }")});
    ide.find<QTreeWidget>("Files and examples").setFocus();
    ide.type("h\n");
    ide.replaceInEditor("1", "42");
    EXPECT_EQ(ide.run().printed.text, "42\n");
    Ide::waitFor([&] { return ide.find<CodeEditor>("Output").text() == "42\n"; });
}

TEST(Editing, FindsAndReplaces) {
    Ide ide;
    ide.press("Ctrl+H");
    ide.type("input");
    EXPECT_EQ(ide.editor().selectedText(), "input");
    ide.find<QLineEdit>("Replace with").setFocus();
    ide.type("input2");
    ide.click("Replace All");
    EXPECT_THAT(ide.visibleText(), Shows("3 replaced"));
    EXPECT_THAT(ide.run(), IsCorrect()) << "the renamed argument keeps its buffer";
}

TEST(Files, ATemplateRunsAndIsSavedWhereTheUserSays) {
    Scratch files;
    Ide ide;
    for (const Bundled& each : templates()) {
        ide.choose(each.title);
        EXPECT_THAT(ide.run(), Ended(Status::Ok));
    }
    ide.setField({"params", "WIDTH"}, "32");
    Ide::answerFileDialog(files / "mine");
    ide.press("Ctrl+S");
    EXPECT_THAT(files.read("mine.kiln.toml"),
                AllOf(HasSubstr("sources = [\"mine.cl\"]"), HasSubstr("WIDTH = 32")));
    EXPECT_THAT(ide.run(), Ended(Status::Ok));

    ide.press("Ctrl+W");
    Q_EMIT ide.window().menuBar()->findChild<QMenu*>()->aboutToShow();
    ide.choose(toQString(files / "mine.cl"));
    EXPECT_EQ(ide.field({"params", "WIDTH"}).typed(), "32");
}

TEST(Files, ClosingAsksAndAFailedSaveLosesNothing) {
    Scratch files;
    Ide ide({files.write("sub/k.cl", oneLiner)});
    ide.replaceInEditor("1", "2");
    Ide::answerMessageBox(QMessageBox::Cancel);
    EXPECT_FALSE(ide.window().close());
    std::filesystem::remove_all(files / "sub");
    Ide::answerMessageBox(QMessageBox::Save);
    ide.press("Ctrl+W");
    EXPECT_THAT(ide.visibleText(), Shows("Cannot save"));
    EXPECT_THAT(ide.editor().text(), Shows("= 2"));
    Ide::answerMessageBox(QMessageBox::Discard);
    ide.press("Ctrl+W");
    EXPECT_THAT(ide.visibleText(), Shows("No file is open"));
}

TEST(Files, AChangeOutsideIsTakenOrShownAsAConflict) {
    Scratch files;
    Ide ide({files.write("k.cl", oneLiner)});
    files.write("k.cl", "// theirs\n");
    Ide::waitFor([&] { return ide.editor().text() == "// theirs\n"; });
    ide.replaceInEditor("theirs", "mine");
    files.write("k.cl", "// theirs again\n");
    Ide::waitFor([&] { return ide.visibleText().contains("Another program has changed k.cl"); });
    EXPECT_EQ(ide.editor().text(), "// mine\n");
}

} // namespace
} // namespace kiln::test
