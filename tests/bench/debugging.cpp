#include "bench/bench.h"
#include "debugger/debugpanel.h"
#include "support/ide.h"

namespace kiln::bench {
namespace {

/// A group of 1,024 that fills the tape, and keeps writing 16 KiB of local memory.
constexpr std::string_view busyGroup = R"(
__kernel void k(__global float* c) {
    __local float tile[4096];
    float sum = 0;
    for (int j = 0; j < 4000; ++j) {
        tile[(get_local_id(0) * 4 + j % 4)] = sum += j * 0.37f;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[get_global_id(0)] = sum;
})";

void stepThrough(const std::string& name, const std::filesystem::path& file) {
    test::Ide ide({file});
    auto& panel = ide.find<DebugPanel>();
    const auto timeKey = [&](const char* keys) {
        return timeOf([&] {
            QTest::keySequence(&ide.editor(), QKeySequence(keys));
            handleEventsUntil([&] { return !ide.bench().stage() && panel.isUpToDate(); });
            QCoreApplication::processEvents();
        });
    };
    report(name + ": record a group", {timeKey("F6")});
    Samples steps;
    for (const char* keys :
         {"F11", "F10", "Ctrl+B", "F8", "Shift+F10", "Shift+F11", "Ctrl+Shift+B"}) {
        for (int time = 0; time < 15; ++time)
            steps.push_back(timeKey(keys));
    }
    report(name + ": a step, until it is painted", steps);
}

} // namespace

void debugging() {
    stepThrough("product", test::examplePath("matmul").replace_filename("matmul.cl"));
    stepThrough("reduction", test::examplePath("reduce").replace_filename("reduce.cl"));
    test::Scratch files;
    files.write(
        "k.kiln.toml",
        "sources = [\"k.cl\"]\nbuffers.c.shape = [1024]\n"
        "steps = [{ kernel = \"k\", global = [1024], local = [1024], args = { c = \"c\" } }]");
    stepThrough("full tape", files.write("k.cl", busyGroup));
}

} // namespace kiln::bench
