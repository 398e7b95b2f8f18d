#include "data/files.h"
#include "data/text.h"
#include "project/machines.h"
#include "support/scratch.h"

#include <QRegularExpression>
#include <gmock/gmock.h>

namespace kiln::test {
namespace {

using namespace testing;
namespace fs = std::filesystem;

const fs::path root = KILN_SOURCE_DIR;

std::vector<std::string> pagesOfManual() {
    std::vector<std::string> pages{"README.md"};
    for (const auto& entry : fs::directory_iterator(root / "docs")) {
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path().lexically_relative(root));
    }
    std::ranges::sort(pages);
    return pages;
}

std::vector<std::string> capturesIn(const fs::path& page, const QString& pattern) {
    std::vector<std::string> found;
    for (const QRegularExpressionMatch& match :
         QRegularExpression(pattern, QRegularExpression::DotMatchesEverythingOption |
                                         QRegularExpression::MultilineOption)
             .globalMatch(QString::fromStdString(readFile(root / page).value())))
        found.push_back(match.captured(1).toStdString());
    return found;
}

/// It stands in a folder with the files that the manual speaks of.
class ManualPage : public TestWithParam<std::string> {
protected:
    ManualPage() {
        files.write(
            "k.cl",
            R"(#define FILL(name) __kernel void name(__global int* c) { c[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 1; }
FILL(naive) FILL(tiled) FILL(matmul_tiled))");
        files.write("k.kiln.toml", std::string(launch) + std::string(parameters));
        files.write(
            "matmul.cl",
            R"(__kernel void matmul(int n, __global const float* a, __global const float* b, __global float* c, __local float* tile) {
    float sum = 0;
    for (int j = 0; j < n; ++j) sum += a[get_global_id(1) * n + j] * b[j * n + get_global_id(0)];
    c[get_global_id(1) * n + get_global_id(0)] = sum;
})");
        files.write("solver", "#!/bin/sh\nexec '" KILN_APPLICATION "' pipeline\n");
        files.write("before.json",
                    R"([{"ph": "X", "name": "scale", "cat": "kernel", "ts": 0, "dur": 9}])");
        shell(
            R"(chmod +x solver; mkdir -p build answers kiln; ln -s "${0%/*}" build/bin; cp -r "$1/kernels" "$1"/tests/editor/ports/{saxpy.cu,real.cuh} .
                 cp kernels/lessons/05-square/solution.cl answers)");
    }

    void shell(const std::string& script) {
        const Finished finished = execute(
            "bash", {"-ec", "PATH=${0%/*}:$PATH; " + script, KILN_CLI, root}, files.folder());
        EXPECT_EQ(finished.status, 0) << script << '\n' << finished.output << finished.errors;
    }

    void tryToml(const std::string& text) {
        if (containsWord(text, "launcher")) {
            // They are read, and no launcher is run.
            files.write("kiln/machines.toml", text);
            Diagnostics problems;
            EXPECT_THAT(readMachines(problems), Not(IsEmpty()));
            fs::remove(machinesFile());
        } else if (text.starts_with("format")) {
            EXPECT_EQ(python("np.save('b.npy', np.zeros((512, 512), 'f')); np.save('c.npy', "
                             "np.zeros((256, 512), 'f'))",
                             files.folder())
                          .status,
                      0);
            files.write("p.kiln.toml", text);
            shell("kiln-cli run p.kiln.toml");
        } else {
            files.write("p.kiln.toml",
                        std::string(launch) + (containsWord(text, "params")
                                                   ? text + "N = 64\n"
                                                   : std::string(parameters) + text));
            const Environment two("POCL_DEVICES", "pthread pthread");
            shell(std::string("kiln-cli ") +
                  (containsWord(text, "sweep") ? "tune --budget 4"
                                               : "compare --device 0 --seconds 0.1") +
                  " p.kiln.toml");
        }
    }

    static constexpr std::string_view launch = R"(sources = ["k.cl"]
buffers.c.shape = [16, "N"]
steps = [{ kernel = "naive", global = ["N", 16], args = { c = "c" } }]
)";
    static constexpr std::string_view parameters = "params = { N = 64, TILE = 4 }\n";
    Scratch files;
    Environment settings{"XDG_CONFIG_HOME", files.folder()};
};

TEST_P(ManualPage, HasCommandsAndProjectsThatRunAndLinksThatLead) {
    for (const std::string& block : capturesIn(GetParam(), "^```sh\n(.*?)^```")) {
        for (const std::string& line : split(block, "\n")) {
            // The others build or install Kiln.
            if (containsWord(line, "kiln-cli"))
                shell(line);
        }
    }
    for (const std::string& block : capturesIn(GetParam(), "^```toml\n(.*?)^```"))
        tryToml(block);
    for (const std::string& link : capturesIn(GetParam(), R"(\]\(([\w./#-]+)\))")) {
        const std::size_t mark = link.find('#');
        const fs::path target = mark == 0
                                    ? fs::path(GetParam())
                                    : fs::path(GetParam()).replace_filename(link.substr(0, mark));
        ASSERT_TRUE(fs::exists(root / target)) << link;
        if (mark != std::string::npos) {
            EXPECT_THAT(
                capturesIn(target,
                           "(?i)^#+ (" +
                               QString::fromStdString(link.substr(mark + 1)).replace('-', "[ -]") +
                               ")$"),
                Not(IsEmpty()))
                << link;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Manual, ManualPage, ValuesIn(pagesOfManual()), [](const auto& each) {
    std::string name = fs::path(each.param).stem();
    std::erase(name, '-');
    return name;
});

} // namespace
} // namespace kiln::test
