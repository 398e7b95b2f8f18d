#include "data/files.h"
#include "data/text.h"
#include "support/ondevice.h"
#include "workflow/portreview.h"

#include <QStandardPaths>
#include <fmt/format.h>

namespace kiln::test {
namespace {

using namespace testing;

const std::filesystem::path ports = KILN_SOURCE_DIR "/tests/editor/ports";

class PortedKernel : public OnDevice, public WithParamInterface<std::string> {
protected:
    [[nodiscard]] static std::filesystem::path original() { return ports / (GetParam() + ".cu"); }

    kiln::Setup ported() {
        const Ported port = portCuda(original(), readFile(original()).value());
        EXPECT_FALSE(hasErrors(port.remarks)) << messagesOf(port.remarks);
        files().write(GetParam() + ".cl", port.text);
        return loadFile(
            files().write("k.kiln.toml", readFile(ports / (GetParam() + ".kiln.toml")).value()));
    }

    /// A CUDA program that makes the report's launch, and writes each buffer to a file.
    static std::string cudaHostFor(const RunReport& report) {
        const Plan& plan = report.setup->plan;
        const Launch& launch = *plan.steps().front();
        std::string before;
        std::string after;
        std::vector<std::string> arguments;
        std::uint64_t shared = 0;
        for (const Argument& argument : launch.arguments) {
            if (const auto* local = std::get_if<LocalArgument>(&argument)) {
                shared = local->bytes;
                continue;
            }
            const std::string name = arguments.emplace_back(fmt::format("a{}", arguments.size()));
            if (const auto* value = std::get_if<ValueArgument>(&argument)) {
                before += fmt::format("alignas(16) unsigned char {}[] = {{{}}};\n", name,
                                      fmt::join(value->bytes, ","));
                continue;
            }
            const Buffer& buffer = plan.buffers[std::get<BufferArgument>(argument).buffer];
            before += fmt::format(
                "static unsigned char {0}h[] = {{{1}}}; void* {0}[1]; cudaMalloc({0}, {2}); "
                "cudaMemcpy(*{0}, {0}h, {2}, cudaMemcpyDefault);\n",
                name, fmt::join(pageOf(report, buffer.name).before, ","), buffer.bytes());
            after += fmt::format("cudaMemcpy({0}h, *{0}, {1}, cudaMemcpyDefault); fwrite({0}h, 1, "
                                 "{1}, fopen(\"{2}.bin\", \"wb\"));\n",
                                 name, buffer.bytes(), buffer.name);
        }
        Extent groups = launch.shape.global;
        std::ranges::transform(groups, launch.shape.local, groups.begin(), std::divides());
        return fmt::format("#include <stdio.h>\n#include \"{}\"\nint main() {{\n{}void* all[] = "
                           "{{{}}};\ncudaLaunchKernel((void*){}, dim3({}), dim3({}), all, {}, "
                           "0);\n{}return cudaGetLastError();\n}}\n",
                           original().string(), before, fmt::join(arguments, ","), launch.kernel,
                           fmt::join(groups, ","), fmt::join(launch.shape.local, ","), shared,
                           after);
    }
};

TEST_P(PortedKernel, GivesTheRightResultAndHasNoFault) {
    const kiln::Setup setup = ported();
    EXPECT_THAT(run(setup), IsCorrect());
    EXPECT_THAT(check(setup), IsClean());
}

TEST_P(PortedKernel, GivesWhatItsOriginalGivesUnderCuda) {
    if (device().type != DeviceType::Gpu || QStandardPaths::findExecutable("nvcc").isEmpty())
        GTEST_SKIP() << "it needs a GPU and nvcc";
    const RunReport report = run(ported());
    files().write("main.cu", cudaHostFor(report));
    const Finished built = execute("nvcc", {"-arch=native", "main.cu"}, files().folder());
    ASSERT_EQ(built.status, 0) << built.errors;
    ASSERT_EQ(execute(files() / "a.out", {}, files().folder()).status, 0);
    const Expectation& expectation = report.setup->plan.expectations.front();
    const Buffer& buffer = report.setup->plan.buffers[expectation.buffer];
    const std::string written = files().read(buffer.name + ".bin");
    const Bytes theirs(written.begin(), written.end());
    const Bytes ours = pageOf(report, buffer.name).after;
    ASSERT_EQ(theirs.size(), ours.size());
    EXPECT_EQ(
        (Comparer{buffer.type, ours, theirs, expectation.tolerances}.compareAll().wrongElements),
        0U);
}

INSTANTIATE_TEST_SUITE_P(Cuda, PortedKernel,
                         Values("saxpy", "sum", "flip", "tally", "shade", "wrap"),
                         [](const auto& each) { return each.param; });

TEST(Porting, AGlobalIndexInAnyOrderBecomesOneCall) {
    for (const char* index :
         {"threadIdx.y + blockDim.y * blockIdx.y", "threadIdx.y + blockIdx.y * blockDim.y",
          "blockDim.y*blockIdx.y+threadIdx.y", "(blockIdx.y * blockDim.y) + threadIdx.y",
          "__umul24(blockIdx.y, blockDim.y) + threadIdx.y"})
        EXPECT_EQ(
            portCuda("/k.cu",
                     fmt::format("__global__ void k(int* a) {{ int i = {}; a[i] = 1; }}", index))
                .text,
            "__kernel void k(__global int* a) { int i = get_global_id(1); a[i] = 1; }");
    EXPECT_THAT(
        portCuda("/k.cu",
                 "__global__ void k(int* a) { a[threadIdx.x + blockDim.y * blockIdx.x] = 1; }")
            .text,
        Not(HasSubstr("get_global_id")));
}

TEST(Porting, KeepsCommentsStringsLayoutAndLineEnds) {
    EXPECT_EQ(portCuda("/k.cu", "/* threadIdx.x */\r\n__global__   void k(int* a)\r\n{\t// "
                                "__syncthreads()\r\n\tprintf(\"blockIdx.x\");\r\n}\r\n")
                  .text,
              "/* threadIdx.x */\r\n__kernel   void k(__global int* a)\r\n{\t// "
              "__syncthreads()\r\n\tprintf(\"blockIdx.x\");\r\n}\r\n");
}

TEST(Porting, PointsOutWhatHasNoCounterpartAtItsLine) {
    const std::string source = R"(#include "real.cuh"
template <class T> __global__ void fill(T* p) { p[0] = 0; }
__constant__ float table[16];
__device__ float first(float* p) { return *p; }
__global__ void k(REAL* a, float3* b) {
    __shared__ float s[4];
    a[0] = __shfl_down_sync(~0u, first(a) + first(s), 1) + scaled(1, 2);
    a[1] = unknown;
}
int main() { k<<<1, 1>>>(0, 0); }
)";
    const Ported port = portCuda(ports / "k.cu", source);
    EXPECT_THAT(port.remarks, AllOf(Says("k.cu:2: OpenCL C has no templates"),
                                    Says("k.cu:3: OpenCL C 1.2 has no variable that the host"),
                                    Says("k.cu:4: this pointer goes into both global and local"),
                                    Says("k.cu:5: a vector of three"),
                                    Says("k.cu:7: `__shfl_down_sync` has no counterpart"),
                                    Says("k.cu:8: this is not OpenCL C yet"),
                                    Says("k.cu:10: `main` is host code")));
    EXPECT_THAT(port.text, AllOf(HasSubstr("#define REAL float"), Not(HasSubstr("FILE")),
                                 HasSubstr("__shfl_down_sync(")));
    const Ported review = reviewOf(source, port);
    const auto shuffle = std::ranges::find_if(
        review.remarks, [](const Diagnostic& each) { return each.message.starts_with("`__shfl"); });
    EXPECT_THAT(split(review.text, "\n").at(shuffle->location.line - 1),
                HasSubstr("__shfl_down_sync"));
}

TEST(Porting, PointsOutWhatWouldBuildAndMeanSomethingElse) {
    const Ported port = portCuda("k.cu", R"(__constant__ int width = 0;
void set(int w) { cudaMemcpyToSymbol(width, &w, 4);
#define BLOCK 8
}
#define ROOT(x) sqrtf(x)
__global__ void k(float* a, double d) {
    float2 pair[2] = {1.f, 2.f};
    float4 none[2] = {0}, full[1] = {{1, 2, 3, 4}};
#ifdef SAD
    a[0] = abs(a[1] - BLOCK) - 5;
#endif
    printf("%lld %f", 1LL << 40, ROOT(d + 1));
})");
    EXPECT_THAT(port.remarks,
                AllOf(Says("k.cu:1: OpenCL C 1.2 has no variable that the host"),
                      Says("k.cu:3: this change to `BLOCK`"), Says("k.cu:7: OpenCL would copy"),
                      Not(Says("k.cu:8:")), Says("k.cu:10: OpenCL's `abs`")));
    EXPECT_THAT(port.text, AllOf(HasSubstr("sqrt((float)(x))"), HasSubstr("%ld")));
}

TEST(Porting, TheCommandWritesThePortAndKeepsAFileThatExists) {
    const Scratch files;
    const auto port = [&](const std::string& name) {
        return execute(KILN_CLI, {"port", ports / name, "-o", "k.cl"}, files.folder());
    };
    EXPECT_THAT(port("flip.kiln.toml").errors, HasSubstr("has no `__global__`"));
    const Finished first = port("flip.cu");
    EXPECT_EQ(first.status, 0);
    EXPECT_THAT(
        first.output,
        HasSubstr("+    __local int tile[TILE][TILE + 1];\n    ^ `__shared__` has another name"));
    EXPECT_EQ(port("sum.cu").status, 2);
    EXPECT_THAT(files.read("k.cl"), HasSubstr("__kernel void flip"));
}

} // namespace
} // namespace kiln::test
