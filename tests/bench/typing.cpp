#include "bench/bench.h"
#include "bench/rig.h"
#include "editor/completer.h"
#include "support/ide.h"

#include <fmt/core.h>

namespace kiln::bench {
namespace {

using namespace std::chrono_literals;

/// Helpers of ten lines each, and in their middle a kernel with a line to type on.
std::string sourceOf(int lines) {
    std::string text;
    for (int index = 1; index < lines / 10; ++index) {
        text += fmt::format(R"(// Step {0} of a chain.
float4 step{0}(__global const float4* points, const int i, const float scale) {{
    float4 sum = (float4)({0}.0f);
    for (int j = 0; j < 4; ++j) {{
        const float4 gap = points[i + j] - sum.wzyx;
        sum += gap * rsqrt(dot(gap, gap) + scale);
    }}
    return clamp(sum, -1.0f, 1.0f);
}}

)",
                            index);
        if (index == lines / 20)
            text += "__kernel void k(__global float4* points, const int n) {\n    const int i = "
                    "get_global_id(0);\n    if (i + 4 < n)\n        points[i] = step1(points, i, "
                    "1);\n    ;;\n}\n";
    }
    return text;
}

class PaintWatch : public QObject {
public:
    explicit PaintWatch(CodeEditor& editor) {
        connect(&editor, &CodeEditor::SCN_PAINTED, this, [this] { ++paints; });
    }
    int paints = 0;
};

void measureTyping(int lines) {
    const int rounds = lines > 2000 ? 5 : 15;
    test::Scratch files;
    const std::string source = sourceOf(lines);
    test::Ide ide({files.write("k.cl", source)});
    ide.replaceInEditor(";;", " ");
    handleEventsFor(2s + lines / 2 * 1ms);
    const PaintWatch watch(ide.editor());
    int linted = 0;
    QObject::connect(&ide.bench(), &Workbench::linted, &watch, [&] { ++linted; });
    const auto untilPainted = [&](int before) {
        handleEventsUntil([&] { return watch.paints > before; });
    };
    const auto& completer = ide.find<Completer>();
    Samples keys;
    Samples diagnostics;
    Samples completions;
    Samples swizzles;
    const auto typeSlowly = [&](const QString& text) {
        for (const QChar letter : text) {
            keys.push_back(timeOf([&, before = watch.paints] {
                ide.type(letter);
                untilPainted(before);
            }));
            handleEventsFor(80ms);
        }
    };
    const auto untilOffered = [&](const std::function<void()>& act) {
        ide.press("Escape");
        handleEventsFor(100ms + lines / 10 * 1ms);
        return timeOf([&] {
            act();
            handleEventsUntil([&] { return completer.isVisible(); });
            QCoreApplication::processEvents();
        });
    };
    for (int round = 0; round < rounds; ++round) {
        typeSlowly("po");
        completions.push_back(untilOffered(
            [&] { QTest::keyClick(&ide.editor(), Qt::Key_Space, Qt::ControlModifier); }));
        typeSlowly("ints[0]");
        swizzles.push_back(untilOffered([&] { ide.type("."); }));
        typeSlowly("x = n;");
        handleEventsFor(100ms + lines / 10 * 1ms);
        // The error comes with a key, and counts once it is painted.
        diagnostics.push_back(timeOf([&, before = linted] {
            ide.type("@");
            handleEventsUntil([&] { return linted > before; });
            untilPainted(watch.paints);
        }));
        ide.press("Backspace");
        typeSlowly("\n");
    }
    Rig rig;
    rig.warmUp();
    Samples builds;
    for (int round = 0; round < 5; ++round) {
        const auto setup =
            rig.load(files / "k.cl", {},
                     {{files / "k.cl",
                       fmt::format("{}@ // {}", source,
                                   std::chrono::steady_clock::now().time_since_epoch().count())}});
        builds.push_back(
            timeOf([&] { std::ignore = compileAhead(*setup, rig.device(), rig.pool(), {}); }));
    }
    fmt::print(" {} lines\n", lines);
    report("keystroke to paint", keys);
    report("the driver's build, to its error", builds);
    report("keystroke to a painted diagnostic", diagnostics, builds);
    report("completion of a name", completions);
    report("completion of a swizzle", swizzles);
    std::fflush(stdout);
}

} // namespace

void typing() {
    for (const int lines : {100, 2000, 20000})
        measureTyping(lines);
}

} // namespace kiln::bench
