#include "exchange/hostcode.h"
#include "support/ondevice.h"

#include <fmt/core.h>

// Projects that use every kind of argument and step. Each must be correct in Kiln, and must give
// the same bytes as a C, a C++ and a Python host, as must the examples.
namespace kiln::test {
namespace {

using namespace testing;

class Pipelines : public OnDevice {
protected:
    void expectHostsAgree(const RunReport& report, int exitStatus = 0) {
        for (const HostLanguage language :
             {HostLanguage::C, HostLanguage::Cpp, HostLanguage::Python}) {
            SCOPED_TRACE(hostFileName(language));
            const Finished ran = runHost(*report.setup, language);
            ASSERT_EQ(ran.status, exitStatus) << ran.output << ran.errors;
            EXPECT_THAT(ran.output, EndsWith(exitStatus != 0     ? "wrong result\n"
                                             : report.verified() ? "correct\n"
                                                                 : "ran\n"));
            for (const Buffer& buffer : report.setup->plan.buffers) {
                if (buffer.written)
                    expectSameNumbers(buffer, pageOf(report, buffer.name).after,
                                      files().read("host/" + buffer.name + ".bin"));
            }
        }
    }

    void expectCorrectEverywhere(std::string_view source, std::string_view project) {
        const RunReport report = run(source, project);
        ASSERT_THAT(report, IsCorrect());
        expectHostsAgree(report);
    }

private:
    Finished runHost(const kiln::Setup& setup, HostLanguage language) {
        const std::filesystem::path folder = files() / "host";
        std::filesystem::remove_all(folder);
        const std::string main =
            saveHost(generateHost({setup.project, setup.plan, setup.parameters}, language), folder)
                .value()
                .back();
        if (language == HostLanguage::Python)
            return execute(KILN_PYTHON, {main, folder});
        const Finished compiled =
            execute(language == HostLanguage::C ? "cc" : "c++",
                    {"-Wall", "-Werror", "-Wno-unused", "-Wno-ignored-attributes", main, "-o",
                     folder / "main", "-lOpenCL", "-lm"});
        return compiled.status != 0 ? Finished{-1, "", compiled.errors}
                                    : execute(folder / "main", {folder});
    }

    /// Padding may hold anything.
    static void expectSameNumbers(const Buffer& buffer, const Bytes& ours,
                                  const std::string& theirs) {
        ASSERT_EQ(ours.size(), theirs.size());
        const Tolerances exact(buffer.type.fields.size(), Tolerance());
        EXPECT_EQ((Comparer{buffer.type,
                            {reinterpret_cast<const std::uint8_t*>(theirs.data()), theirs.size()},
                            ours,
                            exact}
                       .compareAll()
                       .wrongElements),
                  0U)
            << buffer.name;
    }
};

class ExportedExamples : public Pipelines, public WithParamInterface<std::string> {};

TEST_P(ExportedExamples, GiveKilnsOwnResults) {
    expectHostsAgree(run(loadFile(examplePath(GetParam()))));
}

INSTANTIATE_TEST_SUITE_P(Bundled, ExportedExamples, ValuesIn(exampleNames()));

TEST_F(Pipelines, PassStructsEnumsArraysHalvesAndNull) {
    files().write("rows.csv", "x;y;z\n1;2;3\n4;5;6,5\n");
    expectCorrectEverywhere(R"(
        enum Mode { PLAIN, TWICE = 2 };
        typedef struct { char tag; float3 at; struct { short s[2]; } in; double weight; } Item;
        __kernel void k(Item one, __global Item* items, enum Mode mode, __global float (*rows)[3], __global half* halves,
                        __global int* nothing, __global float3* points, __global ulong* wide) {
            const int i = get_global_id(0);
            items[i].weight += one.weight * mode + one.in.s[1] + one.at.z + rows[i][2] + (nothing == 0);
            vstore_half(vload_half(i, halves) * 2, i, halves);
            points[i] += items[i].at;
            wide[i] += 1;
        })",
                            R"toml(
        [params]
        int = 2  # A keyword of C, and a name that the hosts use.
        context = "-7 / int"
        [buffers]
        items = { shape = ["int"], fill = { random = [1, 9], fields = { weight = { values = [0.5, 1.5] }, at = [1, 2, 3], in = { expr = "i" } } } }
        rows = { fill = { file = "rows.csv" } }
        halves = { shape = [2], fill = { random = [-1, 1] } }
        points = { fill = { values = [1, 2, 3, 4, 5, 6] } }
        wide = { shape = [2], fill = "18446744073709551614" }
        [[steps]]
        kernel = "k"
        global = [2]
        args = { one = { weight = "1 / 4", in.s = [0, "context"], at = [0, 0, 10] }, items = "items", mode = "TWICE", rows = "rows", halves = "halves", nothing = "null", points = "points", wide = "wide" }
        [[expect]]
        buffer = "items"
        fields = { weight = { values = [12, 16.5] }, tag = { expr = "items[i].tag" } }
        [[expect]]
        buffer = "halves"
        expr = "2 * vload_half(i, halves)"
        [[expect]]
        buffer = "points"
        values = [2, 4, 6, 5, 7, 9]
        [[expect]]
        buffer = "wide"
        value = "18446744073709551615")toml");
}

TEST_F(Pipelines, SampleImagesOfEveryRank) {
    expectCorrectEverywhere(R"(
        __kernel void k(read_only image1d_t line, read_only image2d_t plane, read_only image3d_t volume, sampler_t smooth, __global float* out) {
            out[0] = read_imagef(line, 2).x;
            out[1] = read_imagef(plane, smooth, (float2)(0.5f, 0.25f)).y;
            out[2] = read_imageui(volume, (int4)(1, 2, 3, 0)).w;
        })",
                            R"(
        [buffers]
        line = { shape = [4], fill = { expr = "i" } }
        pixels = { type = "float4", shape = [2, 2], fill = { expr = "10 * i" } }
        plane = { shape = [2, 2] }
        volume = { image = "rgba unsigned_int8", shape = [4, 3, 2], fill = { expr = "i" } }
        out = { shape = [3] }
        [[steps]]
        copy = "pixels"
        to = "plane"
        [[steps]]
        kernel = "k"
        global = [1]
        args = { line = "line", plane = "plane", volume = "volume", smooth = "CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR", out = "out" }
        [[expect]]
        buffer = "out"
        values = [2, 5, 23])");
}

