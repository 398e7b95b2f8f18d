#include "bench/bench.h"
#include "data/files.h"
#include "support/ide.h"
#include "support/madetrace.h"
#include "traces/tracepanel.h"

#include <fmt/core.h>

#include <fstream>

#include <malloc.h>
#include <unistd.h>

namespace kiln::bench {
namespace {

/// In MB.
double residentMemory() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize() / 1e6;
}

void measureTrace(std::uint32_t events) {
    test::Scratch files;
    const auto file = files / "t.json";
    std::ignore = writeFile(
        file, [&](std::ostream& stream) { writeTrace(stream, test::madeTrace(events / 2)); });
    fmt::print("  {} events, {}\n", formatCount(events),
               formatBytes(std::filesystem::file_size(file)));
    report("kiln-cli trace",
           {timeOf([&] { std::ignore = test::execute(KILN_CLI, {"trace", file}); })});
    test::Ide ide;
    ide.settle();
    malloc_trim(0);
    const double before = residentMemory();
    auto& panel = ide.find<TracePanel>();
    auto& chart = ide.find<TimelineChart>("Timeline of the trace");
    TimelineView& view = chart.view();
    report("open, until painted", {timeOf([&] {
               ide.drop(file);
               handleEventsUntil(
                   [&] { return !view.lanes()->all().empty() && panel.isUpToDate(); });
               view.repaint();
           })});
    fmt::print("  {:.0f} bytes of memory for each\n", (residentMemory() - before) * 1e6 / events);
    Samples paints;
    while (view.viewport().length > 1e4) {
        for (const double pan : {0.13, -0.07, 0.31}) {
            view.moveTo(view.viewport().start + pan * view.viewport().length,
                        view.viewport().length / 1.1);
            paints.push_back(timeOf([&] { chart.repaint(); }));
        }
    }
    report("paint, while zooming and panning", paints);
    report("search", {timeOf([&] {
               chart.find("step12");
               handleEventsUntil([&] { return panel.isUpToDate(); });
           })});
}

} // namespace

void traces() {
    for (const std::uint32_t events : {10'000, 1'000'000, 10'000'000})
        measureTrace(events);
}

void capturing() {
    constexpr auto launches = "50000";
    const test::Scratch files;
    using Command = std::vector<std::string>;
    std::vector<std::pair<std::string, Command>> ways{
        {"alone", {KILN_APPLICATION}},
        {"timed by the program itself", {KILN_APPLICATION, "profile"}},
        {"captured", {KILN_CLI, "capture", "--trace", "t.json", "--", KILN_APPLICATION}}};
    if (const char* peer = KILN_FETCHED "/intercept/build/cliloader/cliloader";
        std::filesystem::exists(peer))
        ways.emplace_back("under the Intercept Layer",
                          Command{peer, "--quiet", "--dump-dir", files.folder(),
                                  "--chrome-call-logging", "--chrome-device-timeline",
                                  KILN_APPLICATION});
    std::vector<Samples> samples(ways.size());
    for (std::size_t round = 0; round < 9 * ways.size(); ++round) {
        Command command = ways[round % ways.size()].second;
        command.emplace_back(launches);
        samples[round % ways.size()].push_back(
            std::stod(test::execute("env", command, files.folder()).output));
    }
    for (std::size_t way = 0; way < ways.size(); ++way)
        fmt::print("  an empty launch {:30} {:6.2f} µs ({:.2f} to {:.2f})\n", ways[way].first,
                   medianOf(samples[way]), std::ranges::min(samples[way]),
                   std::ranges::max(samples[way]));
}

} // namespace kiln::bench
