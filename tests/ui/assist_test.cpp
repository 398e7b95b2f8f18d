#include "ui/matchers.h"

#include "common/choicelist.h"
#include "editor/generatedpanel.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QTextBrowser>

namespace kiln::test {
namespace {

using namespace testing;

class Assist : public Test {
protected:
    static constexpr std::string_view source =
        "#include \"h.h\"\n__kernel void k(__global float4* points) {\n    const int own = "
        "get_global_id(0);\n"
        "    points[own] = twice(points[own].x);\n    HERE;\n}\n";

    /// Puts the caret into the first `word`.
    void pointAt(const QString& word) {
        ide.editor().setFocus();
        ide.editor().SendScintilla(CodeEditor::SCI_GOTOPOS,
                                   static_cast<long>(ide.editor().text().indexOf(word) + 1));
    }
    void paste(const QString& text) {
        ide.replaceInEditor("HERE;", "");
        QApplication::clipboard()->setText(text);
        ide.press("Ctrl+V");
    }
    void awaitText(const QString& text) {
        Ide::waitFor([&] { return ide.editor().text().contains(text); });
    }
    void awaitLabel(const QString& text) {
        Ide::waitFor([&] { return ide.visibleText().contains(text); });
    }
    void awaitCompletion(const QString& name) {
        const auto& list = ide.find<ChoiceList>("Completions");
        Ide::waitFor([&] { return list.isVisible() && list.currentItem()->text(0) == name; });
    }

