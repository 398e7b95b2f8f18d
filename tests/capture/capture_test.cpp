#include "exchange/trace.h"
#include "measure/tracesummary.h"
#include "support/scratch.h"
#include "workflow/commandline.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kiln::test {
namespace {

using namespace testing;

std::vector<std::string> titlesIn(const Timeline& timeline) {
    std::vector<std::string> titles;
    std::ranges::transform(timeline.events, std::back_inserter(titles),
                           [](const Event& event) { return event.what->title(); });
    return titles;
}

class Capturing : public Test {
protected:
    Finished cli(std::vector<std::string> arguments) {
        return execute(KILN_CLI, arguments, files.folder());
    }

    Finished record(const std::vector<std::string>& command,
                    std::vector<std::string> options = {"--trace", "t.json"}) {
        options.insert(options.begin(), "capture");
        options.emplace_back("--");
        options.insert(options.end(), command.begin(), command.end());
        return cli(options);
    }

    Trace trace() { return readTrace(files / "t.json").value(); }

    void expectVerified(const std::string& project) {
        const char* device = std::getenv("KILN_TEST_DEVICE");
        const auto report = nlohmann::json::parse(
            cli({"run", project, "--json", "--device", device != nullptr ? device : "cpu"}).output);
        EXPECT_EQ(report["verified"], true) << report["diagnostics"];
    }

