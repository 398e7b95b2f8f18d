#include "bench/bench.h"
#include "buffers/buffertable.h"
#include "support/ide.h"

#include <QScrollBar>
#include <fmt/core.h>

#include <unistd.h>

namespace kiln::bench {
namespace {

using namespace std::chrono_literals;

/// Does `work` and lets the window finish with it. What the driving itself takes counts as a stall.
void measure(const std::string& what, const std::function<void()>& work) {
    std::ignore = takeLongestStall();
    work();
    handleEventsFor(400ms);
    fmt::print("  {:52} {:8.1f} ms  {:4.0f} MB\n", what, takeLongestStall(),
               peakMemoryOf(getpid()));
}

} // namespace

/// The longest event on the UI thread during each activity, and the peak memory so far.
void stalls() {
    test::Ide ide;
    handleEventsFor(2s);
    const auto lookAround = [&](std::initializer_list<const char*> buttons) {
        for (const char* button : buttons) {
            ide.click(button);
            handleEventsFor(300ms);
        }
    };
    measure("Run", [&] { ide.run(); });
    measure("Type in the editor", [&] {
        ide.replaceInEditor("const int n", "const int n");
        for (const QChar letter : QString(", __global int* more")) {
            ide.type(letter);
            handleEventsFor(150ms);
        }
    });
    measure("Type in the form", [&] { ide.setField({"params", "N"}, "1 << 22"); });
    measure("Open and run every example", [&] {
        for (const Bundled& example : examples()) {
            QTimer::singleShot(0, [&] { ide.choose(example.title); });
            handleEventsFor(200ms);
            ide.run();
        }
    });
    measure("Show every panel", [&] {
        for (const char* keys : {"Alt+3", "Alt+2", "Alt+6", "Alt+7", "Alt+8", "Alt+5"}) {
            ide.press(keys);
            handleEventsFor(300ms);
        }
    });
    measure("Show a buffer in every way",
            [&] { lookAround({"Line", "Histogram", "Heat Map", "Table"}); });
    measure("A flood of printf", [&] {
        ide.replaceInEditor("values[i] = root;", R"(values[i] = root; printf("%d\n", i);)");
        ide.press("Alt+8");
        ide.run();
    });
    measure("A timeline of 100,000 events", [&] {
        ide.press("Ctrl+PgUp");
        ide.choose("Game of Life");
        ide.setField({"params", "MOVES"}, "25000");
        ide.setField({"params", "SIDE"}, "16");
        ide.press("Alt+4");
        ide.run();
    });
    measure("Run with a buffer of 1 GiB", [&] {
        ide.choose("Local ids in 2-D");
        ide.setField({"params", "WIDTH"}, "16384");
        ide.setField({"params", "HEIGHT"}, "16384");
        ide.press("Alt+5");
        ide.run();
    });
    auto& table = ide.find<BufferTable>();
    Samples jumps;
    measure("Scroll it, and show it in every way", [&] {
        for (std::uint64_t row = 100; row < 16000; row += 157) {
            jumps.push_back(timeOf([&] {
                table.verticalScrollBar()->setValue(static_cast<int>(row));
                handleEventsUntil([&] { return !table.contentOf({row, 0}).text.isEmpty(); });
                table.viewport()->repaint();
            }));
        }
        lookAround({"Line", "Histogram", "Heat Map"});
    });
    report("  a jump of the table until its numbers are painted", jumps);
}

} // namespace kiln::bench