constexpr std::string_view adding =
    "__kernel void add(__global int* from, __global int* to, int amount) { to[get_global_id(0)] = "
    "from[get_global_id(0)] + amount; }";

TEST_F(Pipelines, NestRepeatsWhoseCountsDependOnTheIndex) {
    expectCorrectEverywhere(adding, R"(
        [buffers]
        a = { shape = [8], fill = 1000 }
        b = { shape = [8] }
        [[steps]]
        repeat = 4
        index = "outer"
        [[steps.steps]]
        repeat = "outer"
        index = "inner"
        steps = [{ kernel = "add", global = [8], args = { from = "a", to = "b", amount = "10 * outer + inner" } }, { swap = ["a", "b"] }]
        [[expect]]
        buffer = "a"
        value = 1144)");
}

TEST_F(Pipelines, KeepTheirOrderOnOutOfOrderQueuesOfTwoDevices) {
    // PoCL 3 has the first two names, and later versions the last two.
    const Environment two("POCL_DEVICES", "pthread basic cpu cpu-minimal");
    if (device().type != DeviceType::Cpu)
        GTEST_SKIP() << "needs a platform with two devices";
    expectCorrectEverywhere(adding, R"(
        [buffers]
        a = { shape = [4096], fill = { expr = "i" } }
        b = { shape = [4096] }
        [queues]
        here = { out_of_order = true }
        there = { device = "other" }
        [[steps]]
        repeat = 5
        steps = [{ kernel = "add", global = [4096], args = { from = "a", to = "b", amount = 1 }, name = "first" },
                 { kernel = "add", global = [4096], args = { from = "b", to = "a", amount = 2 }, queue = "there", after = "first" }]
        [[expect]]
        buffer = "a"
        expr = "i + 15")");
}

std::string countdown(int cap) {
    return fmt::format("[buffers.a]\nfill = {{ values = [3] }}\n[[steps]]\nrepeat = {}\nuntil = {{ "
                       "buffer = 'a', equals = 0 }}\n"
                       "steps = [{{ kernel = 'add', global = [1], args = {{ from = 'a', to = 'a', "
                       "amount = -1 }} }}]\n[[expect]]\nbuffer = 'a'\nvalue = 0",
                       cap);
}

TEST_F(Pipelines, StopWhenABufferSaysSoAndCanBePlayed) {
    const RunReport report = run(adding, countdown(100));
    ASSERT_THAT(report, IsCorrect());
    EXPECT_EQ(report.pass()->loops.front().rounds, 3U);
    for (const auto& [round, left] :
         {std::pair(std::optional(2), 1), {0, 3}, {1, 2}, {std::nullopt, 0}}) {
        ASSERT_TRUE(report.worker->call(SeekQuery{round}, {}));
        EXPECT_THAT(contents<int>(report, "a"), ElementsAre(left));
    }
}

TEST_F(Pipelines, SayWhenTheCapIsReachedAndHostsFailToo) {
    const RunReport report = run(adding, countdown(2));
    EXPECT_THAT(report.diagnostics, Says("reached its cap of 2 rounds"));
    expectHostsAgree(report, 1);
}

TEST_F(Pipelines, JoinSeveralSourcesAndKeepTheirTextAsText) {
    files().write("first.cl",
                  "// \"\"\" */ ?\?/ \\ ${name} \xE9\nint seven(void) { return '\\n' - 3; }");
    files().write("second.cl", "__kernel void k(__global int* a) { *a = seven(); }");
    const RunReport report = run(loadFile(files().write(
        "p.kiln.toml", "sources = ['first.cl', 'second.cl']\n[buffers.a]\nshape = "
                       "[1]\n[[steps]]\nkernel = 'k'\nglobal = [1]\n"
                       "args = { a = 'a' }\nqueue = '*/\"'\n[[expect]]\nbuffer = 'a'\nvalue = 7")));
    ASSERT_THAT(report, IsCorrect());
    expectHostsAgree(report);
}

TEST_F(Pipelines, RunASavedBinaryInPlaceOfTheSource) {
    const std::string project = "[buffers.a]\nshape = [1]\n[[steps]]\nkernel = 'k'\nglobal = "
                                "[1]\nargs = { a = 'a' }\n[[expect]]\nbuffer = 'a'\nvalue = 1";
    files().write("k.bin", run("__kernel void k(__global int* a) { *a = 1; }", project)
                               .worker->call(BinaryQuery{}, {})
                               .value());
    const RunReport report =
        run("__kernel void k(__global int* a) { *a = 2; }", "binary = 'k.bin'\n" + project);
    ASSERT_THAT(report, IsCorrect());
    EXPECT_THAT(report.diagnostics, Says("edits to it have no effect"));
    expectHostsAgree(report);
    files().write("k.bin", "not a binary");
    EXPECT_THAT(run("__kernel void k(__global int* a) { *a = 2; }", "binary = 'k.bin'\n" + project)
                    .diagnostics,
                AnyOf(Says("CL_INVALID_BINARY"), Says("Binary format")));
}

} // namespace
} // namespace kiln::test
