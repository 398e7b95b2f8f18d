#include "exchange/labchart.h"

#include "exchange/recordedtimes.h"
#include "exchange/studycharts.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

std::string describe(const LabPoint& point) {
    const Measurement& result = point.result;
    if (!result.timing)
        return fmt::format("{}: {}",
                           result.status == Status::Mismatch ? "wrong" : nameOf(result.status),
                           result.reason);
    return fmt::format("{} · {}{}", result.verified ? "correct" : "ran", describe(*result.timing),
                       point.provisional ? " · provisional" : "");
}

namespace {

/// A point without a time is a cross at the height `high`.
void addSeries(Chart& chart, const Knob& knob, std::span<const LabPoint> points,
               const std::string& device, double high) {
    Mark line{Mark::Shape::Line, {}, Mark::series(chart.legend.size())};
    chart.legend.emplace_back(device, line.ink);
    for (const LabPoint& point : points) {
        const Measurement& result = point.result;
        if (result.device != device)
            continue;
        const auto x = static_cast<double>(result.position.front());
        const std::string tip =
            fmt::format("{} = {} on {}\n{}", knob.name, knob.textOf(result.position.front()),
                        device, describe(point));
        line.shape = isRecorded(result) ? Mark::Shape::DashedLine : Mark::Shape::Line;
        if (result.timing)
            chart.marks.push_back(
                {Mark::Shape::Dot,
                 {line.points.emplace_back(x, inNanoseconds(result.timing->median))},
                 line.ink,
                 tip,
                 point.provisional ? 0.4 : 1});
        else if (!isRecorded(result))
            chart.marks.push_back(
                {Mark::Shape::Cross,
                 {{x + 0.25 * static_cast<double>(chart.legend.size() - 1), high}},
                 result.status == Status::Invalid ? Mark::Ink::Dim : Mark::Ink::Bad,
                 tip});
    }
    std::ranges::sort(line.points);
    if (!line.points.empty())
        chart.marks.push_back(line);
}

} // namespace

Chart chartOf(const Knob& knob, std::span<const LabPoint> points,
              std::optional<std::size_t> current) {
    Chart chart{"Time", "Kernel time", {knob.label()}, timeAxis(true)};
    for (std::size_t position = 0; position < knob.values.size(); ++position) {
        const double value = toDouble(knob.values[position]);
        chart.x.categories.push_back(value >= 10000
                                         ? formatBriefly(static_cast<std::uint64_t>(value))
                                         : knob.textOf(position));
    }
    std::vector<double> times;
    for (const LabPoint& point : points) {
        if (point.result.timing)
            times.push_back(inNanoseconds(point.result.timing->median));
    }
    // At least a factor of two, so that noise does not look like an effect.
    const double low = (times.empty() ? 1e5 : std::ranges::min(times)) / 1.45;
    const double high = (times.empty() ? 1e6 : std::ranges::max(times)) * 1.45;
    if (current) {
        const auto x = static_cast<double>(*current);
        chart.marks.push_back(
            {Mark::Shape::Box, {{x - 0.5, high}, {x + 0.5, low}}, Mark::Ink::Dim, "", 0.13});
    }

    std::vector<std::string> devices;
    for (const LabPoint& point : points) {
        if (std::ranges::count(devices, point.result.device) == 0)
            devices.push_back(point.result.device);
    }
    for (const std::string& device : devices) {
        addSeries(chart, knob, points, device, high);
    }
    for (const auto& [name, ink] :
         {std::pair("invalid", Mark::Ink::Dim), std::pair("wrong", Mark::Ink::Bad)}) {
        if (std::ranges::any_of(chart.marks, [own = ink](const Mark& mark) {
                return mark.shape == Mark::Shape::Cross && mark.ink == own;
            }))
            chart.legend.emplace_back(name, ink);
    }
    return chart;
}

} // namespace kiln