    Scratch files;
};

TEST_F(Capturing, LeavesOutputAndExitStatusAsTheyAre) {
    const Finished alone = execute(KILN_APPLICATION, {"pipeline", "nonsense"});
    const Finished watched = record({KILN_APPLICATION, "pipeline", "nonsense"});
    EXPECT_THAT(alone.output, HasSubstr("properties 0, profiling -7"));
    EXPECT_EQ(watched.output, alone.output);
    EXPECT_THAT(watched.errors, StartsWith(alone.errors));
    EXPECT_EQ(watched.status, 5);
}

TEST_F(Capturing, PutsThreadsQueuesAndWaitsOnOneClock) {
    record({KILN_APPLICATION, "pipeline"});
    const auto [timeline, command, folder, gaps] = trace();
    ASSERT_THAT(titlesIn(timeline), ElementsAre("write 16 KiB", "kernel scale", "kernel scale",
                                                "kernel scale", "read 16 KiB"));
    EXPECT_THAT(gaps, IsEmpty());
    EXPECT_THAT(timeline.threads, SizeIs(2));
    EXPECT_THAT(timeline.queues, SizeIs(2));
    EXPECT_THAT(timeline.waits,
                ElementsAre(FieldsAre(1, 0), FieldsAre(2, 1), FieldsAre(3, 2), FieldsAre(4, 3)));
    const Activity& launch = *timeline.events[1].what;
    EXPECT_EQ(launch.shape, (LaunchShape{{4096}, {64}}));
    EXPECT_THAT(timeline.programs.at(launch.program),
                FieldsAre(HasSubstr("void scale"), "-D GROUP=64"));
    for (const Event& event : timeline.events) {
        const HostSpan& call = timeline.host.at(event.call);
        EXPECT_THAT(event.times.queued, AllOf(Ge(call.start), Le(call.end)));
        EXPECT_EQ(call.what->thread, event.what->queue);
    }
    EXPECT_THAT(summarize(timeline).findings, IsEmpty());
}

TEST_F(Capturing, KeepsWhatAKilledProgramDid) {
    EXPECT_EQ(record({KILN_APPLICATION, "pipeline", "die"}).status, 137);
    EXPECT_THAT(trace().timeline.events, SizeIs(5));
    EXPECT_THAT(trace().gaps, ElementsAre(HasSubstr("signal 9")));
}

TEST_F(Capturing, NeverCallsNothingASuccess) {
    EXPECT_THAT(record({"true"}).errors, HasSubstr("nothing was captured"));
    EXPECT_FALSE(std::filesystem::exists(files / "t.json"));
    EXPECT_EQ(
        nlohmann::json::parse(record({"true"}, {"--trace", "t.json", "--json"}).output)["status"],
        "invalid");
    EXPECT_EQ(record({"./absent"}).status, 127);
}

TEST_F(Capturing, FindsWastefulHabits) {
    record({KILN_APPLICATION, "waste"});
    using Kind = TraceFinding::Kind;
    const auto finding = [](Kind kind, const char* text) {
        return FieldsAre(kind, HasSubstr(text), _);
    };
    EXPECT_THAT(summarize(trace().timeline).findings,
                ElementsAre(finding(Kind::WaitsAfterLaunches, "200 of 200"),
                            finding(Kind::RepeatedBuild, "2 times"),
                            finding(Kind::BuffersInLoop, "32 KiB"),
                            finding(Kind::SmallLaunches, "`nothing`")));
    std::filesystem::rename(files / "t.json", files / "before.json");
    record({KILN_APPLICATION, "1000"});
    EXPECT_THAT(cli({"trace", "t.json", "--against", "before.json"}).output,
                ContainsRegex("kernel nothing +2,000 +200 "));
}

TEST_F(Capturing, MakesAProjectOfTheChosenLaunch) {
    record({KILN_APPLICATION, "pipeline"}, {"--extract", "scale:2", "-o", "out"});
    EXPECT_THAT(files.read("out/scale.kiln.toml"),
                AllOf(HasSubstr("gain = 0.2"), HasSubstr("-DGROUP=64")));
    expectVerified("out/scale.kiln.toml");
    std::string source = files.read("out/scale.cl");
    files.write("out/scale.cl", source.replace(source.find("bias.y"), 6, "bias.x"));
    EXPECT_EQ(cli({"run", "out/scale.cl"}).status, 1);

    EXPECT_THAT(record({KILN_APPLICATION, "pipeline"}, {"--extract", "scale", "-o", "out"}).errors,
                HasSubstr("exists already"));
    EXPECT_THAT(record({KILN_APPLICATION, "pipeline"}, {"--extract", "scale:4", "-o", "b"}).errors,
                HasSubstr("only 3 times"));
    EXPECT_THAT(record({KILN_APPLICATION, "pipeline"}, {"--extract", "scael", "-o", "b"}).errors,
                HasSubstr("`scale`"));
}

TEST_F(Capturing, CountsTheLaunchesOfAllProcessesButNotThoseThatFail) {
    record({"sh", "-c", R"("$0" blunder pipeline; "$0" pipeline)", KILN_APPLICATION},
           {"--trace", "t.json", "--extract", "scale:5", "-o", "."});
    EXPECT_THAT(files.read("scale.kiln.toml"), HasSubstr("shift = 2"));
    EXPECT_THAT(
        summarize(trace().timeline).findings,
        Contains(FieldsAre(TraceFinding::Kind::FailedCall, HasSubstr("failed with -52"), _)));
    EXPECT_EQ(record({KILN_APPLICATION}, {"--extract", "scale", "-o", "b"}).status, 2);
    EXPECT_EQ(record({KILN_APPLICATION}, {"--trace", "scale.cl"}).status, 2);
}

TEST_F(Capturing, ExtractsImagesAndSamplers) {
    record({KILN_APPLICATION, "image"}, {"--extract", "sample", "-o", "."});
    expectVerified("sample.kiln.toml");
}

TEST_F(Capturing, SeesThroughPyOpenCL) {
    cli({"export", examplePath("square"), "--to", "pyopencl", "-o", "."});
    EXPECT_EQ(
        record({KILN_PYTHON, "main.py"}, {"--trace", "t.json", "--extract", "square", "-o", "out"})
            .status,
        0);
    EXPECT_THAT(titlesIn(trace().timeline), Contains("kernel square"));
    expectVerified("out/square.kiln.toml");
}

TEST(CommandLines, AreSplitAsByAShellAndRunNothing) {
    const std::vector<std::string> words{"my app", "it's", "$(reboot)", "", "*", "a\nb", "--n=1"};
    EXPECT_EQ(wordsOf(commandLineOf(words)), words);
    for (const char* line : {"a $(b)", "a | b", "a 'b"})
        EXPECT_FALSE(wordsOf(line)) << line;
}

} // namespace
} // namespace kiln::test
