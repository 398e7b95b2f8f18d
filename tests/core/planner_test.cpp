#include "support/ondevice.h"

#include <fmt/core.h>

namespace kiln::test {
namespace {

using namespace testing;

constexpr std::string_view scaling = "__kernel void k(__constant float* a, __global float* b, "
                                     "__local int* t, uchar n) { b[0] = a[0]; }";

class Planner : public OnDevice {
protected:
    /// The problems of a sound project after `from` in it has become `to`.
    Diagnostics problemsWith(const std::string& from, const std::string& to) {
        std::string project =
            "[params]\nN = 64\n[buffers.a]\nshape = ['N']\n[buffers.b]\nshape = [8]\n"
            "[[steps]]\nkernel = 'k'\nglobal = ['N']\nargs = { a = 'a', b = 'b', t = { local = 4 "
            "}, n = 1 }\n#end";
        return load(scaling, project.replace(project.find(from), from.size(), to)).problems;
    }
};

TEST_F(Planner, NamesEachMistakeAtItsLine) {
    EXPECT_THAT(problemsWith("#end", ""), IsEmpty());
    EXPECT_THAT(problemsWith("#end", "local = [24]"),
                Says("k.kiln.toml:12: local size 24 does not divide global size 64"));
    EXPECT_THAT(problemsWith("N = 64", "N = 'M'\nM = 'N + 1'"),
                Says("`N` is defined by itself: N → M → N"));
    EXPECT_THAT(problemsWith("['N']", "['n']"),
                Says("k.kiln.toml:5: there is no parameter `n`. Did you mean `N`?"));
    EXPECT_THAT(problemsWith("[8]", "[2.5]"), Says("2.5 must be a whole number"));
    EXPECT_THAT(problemsWith("[buffers.b]", "[buffers.N]"), Says("both a parameter and a buffer"));
    EXPECT_THAT(problemsWith("n = 1", "n = 300"), Says("300 does not fit uchar"));
    EXPECT_THAT(problemsWith(", n = 1", ""), Says("no value for `uchar n`"));
    EXPECT_THAT(problemsWith("n = 1", "nn = 1"), Says("no argument `nn`. Did you mean `n`?"));
    EXPECT_THAT(problemsWith("{ local = 4 }", "4"), Says("takes a number of elements"));
    EXPECT_THAT(problemsWith("kernel = 'k'", "kernel = 'K'"),
                Says("no kernel `K`. Did you mean `k`?"));
    EXPECT_THAT(problemsWith("[8]", "[8]\nfill = { values = [1, 2] }"),
                Says("which is 8 numbers, but 2 are given"));
    EXPECT_THAT(problemsWith("[8]", "[8]\nfill = { random = [1, 1] }"),
                Says("no number lies from 1"));
    EXPECT_THAT(problemsWith("[8]", "[8]\nfill = { expr = 'b[i]' }"), Says("leads back to itself"));
    EXPECT_THAT(problemsWith("[8]", "[8]\nfill = { file = 'gone.npy' }"),
                Says("cannot use gone.npy"));
    EXPECT_THAT(problemsWith("[8]", "[8]\nflags = ['read_only']"),
                Says("is read_only, but the kernel writes"));
    EXPECT_THAT(problemsWith("#end", "[[steps]]\ncopy = 'a'\nto = 'b'"),
                Says("They must be the same size"));
    EXPECT_THAT(problemsWith("#end", "after = ['later']"),
                Says("no earlier step is named `later`"));
}

TEST_F(Planner, RefusesWhatTheDeviceCannotHoldBeforeAllocating) {
    const DeviceLimits& limits = device().limits;
    EXPECT_THAT(problemsWith("[8]", "['1 << 40', '1 << 40']"),
                Says("the device's largest buffer is"));
    EXPECT_THAT(problemsWith("N = 64", fmt::format("N = {}", limits.constantBytes)),
                Says("a `__constant` buffer holds at most"));
    EXPECT_THAT(problemsWith("local = 4", fmt::format("local = {}", limits.localBytes)),
                Says("of local memory, but the device has"));
    EXPECT_THAT(problemsWith("#end", "[[steps]]\nrepeat = 1000000000000\nindex = 'r'\nsteps = [{ "
                                     "fill = 'b', value = 'r' }]"),
                Says("at most 200,000 commands"));
}

TEST_F(Planner, KeepsAProjectFromReachingBeyondItsFields) {
    EXPECT_THAT(problemsWith("[8]", "[8]\nfill = { expr = '0); } __kernel void evil() { (0' }"),
                Says("must be a single expression"));
    EXPECT_THAT(problemsWith("[params]", "options = '-Xclang -load'\n[params]"),
                Says("`-Xclang` is not an OpenCL build option"));
}

TEST_F(Planner, RefusesToFilterAnIntegerImage) {
    const auto setup = load("__constant sampler_t smooth = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;"
                            "__kernel void k(read_only image2d_t in, __global uint4* out) { *out = "
                            "read_imageui(in, smooth, (float2)(0)); }");
    EXPECT_THAT(setup.problems, Says("only images of reals can be filtered"));
}

} // namespace
} // namespace kiln::test
