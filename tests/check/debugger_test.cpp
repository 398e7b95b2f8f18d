#include "check/debugger.h"
#include "support/ondevice.h"

#include <fmt/core.h>

namespace kiln::test {
namespace {

using check::Debugger;
using Move = Debugger::Move;
using testing::ElementsAre;

constexpr auto forward = Debugger::Direction::Forward;
constexpr auto backward = Debugger::Direction::Backward;

constexpr const char* reduction = R"(int twice(int v) {
    int doubled = v * 2;
    return doubled;
}
__kernel void k(__global const int* a, __global int* sums, __local int* part) {
    const int own = get_local_id(0);
    __global const int* from = a + get_global_id(0);
    part[own] = twice(*from);
    for (int step = 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step)
            part[own] += part[own + step];
    }
    if (own == 0)
        sums[get_group_id(0)] = part[0];
}
)";

constexpr const char* reductionProject = R"([buffers]
a = { shape = [12], fill = { expr = "i" } }
sums = { shape = [3] }
[[steps]]
kernel = "k"
global = [12]
local = [4]
args = { a = "a", sums = "sums", part = { local = 4 } })";

std::vector<std::string> textsOf(const std::vector<Debugger::Cell>& cells) {
    std::vector<std::string> texts;
    texts.reserve(cells.size());
    for (const Debugger::Cell& cell : cells)
        texts.push_back(cell.text + (cell.lit ? "*" : ""));
    return texts;
}

std::string variablesOf(const Debugger& debugger) {
    std::string text;
    for (const auto& [variable, value] : debugger.variables())
        text += fmt::format("{}={} ", variable->name, value);
    return text;
}

class Debugging : public OnDevice {
protected:
    Debugger debug(const DebugTarget& target, std::string_view source = reduction,
                   std::string_view project = reductionProject) {
        const auto recorded = record(load(source, project), device(), pool(), target, {});
        if (!recorded)
            throw std::runtime_error(messagesOf(recorded.error().diagnostics));
        Debugger debugger(recorded->recording, recorded->item);
        EXPECT_TRUE(!recorded->witness || debugger.show(*recorded->witness));
        return debugger;
    }

    check::Breakpoint at(std::uint32_t line, std::string condition = "") {
        return {{files() / "k.cl", line, 1}, std::move(condition)};
    }
};

TEST_F(Debugging, StepsOverIntoOutAndBack) {
    Debugger debugger = debug(WorkItem{.id = {5}});
    std::vector<std::uint32_t> lines{debugger.line().line};
    for (const auto& [move, direction] : {std::pair(Move::Over, forward),
                                          {Move::Over, forward},
                                          {Move::Over, forward},
                                          {Move::Over, backward},
                                          {Move::Into, forward},
                                          {Move::Into, forward},
                                          {Move::Out, forward},
                                          {Move::Into, backward},
                                          {Move::Into, backward}}) {
        debugger.move(move, direction);
        lines.push_back(debugger.line().line);
    }
    EXPECT_THAT(lines, ElementsAre(6, 7, 8, 9, 8, 2, 3, 9, 4, 3));
    EXPECT_EQ(variablesOf(debugger), "v=5 doubled=10 ");
    EXPECT_EQ(debugger.calls().back().line.line, 8);
    debugger.move(Move::Out, backward);
    EXPECT_EQ(variablesOf(debugger), "a=&a[0] sums=&sums[0] part=&part[0] own=1 from=&a[5] ");
}

TEST_F(Debugging, ShowsLocalMemoryAndTheGroupFromBarrierToBarrier) {
    Debugger debugger = debug(WorkItem{.id = {5}});
    const check::Region part = debugger.recording().localRegions().at(0);
    EXPECT_THAT(textsOf(debugger.localMemory(part, 99)), ElementsAre("?", "?", "?", "?"));
    debugger.move(Move::Barrier, forward);
    EXPECT_THAT(textsOf(debugger.localMemory(part, 99)), ElementsAre("8", "10", "12", "14"));
    debugger.move(Move::Over, forward);
    debugger.move(Move::Over, forward);
    EXPECT_THAT(textsOf(debugger.acrossGroup(*debugger.variables().at(3).variable)),
                ElementsAre("0*", "1*", "2", "3"));
    EXPECT_EQ(debugger.remarks().back().text, "part[3] is 14 · part[1] = 24");
    debugger.move(Move::Over, forward);
    EXPECT_THAT(textsOf(debugger.localMemory(part, 99)), ElementsAre("20*", "24*", "12", "14"));
    debugger.move(Move::Barrier, forward);
    debugger.move(Move::Barrier, backward);
    EXPECT_THAT(textsOf(debugger.localMemory(part, 99)), ElementsAre("8", "10", "12", "14"));
}

TEST_F(Debugging, StopsWhereAConditionHoldsForAnyWorkItem) {
    Debugger debugger = debug(WorkItem{.id = {7}});
    ASSERT_TRUE(debugger.runTo(std::array{at(12, "step == 1 && get_group_id(0) == 1")}, forward));
    EXPECT_EQ(debugger.item(), 0);
    EXPECT_THAT(variablesOf(debugger), testing::EndsWith("step=1 "));
    ASSERT_TRUE(debugger.runTo(std::array{at(3, "v > 5")}, backward));
    EXPECT_EQ(variablesOf(debugger), "v=6 doubled=12 ");
    EXPECT_THAT(
        debugger.runTo(std::array{at(11, "stp == 1")}, forward).error(),
        testing::HasSubstr("at line 11, there is no number `stp` here. Did you mean `step`?"));
}

