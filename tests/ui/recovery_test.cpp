#include "ui/matchers.h"

#include "data/files.h"

#include <QDir>

#include <csignal>

namespace kiln::test {
namespace {

using namespace testing;

constexpr std::string_view storesOne = "__kernel void k(__global int* a, int n) { if "
                                       "(get_global_id(0) < n) a[get_global_id(0)] = 1; }\n";

/// The process that is killed runs the test again from its start, so the folder is handed down.
class Recovering : public Test {
protected:
    void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

    [[noreturn]] void editAndBeKilled() const {
        Ide ide({source}, home);
        ide.replaceInEditor("= 1", "= 4711");
        ide.setField({"params", "n"}, "4712");
        ide.choose("Vector add");
        ide.replaceInEditor("__kernel", "/* 4713 */ __kernel");
        const QDir journals(toQString(home / "kiln/recovery"));
        Ide::waitFor([&] {
            return readFile(toPath(journals.filePath(journals.entryList({"*.cbor"}).value(0))))
                       .value_or("")
                       .find("4713 */ __kernel") != std::string::npos;
        });
        raise(SIGKILL);
        std::abort();
    }

    [[nodiscard]] static std::filesystem::path homeFor(std::optional<Scratch>& own) {
        const char* given = std::getenv("KILN_TEST_HOME");
        if (given == nullptr)
            own.emplace().write("k.cl", storesOne);
        return given != nullptr ? given : own->folder();
    }

    std::optional<Scratch> files;
    const std::filesystem::path home = homeFor(files);
    const Environment handedDown{"KILN_TEST_HOME", home};
    const std::filesystem::path source = home / "k.cl";
};

TEST_F(Recovering, TextSetUpAndDraftsComeBackAfterAKill) {
    ASSERT_EXIT(editAndBeKilled(), KilledBySignal(SIGKILL), "");
    Ide ide({}, home);
    EXPECT_THAT(ide.visibleText(), Shows("Your edits are back"));
    EXPECT_THAT(ide.editor().text(), Shows("/* 4713 */"));
    EXPECT_THAT(ide.run(), IsCorrect());
    ide.press("Ctrl+PgUp");
    EXPECT_EQ(ide.field({"params", "n"}).typed(), "4712");
    EXPECT_EQ(readFile(source), storesOne);
    ide.press("Ctrl+S");
    EXPECT_THAT(readFile(source).value(), HasSubstr("= 4711"));
}

TEST_F(Recovering, AChangeOnDiskMeanwhileIsAConflict) {
    ASSERT_EXIT(editAndBeKilled(), KilledBySignal(SIGKILL), "");
    ASSERT_TRUE(writeFile(source, "// theirs\n"));
    Ide ide({source}, home);
    EXPECT_THAT(ide.editor().text(), Shows("= 4711"));
    ide.click("Compare…");
    EXPECT_THAT(ide.find<CodeEditor>("Differences").text(), Shows("-// theirs"));
    ide.click("Keep Mine");
    ide.press("Ctrl+S");
    EXPECT_THAT(readFile(source).value(), HasSubstr("= 4711"));
}

TEST_F(Recovering, TabsAndLayoutReturnButNotEditsThatWereDropped) {
    {
        Ide ide({source}, home);
        ide.replaceInEditor("= 1", "= 2");
        ide.choose("Histogram");
        ide.editor().goTo(5, 1);
        ide.press("Ctrl+8");
        Ide::answerMessageBox(QMessageBox::Discard);
        ASSERT_TRUE(ide.window().close());
    }
    Ide ide({}, home);
    EXPECT_THAT(
        ide.find<EditorTabs>().files(),
        ElementsAre(source,
                    ResultOf([](const std::filesystem::path& file) { return file.filename(); },
                             "histogram.cl")));
    EXPECT_EQ(ide.editor().caretLine(), 4);
    EXPECT_FALSE(ide.find<QLineEdit>("Search the reference").visibleRegion().isEmpty());
    EXPECT_EQ(ide.bench().workspace().find(source)->text, storesOne);
}

TEST_F(Recovering, AWindowThatStillRunsKeepsItsOwnWork) {
    Ide first({source}, home);
    first.replaceInEditor("= 1", "= 2");
    Ide::waitFor(
        [&] { return !QDir(toQString(home / "kiln/recovery")).entryList({"*.cbor"}).isEmpty(); });
    Ide second({}, home);
    EXPECT_EQ(second.bench().workspace().find(source), nullptr);
}

TEST_F(Recovering, AFileThatIsRemovedCountsAsUnsavedUntilItComesBack) {
    Ide ide({source}, home);
    std::filesystem::remove(source);
    Ide::waitFor([&] { return ide.bench().workspace().find(source)->isModified(); });
    ASSERT_TRUE(writeFile(source, "// back\n"));
    Ide::waitFor([&] { return ide.editor().text() == "// back\n"; });
}

} // namespace
} // namespace kiln::test
