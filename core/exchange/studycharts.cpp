#include "exchange/studycharts.h"

#include "exchange/labchart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr std::size_t mostRows = 12;
constexpr std::size_t mostSpecks = 150;

std::string brief(double number) {
    return number >= 1000 ? formatBriefly(static_cast<std::uint64_t>(number))
                          : fmt::format("{:g}", number);
}

std::vector<const Measurement*> rowsOf(const Study& study) {
    std::vector<const Measurement*> rows;
    const std::vector<std::size_t> ranking = study.ranking();
    for (std::size_t index = 0; index < study.results.size() && rows.size() < mostRows; ++index) {
        if (const Measurement& result =
                study.results[study.kind == Study::Kind::Tuning ? ranking[index] : index];
            result.timing)
            rows.push_back(&result);
    }
    return rows;
}

std::string labelOf(const Study& study, const Measurement& result) {
    return result.position.empty() ? study.nameOf(result) : study.settingsOf(result);
}

Chart barsOf(const Study& study, bool withTransfers) {
    Chart chart{withTransfers ? "Whole Pass" : "Kernels",
                withTransfers ? "Time of a pass" : "Kernel time", timeAxis(false)};
    chart.legend = {
        {"upload", Mark::series(0)}, {"kernels", Mark::series(1)}, {"download", Mark::series(2)}};
    const std::vector<const Measurement*> rows = rowsOf(study);
    for (const Measurement* result : rows) {
        const auto row = static_cast<double>(chart.y.categories.size());
        chart.y.categories.push_back(labelOf(study, *result));
        const std::array parts{result->upload, result->timing->median, result->download};
        double end = 0;
        for (std::size_t part = withTransfers ? 0 : 1; part < (withTransfers ? 3 : 2); ++part) {
            const double start = std::exchange(end, end + inNanoseconds(parts.at(part)));
            chart.marks.push_back(
                {Mark::Shape::Box,
                 {{start, row - 0.3}, {end, row + 0.3}},
                 Mark::series(part),
                 fmt::format("{}: {}", chart.legend[part].first, formatDuration(parts.at(part)))});
        }
        const bool isClose =
            withTransfers &&
            std::abs(std::log(result->speedUpWithTransfers(*rows.front()))) < std::log(leastGap);
        const std::string gap =
            !result->relative ? ""
            : isClose         ? " · unclear"
            : withTransfers && (result->relative->verdict != Speed::Unclear ||
                                result->device != rows.front()->device)
                ? " · " + describeSpeedUp(result->speedUpWithTransfers(*rows.front()))
                : " · " + describe(*result->relative);
        chart.marks.push_back({Mark::Shape::Text,
                               {{end, row}},
                               Mark::Ink::Text,
                               formatDuration(result->time(withTransfers)) + gap});
    }
    chart.legend.resize(withTransfers ? 3 : 0);
    return chart;
}

Chart distributionOf(const Study& study) {
    Chart chart{"Samples", "Each timed pass, with the median and its 95% interval", timeAxis(true)};
    for (const Measurement* result : rowsOf(study)) {
        const Timing& timing = *result->timing;
        const auto row = static_cast<double>(chart.y.categories.size());
        chart.y.categories.push_back(labelOf(study, *result));
        for (std::size_t index = 0; index < timing.samples.size();
             index += timing.samples.size() / mostSpecks + 1) {
            const double scatter = static_cast<double>(randomBits(1, index) % 100) / 200 - 0.25;
            chart.marks.push_back({Mark::Shape::Speck,
                                   {{inNanoseconds(timing.samples[index]), row + scatter}},
                                   Mark::series(0)});
        }
        chart.marks.push_back(
            {Mark::Shape::Line,
             {{inNanoseconds(timing.low), row}, {inNanoseconds(timing.high), row}}});
        chart.marks.push_back(
            {Mark::Shape::Dot,
             {{inNanoseconds(timing.median), row}},
             Mark::Ink::Text,
             fmt::format("{}: {}", formatDuration(timing.median), describeSampling(timing))});
    }
    return chart;
}

/// A series' line, entered in the chart's key. Where both differ, the colour tells the variant and
/// the stroke the device.
Mark lineFor(const Study& study, const Measurement& result, Chart& chart) {
    constexpr std::array strokes{Mark::Shape::Line, Mark::Shape::DashedLine,
                                 Mark::Shape::DottedLine};
    const auto entered = [](auto& key, const std::string& name, auto fresh) {
        const auto known =
            std::ranges::find_if(key, [&](const auto& entry) { return entry.first == name; });
        return (known != key.end() ? *known : key.emplace_back(name, fresh)).second;
    };
    const bool both = study.variesIn(&Measurement::variant) && study.variesIn(&Measurement::device);
    return {both ? entered(chart.strokes, study.deviceNameOf(result),
                           strokes.at(chart.strokes.size() % strokes.size()))
                 : strokes.at(chart.legend.size() / ChartStyle().series.size() % strokes.size()),
            {},
            entered(chart.legend, both ? result.variant : study.nameOf(result),
                    Mark::series(chart.legend.size()))};
}

