#include "support/scratch.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>

namespace kiln::test {
namespace {

using namespace testing;

constexpr std::string_view halving =
    "__kernel void k(__global float* c, float x) { c[get_global_id(0)] = x / 2; }\n";
constexpr std::string_view halvingProject = R"(sources = ["k.cl"]
buffers.c.shape = [4096]
steps = [{ kernel = "k", global = [4096], args = { c = "c", x = 2.5 } }]
expect = [{ buffer = "c", expr = "1.25f" }]
)";

class Hardship : public Test {
protected:
    Hardship() {
        files.write("k.cl", halving);
        files.write("k.kiln.toml", halvingProject);
    }

    /// Its output has the errors too. `$0` is kiln-cli.
    Finished shell(const std::string& script, std::vector<std::string> wrapper = {}) {
        wrapper.insert(wrapper.end(),
                       {"bash", "-c", "exec 2>&1; " + script, KILN_CLI, KILN_APPLICATION});
        return execute("env", wrapper, files.folder());
    }

    Scratch files;
};

TEST_F(Hardship, AFullDiskIsNamedAndLeavesFilesWhole) {
    const Finished finished =
        shell(R"(echo old > d/c.csv; cat /dev/zero > d/rest 2>/dev/null
        "$0" run k.cl --save c=d/c.csv; echo "status $?"; cat d/c.csv; ls -A d
        XDG_CACHE_HOME=$PWD/d POCL_CACHE_DIR=$PWD/p "$0" capture --trace t.json -- "$1" pipeline
        XDG_CACHE_HOME=$PWD/d "$0" run k.cl)",
              {"bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", files / "d"});
    EXPECT_THAT(finished.output,
                AllOf(HasSubstr("No space left"), HasSubstr("status 2\nold\nc.csv\nrest\n"),
                      ContainsRegex("sum [0-9]"), ContainsRegex("nothing was captured: .*full")));
    EXPECT_THAT(finished.output, HasSubstr("correct"));
}

TEST_F(Hardship, ReadOnlyFoldersStopOnlyWhatMustWriteThere) {
    const Finished finished = shell(
        R"(export HOME=$PWD; unset XDG_CACHE_HOME; "$0" run k.cl; "$0" tune k.cl --budget 2; echo "tuned $?"; "$0" export k.cl --to c -o out; echo "status $?")",
        {"bwrap", "--dev-bind", "/", "/", "--ro-bind", files.folder(), files.folder()});
    EXPECT_THAT(finished.output, AllOf(HasSubstr("Device: pthread"), HasSubstr("tuned 0"),
                                       HasSubstr("Read-only file system"), HasSubstr("status 2")));
}

TEST_F(Hardship, ADecimalCommaChangesNoNumber) {
    const GermanLocale locale;
    EXPECT_THAT(
        shell(
            R"(printf '%.1f\n' 1; "$0" run k.cl --save c=c.csv --set x=2.5; head -1 c.csv; "$0" export k.cl --to c -o .; grep -c '2\.5' main.c)")
            .output,
        AllOf(StartsWith("1,0"), HasSubstr("correct"), HasSubstr("\n1.25\n"), EndsWith("\n1\n")));
}

TEST_F(Hardship, TwoSearchesShareTheirCaches) {
    const auto search = [this] {
        return shell(R"(XDG_CACHE_HOME=$PWD/cache "$0" tune k.cl --budget 4 --resume)");
    };
    auto other = std::async(std::launch::async, search);
    for (const Finished& finished : {search(), other.get(), search()})
        EXPECT_THAT(finished, FieldsAre(0, AllOf(HasSubstr("Tried"), Not(HasSubstr("error"))), _));
}

struct Excess {
    const char* name;
    /// It makes the files, and ends with kiln-cli's arguments.
    const char* script;
    const char* message;
};

class PastALimit : public Hardship, public WithParamInterface<Excess> {};

TEST_P(PastALimit, IsRefusedWithinAGibibyteAndTenSecondsOfWork) {
    const Finished finished = shell(fmt::format(
        R"(add() {{ cat >> k.kiln.toml; }}; many() {{ seq $1 | sed "s/.*/$2/" | tr -d '\n'; }}
        fill() {{ echo "buffers.c.fill.file = '$1'" | add; }}; steps() {{ sed -i "s/^steps = .*/steps = [$1]/" k.kiln.toml; }}
        launch='{{ kernel = "k", global = [4096], args = {{ c = "c", x = 1 }} }}'
        lesson() {{ cp -r '{}/kernels/lessons/05-square' l; }}
        cli() {{ prlimit --data=1073741824 --cpu=10 "$0" "$@"; }}; {})",
        KILN_SOURCE_DIR, GetParam().script));
    EXPECT_THAT(finished, FieldsAre(AnyOf(1, 2), ContainsRegex(GetParam().message), _));
}

