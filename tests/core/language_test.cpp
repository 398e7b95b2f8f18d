#include "language/analysis.h"
#include "support/ondevice.h"

namespace kiln::test {
namespace {

using namespace testing;

Analysis analyzeText(const std::string& text, UnsavedFiles others = {}, SourceSet sources = {}) {
    others["/unsaved/k.cl"] = text;
    sources.sources.emplace_back("/unsaved/k.cl");
    return analyze(sources, others, {});
}

std::vector<std::string> declarationsIn(const Analysis& analysis) {
    std::vector<std::string> found;
    for (const KernelArgument& argument : analysis.kernels.at(0).arguments)
        found.push_back(argument.declaration());
    return found;
}

TEST(Signatures, ResolveTypedefsAndMacros) {
    const Analysis analysis = analyzeText(R"(
        #define KERNEL(name) __kernel __attribute__((reqd_work_group_size(2 * WG, 4, 1))) void name
        typedef REAL real;
        typedef __global const real* input;
        void helper(void) {}
        KERNEL(k)(input a, __constant unsigned char b[], __local real (*c)[4], const ulong2 d, __global half* e,
                  write_only image3d_t f, sampler_t g, __global void* h) {})",
                                          {}, {.macros = {{"REAL", "double3"}, {"WG", "8"}}});
    ASSERT_EQ(analysis.kernels.size(), 1U);
    EXPECT_THAT(declarationsIn(analysis),
                ElementsAre("__global double3*", "__constant uchar*", "__local double3 (*)[4]",
                            "ulong2", "__global half*", "write_only image3d_t", "sampler_t",
                            "__global void*"));
    EXPECT_THAT(analysis.kernels[0].requiredLocal, ElementsAre(16, 4, 1));
}

TEST(Signatures, LayStructsOutAsTheDeviceDoes) {
    const DataType type = *analyzeText("typedef struct { char tag; float3 at; struct { short s[2]; "
                                       "} in; } S; __kernel void k(S s) {}")
                               .kernels.at(0)
                               .arguments[0]
                               .type;
    EXPECT_EQ(type.size, 48U);
    EXPECT_THAT(type.fields, ElementsAre(FieldsAre("tag", _, 0), FieldsAre("at", _, 16),
                                         FieldsAre("in.s[0]", _, 32), FieldsAre("in.s[1]", _, 34)));
    EXPECT_EQ(type.paddingAfter(0), 15U);
    EXPECT_EQ(type.paddingAfter(1), 4U);
}

// A buffer that is taken for read-only is neither read back nor restored, so this must never err
// that way.
TEST(Directions, SeeEveryWayToWrite) {
    for (const char* body :
         {"p[0] = 1;",
          "*(p + 1) += 1;",
          "++p[2];",
          "__global float* q = p + 3; q[0] = 1;",
          "set(p);",
          "vstore4((float4)(1), 0, p);",
          "atomic_xchg(p, 1.0f);",
          "sincos(1.0f, p);",
          "((__global float4*)p)->y = 1;",
          "((__global float2*)p)[0].xy = 1;",
          "(n ? p : o)[0] = 1;",
          "__global float* both[2] = {o, p}; both[n][0] = 1;",
          "*(__global float*)((ulong)p + 4) = 1;",
          "pass(p)[0] = 1;",
          "__global float* q = o; for (int i = 0; i < n; ++i) { q[0] = 1; q = p; }",
          "switch (n) { case 1: break; default: p[0] = 1; }",
          "__global float* q = p; __global float** r = &q; **r = 1;",
          "if (n) goto end; return; end: p[0] = 1;",
          "struct { __global float* to; } s = {p}; s.to[0] = 1;",
          "do { o[0] = p[0] = 1; } while (0);",
          "n && (p[0] = 1);"}) {
        const Analysis analysis = analyzeText(
            std::string("void set(__global float* a) { *a = 1; } __global float* pass(__global "
                        "float* a) { return a; }"
                        "__kernel void k(__global float* p, __global float* o, int n) {") +
            body + "}");
        ASSERT_FALSE(hasErrors(analysis.diagnostics)) << body << messagesOf(analysis.diagnostics);
        EXPECT_TRUE(analysis.kernels.at(0).arguments[0].mayWrite()) << body;
    }
}

TEST(Directions, ComeFromLoadsAndStoresNotFromConst) {
    const Kernel kernel = analyzeText("float at(__global float* p, int i) { return p[i]; }"
                                      "__kernel void k(__global float* in, __global float* out) { "
                                      "out[0] = at(in, 1) + vload2(0, in).x; }")
                              .kernels.at(0);
    EXPECT_TRUE(kernel.arguments[0].mayRead() && !kernel.arguments[0].mayWrite());
    EXPECT_TRUE(!kernel.arguments[1].mayRead() && kernel.arguments[1].mayWrite());
}

TEST(Directions, OfAKernelTooDeepToFollowAreBoth) {
    std::string sum = "1";
    for (int term = 0; term < 1000; ++term)
        sum += " + 1";
    EXPECT_TRUE(
        analyzeText("__kernel void k(__global int* p) { int x = (p[0] = 1) + " + sum + "; }")
            .kernels.at(0)
            .arguments[0]
            .mayWrite());
}

TEST(Bundles, FoldUnsavedHeadersInOnce) {
    const Analysis analysis =
        analyzeText("\xEF\xBB\xBF#include \"a.h\"\n#include <b.h> // again\n#if 0\n#include "
                    "\"gone.h\"\n#endif\nlast",
                    {{"/unsaved/a.h", "#include \"b.h\"\nint a(void);"},
                     {"/far away/b.h", "#pragma once\ntypedef int"}},
                    {.includeFolders = {"/far away"}, .macros = {{"WORDS", "two words"}}});
    EXPECT_EQ(analysis.program.text, "#define WORDS two words\n\ntypedef int\n\nint a(void);\n\n "
                                     "// again\n#if 0\n#include \"gone.h\"\n#endif\nlast\n");
    EXPECT_THAT(analysis.files, ElementsAre("/unsaved/k.cl", "/unsaved/a.h", "/far away/b.h"));
    Diagnostic last;
    analysis.program.locate(analysis.program.lineCount, 2, last);
    EXPECT_EQ(last.location, (Location{"/unsaved/k.cl", 6, 2}));
}

} // namespace
} // namespace kiln::test