Chart curvesOf(const Study& study, bool withTransfers) {
    const Study::Axis& sizes = study.axes.front();
    Chart chart{withTransfers ? "With Transfers" : "Kernels",
                withTransfers ? "Time with transfers" : "Kernel time",
                {sizes.name, true, brief},
                timeAxis(true)};
    std::ranges::transform(sizes.values, std::back_inserter(chart.x.ticks), toDouble);
    double top = 0;
    double bottom = INFINITY;
    for (const auto& series : study.series()) {
        Mark line = lineFor(study, *series.front(), chart);
        const Mark::Ink ink = line.ink;
        for (const Measurement* result : series) {
            const auto point =
                line.points.emplace_back(toDouble(sizes.values[result->position.front()]),
                                         inNanoseconds(result->time(withTransfers)));
            chart.marks.push_back({Mark::Shape::Dot,
                                   {point},
                                   ink,
                                   fmt::format("{}: {}", study.settingsOf(*result),
                                               formatDuration(result->time(withTransfers)))});
            std::tie(bottom, top) =
                std::pair(std::min(bottom, point.second), std::max(top, point.second));
        }
        chart.marks.push_back(line);
    }
    if (study.kind == Study::Kind::Cores) {
        const auto [cores, time] = chart.marks.front().points.front();
        chart.marks.push_back(
            {Mark::Shape::DashedLine,
             {{cores, time}, {chart.x.ticks.back(), time * cores / chart.x.ticks.back()}},
             Mark::Ink::Dim});
        chart.legend.emplace_back("perfect scaling", Mark::Ink::Dim);
    }
    for (const BreakEven& even : breakEvensOf(study)) {
        if (even.withTransfers == withTransfers && even.size > 0) {
            chart.marks.push_back(
                {Mark::Shape::DashedLine, {{even.size, bottom}, {even.size, top}}, Mark::Ink::Dim});
            chart.marks.push_back({Mark::Shape::Text,
                                   {{even.size, top}},
                                   Mark::Ink::Text,
                                   "break-even ≈ " + even.roughSize()});
            // That of the fastest. More labels would cover each other.
            break;
        }
    }
    return chart;
}

/// Over the first two axes; a cell shows the best along any others.
Chart heatMapOf(const Study& study) {
    const bool flat = study.axes.size() == 1;
    Chart chart{"Heat Map",
                fmt::format("Kernel time{}{}; stronger is faster",
                            flat ? "" : ", with " + study.axes[1].name + " down",
                            study.axes.size() > 2 ? ", at its best" : ""),
                {study.axes[0].name}};
    std::ranges::transform(study.axes[0].values, std::back_inserter(chart.x.categories), toText);
    chart.y.categories = {""};
    if (!flat) {
        chart.y.categories.clear();
        std::ranges::transform(study.axes[1].values, std::back_inserter(chart.y.categories),
                               toText);
    }
    std::map<std::pair<std::size_t, std::size_t>, const Measurement*> cells;
    const std::vector<std::size_t> ranking = study.ranking();
    for (const std::size_t index : ranking) {
        const Measurement& result = study.results[index];
        cells.try_emplace({result.position[0], flat ? 0 : result.position[1]}, &result);
    }
    const Measurement& fastest = study.results[ranking.front()];
    for (const auto& [cell, result] : cells) {
        const auto [x, y] = std::pair<double, double>(cell);
        const auto& timing = result->timing;
        const double strength = timing ? std::clamp(std::pow(inNanoseconds(fastest.timing->median) /
                                                                 inNanoseconds(timing->median),
                                                             2),
                                                    0.06, 1.0)
                                       : 0.14;
        const std::string text =
            timing ? formatDuration(timing->median) : std::string(nameOf(result->status));
        chart.marks.push_back(
            {Mark::Shape::Box,
             {{x - 0.48, y - 0.47}, {x + 0.48, y + 0.47}},
             timing ? Mark::Ink::Heat : Mark::Ink::Bad,
             fmt::format("{}: {}", study.settingsOf(*result), timing ? text : result->reason),
             strength});
        chart.marks.push_back({Mark::Shape::Caption,
                               {{x, y}},
                               timing ? Mark::Ink::Text : Mark::Ink::Bad,
                               text,
                               strength});
        if (study.best && result == &fastest)
            chart.marks.push_back({Mark::Shape::Line,
                                   {{x - 0.48, y - 0.47},
                                    {x + 0.48, y - 0.47},
                                    {x + 0.48, y + 0.47},
                                    {x - 0.48, y + 0.47},
                                    {x - 0.48, y - 0.47}},
                                   Mark::series(1)});
    }
    return chart;
}

} // namespace