INSTANTIATE_TEST_SUITE_P(
    Limits, PastALimit,
    ValuesIn(std::to_array<Excess>(
        {{"Source", "truncate -s 40G k.cl; cli run k.cl", "16 MiB"},
         {"EndlessSource", "ln -sf /dev/zero k.cl; cli run k.cl", "cannot read"},
         {"Project", "truncate -s 40G k.kiln.toml; cli run k.cl", "16 MiB"},
         {"Table", "truncate -s 40G a.csv; fill a.csv; cli run k.cl", "64 MiB"},
         {"Picture",
          R"(printf '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x70\0\0\0\x70\0\x08\0\0\0\0\0\0\0\0\0\0\0\1IDAT' > a.png; fill a.png; cli run k.cl)",
          "pixels"},
         {"Binary", "truncate -s 40G p.bin; echo 'binary = \"p.bin\"' | add; cli run k.cl",
          "256 MiB"},
         {"Buffer", "sed -i 's/shape = .4096/shape = [\"1 << 50\"/' k.kiln.toml; cli run k.cl",
          "PiB|TiB"},
         {"Shape", "sed -i \"s/shape = ./&$(many 9 1,)/\" k.kiln.toml; cli run k.cl", "8"},
         {"Fields",
          "echo 'typedef struct { int a[9000][9000]; } S; kernel void k(global S* s) {}' > s.cl; "
          "cli run s.cl",
          "4,?096"},
         {"Parameters", "seq 100000 | sed 's/.*/params.p& = 1/' | add; cli run k.cl", "1,?000"},
         {"Buffers", "seq 100000 | sed 's/.*/buffers.b&.shape = [1]/' | add; cli run k.cl",
          "1,?000"},
         {"Arguments",
          "sed -i \"s/x = 2.5/$(seq -f 'a%g = 1,' -s ' ' 5000) &/\" k.kiln.toml; cli run k.cl",
          "1,?000"},
         {"Expression", "echo \"params.p = '$(many 100000 1+)1'\" | add; cli run k.cl", "2,?000"},
         {"Nesting", "echo \"params.p = '$(many 900 '(')1$(many 900 ')')'\" | add; cli run k.cl",
          "64"},
         {"NestedLists", "echo \"params.p = $(many 100000 [)\" | add; cli run k.cl", "nest"},
         {"References",
          "for i in $(seq 99); do echo \"params.p$i = 'p$((i + 1)) + p$((i + 1))'\"; done | add; "
          "cli run k.cl",
          "32"},
         {"Repeats",
          "steps \"$(many 9 '{ repeat = 2, steps = [')$launch$(many 9 ']}')\"; cli run k.cl", "8"},
         {"Commands",
          "steps \"$(many 3 '{ repeat = 100000, steps = [')$launch$(many 3 ']}')\"; cli run k.cl",
          "200,?000"},
         {"Queues", "seq 17 | sed 's/.*/queues.q& = {}/' | add; cli run k.cl", "16"},
         {"Groups",
          "sed -i 's/global = .4096./global = [\"1 << 40\"], local = [1]/' k.kiln.toml; cli run "
          "k.cl",
          "groups"},
         {"Sizes", "echo 'params.N = 1' | add; cli compare k.cl --over N=$(seq -s, 65)", "64"},
         {"Sweeps",
          "seq 12 | sed \"s/.*/params.p& = { value = 1, sweep = [$(seq -s, 99)] }/\" | add; cli "
          "tune k.cl",
          "100,?000"},
         {"Lesson", "lesson; truncate -s 40G l/a.bin; cli handout l", "64 MiB"},
         {"LessonFiles", "lesson; touch l/{1..999}.h; cli handout l", "200 files"},
         {"Trials",
          "lesson; sed -i \"s/^trials = ./&$(many 99 '{ N = 64 },')/\" l/*.toml; cli handout l",
          "16"},
         {"TrialBuffers",
          "lesson; sed -i 's/N = 16384/N = 1073741824/' l/*.toml; cli grade l l/solution.cl",
          "32 MiB|GiB"},
         {"Answer", "lesson; truncate -s 40G a.cl; cli grade l a.cl", "1 MiB"},
         {"Copies",
          "mkdir kiln; echo 'm = { launcher = \"false\", copies = 9999999 }' > kiln/machines.toml; "
          "! XDG_CONFIG_HOME=$PWD cli devices --brief",
          "256"},
         {"Lanes",
          "(echo [; seq 9999 | sed 's/.*/{\"ph\":\"X\",\"ts\":1,\"tid\":&},/') > t.json; cli trace "
          "t.json",
          "4,096"}})),
    [](const auto& each) { return each.param.name; });

} // namespace
} // namespace kiln::test