TEST_F(Debugging, HoldsAddressesAndBranchOutcomes) {
    Debugger debugger = debug(WorkItem{.id = {8}});
    const auto across = [&](std::uint32_t line, auto detail) {
        EXPECT_TRUE(debugger.runTo(std::array{at(line)}, forward));
        std::vector<std::int64_t> details(4);
        for (std::uint32_t item = 0; item < 4; ++item)
            details[item] =
                std::invoke(detail, debugger.recording().entriesOf(item, debugger.moment()).at(0));
        return details;
    };
    EXPECT_THAT(across(8, &check::Recording::Entry::offset), ElementsAre(32, 36, 40, 44));
    EXPECT_THAT(across(11, &check::Recording::Entry::flag), ElementsAre(1, 1, 0, 0));
}

TEST_F(Debugging, GoesToTheMomentOfAFinding) {
    const std::string source =
        "__kernel void k(__global int* a) {\n    int sum = 0;\n    for (int j = 0; j < 4; ++j)\n"
        "        sum += a[get_global_id(1) * 3 + j];\n    printf(\"\", sum);\n}";
    const std::string project =
        "buffers.a = { shape = [12], fill = 2 }\n"
        "steps = [{ kernel = \"k\", global = [2, 4], args = { a = \"a\" } }]";
    const Debugger debugger =
        debug(check(source, project).diagnostics.at(0).witness.value(), source, project);
    EXPECT_THAT(debugger.recording().workItem(debugger.item()).id, ElementsAre(0, 3));
    EXPECT_EQ(variablesOf(debugger), "a=&a[0] sum=6 j=3 ");
    EXPECT_TRUE(debugger.remarks().back().isFault);
}

TEST_F(Debugging, FindsWhoWroteAnElementThroughSwaps) {
    const std::string source =
        "__kernel void k(__global const int* from, __global int* to) {\n"
        "    for (int j = 0; j < 2; ++j)\n        to[7 - get_global_id(0)] = from[0] + j;\n}";
    const std::string project =
        R"(buffers = { a = { shape = [9], fill = 0 }, b = { shape = [9], fill = 0 } }
[[steps]]
repeat = 3
steps = [{ kernel = "k", global = [8], local = [2], args = { from = "a", to = "b" } }, { swap = ["a", "b"] }])";
    const Debugger debugger = debug(ElementId{1, 2}, source, project);
    EXPECT_EQ(debugger.recording().workItem(debugger.item()), (WorkItem{2, "k", {5}}));
    EXPECT_EQ(debugger.remarks().back().text, "from[0] is 1 · to[2] = 2");
    EXPECT_THAT(
        record(load(source, project), device(), pool(), ElementId{1, 8}, {}).error().diagnostics,
        Says("no work-item wrote b[8]"));
    EXPECT_THAT(record(load(source, project), device(), pool(), WorkItem{.id = {8}}, {})
                    .error()
                    .diagnostics,
                Says("the last one is (7)"));
}

TEST_F(Debugging, ShowsVectorsStructsAndArraysAsFarAsTheyAreKnown) {
    Debugger debugger = debug(
        WorkItem(), R"(typedef struct { int n; float2 at; } P;
__kernel void k(__global float* c) {
    P p = {1, (float2)(0.5f)};
    int list[3];
    float4 v = 0;
    list[p.n] = 7;
    v.yw = p.at;
    c[0] = fract(2.25f, &c[1]) + v.y + list[1];
})",
        "buffers.c.shape = [2]\nsteps = [{ kernel = \"k\", global = [1], args = { c = \"c\" } }]");
    debugger.seek(UINT32_MAX);
    EXPECT_EQ(variablesOf(debugger),
              "c=&c[0] p={n = 1, at = (0.5, 0.5)} list=[?, 7, ?] v=(0, 0.5, 0, 0.5) ");
    EXPECT_EQ(debugger.remarks().back().text, "c[1] = 2 · list[1] is 7 · c[0] = 7.75");
}

TEST_F(Debugging, SaysWhenTheTapeIsFull) {
    Debugger debugger = debug(WorkItem(),
                              "__kernel void k(__global int* c) {\nint sum = 0;\nfor (int j = 0; j "
                              "< 100000; ++j) sum += j & 1;\nc[get_global_id(0)] = sum; }",
                              "buffers.c.shape = [64]\nsteps = [{ kernel = \"k\", global = [64], "
                              "local = [64], args = { c = \"c\" } }]");
    EXPECT_TRUE(debugger.recording().isCutShort());
    debugger.seek(UINT32_MAX);
    EXPECT_EQ(debugger.line().line, 3);
    EXPECT_NEAR(std::stoi(debugger.variables().at(1).value),
                std::stoi(debugger.variables().at(2).value) / 2.0, 1);
}

} // namespace
} // namespace kiln::test