double inNanoseconds(Nanoseconds time) {
    return static_cast<double>(std::max(time, Nanoseconds(1)).count());
}

ChartAxis timeAxis(bool logarithmic) {
    return {"", logarithmic, [](double time) {
                return time == 0 ? "0" : formatDuration(Nanoseconds(std::llround(time)));
            }};
}

std::vector<Chart> chartsOf(const Study& study) {
    if (rowsOf(study).empty())
        return {};
    switch (study.kind) {
    case Study::Kind::Variants:
        return {barsOf(study, true), barsOf(study, false), distributionOf(study)};
    case Study::Kind::Sizes:
        return {curvesOf(study, false), curvesOf(study, true)};
    case Study::Kind::Slider: {
        std::vector<LabPoint> points;
        std::ranges::transform(study.results, std::back_inserter(points),
                               [](const Measurement& result) { return LabPoint{result}; });
        return {chartOf(Knob{.name = study.axes.front().name, .values = study.axes.front().values},
                        points, {})};
    }
    case Study::Kind::Cores:
        return {curvesOf(study, false), distributionOf(study)};
    default:
        return {heatMapOf(study), distributionOf(study)};
    }
}

// Caches hide how many bytes reach memory, so the kernel is a stretch: from every access counted,
// to each byte once.
Chart rooflineOf(const Explanation& explanation) {
    const Profile& profile = explanation.profile;
    Chart chart{
        "Roofline", "Roofline", {"operations per byte", true, brief}, {"", true, formatFlops}};
    const double operations = std::max(1.0, explanation.operations());
    const double rate = operations / explanation.seconds();
    const double counted =
        operations / std::max(1.0, static_cast<double>(explanation.counts.globalBytes));
    const double ideal = operations / std::max(1.0, static_cast<double>(explanation.leastBytes));
    const double peak = explanation.peak();
    const double left = std::min(counted, peak / profile.cacheBytes) / 3;
    const double right = std::max(ideal, peak / profile.memoryBytes) * 3;
    const auto roof = [&](double bandwidth) {
        return std::vector<std::pair<double, double>>{
            {left, left * bandwidth}, {peak / bandwidth, peak}, {right, peak}};
    };
    chart.marks = {{Mark::Shape::DashedLine, roof(profile.cacheBytes), Mark::series(2)},
                   {Mark::Shape::Line, roof(profile.memoryBytes), Mark::series(0)},
                   {Mark::Shape::Line, {{counted, rate}, {ideal, rate}}, Mark::Ink::Dim},
                   {Mark::Shape::Dot,
                    {{counted, rate}},
                    Mark::series(3),
                    fmt::format("{:.3g} operations for each byte accessed", counted)},
                   {Mark::Shape::Dot,
                    {{ideal, rate}},
                    Mark::series(1),
                    fmt::format("{:.3g} operations for each byte of the buffers", ideal)},
                   {Mark::Shape::Text, {{ideal, rate}}, Mark::Ink::Text, formatFlops(rate)}};
    chart.legend = {{"memory", Mark::series(0)},
                    {"cache", Mark::series(2)},
                    {"all accesses", Mark::series(3)},
                    {"each byte once", Mark::series(1)}};
    return chart;
}

Chart chartOf(std::span<const RunRecord> runs, std::optional<std::size_t> baseline) {
    Chart chart{"History", "Kernel time", {"run", false, brief}, timeAxis(true)};
    std::map<std::string, Mark> lines;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const RunRecord& run = runs[index];
        chart.x.ticks.push_back(static_cast<double>(index + 1));
        if (!run.timing)
            continue;
        const auto [line, isNew] =
            lines.try_emplace(run.device, Mark{Mark::Shape::Line, {}, Mark::series(lines.size())});
        if (isNew)
            chart.legend.emplace_back(run.device, line->second.ink);
        const auto point =
            line->second.points.emplace_back(index + 1, inNanoseconds(run.timing->median));
        chart.marks.push_back({Mark::Shape::Line,
                               {{point.first, inNanoseconds(run.timing->low)},
                                {point.first, inNanoseconds(run.timing->high)}},
                               line->second.ink});
        chart.marks.push_back(
            {Mark::Shape::Dot,
             {point},
             line->second.ink,
             fmt::format("Run {}: {}, {}", index + 1, run.verdict, describe(*run.timing))});
        if (index == baseline) {
            chart.marks.push_back({Mark::Shape::DashedLine,
                                   {{1, point.second}, {runs.size(), point.second}},
                                   Mark::Ink::Dim});
            chart.legend.emplace_back("baseline", Mark::Ink::Dim);
        }
    }
    for (const auto& [device, line] : lines)
        chart.marks.push_back(line);
    return chart;
}

} // namespace kiln
