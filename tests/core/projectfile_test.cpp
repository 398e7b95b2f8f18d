#include "data/files.h"
#include "project/projectfile.h"
#include "support/ondevice.h"

#include <boost/algorithm/string/replace.hpp>
#include <rapidcheck/gtest.h>

namespace kiln::test {
namespace {

using namespace testing;

std::string evaluated(const std::string& text, Arithmetic arithmetic = Arithmetic::C) {
    const auto value = evaluate(Expression{text}, arithmetic,
                                [](const std::string&) { return Number(Integer{1000}); });
    return value ? toText(*value) : value.error();
}

TEST(Expressions, FollowC) {
    EXPECT_EQ(evaluated("1 + 2 * 3 << 1 | 1"), "15");
    EXPECT_EQ(evaluated("-7 / 2 * 10 + -7 % 2"), "-31");
    EXPECT_EQ(evaluated("N > 5 && !0 ? 0x10u : 1 / 0"), "16");
    EXPECT_EQ(evaluated("N * N * N * N"), "1000000000000");
    EXPECT_EQ(evaluated("round_up(N, 64) + ceil_div(N, 64) + log2(N) + min(1, 2)"), "1050");
    EXPECT_EQ(evaluated("1 / N"), "0");
    EXPECT_EQ(evaluated("1 / N", Arithmetic::Real), "0.001");
    EXPECT_EQ(evaluated("1.5e-1f * 2"), "0.3");
}

TEST(Expressions, SayWhatIsWrong) {
    EXPECT_EQ(evaluated("1 / (N - N)"), "it divides by zero");
    EXPECT_EQ(evaluated("1 << 63 << 1"), "the result does not fit 64 bits");
    EXPECT_EQ(evaluated("(1 + 2"), "`)` is missing at the end");
    EXPECT_EQ(evaluated("2 N"), "expected an operator at `N`");
    EXPECT_THAT(evaluated("roundup(1, 2)"), HasSubstr("Did you mean `round_up`?"));
    EXPECT_THAT(evaluated(std::string(500, '(')), HasSubstr("nested more than 64 deep"));
}

std::string problemsIn(const std::string& text) {
    Diagnostics problems = readProject(text).error();
    locateFields(problems, text, "p.toml");
    return messagesOf(problems);
}

TEST(ProjectFiles, NameAMisspeltKeyItsLineAndTheRightOne) {
    EXPECT_EQ(problemsIn("sources = ['k.cl']\n[[steps]]\nkernel = 'k'\nglobl = [4]\n"),
              "p.toml:4: unknown key `globl`. Did you mean `global`?\n");
    EXPECT_EQ(problemsIn("sources = ['k.cl']\n[[steps]]\nKernel = 'k'\n"),
              "p.toml:3: unknown key `Kernel`. Did you mean `kernel`?\n");
    EXPECT_THAT(problemsIn("sources = ['k.cl']\n[steps]\nkernel = 'k'\n"),
                HasSubstr("Write `[[steps]]`"));
    EXPECT_THAT(problemsIn("sources = ['k.cl']\n\nx = \n"),
                StartsWith("p.toml:3: this is not valid TOML"));
    EXPECT_THAT(problemsIn("format = 2\nnovelty = 1\n"),
                MatchesRegex("p.toml:1: this project has format 2[^\n]*\n"));
}

constexpr std::string_view typed = R"(# My own heading, é and all.
sources = [ 'k.cl' ]   # after a value

[[steps]]  # steps before parameters
kernel = "k"
global = "N"   # one size needs no list
args.n = "N"   # dotted
args.p = { inner = { x = 1e-4 }, y = 2 }

# Above the second step.
[[steps]]
repeat = 3
steps = [{ swap = ["A", "B"] }]

[params]
N = 1_000      # keep me
T = { sweep = [4, 8], define = true }

[buffers]
B = { shape = ["N"] }

[buffers.A]    # the input
shape = [
    "N",       # rows
]
[buffers.A.fill]
random = [0, 1]  # no line end follows)";

std::string rewritten(std::string_view text, const std::function<void(Project&)>& change) {
    Project project = readProject(text).value();
    change(project);
    return rewriteProject(std::string(text), project).value();
}

std::string typedWith(const std::string& from, const std::string& to) {
    return boost::replace_all_copy(std::string(typed), from, to);
}

TEST(ProjectFiles, ChangeOnlyWhatChanged) {
    EXPECT_EQ(rewritten(typed, [](Project&) {}), typed);
    EXPECT_EQ(rewritten(typed, [](Project& project) { project.parameters[0].value = {"1 << 20"}; }),
              typedWith("1_000", "\"1 << 20\""));
    EXPECT_EQ(rewritten(typed,
                        [](Project& project) {
                            std::get<LaunchStep>(project.steps[0].action).local = {{"8"}};
                        }),
              typedWith("y = 2 }\n", "y = 2 }\nlocal = [8]\n"));
    EXPECT_EQ(
        rewritten(typed,
                  [](Project& project) { project.buffers[0].fill.whole = ConstantFill{{{"7"}}}; }),
        typedWith("[\"N\"] }", "[\"N\"], fill = 7 }"));
    EXPECT_THAT(rewritten(typed, [](Project& project) { rename(project, "N", "COUNT"); }),
                AllOf(HasSubstr("COUNT = 1_000      # keep me"),
                      HasSubstr("args.n = \"COUNT\"   # dotted")));
}

TEST(ProjectFiles, KeepTheirLineEndsAndByteOrderMark) {
    const std::string windows = "\xEF\xBB\xBF" + typedWith("\n", "\r\n");
    const std::string after = rewritten(windows, [](Project& project) {
        project.expectations.push_back({"A", ContentsSpec{CodeFill{"i"}}});
    });
    EXPECT_EQ(after, windows + "\r\n\r\n[[expect]]\r\nbuffer = \"A\"\r\nexpr = \"i\"\r\n");
}

/// One of the changes that the forms can make.
void changeAtRandom(Project& project) {
    const auto below = [](std::size_t count) {
        return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, count));
    };
    const Expression text{
        *rc::gen::element<std::string>("7", "0.5", "N / 2", "say \"é\" \\", "007", "1e400", "")};
    const std::array<FillSpec, 6> fills{DefaultFill{},
                                        ConstantFill{{text}},
                                        ValuesFill{{text, text}},
                                        RandomFill{{text, text}, text},
                                        CodeFill{text.text},
                                        FileFill{text.text}};
    const auto removeFrom = [&](auto& list) {
        if (!list.empty())
            list.erase(list.begin() + static_cast<std::ptrdiff_t>(below(list.size())));
    };
    const auto changeOne = [&](auto& list, const auto& change) {
        if (!list.empty())
            change(list[below(list.size())]);
    };
    const std::vector<std::function<void()>> changes{
        [&] { project.options = text.text; },
        [&] { project.parameters.push_back({unusedName(project, "P"), text}); },
        [&] {
            project.buffers.push_back(
                {.name = unusedName(project, "Z"), .fill = {fills.at(below(6))}});
        },
        [&] { project.queues.push_back({"q " + std::to_string(project.queues.size())}); },
        [&] { project.expectations.push_back({"A", ContentsSpec{fills.at(4)}}); },
        [&] {
            project.steps.insert(project.steps.begin() +
                                     static_cast<std::ptrdiff_t>(below(project.steps.size() + 1)),
                                 {CopyStep{"A", text.text}});
        },
        [&] { removeFrom(project.parameters); },
        [&] { removeFrom(project.buffers); },
        [&] { removeFrom(project.steps); },
        [&] { removeFrom(project.expectations); },
        [&] { std::ranges::reverse(project.steps); },
        [&] {
            changeOne(project.parameters, [&](Parameter& each) { each.define = !each.define; });
        },
        [&] { changeOne(project.parameters, [&](Parameter& each) { each.value = text; }); },
        [&] {
            changeOne(project.buffers,
                      [&](BufferSpec& each) { each.fill.whole = fills.at(below(6)); });
        },
        [&] {
            changeOne(project.buffers, [&](BufferSpec& each) {
                each.fill.fields = {{"in.x", fills.at(below(5) + 1)}};
            });
        },
        [&] { changeOne(project.buffers, [&](BufferSpec& each) { each.shape.clear(); }); },
        [&] {
            changeOne(project.buffers, [&](const BufferSpec& each) {
                rename(project, std::string(each.name), unusedName(project, "R"));
            });
        },
        [&] {
            changeOne(project.expectations,
                      [&](ExpectSpec& each) { each.source = SumSpec{"a[i]", text}; });
        },
        [&] {
            changeOne(project.steps,
                      [&](Step& each) { each = {RepeatStep{.count = text, .steps = {each}}}; });
        },
        [&] {
            forEachLaunch(project.steps,
                          [&](LaunchStep& each, const FieldPath&) { removeFrom(each.arguments); });
        },
        [&] {
            forEachLaunch(project.steps, [&](LaunchStep& each, const FieldPath&) {
                changeOne(each.arguments, [&](ArgumentSpec& one) {
                    one.value = std::vector<MemberSpec>{{"inner.x", {text}}};
                });
            });
        }};
    changes[below(changes.size())]();
}

// `rewriteProject` reads its result back, and fails unless that is the project it was given.
RC_GTEST_PROP(ProjectFiles, TakeAnyRunOfEdits, ()) {
    const std::string example = *rc::gen::elementOf(exampleNames());
    std::string text =
        *rc::gen::arbitrary<bool>() ? std::string(typed) : readFile(examplePath(example)).value();
    const std::string firstLine = text.substr(0, text.find('\n'));
    for (int edit = 0; edit < 6; ++edit) {
        Project project = readProject(text).value();
        changeAtRandom(project);
        const auto next = rewriteProject(text, project);
        RC_LOG() << text << "\n----- to:\n" << writeProject(project) << "\n=====\n";
        RC_ASSERT(next.has_value());
        text = *next;
    }
    RC_ASSERT(text.starts_with(firstLine));
}

TEST(ProjectFiles, ReadBackAsTheyWereWritten) {
    for (const std::string& name : exampleNames()) {
        const Project project = readProject(readFile(examplePath(name)).value()).value();
        EXPECT_TRUE(readProject(writeProject(project)) == project) << name;
    }
}

} // namespace
} // namespace kiln::test
