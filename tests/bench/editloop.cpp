#include "bench/bench.h"
#include "support/ide.h"

#include <QProcess>
#include <QRandomGenerator>
#include <fmt/core.h>

#include <thread>

namespace kiln::bench {
namespace {

using namespace std::chrono_literals;

constexpr int edits = 15;

/// Types a guard that no compiler cache has seen, and that changes no result.
void editKernel(test::Ide& ide, QString& guard) {
    const QString next =
        QString("i < n && i != -%1)").arg(QRandomGenerator::global()->bounded(1, 1 << 30));
    ide.replaceInEditor(std::exchange(guard, next), next);
}

/// From pressing F5 until the verdict is painted.
double timeRun(test::Ide& ide) {
    auto& verdict = ide.find<Label>("Verdict");
    const double time = timeOf([&] {
        QTest::keyClick(&ide.editor(), Qt::Key_F5);
        handleEventsUntil(
            [&] { return !ide.bench().stage() || verdict.text().startsWith("correct"); });
        verdict.repaint();
    });
    handleEventsUntil([&] { return !ide.bench().stage(); });
    if (!ide.bench().report()->verified())
        throw std::runtime_error("the run was not correct");
    return time;
}

/// What the driver took: the build, and from the first enqueue to the end of the last command.
double driversTime(const Pass& pass) {
    const std::vector<Event>& events = pass.timeline.events;
    const Nanoseconds build = pass.build.reused ? Nanoseconds(0) : pass.build.duration;
    return std::chrono::duration<double, std::milli>(build + events.back().times.end -
                                                     events.front().times.queued)
        .count();
}

} // namespace

void editLoop() {
    test::Scratch files;
    test::Ide ide({test::examplePath("vector-add")});
    if (const char* wanted = std::getenv("KILN_TEST_DEVICE"))
        ide.bench().selectDevice(chooseDevice(ide.bench().inventory()->devices, wanted).value());
    handleEventsFor(3s);
    fmt::print("  on {}\n", ide.bench().device()->name);
    std::ignore = timeRun(ide);

    QString guard = "i < n)";
    Samples script;
    Samples edited;
    Samples overhead;
    Samples built;
    for (int round = 0; round < edits; ++round) {
        editKernel(ide, guard);
        edited.push_back(timeRun(ide));
        overhead.push_back(edited.back() - driversTime(*ide.bench().report()->firstPass));

        editKernel(ide, guard);
        handleEventsFor(1s);
        built.push_back(timeRun(ide));

        const std::string source =
            files.write("k.cl", ide.editor().text().replace("i != -", "i != -1 - ").toStdString());
        script.push_back(timeOf([&] {
            if (const test::Finished finished =
                    test::execute(KILN_PYTHON, {KILN_PEERS, "add", source});
                finished.status != 0)
                throw std::runtime_error(finished.errors);
        }));
    }
    report("PyOpenCL script, changed kernel", script);
    report("Edit, then Run at once, to the verdict", edited, script);
    report("  of which not the driver's compile and run", overhead);
    report("Edit, pause for 1 s, then Run to the verdict", built, script);
}

/// Starts the real IDE and types from the first moment; saving shows when the keys arrived.
void startUp() {
    Samples times;
    double memory = 0;
    for (int round = 0; round < edits; ++round) {
        test::Scratch files;
        std::filesystem::copy(test::examplePath("square").parent_path(), files.folder());
        const test::Environment settings("XDG_CONFIG_HOME", files.folder());
        const std::string before = files.read("square.cl");
        QProcess typist;
        QProcess ide;
        typist.start("xdotool", {"mousemove", "600", "300", "key", "--delay", "4", "--repeat",
                                 "2000", "space", "ctrl+s"});
        std::this_thread::sleep_for(100ms);
        times.push_back(timeOf([&] {
            ide.start(KILN_IDE, {toQString(files / "square.cl")});
            for (int wait = 0; files.read("square.cl") == before; ++wait) {
                if (wait == 10000)
                    throw std::runtime_error("no key arrived; is a window manager running?");
                std::this_thread::sleep_for(1ms);
            }
        }));
        typist.kill();
        typist.waitForFinished();
        std::ignore = test::execute("xdotool", {"keyup", "ctrl", "keyup", "s", "keyup", "space",
                                                "key", "F5", "sleep", "1.5"});
        memory = std::max(memory, peakMemoryOf(static_cast<int>(ide.processId())));
        ide.kill();
        ide.waitForFinished();
    }
    report("Start to a typed key saved", times);
    fmt::print("  {:52} {:8.0f} MB\n", "Peak memory of the IDE after a run", memory);
}

} // namespace kiln::bench
