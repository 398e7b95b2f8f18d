#include "data/files.h"
#include "lessons/handout.h"
#include "support/ondevice.h"
#include "workflow/marker.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

namespace kiln::test {
namespace {

using namespace testing;

class Grading : public Test {
protected:
    void copyLesson(const std::string& name) {
        std::filesystem::copy(std::filesystem::path(KILN_SOURCE_DIR) / "kernels/lessons" / name,
                              files / "lesson");
    }

    Finished cli(const std::vector<std::string>& arguments) {
        return execute(KILN_CLI, arguments, files.folder());
    }

    /// The status of each file.
    std::vector<std::string> grade(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"grade", "--json"});
        json = nlohmann::json::parse(cli(arguments).output);
        std::vector<std::string> statuses;
        for (const auto& result : json["results"])
            statuses.push_back(result["status"]);
        return statuses;
    }

    Scratch files;
    nlohmann::json json;
};

TEST_F(Grading, MarksAClassWhateverSomeAnswersDo) {
    copyLesson("06-add-two");
    const std::string right = "\xEF\xBB\xBF__kernel void add_two(__global int* x, int count) {\r\n "
                              "if (get_global_id(0) < count) x[get_global_id(0)] += 2; }\r\n";
    files.write("=ann.cl", right);
    files.write(
        "hangs.cl",
        "__kernel void add_two(volatile __global int* x, int n) { while (x[0] < 1000) {} }");
    files.write("crashes.cl",
                "__kernel void add_two(__global int* x, int n) { __builtin_trap(); }");
    files.write("wrong.cl",
                boost::replace_first_copy(right, "+= 2", "+= 2 + (get_global_id(0) == 77)"));
    EXPECT_THAT(grade({"lesson", "hangs.cl", "crashes.cl", "missing.cl", "wrong.cl", "=ann.cl",
                       "--timeout", "2", "--export", "marks.csv"}),
                ElementsAre("timeout", AnyOf("crash", "fault"), "invalid", "mismatch", "ok"));
    EXPECT_THAT(files.read("marks.csv"),
                AllOf(HasSubstr("\n'=ann.cl,passed,4 of 4"),
                      ContainsRegex("wrong result,0 of 4,2,.*data\\[77\\].*Work-item \\(77\\)")));
    EXPECT_EQ(cli({"grade", "lesson", "=ann.cl"}).status, 0);
    EXPECT_EQ(cli({"grade", "lesson", "missing.cl"}).status, 1);
}

TEST_F(Grading, LetsNoAnswerIncludeTheSolution) {
    copyLesson("18-find-a-race");
    files.write("beside.cl", "#include \"solution.cl\"\n");
    files.write("by-path.cl",
                fmt::format("#include \"{}\"\n", (files / "lesson/solution.cl").string()));
    files.write("reference.cl", "#define reference histogram\n#include \"reference.cl\"\n");
    EXPECT_THAT(grade({"lesson", "beside.cl", "by-path.cl", "reference.cl"}),
                AllOf(SizeIs(3), Each("build-error")));
    EXPECT_THAT(json["results"][1].dump(), HasSubstr("file not found"));
}

TEST_F(Grading, GivesAScriptNoNetworkNoFilesAndNoEnvironment) {
    copyLesson("12-host-script");
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size) + listen(listener, 1) +
                  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size),
              0);
    const Environment secret("KILN_TEST_SECRET", "1");
    files.write("curious.py",
                fmt::format(R"(import os, socket
assert socket.socket().connect_ex(("127.0.0.1", {})) != 0
assert not os.path.exists("{}") and not os.path.exists("{}")
assert "KILN_TEST_SECRET" not in os.environ
assert not os.access("/usr/lib", os.W_OK) and not os.access("/", os.W_OK)
assert sorted(os.listdir(".")) == ["answer.py", "in0", "in1", "source.cl"]
)",
                            ntohs(address.sin_port), files.folder().string(), KILN_SOURCE_DIR) +
                    files.read("lesson/solution.py"));
    EXPECT_THAT(grade({"lesson", "curious.py"}), ElementsAre("ok")) << json["results"];
    pollfd knocked{listener, POLLIN, 0};
    EXPECT_EQ(poll(&knocked, 1, 0), 0);
    close(listener);
}

