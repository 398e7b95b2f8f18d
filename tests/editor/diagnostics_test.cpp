#include "data/files.h"
#include "support/ondevice.h"

#include <fmt/core.h>

namespace kiln::test {
namespace {

using namespace testing;

Diagnostics lint(const std::string& source, const Dialect& dialect = {}) {
    return analyze({{"/k.cl"}}, {{"/k.cl", source}}, dialect).diagnostics;
}

std::string kernelWith(std::string_view body) {
    return fmt::format("__kernel void k(__global float* a, int n) {{\n{}\n}}\n", body);
}

std::string fixed(const std::string& source, const Dialect& dialect = {}) {
    return applyEdits("/k.cl", source, lint(source, dialect).at(0).fixes.at(0).edits).value();
}

TEST(Mistakes, EachIsNamedAndItsFixMendsIt) {
    for (const auto& [wrong, words, right] :
         std::vector<std::tuple<std::string, std::string, std::string>>{
             {"printf(\u201Chi\u201D);", "a curly quote", "printf(\"hi\");"},
             {"a[0] = n \u2013 1;", "an en dash", "a[0] = n - 1;"},
             {"a[0]\u00A0= 1;", "a non-breaking space", "a[0] = 1;"},
             {"a\u200B[0] = 1;", "an invisible space", "a[0] = 1;"},
             {"a[threadIdx.x] = 1;", "`threadIdx.x` is CUDA", "a[get_local_id(0)] = 1;"},
             {"a[0] = sqrtf(a[0]);", "`sqrtf` is CUDA", "a[0] = sqrt(a[0]);"},
             {"__syncthreads();", "is CUDA",
              "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"},
             {"_local float s[4];", "should be `__local`", "__local float s[4];"},
             {"a[0] = 1", "expected ';'", "a[0] = 1;"},
             {"a[0] *= 0.1;", "`0.1` is a double", "a[0] *= 0.1f;"}}) {
        EXPECT_THAT(lint(kernelWith(wrong)), AllOf(Says("k.cl:2: "), Says(words)));
        EXPECT_EQ(fixed(kernelWith(wrong)), kernelWith(right));
        EXPECT_THAT(lint(kernelWith(right)), IsEmpty());
    }
    EXPECT_EQ(fixed(kernelWith("int j = 2\u20141; j\u2014;")), kernelWith("int j = 2-1; j--;"));
    EXPECT_EQ(fixed("a = \"int one() { return 1; }\"; b = \"kernel void k() { one(); }\";"),
              "int one() { return 1; }\nkernel void k() { one(); }\n");
    EXPECT_EQ(fixed(kernelWith("").substr(1)), kernelWith(""));
    EXPECT_EQ(fixed("inline int one() { return 1; }"), "static inline int one() { return 1; }");
    EXPECT_THAT(lint(kernelWith("double d = 1;"), {.extensions = {"cl_khr_fp16"}}),
                Says("this device has no `double`"));
}

TEST(Mistakes, AnyCharacterMayStandInCommentsStringsAndDeadBranches) {
    EXPECT_THAT(
        lint("\xEF\xBB\xBF" + kernelWith("// \u201Cso\u201D \u2013\nprintf(\"\u2014\u00A0\"); /* "
                                         "\u2264 */\n#if 0\n\u2212\n#endif")),
        IsEmpty());
}

TEST(Mistakes, AKernelInAHostsStringIsUnwrapped) {
    const std::string plain = "__kernel void k() {\n    printf(\"%d\\n\", 1);\n}\n";
    for (const std::string& wrapped :
         {std::string(R"(const char* source = "__kernel void k() {\n"
    "    printf(\"%d\\n\", 1);\n"
    "}\n";)"),
          "auto source = R\"cl(" + plain + ")cl\";", "source = r'''" + plain + "'''\n",
          std::string("program = cl.Program(context, \"\"\"\n    __kernel void k() {\n        "
                      "printf(\"%d\\\\n\", 1);\n    }\n    \"\"\").build()\n")})
        EXPECT_EQ(fixed(wrapped), plain) << wrapped;
}

TEST(Warnings, ForWhatIsLegalButSeldomMeant) {
    EXPECT_THAT(lint(kernelWith("float sum; sum += a[0]; a[1] = sum;")),
                Says("'sum' is uninitialized"));
    EXPECT_THAT(lint("int g(int); int f(int x) { return g(x); }\nint g(int x) { return f(x); }"),
                Says("no recursion"));
    for (const char* divergent : {"if (get_local_id(0) < 4) barrier(1);",
                                  "int i = get_global_id(0); if (i >= n) return; barrier(1);",
                                  "for (int j = get_local_id(0); j < n; j += 8) barrier(1);"})
        EXPECT_THAT(lint(kernelWith(divergent)), Says("depends on the work-item"));
    EXPECT_THAT(
        lint("void wait() { barrier(1); }\n" + kernelWith("if (a[get_global_id(0)] > 0) wait();")),
        Says("k.cl:3: every work-item"));
    for (const char* fine :
         {"if (get_group_id(0) < n) barrier(1);", "if (get_local_id(0) < 4) a[0] = 1; barrier(1);",
          "for (int j = 0; j < n; ++j) barrier(1);",
          "a[0] = 0.5; double d = a[1]; a[2] = d * 0.5;"})
        EXPECT_THAT(lint(kernelWith(fine)), IsEmpty()) << fine;
}

TEST(Warnings, TheExamplesHaveNone) {
    for (const std::string& name : exampleNames())
        EXPECT_THAT(messagesOf(loadSetup({.file = examplePath(name)}, {}).analysis.diagnostics),
                    IsEmpty());
}

TEST(Mistakes, LintNamesThemInHeadersTooAndMendsThemOnRequest) {
    Scratch files;
    files.write("h.h", "\xEF\xBB\xBF#define LESS(x) ((x) \u2212 1)\r\n");
    files.write("k.cl",
                "#include \"h.h\"\n_kernel void k(_global int* a) { a[threadIdx.x] = LESS(2); }\n");
    const Finished first = execute(KILN_CLI, {"lint", "k.cl"}, files.folder());
    EXPECT_EQ(first.status, 1);
    EXPECT_THAT(first.errors,
                AllOf(ContainsRegex("h.h:1:[0-9]+: error: this is a typographic minus"),
                      HasSubstr("fix: Replace with __kernel")));
    const Finished fixed = execute(KILN_CLI, {"lint", "k.cl", "--fix"}, files.folder());
    EXPECT_EQ(fixed.status, 0);
    EXPECT_THAT(fixed.errors, HasSubstr("k.cl:2:1: note: mended: Replace with __kernel"));
    EXPECT_EQ(files.read("h.h"), "\xEF\xBB\xBF#define LESS(x) ((x) - 1)\r\n");
    EXPECT_THAT(files.read("k.cl"),
                HasSubstr("__kernel void k(__global int* a) { a[get_local_id(0)]"));
}

using OpenClLink = OnDevice;

TEST_F(OpenClLink, ItsKernelsRunUnchangedAtTheWidthsOfTheProject) {
    constexpr auto source = "__kernel void k(__global unsigned mint* a, __global Real_t* b) { a[0] "
                            "= sizeof(mint); a[1] = sizeof(Real_t); b[0] = 1; }";
    constexpr std::string_view launch =
        "buffers.a.shape = [2]\nbuffers.b.shape = [1]\nsteps = [{ kernel = 'k', global = [1], args "
        "= { a = 'a', b = 'b' } }]\n";
    EXPECT_THAT(contents<std::uint64_t>(run(source, launch), "a"), ElementsAre(8, 8));
    EXPECT_THAT(contents<std::uint32_t>(
                    run(source, fmt::format("mint_bits = 32\nreal_bits = 32\n{}", launch)), "a"),
                ElementsAre(4, 4));
    EXPECT_THAT(
        contents<std::uint16_t>(run(fmt::format("#define mint short\n{}", source), launch), "a"),
        ElementsAre(2, 8));
    EXPECT_THAT(run(source), Ended(Status::Ok));
    EXPECT_THAT(load(source, fmt::format("mint_bits = 16\n{}", launch)).problems, Says("32 or 64"));
}

} // namespace
} // namespace kiln::test
