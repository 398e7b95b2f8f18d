#include "exchange/trace.h"
#include "measure/tracesummary.h"
#include "support/madetrace.h"
#include "support/scratch.h"

#include <boost/algorithm/string/replace.hpp>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace kiln::test {
namespace {

using namespace testing;
using namespace std::chrono_literals;

std::string textOf(const Trace& trace) {
    std::ostringstream stream;
    writeTrace(stream, trace);
    return stream.str();
}

class TraceFiles : public Test {
protected:
    Result<Trace> read(const std::string& text) { return readTrace(files.write("t.json", text)); }

    Scratch files;
};

TEST_F(TraceFiles, ComeBackAsTheyWereInAnyLayout) {
    const std::string text = textOf(madeTrace(3000));
    const auto json = nlohmann::json::parse(text);
    for (const std::string& layout :
         {text, json.dump(), json.dump(2), "\xEF\xBB\xBF" + json["traceEvents"].dump(1, '\t'),
          boost::replace_all_copy(text, ":4096", ":\"4096.0\"")})
        EXPECT_TRUE(textOf(read(layout).value()) == text);
}

TEST_F(TraceFiles, GiveWhatCanBeReadAndSayWhatCannot) {
    const std::string text = textOf(madeTrace(3000));
    const Trace cut = read(text.substr(0, text.size() - 30)).value();
    EXPECT_THAT(cut.timeline.events, SizeIs(2999));
    EXPECT_THAT(cut.gaps, Contains(HasSubstr("cut short")));
    const Trace holed = read(std::string(text).replace(text.size() - 9000, 40, 40, '\0')).value();
    EXPECT_THAT(holed.timeline.events, SizeIs(AllOf(Ge(2998), Lt(3000))));
    EXPECT_THAT(holed.gaps, ElementsAre(HasSubstr("damaged")));
    for (const char* other : {"", "{}", "[]", "[{\"ph\":", "time,name\n"})
        EXPECT_FALSE(read(other)) << other;
    EXPECT_THAT(
        read(std::string(text).replace(text.find("\"format\":1"), 10, "\"format\":2")).error(),
        HasSubstr("another format"));
}

TEST_F(TraceFiles, OfTheInterceptLayerOpen) {
    const Trace trace = read(R"json([
{"ph":"M","name":"thread_name","pid":7,"tid":1.1,"args":{"name":"IOQ 0x55 Some GPU"}},
{"ph":"X","pid":7,"tid":4242,"name":"clEnqueueNDRangeKernel( blur )","ts":100.5,"dur":2,"args":{"id":3}},
{"ph":"X","pid":7,"tid":1.1,"name":"blur","ts":110,"dur":40.25,"args":{"id":3}},
{"ph":"X","pid":7,"tid":"clEnqueueReadBuffer","name":"clEnqueueReadBuffer","ts":160,"dur":5},
)json")
                            .value();
    EXPECT_THAT(trace.gaps, IsEmpty());
    ASSERT_THAT(trace.timeline.events, SizeIs(2));
    EXPECT_THAT(trace.timeline.events[0],
                FieldsAre(Pointee(testing::Field(&Activity::name, "blur")),
                          testing::Property(&Timestamps::duration, 40250ns), true, 0));
    EXPECT_EQ(trace.timeline.events[1].what->kind, EventKind::Read);
    EXPECT_EQ(trace.timeline.deviceOfQueue.front(), "Some GPU");
}

TEST(TraceSummaries, CountBusyTimeOverlapAndGaps) {
    Timeline timeline{.queues = {"1", "2"}, .deviceOfQueue = {"GPU", "GPU"}};
    for (const auto& [queue, start, end] :
         {std::tuple(0U, 0us, 10us), {1, 4us, 12us}, {0, 30us, 31us}, {0, 33us, 40us}})
        timeline.events.push_back(
            {std::make_shared<Activity>(Activity{.name = "k", .queue = queue}),
             {start, start, start, end}});
    const TraceSummary summary = summarize(timeline);
    EXPECT_THAT(summary.devices,
                ElementsAre(FieldsAre("GPU", FieldsAre(0us, 40us), 20us, 6us,
                                      ElementsAre(FieldsAre(12us, 30us), FieldsAre(31us, 33us)))));
    EXPECT_THAT(summary.tallies, ElementsAre(FieldsAre("kernel k", "k", EventKind::Kernel, 4, 0,
                                                       26us, 1us, 7500ns, 10us, _)));
}

} // namespace
} // namespace kiln::test
