#include "support/scratch.h"

#include <gmock/gmock.h>

namespace kiln::test {
namespace {

using namespace testing;

class Installed : public Test {
protected:
    void SetUp() override {
        ASSERT_EQ(shell(R"(cmake --install "$0" --prefix usr)", KILN_BINARY_DIR).status, 0);
    }

    Finished shell(const std::string& script, const std::string& argument = "") {
        return execute("bash", {"-ec", script, argument}, files.folder());
    }

    Scratch files;
};

TEST_F(Installed, RunsChecksAndCapturesFromItsOwnFiles) {
    const Finished finished = shell(R"(usr/bin/kiln-cli run usr/share/kiln/examples/square/square.cl
        usr/bin/kiln-cli check usr/share/kiln/lessons/05-square/lesson.kiln.toml
        usr/bin/kiln-cli capture --trace t.json -- "$0" pipeline; test -s t.json)",
                                    KILN_APPLICATION);
    EXPECT_EQ(finished.status, 0) << finished.errors;
    EXPECT_THAT(finished.output, AllOf(HasSubstr("correct"), HasSubstr("no faults")));
}

TEST_F(Installed, HasManPagesCompletionAndADesktopEntry) {
    EXPECT_THAT(shell("man --warnings -M usr/share/man kiln kiln-cli kiln-worker"),
                FieldsAre(0, AllOf(HasSubstr("--save-baseline"), HasSubstr("F5")), ""));
    EXPECT_EQ(shell(R"(. usr/share/bash-completion/completions/kiln-cli
        COMP_WORDS=(kiln-cli tu) COMP_CWORD=1; _kiln_cli; echo "${COMPREPLY[@]}"
        COMP_WORDS=(kiln-cli tune k.cl --bu) COMP_CWORD=3; _kiln_cli; echo "${COMPREPLY[@]}")")
                  .output,
              "tune\n--budget\n");
    EXPECT_THAT(shell("desktop-file-validate usr/share/applications/kiln.desktop"),
                FieldsAre(0, "", ""));
}

TEST_F(Installed, GivesOtherProgramsItsCore) {
    const Finished finished = shell(
        R"(cmake -S usr/share/doc/kiln/docs/embedding -B b -G Ninja -DCMAKE_PREFIX_PATH="$PWD/usr"
        cmake --build b; b/verdict "$0")",
        examplePath("square"));
    EXPECT_THAT(finished.output, HasSubstr(": correct")) << finished.errors;
}

} // namespace
} // namespace kiln::test
