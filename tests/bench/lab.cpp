#include "bench/bench.h"
#include "bench/rig.h"
#include "lab/labpanel.h"
#include "project/space.h"
#include "support/ide.h"
#include "workflow/compare.h"
#include "workflow/explain.h"

#include <fmt/core.h>

namespace kiln::bench {
namespace {

double millisecondsOf(const Measurement& result) {
    return std::chrono::duration<double, std::milli>(result.timing.value().median).count();
}

void slideThrough(test::Ide& ide, const std::string& example, const QString& name) {
    auto& panel = ide.find<LabPanel>();
    Lab& lab = panel.lab();
    auto& slider = ide.find<QSlider>(name);
    const auto quiet = [&] { return lab.isIdle() && panel.isUpToDate(); };
    Q_EMIT slider.sliderPressed();
    handleEventsUntil(quiet);
    Samples beyondKernel;
    for (int position = 0; position <= slider.maximum() - 2; ++position) {
        const auto answer = [&] {
            const std::vector<LabPoint> points = lab.points();
            const auto found =
                std::ranges::find(points, std::vector<std::size_t>(1, position),
                                  [](const LabPoint& each) { return each.result.position; });
            return found != points.end() ? std::optional(found->result) : std::nullopt;
        };
        if (answer())
            continue;
        const double time = timeOf([&] {
            slider.setValue(position);
            handleEventsUntil([&] { return answer() && panel.isUpToDate(); });
            ide.find<TimePage>().repaint();
        });
        if (answer()->timing)
            beyondKernel.push_back(
                time - std::chrono::duration<double, std::milli>(answer()->timing->warmUp).count());
        handleEventsUntil(quiet);
    }
    report(fmt::format("{}, {}: beyond the kernel", example, name.toStdString()), beyondKernel);
    ide.click("Reset");
}

void pointAround(test::Ide& ide) {
    Inspector& inspector = ide.find<LabPanel>().inspector();
    ide.click("Work-items");
    handleEventsUntil([&] { return inspector.holdsItem(); });
    Samples answers;
    Samples paints;
    for (std::uint64_t step = 1; step < 12; ++step) {
        answers.push_back(timeOf([&] {
            inspector.point(volumeOf(inspector.launched().shape.global) / 12 * step);
            handleEventsUntil([&] { return inspector.holdsItem(); });
        }));
        ide.find<RangeView>().zoom(1.5);
        paints.push_back(timeOf([&] { ide.find<RangeView>().repaint(); }));
    }
    report("  pointing at another group", answers);
    report("  painting the range", paints);
}

Study compareOn(Rig& rig, const Setup& setup) {
    return compare(setup, {{rig.device()}, {rig.device()}}, rig.pool(), {});
}

/// A project that copies every `STRIDE`th float, four at a time if `wide`.
std::filesystem::path copyProject(test::Scratch& files, bool wide) {
    files.write(
        "copy.cl",
        fmt::format("__kernel void copy(__global const {0}* a, __global {0}* b, int stride) {{\n"
                    "    b[get_global_id(0)] = a[get_global_id(0) * stride];\n}}\n",
                    wide ? "float4" : "float"));
    return files.write("copy.kiln.toml", R"(sources = ["copy.cl"]
params = { N = 4194304, STRIDE = 1 }
buffers = { a = { shape = ["N * STRIDE"], fill = { random = [0, 1] } }, b.shape = ["N"] }
steps = [{ kernel = "copy", global = ["N"], local = [256], args = { a = "a", b = "b", stride = "STRIDE" } }])");
}

void reportModel(Rig& rig, const std::string& name, const Setup& setup) {
    const auto recording =
        record(setup, rig.device(), rig.pool(), WorkItem(), {}).value().recording;
    std::map<check::WarpSite::Kind, double> cost;
    double writes = 0;
    for (const check::WarpSite& site : check::warpSitesOf(*recording, {})) {
        cost[site.kind] += static_cast<double>(site.cost.actual);
        writes += site.action() == "global write" ? static_cast<double>(site.requests) : 0;
    }
    fmt::print("  {:24} {:4.0f} transactions and {:2.0f} bank turns for 32 elements: {:8.3f} ms\n",
               name, cost[check::WarpSite::Kind::Global] / writes,
               cost[check::WarpSite::Kind::Local] / writes,
               millisecondsOf(compareOn(rig, setup).results.front()));
}

} // namespace

void sliders() {
    for (const auto& [example, names] : std::map<std::string, QStringList>{
             {"transpose", {"Local size (WIDE)", "Problem size (N)"}},
             {"reduce", {"Local size (WG)", "Problem size (N)"}},
             {"matmul", {"Local size (TILE)", "Problem size (N)"}}}) {
        const test::Scratch cache;
        const test::Environment cold("XDG_CACHE_HOME", cache.folder());
        test::Ide ide({test::examplePath(example)});
        const char* wanted = std::getenv("KILN_TEST_DEVICE");
        ide.bench().selectDevice(
            chooseDevice(ide.bench().inventory()->devices, wanted != nullptr ? wanted : "")
                .value());
        ide.settle();
        ide.press("Ctrl+5");
        handleEventsFor(std::chrono::milliseconds(100));
        for (const QString& name : names)
            slideThrough(ide, example, name);
        pointAround(ide);
    }
}

void ladders() {
    Rig rig;
    const bool onCpu = rig.device().type == DeviceType::Cpu;
    const Profile profile = profileOf(rig.device(), true, {}).value();
    test::Scratch files;
    const double side = onCpu ? 4096 : 16384;
    const double copy =
        8 * side * side /
        millisecondsOf(compareOn(rig, *rig.load(copyProject(files, true),
                                                {.values = {fmt::format(
                                                     "N={}", static_cast<int>(side * side / 4))}}))
                           .results.front());
    fmt::print("  peak {:.0f} GFLOP/s, copy {:.0f} GB/s\n", profile.floatOperations / 1e9,
               copy / 1e6);
    const double order = onCpu ? 1024 : 4096;
    const auto line = [](const std::string& name, double time, double share) {
        fmt::print("  {:24} {:9.3f} ms  {:5.1f}%\n", name, time, 100 * share);
    };
    const double atPeak = 2e3 * order * order * order / profile.floatOperations;
    for (const auto& [example, size, best] : {std::tuple("matmul", order, atPeak),
                                              {"reduce", side * side, 4 * side * side / copy},
                                              {"transpose", side, 8 * side * side / copy}}) {
        for (const Measurement& rung :
             compareOn(rig, *rig.load(test::examplePath(example),
                                      {.values = {fmt::format("N={}", static_cast<int>(size))}}))
                 .results)
            line(fmt::format("{}, {}", example, rung.variant), millisecondsOf(rung),
                 best / millisecondsOf(rung));
    }
    files.write("only.icd", rig.device().address.driver + "\n");
    const test::Environment onlyThis("OCL_ICD_VENDORS", files / "only.icd");
    const double peer =
        std::stod(test::execute(KILN_PYTHON, {KILN_SOURCE_DIR "/tests/bench/clblast.py",
                                              std::to_string(static_cast<int>(order))})
                      .output);
    line("matmul, CLBlast", peer, atPeak / peer);
}

void warpModel() {
    Rig rig;
    test::Scratch files;
    for (const int stride : {1, 2, 4, 8, 16, 32})
        reportModel(
            rig, fmt::format("copy, stride {}", stride),
            *rig.load(copyProject(files, false), {.values = {fmt::format("STRIDE={}", stride)}}));
    Setup transpose = *rig.load(test::examplePath("transpose"), {.values = {"N=4096"}});
    const std::vector<Variant> variants = std::exchange(transpose.project.variants, {});
    reportModel(rig, "transpose", transpose);
    for (const Variant& variant : variants)
        reportModel(rig, "transpose, " + variant.name,
                    deriveSetup(transpose, withVariant(transpose.project, variant).value(),
                                {{&rig.device(), 1}, &rig.device()}));
}

} // namespace kiln::bench
