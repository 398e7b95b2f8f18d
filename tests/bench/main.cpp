#include "bench/bench.h"

#include <QApplication>
#include <QScopedValueRollback>
#include <QThread>
#include <QTimer>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace kiln::bench {
namespace {

/// Times every event of the UI thread.
class WatchedApplication : public QApplication {
public:
    using QApplication::QApplication;

    double longestStall = 0;

    bool notify(QObject* receiver, QEvent* event) override {
        if (QThread::currentThread() != thread() || m_inEvent)
            return QApplication::notify(receiver, event);
        const QScopedValueRollback inside(m_inEvent, true);
        const char* name = receiver->metaObject()->className();
        const QEvent::Type type = event->type();
        bool handled = false;
        const double time = timeOf([&] { handled = QApplication::notify(receiver, event); });
        longestStall = std::max(longestStall, time);
        if (time > 16)
            fmt::print("    stalled for {:.1f} ms in event {} to {}\n", time,
                       static_cast<int>(type), name);
        return handled;
    }

private:
    bool m_inEvent = false;
};

} // namespace

double timeOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

double medianOf(Samples samples) {
    std::ranges::sort(samples);
    return samples.at(samples.size() / 2);
}

void report(const std::string& what, const Samples& samples, const Samples& peer) {
    fmt::print("  {:52} {:8.1f} ms  ({:.1f} to {:.1f}, n = {}){}\n", what, medianOf(samples),
               std::ranges::min(samples), std::ranges::max(samples), samples.size(),
               peer.empty() ? "" : fmt::format("  {:.1f}x", medianOf(peer) / medianOf(samples)));
}

double peakMemoryOf(int process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    double kibibytes = 0;
    for (std::string word; status >> word && !(word == "VmHWM:" && status >> kibibytes);) {
    }
    return kibibytes * 1024 / 1e6;
}

void handleEventsUntil(const std::function<bool()>& condition) {
    while (!condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void handleEventsFor(std::chrono::milliseconds time) {
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

double takeLongestStall() {
    return std::exchange(static_cast<WatchedApplication*>(QApplication::instance())->longestStall,
                         0);
}

} // namespace kiln::bench

int main(int argc, char** argv) {
    using namespace kiln::bench;
    const WatchedApplication application(argc, argv);
    const QStringList wanted = QApplication::arguments().mid(1);
    for (const auto& [name, benchmark] : {std::pair("start", &startUp),
                                          {"edit", &editLoop},
                                          {"stalls", &stalls},
                                          {"typing", &typing},
                                          {"arrays", &arrays},
                                          {"checks", &checks},
                                          {"delay", &checkDelay},
                                          {"debugging", &debugging},
                                          {"verdicts", &verdicts},
                                          {"profile", &profiling},
                                          {"tuning", &tuning},
                                          {"sliders", &sliders},
                                          {"ladders", &ladders},
                                          {"model", &warpModel},
                                          {"capture", &capturing},
                                          {"traces", &traces},
                                          {"guesses", &guessing},
                                          {"wide", &wide}}) {
        if (wanted.isEmpty() || wanted.contains(name)) {
            fmt::print("{}\n", name);
            benchmark();
            std::fflush(stdout);
        }
    }
}
