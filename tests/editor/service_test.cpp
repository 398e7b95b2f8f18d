#include "data/files.h"
#include "data/text.h"
#include "language/reference.h"
#include "language/service.h"
#include "support/ondevice.h"
#include "workflow/generated.h"

#include <fmt/core.h>

#include <regex>

namespace kiln::test {
namespace {

using namespace testing;

class Service : public Test {
protected:
    /// `|` marks the position, and is taken out.
    Position at(std::string source) {
        const std::size_t offset = source.find('|');
        m_source = source.erase(offset, 1);
        service.setTexts(
            {{{"/p/k.cl"}, {}, {{"GIVEN", "7"}}}, {{"/p/k.cl", m_source}, {"/p/h.h", header}}, {}});
        return {"/p/k.cl", offset};
    }
    Position inKernel(std::string_view body) {
        return at(fmt::format("#include \"h.h\"\n__kernel void k(__global Body* bodies, __local "
                              "float3* near, int n) {{\n{}\n}}\n",
                              body));
    }
    std::vector<std::string> completions(std::string_view body, std::string_view typed) {
        const std::vector<Completion> all = service.complete(inKernel(body));
        std::vector<std::string> names;
        for (const Completion* each : matching(all, typed, 30))
            names.push_back(each->name);
        return names;
    }
    std::string hoverIn(std::string_view body) {
        const Hover hover = service.hover(inKernel(body)).value_or(Hover());
        return hover.declaration + " / " + hover.explanation;
    }
    [[nodiscard]] const std::string& source() const { return m_source; }

