#include "exchange/studyfiles.h"

#include "exchange/studycharts.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace kiln {
namespace {

constexpr std::string_view pageStyle = R"(
body { font: 15px/1.5 Inter, sans-serif; color: #1f2329; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; font-size: 1.15rem; }
h3 { font-size: 1rem; }
svg { max-width: 100%; height: auto; display: block; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
td, th { padding: 3px 14px 3px 0; text-align: left; border-bottom: 1px solid #e3e6eb; }
.number { text-align: right; white-space: nowrap; }
pre { background: #f5f6f8; padding: 12px; overflow-x: auto; font-size: 13px; }
)";

constexpr std::string_view samplingMethod =
    "A time is the sum of a pass's kernel durations, by the device's own events. Before each pass, "
    "every "
    "buffer that kernels read and write is put back. A first pass warms up, and is not counted. "
    "What is "
    "compared takes turns of a few milliseconds, in alternating order, until every median's 95% "
    "interval is "
    "within 1% of it or the time is up. One is called faster or slower only if the 99% interval of "
    "the "
    "rounds' ratios lies more than 3% from 1. Each result was verified against the project's "
    "expectations or, "
    "where it has none, against the first result.";

constexpr std::string_view tuningMethod =
    " In tuning, a configuration that is 30% slower than the best after two passes gets no more. "
    "The fastest "
    "few then take turns, and the winner must also pass a bounds check.";

constexpr std::string_view rooflineMethod =
    "Operations and bytes are counted on the device, from the source before optimisation. How many "
    "of those "
    "bytes reach memory is not known: the kernel lies between the point for all accesses and that "
    "for each "
    "byte once. The roofs are the best rates that Kiln's own kernels reached on this device.";

std::string tableHtml(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                      bool headed) {
    std::string html = "<table>\n";
    for (const std::vector<std::string>& row : rows) {
        html += "<tr>";
        for (std::size_t column = 0; column < row.size(); ++column)
            html += fmt::format("<{0}{1}>{2}</{0}>", headed && &row == rows.data() ? "th" : "td",
                                alignment[column] == '>' ? " class=\"number\"" : "",
                                escapeMarkup(row[column]));
        html += "</tr>\n";
    }
    return html + "</table>\n";
}

std::string factsHtml(const std::vector<DeviceFact>& facts) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(facts.size());
    for (const DeviceFact& fact : facts)
        rows.push_back({fact.label, fact.value, fact.meaning});
    return tableHtml(rows, "<<<", false);
}

struct ReportPage {
    std::string title;
    std::vector<std::string> conclusions;
    std::vector<Chart> charts;
    std::string results;
    std::vector<Device> devices;
    std::string method;
};

std::string pageHtml(const ReportPage& page, const RunRecord& run) {
    std::string html = fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta "
        "charset=\"utf-8\">\n<title>{0}</title>\n<style>{1}</style>\n"
        "<h1>{0}</h1>\n<p>Measured by Kiln on {2:%Y-%m-%d %H:%M} UTC.</p>\n",
        page.title, pageStyle, fmt::gmtime(std::chrono::system_clock::to_time_t(run.time)));
    for (const std::string& sentence : page.conclusions)
        html += fmt::format("<p><strong>{}</strong></p>\n", escapeMarkup(sentence));
    for (const Chart& chart : page.charts) {
        const auto rows = static_cast<double>(chart.y.categories.size());
        html += draw(chart,
                     {.height = rows > 0 ? std::min(110 + 40 * rows, 600.0) : ChartStyle().height})
                    .svg;
    }
    std::vector<std::vector<std::string>> devices{
        {"Device", "Compute units", "Platform", "Version", "Driver"}};
    for (const Device& device : page.devices)
        devices.push_back({device.name, std::to_string(device.computeUnits), device.platform,
                           device.textOf("CL_DEVICE_VERSION"), device.textOf("CL_DRIVER_VERSION")});
    html += fmt::format("<h2>Results</h2>\n{}<h2>Devices</h2>\n{}<h2>Method</h2>\n<p>{}</"
                        "p>\n<h2>Set-up</h2>\n<pre>{}</pre>\n<h2>Source</h2>\n",
                        page.results, tableHtml(devices, "<><<<", true), escapeMarkup(page.method),
                        escapeMarkup(run.setup));
    for (const auto& [name, text] : run.files)
        html += fmt::format("<h3>{}</h3>\n<pre>{}</pre>\n", escapeMarkup(name), escapeMarkup(text));
    return html + "</html>\n";
}

} // namespace

std::string htmlOf(const Study& study, const RunRecord& run) {
    const bool tuning = study.kind == Study::Kind::Tuning;
    const ResultTable table = tableOf(study);
    return pageHtml(
        {tuning ? "Tuning" : "Comparison", conclusionsOf(study), chartsOf(study),
         tableHtml(table.rows, table.alignment, true), study.devices,
         fmt::format("{}{} The caches were {}.", samplingMethod, tuning ? tuningMethod : "",
                     study.caches == Caches::Cold ? "emptied before each pass" : "warm")},
        run);
}

std::string htmlOf(const Explanation& explanation, const RunRecord& run) {
    return pageHtml({"Where the time goes",
                     conclusionsOf(explanation),
                     {rooflineOf(explanation)},
                     factsHtml(factsOf(explanation)) + "<h3>What the device can do</h3>\n" +
                         factsHtml(summarize(explanation.profile)),
                     {explanation.device},
                     std::string(rooflineMethod)},
                    run);
}

} // namespace kiln
