#include "data/text.h"
#include "project/guess.h"
#include "support/ondevice.h"

namespace kiln::test {
namespace {

using namespace testing;

struct GuessCase {
    const char* name;
    const char* source;
    /// The shape that the buffer `out` should get.
    const char* shape;
};

class Guesses : public OnDevice, public WithParamInterface<GuessCase> {};

TEST_P(Guesses, RunSeveralGroupsAndFillTheirOutput) {
    const RunReport report =
        run(std::string("#define X get_global_id(0)\n#define Y get_global_id(1)\n#define G "
                        "__global\n__kernel void k") +
            GetParam().source);
    ASSERT_THAT(report, Ended(Status::Ok));
    EXPECT_THAT(report.diagnostics, IsEmpty()) << messagesOf(report.diagnostics);
    const LaunchShape& shape = report.setup->plan.steps().front()->shape;
    EXPECT_GT(volumeOf(shape.global), volumeOf(shape.local));
    EXPECT_EQ(joinExpressions(findNamed(report.setup->project.buffers, "out")->shape),
              GetParam().shape)
        << writeProject(report.setup->project);
}

INSTANTIATE_TEST_SUITE_P(
    Kernels, Guesses,
    Values(
        GuessCase{"Guarded",
                  "(G float* a, G float* out, int n) { if (X < n) out[X] = a[X] * a[X]; }", "n"},
        GuessCase{"BehindASentinel", "(G const int* a, G int* out) { if (a[0] != -1) out[X] = X; }",
                  "N"},
        GuessCase{"Unguarded", "(G int4* a, G int4* out) { out[X] = a[X] + 1; }", "N"},
        GuessCase{
            "Grid",
            "(G float* out, int w, int h) { if (X >= w || Y >= h) return; out[Y * w + X] = X; }",
            "h, w"},
        GuessCase{"Pitched",
                  "(G float* out, int w, int h, int pitch) { if (X < w && Y < h) out[Y * pitch + "
                  "X] = X; }",
                  "h, w"},
        GuessCase{"Transposed",
                  "(G float* a, G float* out, int w, int h) { if (X < w && Y < h) out[X * h + Y] = "
                  "a[Y * w + X]; }",
                  "w, h"},
        GuessCase{"Product",
                  "(int m, int n, int p, G float* a, G float* b, G float* out) { float s = 0; for "
                  "(int j = 0; j < p; ++j) s += a[Y * p + j] * b[j * n + X]; out[Y * n + X] = s; }",
                  "m, n"},
        GuessCase{
            "Tiled",
            "(int n, G float* a, G float* out) { __local float t[8][9]; int x = get_local_id(0), y "
            "= get_local_id(1), c = get_group_id(0) * 8, r = get_group_id(1) * 8;"
            "t[y][x] = a[(r + y) * n + c + x]; barrier(CLK_LOCAL_MEM_FENCE); out[(c + y) * n + r + "
            "x] = t[x][y]; }",
            "n, n"},
        GuessCase{"SeveralPerItem",
                  "(G float* out, int n) { for (int j = 0; j < 4; ++j) if (X * 4 + j < n) out[X * "
                  "4 + j] = j; }",
                  "n"},
        GuessCase{
            "GridStride",
            "(G float* out, int n) { for (int i = X; i < n; i += get_global_size(0)) out[i] = i; }",
            "n"},
        GuessCase{"PerGroup",
                  "(G float* a, __local float* t, G float* out, int n) { int l = get_local_id(0); "
                  "t[l] = X < n ? a[X] : 0; for (int s = get_local_size(0) / 2; s > 0; s >>= 1)"
                  "{ barrier(CLK_LOCAL_MEM_FENCE); if (l < s) t[l] += t[l + s]; } if (l == 0) "
                  "out[get_group_id(0)] = t[0]; }",
                  "ceil_div(n, WG)"},
        GuessCase{"Window",
                  "(G float* a, __constant float* f, G float* out, int taps) { float s = 0; for "
                  "(int j = 0; j < taps; ++j) s += a[X + j] * f[j]; out[X] = s; }",
                  "N"},
        GuessCase{"Clamped",
                  "(G float* a, G float* out, int n) { int i = X; out[i] = a[max(i - 1, 0)] + "
                  "a[min(i + 1, n - 1)]; }",
                  "n"},
        GuessCase{"Reversed", "(G float* a, G float* out, int last) { out[last - 1 - X] = a[X]; }",
                  "last"},
        GuessCase{"Indirect", "(G uchar* a, G int* out) { atomic_inc(out + a[X]); }", "256"},
        GuessCase{
            "SizeInAVector",
            "(G float* out, int2 size) { if (X < size.x && Y < size.y) out[Y * size.x + X] = 1; }",
            "size_y, size_x"},
        GuessCase{"Images",
                  "(read_only image2d_t a, write_only image2d_t out, sampler_t s) { int2 at = "
                  "(int2)(X, Y); write_imageui(out, at, read_imageui(a, s, at)); }",
                  "HEIGHT, WIDTH"}),
    [](const auto& each) { return each.param.name; });

class Completing : public OnDevice {
protected:
    Completed complete(std::string_view source, std::string_view project) {
        return completeProject(readProject("sources = ['k.cl']\n" + std::string(project)).value(),
                               load(source).analysis.kernels, "");
    }

    static constexpr std::string_view given =
        "[params]\nSIZE = 100\n[buffers.a]\nshape = ['SIZE']\nfill = 3\n"
        "[[steps]]\nkernel = 'k'\nglobal = [128]\nargs = { a = 'a', n = 'SIZE' }\n";
};

TEST_F(Completing, BuildsOnTheUsersValuesAndChangesNone) {
    const Completed completed = complete("__kernel void k(__global int* a, __global int* b, int n) "
                                         "{ int i = get_global_id(0); if (i < n) b[i] = a[i]; }",
                                         given);
    Project expected = readProject("sources = ['k.cl']\n" + std::string(given)).value();
    expected.buffers.push_back({.name = "b", .shape = {{"SIZE"}}});
    std::get<LaunchStep>(expected.steps[0].action).arguments.push_back({"b", Expressions{{"b"}}});
    EXPECT_EQ(writeProject(completed.project), writeProject(expected));
    EXPECT_THAT(completed.guesses,
                Contains(Pair(FieldPath{"buffers", "b", "shape"}, "reaches the largest index")));
}

TEST_F(Completing, CarriesValuesOverToRenamedThings) {
    const Completed completed = complete(
        "__kernel void renamed(__global int* data, int count) { data[0] = count; }", given);
    EXPECT_THAT(writeProject(completed.project),
                AllOf(HasSubstr("kernel = \"renamed\""),
                      HasSubstr("args = { data = \"a\", count = \"SIZE\" }")));
    EXPECT_THAT(completed.guesses, IsEmpty());
}

TEST_F(Completing, StartsASumByCompareAndSwapAtZero) {
    const auto setup = load(R"(kernel void k(global uint* sum) {
        uint seen = *sum;
        atomic_cmpxchg(sum, seen, as_uint(as_float(seen) + 1));
    })");
    EXPECT_TRUE(std::holds_alternative<ConstantFill>(setup.project.buffers.at(0).fill.whole));
}

TEST_F(Completing, OffersToDefineMacrosButNotTypos) {
    const auto setup = load("__kernel void k(__global DATA_TYPE* a) { a[0] = TILE + valeu; }");
    EXPECT_THAT(setup.offers,
                ElementsAre(FieldsAre("DATA_TYPE", "float", _), FieldsAre("TILE", "16", _)));
}

} // namespace
} // namespace kiln::test