    const std::string header = "#define TILE 16\ntypedef struct { float mass; float4 place; } "
                               "Body;\n// Twice as much.\nfloat twice(float x) { return 2 * x; }\n";
    LanguageService service;

private:
    std::string m_source;
};

TEST_F(Service, CompletesWhatIsInScope) {
    EXPECT_EQ(completions("int nearest; { int nested; } |ne", "ne").front(), "near");
    EXPECT_THAT(completions("int nearest; { int nested; } |ne", "ne"),
                AllOf(Contains("nearest"), Not(Contains("nested"))));
    EXPECT_THAT(completions("|", "t"), IsSupersetOf({"twice", "TILE"}));
    EXPECT_THAT(completions("|", "GIV"), Contains("GIVEN"));
    EXPECT_THAT(completions("|", "ggi"), Contains("get_global_id"));
    EXPECT_THAT(completions("|", "glob").front(), EndsWith("global"));
    EXPECT_THAT(completions("bodies[0].|", ""), UnorderedElementsAre("mass", "place"));
    EXPECT_THAT(completions("bodies->place.|", ""), IsSupersetOf({"x", "w", "xyz", "s3", "hi"}));
    EXPECT_THAT(completions("float f = twice(near[n].|);", ""),
                AllOf(Contains("z"), Not(Contains("w"))));
    EXPECT_THAT(completions("struct { int a; union { int b; struct { int c; } d; }; } s; s.|", ""),
                UnorderedElementsAre("a", "b", "d"));
    EXPECT_THAT(completions("struct { struct { int c; } d; } s; near[0]; n = s.d.| + 1;", ""),
                ElementsAre("c"));
    EXPECT_THAT(completions("struct { float3 u; int v; } s = {near[0], .|};", ""), Contains("v"));
    EXPECT_THAT(completions("\n#define AT(i) near[i]\nAT(1).|", ""), Contains("xyz"));
    EXPECT_THAT(completions("\n#define TWO(a) (a + a)\nTWO(near[0].|);", ""), Contains("xyz"));
}

TEST_F(Service, GivesMembersTheTypesThatUsersWrite) {
    EXPECT_THAT(service.complete(inKernel("uchar4 v; v.|")),
                Contains(testing::Field(&Completion::detail, "uchar2")));
    EXPECT_THAT(service.complete(inKernel("struct { struct { int c; } d; } s; s.|")),
                ElementsAre(testing::Field(&Completion::detail, "struct")));
}

TEST_F(Service, ExplainsNamesAndCalls) {
    EXPECT_THAT(
        hoverIn("ne|ar[0] = 0;"),
        AllOf(HasSubstr("__local float3 *"), HasSubstr("local memory, at elements of 16 bytes")));
    EXPECT_THAT(hoverIn("__local int t[TILE]; |t[0] = 1;"), HasSubstr("64 bytes of local memory"));
    EXPECT_THAT(hoverIn("bodies->pl|ace = 0;"), HasSubstr("16 bytes, from byte 16"));
    EXPECT_THAT(hoverIn("n = TI|LE;"), HasSubstr("#define TILE 16"));
    EXPECT_THAT(hoverIn("tw|ice(1);"), HasSubstr("Twice as much."));
    EXPECT_THAT(hoverIn("get_lo|cal_id(0);"), HasSubstr("Its id in its work-group."));
    const CallHelp help =
        service.helpWithCall(inKernel("clamp(twice(1), (1 + |")).value_or(CallHelp());
    EXPECT_THAT(help.opening, EndsWith("clamp("));
    EXPECT_EQ(help.current, 1U);
    EXPECT_THAT(service.helpWithCall(inKernel("twice(|")).value_or(CallHelp()).parameters,
                ElementsAre("float x"));
    EXPECT_FALSE(service.helpWithCall(inKernel("if (n|")));
}

TEST_F(Service, FindsDefinitionsAndUsesAcrossFiles) {
    EXPECT_EQ(service.definition(inKernel("tw|ice(1);")), (Location{"/p/h.h", 4, 7}));
    EXPECT_EQ(service.definition(inKernel("n = T|ILE;")), (Location{"/p/h.h", 1, 9}));
    EXPECT_FALSE(service.definition(inKernel("sq|rt(1.0f);")));
    EXPECT_THAT(service.references(inKernel("|n = n + 1; { int n = 2; } // n")), SizeIs(3));
    EXPECT_THAT(service.references(inKernel("bodies[0].m|ass = bodies->mass;")), SizeIs(3));
}

TEST_F(Service, RenamesOneThingAndRefusesToChangeMeanings) {
    const auto edits =
        service.rename(inKernel("float f = tw|ice(1); { int twice = 1; }"), "doubled").value();
    EXPECT_THAT(applyEdits("/p/k.cl", source(), edits).value(),
                HasSubstr("doubled(1); { int twice = 1; }"));
    EXPECT_THAT(applyEdits("/p/h.h", header, edits).value(), HasSubstr("float doubled(float x)"));
    for (const char* name : {"n", "float4", "two words", "TILE", "inner"})
        EXPECT_FALSE(
            service.rename(inKernel("int ow|n = 1; { int inner = 2; n = own + inner; }"), name))
            << name;
    EXPECT_FALSE(service.rename(inKernel("{ int in|ner = 2; near[n] = inner; }"), "n"))
        << "it would hide the argument";
    EXPECT_THAT(
        service
            .rename(inKernel(
                        "\n#define GET(p) p.w\nstruct { int w; } s = {.w = 1}; n = GET(s) + s.|w;"),
                    "weight")
            .value(),
        SizeIs(4));
    EXPECT_FALSE(service.rename(inKernel("get_glo|bal_id(0);"), "id"));
}

TEST_F(Service, DiagnosticsAfterAnyEditAreThoseOfAWholeParse) {
    const std::string text =
        "float before(float x) {\n    return x * 0.5;\n}\nvoid wait() {\n    barrier(1);\n}\n"
        "__kernel void k(__global float* a) {\n    if (get_local_id(0) < 2)\n        wait();\n    "
        "a[0] = before(a[1]);\n}\n"
        "float after(float x) {\n    return x + 0.25;\n}\n";
    const auto messages = [](const Diagnostics& found) {
        std::multiset<std::string> lines;
        for (const Diagnostic& each : found)
            lines.insert(messagesOf({each}) +
                         (each.fixes.empty()
                              ? ""
                              : std::to_string(each.fixes.front().edits.front().offset)));
        return lines;
    };
    for (const char* typed : {"x", "\n\n", "}", "{", "/*", "a[0] = a[0] * 0.1;"}) {
        for (std::size_t offset = text.find("__kernel"); offset < text.size(); offset += 7) {
            std::ignore = at("|" + text);
            std::ignore = service.diagnostics();
            std::ignore = at("|" + std::string(text).insert(offset, typed));
            EXPECT_EQ(messages(service.diagnostics()),
                      messages(analyze({{"/p/k.cl"}}, {{"/p/k.cl", source()}}, {}).diagnostics))
                << source();
        }
    }
}

TEST(Reference, ExplainsEveryFunctionOfOpenClC12) {
    Scratch files;
    const Finished header = execute(
        KILN_CLANG_PROGRAM, {"-E", "-P", "-x", "cl", "-cl-std=CL1.2", "-target", "spir64",
                             "-cl-no-stdinc", "-Xclang", "-cl-ext=-all,+cl_khr_fp64", "-U__SPIR__",
                             "-include", "opencl-c.h", files.write("empty.cl", "")});
    const std::regex declared(R"(overloadable.* (\w+) ?\([^()]*\);$)");
    std::set<std::string> known;
    std::set<std::string> missing;
    for (const std::string& line : split(header.output, "\n")) {
        if (std::smatch match; std::regex_search(line, match, declared))
            (reference::find(match.str(1)) != nullptr ? known : missing).insert(match.str(1));
    }
    EXPECT_GT(known.size(), 800U);
    EXPECT_THAT(missing, IsEmpty());
}

using Generated = OnDevice;

TEST_F(Generated, CodeIsLinkedToTheLinesOfHeadersAndSources) {
    files().write("h.h", "\nfloat root(float x) {\n    return x / (x + 3);\n}\n");
    const kiln::Setup setup =
        load("#include \"h.h\"\n__kernel void k(__global float* a) {\n    const float x = "
             "root(a[get_global_id(0)]);\n    a[get_global_id(0)] = x * x;\n}\n");
    const auto listings =
        listGenerated(setup, device(), *pool().workerFor(device().address), {}).value();
    EXPECT_EQ(listings.back().title, device().isPocl() ? "Assembly" : "PTX");
    for (const Listing& listing : listings) {
        const auto codeOf = [&](const std::string& file, std::uint32_t line) {
            std::string code;
            for (const Listing::Line& each : listing.lines)
                code +=
                    each.source.file == files() / file && each.source.line == line ? each.text : "";
            return code;
        };
        EXPECT_THAT(codeOf("h.h", 3), HasSubstr("div")) << listing.text();
        EXPECT_THAT(codeOf("k.cl", 4),
                    AllOf(HasSubstr("mul"), Not(ContainsRegex("[fv]div|div[.][fr]"))))
            << listing.text();
    }
    EXPECT_THAT(execute(KILN_CLI, {"generated", files() / "k.cl"}).output, HasSubstr("h.h:3 "));
}

} // namespace
} // namespace kiln::test