TEST_F(Grading, RefusesWhereItCannotConfine) {
    copyLesson("05-square");
    const Environment path("PATH", files.folder());
    const Finished refused = cli({"grade", "lesson", "lesson/solution.cl"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("apt install bubblewrap"));
}

TEST_F(Grading, HandsOutOneFileThatMarksWithoutItsSolution) {
    copyLesson("05-square");
    files.write("lesson/numbers.csv", "1\n2\n3\n4\n");
    files.write("lesson/lesson.kiln.toml", R"(sources = ["solution.cl"]
buffers = { input.fill.file = "numbers.csv", output.shape = [4] }
steps = [{ kernel = "square", global = [4], args = { input = "input", output = "output" } }]
)");
    EXPECT_THAT(cli({"handout", "lesson"}).errors, HasSubstr("only its solution can tell"));
    files.write("lesson/lesson.kiln.toml",
                files.read("lesson/lesson.kiln.toml") +
                    "expect = [{ buffer = 'output', values = [1, 4, 9, 16] }]");
    ASSERT_EQ(cli({"handout", "lesson"}).status, 0);
    const Lesson handed = loadLesson(files / "lesson.kilnlesson").value();
    EXPECT_THAT(handed.files, ElementsAre(Key("lesson.kiln.toml"), Key("lesson.md"),
                                          Key("numbers.csv"), Key("start.cl")));
    EXPECT_EQ(handed.explanation, "");
    EXPECT_THAT(handed.hints, SizeIs(2));
    EXPECT_THAT(grade({"lesson.kilnlesson", "lesson/start.cl", "lesson/solution.cl"}),
                ElementsAre("mismatch", "ok"));
}

TEST_F(Grading, AHandoutWhoseStartLacksTheKernelMarksAndNamesWrongSignatures) {
    copyLesson("07-vector-add");
    ASSERT_EQ(cli({"handout", "lesson"}).status, 0);
    EXPECT_THAT(loadLesson(files / "lesson.kilnlesson").value().files,
                Contains(Pair(lessonSignatures, EndsWith("int n) {}\n"))));
    files.write("name.cl", "kernel void vectorAdd(global float* a) {}");
    files.write("count.cl", "kernel void vector_add(global float* a) {}");
    files.write("type.cl",
                "kernel void vector_add(global int* a, global int* b, global int* c, int n) {}");
    EXPECT_THAT(
        cli({"grade", "lesson.kilnlesson", "lesson/solution.cl", "name.cl", "count.cl", "type.cl"})
            .output,
        AllOf(HasSubstr("1 of 4 passed"), HasSubstr("must be called `vector_add`"),
              HasSubstr("must take 4 arguments"), HasSubstr("`a` must point to float")));
}

TEST(Handout, RefusesPathsOutsideAndTooMuch) {
    EXPECT_THAT(unpackHandout(packHandout({{"../x", ""}}).value()).error(), HasSubstr("outside"));
    EXPECT_THAT(
        unpackHandout(packHandout({{"x", std::string(largestLesson + 1, 0)}}).value()).error(),
        HasSubstr("at most"));
    const std::string whole =
        packHandout({{"a b/lesson.kiln.toml", "x"}, {"a b/data/é.csv", "1"}, {"other", ""}})
            .value();
    EXPECT_THAT(unpackHandout(whole).value(),
                ElementsAre(Key("data/é.csv"), Key("lesson.kiln.toml")));
    EXPECT_FALSE(unpackHandout(whole.substr(0, 40)));
}

TEST(LessonText, IsReadAsPeopleTypeIt) {
    const Lesson lesson =
        readLesson("x", {{lessonText, "\xEF\xBB\xBF\r\n#  Title \r\nText\r\n```\r\n## "
                                      "Hint\r\n```\r\n### HINT 1:\r\none\r\n## solution\r\nwhy"},
                         {lessonProject, "sources = ['k.cl']"}})
            .value();
    EXPECT_EQ(lesson.title, "Title");
    EXPECT_THAT(lesson.hints, ElementsAre("one\n"));
    EXPECT_EQ(lesson.explanation, "why\n");
    EXPECT_THAT(
        readLesson("x", {{lessonText, ""},
                         {lessonProject, "sources = ['k.cl']\n[lesson]\nat_most.globl_reads = 1"}})
            .error(),
        Says("global_reads"));
}

TEST(Attempts, AreReadFromAnyBytes) {
    for (const std::string& bytes :
         {std::string(), std::string(100000, '['), std::string(R"([["ok",[],["zz"],[],[],0]])"),
          std::string("[1]")})
        EXPECT_FALSE(decodeAttempts(bytes));
}

} // namespace
} // namespace kiln::test