    Scratch files;
    std::filesystem::path header =
        files.write("h.h", "#define HERE\nfloat twice(float x) {\n    return 2 * x;\n}\n");
    Ide ide{{files.write("k.cl", source)}};
};

TEST_F(Assist, CompletesNamesSwizzlesAndSnippetsWhileTyping) {
    ide.replaceInEditor("HERE;", "poi");
    awaitCompletion("points");
    ide.type("\n[own].ev");
    awaitCompletion("even");
    ide.type("\t = clamp(1.0f, ");
    awaitLabel("clamp(");
    ide.type("2.0f, 3.0f);\nforl");
    awaitCompletion("forloop");
    ide.type("\t3");
    EXPECT_THAT(ide.editor().text(), Shows("    points[own].even = clamp(1.0f, 2.0f, 3.0f);\n    "
                                           "for (int j = 0; j < 3; ++j) {\n    }\n"));
    EXPECT_THAT(ide.run(), Ended(Status::Ok));
}

TEST_F(Assist, NamesAPastedMistakeAndOneClickMendsIt) {
    paste(QString::fromUtf8("points[own].y = own \u2013 1;"));
    Ide::waitFor([&] { return ide.editor().annotation(4).contains("en dash"); });
    ide.click("Replace all pasted characters");
    EXPECT_THAT(ide.editor().text(), Shows("own - 1;"));
    ide.replaceInEditor("__kernel", "_kernel ");
    Ide::waitFor([&] { return ide.editor().annotation(1).contains("two underscores"); });
    ide.press("Alt+Return");
    EXPECT_THAT(ide.run(), Ended(Status::Ok));
}

TEST_F(Assist, AnErrorInAHeaderShowsInItsTabAndUnderProblems) {
    pointAt("twice");
    ide.press("F12");
    awaitText("return 2 * x");
    EXPECT_EQ(ide.editor().caretLine(), 1);
    ide.replaceInEditor("2 * x", "2 * y");
    Ide::waitFor([&] { return ide.editor().markersAtLine(2) != 0; });
    EXPECT_THAT(ide.bench().problems(), Says("h.h:3: use of undeclared identifier 'y'"));
    ide.press("Alt+Left");
    EXPECT_EQ(ide.editor().caretLine(), 3);
}

TEST_F(Assist, RenamesAcrossFilesAndListsUses) {
    pointAt("twice");
    ide.press("F2");
    ide.type("doubled\n");
    awaitText("doubled(points");
    EXPECT_THAT(ide.bench().workspace().find(header)->text, HasSubstr("float doubled("));
    EXPECT_THAT(ide.run(), Ended(Status::Ok));
    pointAt("own");
    ide.press("Shift+F12");
    awaitLabel("3 places");
    ide.press("Down");
    ide.type("\n");
    EXPECT_EQ(ide.editor().caretLine(), 3);
    ide.press("Ctrl+Shift+O");
    ide.type("doub\n");
    EXPECT_THAT(ide.editor().text(ide.editor().caretLine()), Shows("float doubled"));
}

TEST_F(Assist, ExplainsANameAndLooksUpABuiltIn) {
    pointAt("points[own]");
    ide.press("Ctrl+I");
    awaitLabel("global memory, at elements of 16 bytes");
    pointAt("get_global_id");
    ide.press("F1");
    const auto& reference = ide.find<QTextBrowser>("Reference");
    Ide::waitFor([&] { return reference.toPlainText().contains("Its id among all work-items"); });
    ide.find<QLineEdit>("Search the reference").setText("blockIdx");
    Ide::waitFor([&] { return reference.toPlainText().contains("get_group_id(0)"); });
}

TEST_F(Assist, FormatsCommentsAndFoldsInStepsThatUndo) {
    paste("if(own<3){points[own]=0;}");
    const QString crowded = ide.editor().text();
    ide.press("Ctrl+Shift+P");
    ide.type("format\n");
    awaitText("    if (own < 3) {\n        points[own] = 0;\n    }\n");
    const QString formatted = ide.editor().text();
    ide.editor().setSelection(4, 0, 7, 0);
    ide.press("Ctrl+/");
    EXPECT_THAT(ide.editor().text(),
                Shows("    // if (own < 3) {\n    //     points[own] = 0;\n    // }\n}"));
    ide.press("Ctrl+/");
    EXPECT_EQ(ide.editor().text(), formatted);
    for (int step = 0; step < 3; ++step)
        ide.press("Ctrl+Z");
    EXPECT_EQ(ide.bench().workspace().find(files / "k.cl")->text, crowded.toStdString());
    pointAt("const int");
    ide.editor().recolor();
    ide.press("Ctrl+Shift+K");
    EXPECT_EQ(ide.editor().SendScintilla(CodeEditor::SCI_GETLINEVISIBLE, 3), 0);
}

TEST_F(Assist, ReplacesByRegularExpression) {
    ide.press("Ctrl+H");
    ide.click("Regex");
    const auto replace = [&](const QString& pattern, const QString& replacement) {
        ide.find<QLineEdit>("Find").setText(pattern);
        ide.find<QLineEdit>("Replace with").setText(replacement);
        ide.click("Replace All");
    };
    replace(R"((points|none)\[(\w+)\])", R"(\2[\1])");
    EXPECT_THAT(ide.editor().text(), Shows("own[points] = twice(own[points].x);"));
    replace("$", " //");
    EXPECT_THAT(ide.editor().text(), Shows("    HERE; //\n} //\n"));
    ide.find<QLineEdit>("Find").setFocus();
    ide.type("(");
    EXPECT_THAT(ide.visibleText(), Shows("Not a regular expression"));
}

TEST_F(Assist, GeneratedCodeFollowsTheCaretAndLeadsBack) {
    ide.press("Ctrl+7");
    auto& code = ide.find<CodeEditor>("Generated code");
    Ide::waitFor([&] { return code.isVisible(); });
    pointAt("points[own] =");
    const auto lit = [&] { return code.markerFindNext(0, ~0U); };
    Ide::waitFor([&] { return lit() >= 0; });
    const int line = lit();
    pointAt("__kernel");
    code.setFocus();
    code.goTo(line + 1, 1);
    Ide::waitFor([&] { return ide.editor().caretLine() == 3; });
}

TEST_F(Assist, PortsOnlyTheCudaThatWasPasted) {
    ide.editor().setFocus();
    ide.press("Ctrl+End");
    QApplication::clipboard()->setText("__global__ void fill(int* a) { a[threadIdx.x] = 1; }\n");
    ide.press("Ctrl+V");
    ide.click("Port to OpenCL…");
    Ide::waitFor([&] { return ide.window().findChild<QDialog*>() != nullptr; });
    EXPECT_THAT(ide.find<CodeEditor>("Differences").annotation(1), Shows("must say which memory"));
    ide.click("Apply");
    EXPECT_EQ(ide.editor().bytes(),
              std::string(source) +
                  "__kernel void fill(__global int* a) { a[get_local_id(0)] = 1; }\n");
}

TEST(OpeningCuda, ShowsThePortAndLeavesTheOriginal) {
    Ide ide;
    Ide::answerFileDialog(KILN_SOURCE_DIR "/tests/editor/ports/flip.cu");
    ide.press("Ctrl+O");
    ide.click("Open as a New Kernel");
    EXPECT_EQ(ide.find<EditorTabs>().currentFile().filename(), "flip.cl");
    EXPECT_FALSE(
        ide.bench().workspace().find(KILN_SOURCE_DIR "/tests/editor/ports/flip.cu")->isModified());
    ide.settle();
    EXPECT_THAT(ide.bench().setup()->analysis.kernels, SizeIs(1));
}

} // namespace
} // namespace kiln::test
