#include "opencl/errors.h"
#include "plan/event.h"
#include "plan/program.h"
#include "worker/protocol/messages.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace kiln {
namespace {

using namespace testing;
using namespace std::chrono_literals;

const KernelLimits gpuLimits{{.groupItems = 1024, .groupSize = {1024, 1024, 64}}};

std::string problemWith(const LaunchShape& shape, const KernelLimits& limits = gpuLimits) {
    const auto problems = checkShape(shape, limits);
    return problems.empty() ? "" : problems.front().message;
}

TEST(Shapes, NameTheRuleTheNumbersAndSizesThatWork) {
    EXPECT_EQ(
        problemWith({{1000}, {24}}),
        "local size 24 does not divide global size 1000 in dimension 0. Use 20 or 25, or round the "
        "global size up to 1008, as `round_up` does, and have the kernel skip the extra "
        "work-items.");
    EXPECT_THAT(problemWith({{512, 512}, {64, 64}}),
                AllOf(HasSubstr("4096 work-items"), HasSubstr("at most 1024. Use 32 × 32")));
    EXPECT_THAT(problemWith({{1, 1, 256}, {1, 1, 128}}), HasSubstr("limit of 64. Use 1 × 1 × 64"));
    EXPECT_THAT(problemWith({{64, 64}, {8}}),
                HasSubstr("has 1 dimension but the global size has 2"));
    EXPECT_THAT(problemWith({{64}, {8}}, {gpuLimits.device, {16, 1, 1}}),
                HasSubstr("requires local size 16 × 1 × 1"));
    EXPECT_THAT(problemWith({{0}}), HasSubstr("launches nothing"));
    EXPECT_THAT(problemWith({{1, 1, 1, 1}}), HasSubstr("1 to 3 dimensions"));
    EXPECT_THAT(problemWith({{8}, {}, {UINT64_MAX}}), HasSubstr("largest id"));
    EXPECT_EQ(problemWith({{1000, 6}, {25, 3}, {1, 2}}), "");
}

RC_GTEST_PROP(Shapes, TheSizeOfferedForTooLargeAGroupWorks, ()) {
    const auto sizes = rc::gen::container<Extent>(2, rc::gen::inRange<std::uint64_t>(33, 3000));
    LaunchShape shape{*sizes, *sizes};
    const std::string advice = problemWith(shape);
    RC_ASSERT(std::sscanf(advice.substr(advice.find("Use ")).c_str(), "Use %lu × %lu",
                          &shape.local.front(), &shape.local.back()) == 2);
    RC_ASSERT(problemWith(shape).empty());
}

TEST(BuildLogs, OfEveryDriverLeadToTheUsersLine) {
    ProgramSource source;
    source.append("#define A 1", {}, {"options"});
    source.append("one\r\ntwo\r\n", {"/u/head.h", 1});
    source.append("three\nfour\n", {"/u/main.cl", 7});
    const Diagnostics found =
        parseBuildLog("error: /tmp/x.cl:5:9 <Spelling=/usr/include/_kernel.h:1:2>: no matching "
                      "function for call to '_cl_max'\n"
                      "<kernel>:3:10: warning: unused\n  two\n     ^\n"
                      "<kernel>:1:9: error: macro\n"
                      "ptxas error   : too much shared data\n",
                      source);
    ASSERT_EQ(found.size(), 4U);
    EXPECT_EQ(found[0].location, (Location{"/u/main.cl", 8, 9}));
    EXPECT_EQ(found[0].message, "no matching function for call to 'max'");
    EXPECT_EQ(found[1].location, (Location{"/u/head.h", 2, 10}));
    EXPECT_EQ(found[1].severity, Severity::Warning);
    EXPECT_EQ(found[2].field, FieldPath{"options"});
    EXPECT_EQ(found[3].message, "too much shared data");
}

TEST(Timestamps, OnAnotherClockAreMovedOntoTheHosts) {
    const Nanoseconds epoch = 480000h;
    const std::vector<ClockReading> readings{
        {{epoch + 5us, epoch + 6us, epoch + 8us, epoch + 20us}, 100us, 104us},
        {{epoch + 10us, epoch + 20us, epoch + 21us, epoch + 30us}, 106us, 108us}};
    const auto aligned = alignToHost(readings, 130us);
    EXPECT_EQ(aligned[0].times, (Timestamps{101us, 102us, 104us, 116us}));
    EXPECT_EQ(aligned[1].times.queued, 106us);
    EXPECT_TRUE(aligned[0].trusted && aligned[1].trusted);
}

TEST(Timestamps, ThatAreZeroReversedOrLongerThanTheWaitAreNotTrusted) {
    for (const Timestamps& times :
         {Timestamps{}, Timestamps{1us, 2us, 9us, 3us}, Timestamps{1us, 2us, 3us, 5s}}) {
        const AlignedTimes aligned =
            alignToHost(std::vector<ClockReading>{{times, 10us, 12us}}, 50us).front();
        EXPECT_FALSE(aligned.trusted);
        EXPECT_EQ(aligned.times, (Timestamps{10us, 12us, 12us, 50us}));
    }
}

TEST(Errors, OfTheCoreApiAllHaveANameAndASentence) {
    for (int code = -72; code < 0; ++code) {
        if (code <= -30 || code >= -19) {
            EXPECT_THAT(describeError(code), MatchesRegex("CL_[A-Z_]+ \\(-[0-9]+\\): .{15,}\\."));
        }
    }
}

RC_GTEST_PROP(Frames, SurviveBeingCutAnywhere, (const std::vector<std::string>& texts)) {
    std::string stream;
    for (const std::string& text : texts)
        stream += encodeFrame(Message(Printed{text, text.size()}));
    FrameReader<Message> reader;
    std::vector<std::string> received;
    for (std::size_t at = 0, length = 0; at < stream.size(); at += length) {
        length = *rc::gen::inRange<std::size_t>(1, 40);
        reader.feed(stream.substr(at, length));
        while (const auto message = reader.next().value())
            received.push_back(std::get<Printed>(*message).text);
    }
    RC_ASSERT(received == texts);
}

TEST(Frames, ThatAreNonsenseAreAnError) {
    FrameReader<Message> reader;
    reader.feed("Welcome to this server!");
    EXPECT_FALSE(reader.next());
}

TEST(UntimedMaps, TakeNoTimeAndStayTrusted) {
    const AlignedTimes map =
        alignToHost(std::vector<ClockReading>{{{}, 10us, 12us, true}}, 50us).front();
    EXPECT_TRUE(map.trusted);
    EXPECT_EQ(map.times.start, 12us);
    EXPECT_EQ(map.times.end, 12us);
}

} // namespace
} // namespace kiln
