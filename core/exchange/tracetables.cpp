#include "exchange/tracetables.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

double shareOf(Nanoseconds part, Nanoseconds whole) {
    return whole.count() > 0
               ? static_cast<double>(part.count()) / static_cast<double>(whole.count())
               : 0;
}

std::string sparkOf(const Tally& tally) {
    constexpr std::array heights{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const std::uint64_t most = std::ranges::max(tally.spread);
    std::string spark;
    for (const std::uint64_t count : tally.spread)
        spark +=
            tally.count > 1 ? heights.at((count * (heights.size() - 1) + most - 1) / most) : "";
    return spark;
}

std::string changeOf(Nanoseconds time, Nanoseconds other) {
    const double ratio = shareOf(time, other);
    return ratio == 0   ? ""
           : ratio >= 2 ? fmt::format("{:.{}f}×", ratio, ratio < 10 ? 1 : 0)
                        : fmt::format("{:+}%", std::lround(100 * (ratio - 1)));
}

} // namespace

ResultTable tableOf(const TraceSummary& summary) {
    ResultTable table{.rows = {{"What", "Count", "Total", "Share", "Median", "Shortest",
                                "Distribution", "Longest", "Rate"}},
                      .alignment = "<>>>>><>>"};
    for (const Tally& tally : summary.tallies)
        table.rows.push_back({tally.title, formatCount(tally.count), formatDuration(tally.total),
                              fmt::format("{:.1f}%", 100 * shareOf(tally.total, summary.length)),
                              formatDuration(tally.median), formatDuration(tally.shortest),
                              sparkOf(tally), formatDuration(tally.longest),
                              tally.kind && tally.kind != EventKind::Map && tally.bytes > 0 &&
                                      tally.total.count() > 0
                                  ? formatRate(tally.bytes, tally.total)
                                  : ""});
    return table;
}

ResultTable comparisonOf(const TraceSummary& summary, const TraceSummary& other) {
    std::map<std::string, std::pair<Tally, Tally>> byTitle;
    for (const Tally& tally : summary.tallies)
        byTitle[tally.title].first = tally;
    for (const Tally& tally : other.tallies)
        byTitle[tally.title].second = tally;
    std::vector<std::pair<std::string, std::pair<Tally, Tally>>> pairs(byTitle.begin(),
                                                                       byTitle.end());
    std::ranges::stable_sort(pairs, std::greater(), [](const auto& each) {
        return std::chrono::abs(each.second.first.total - each.second.second.total);
    });
    ResultTable table{
        .rows = {{"What", "Count", "Other's", "Median", "Other's median", "Change", "Total",
                  "Other's total", "Change"},
                 {"the whole trace", "", "", "", "", "", formatDuration(summary.length),
                  formatDuration(other.length), changeOf(summary.length, other.length)}},
        .alignment = "<>>>>>>>>"};
    for (const auto& [title, both] : pairs) {
        const auto& [own, theirs] = both;
        const auto timeOf = [](const Tally& tally, Nanoseconds time) {
            return tally.count > 0 ? formatDuration(time) : "";
        };
        table.rows.push_back({title, formatCount(own.count), formatCount(theirs.count),
                              timeOf(own, own.median), timeOf(theirs, theirs.median),
                              changeOf(own.median, theirs.median), timeOf(own, own.total),
                              timeOf(theirs, theirs.total), changeOf(own.total, theirs.total)});
    }
    return table;
}

std::vector<TraceRemark> remarksOn(const TraceSummary& summary) {
    std::vector<TraceRemark> remarks;
    std::ranges::transform(
        summary.findings, std::back_inserter(remarks),
        [](const TraceFinding& finding) { return TraceRemark{finding.text, finding.where, true}; });
    for (const DeviceUse& use : summary.devices) {
        remarks.push_back(
            {fmt::format("{} is busy for {}: {:.0f}% of the trace, and {:.0f}% from its first "
                         "command to its last. {}",
                         use.name, formatDuration(use.busy),
                         100 * shareOf(use.busy, summary.length),
                         100 * shareOf(use.busy, use.active.length()),
                         use.overlap.count() == 0 ? "No commands overlap."
                                                  : fmt::format("Commands overlap for {}.",
                                                                formatDuration(use.overlap))),
             use.active});
        for (const Stretch& gap : use.gaps)
            remarks.push_back({fmt::format("It is idle for {}, from {} on.",
                                           formatDuration(gap.length()), formatDuration(gap.start)),
                               gap});
    }
    return remarks;
}

std::string jsonOf(const TraceSummary& summary) {
    nlohmann::json json{{"length_ns", summary.length.count()}};
    for (const char* list : {"tallies", "use", "findings"})
        json[list] = nlohmann::json::array();
    for (const Tally& tally : summary.tallies)
        json["tallies"].push_back({{"name", tally.name},
                                   {"kind", tally.kind ? nameOf(*tally.kind) : "call"},
                                   {"count", tally.count},
                                   {"bytes", tally.bytes},
                                   {"total_ns", tally.total.count()},
                                   {"median_ns", tally.median.count()},
                                   {"shortest_ns", tally.shortest.count()},
                                   {"longest_ns", tally.longest.count()}});
    for (const DeviceUse& use : summary.devices) {
        auto gaps = nlohmann::json::array();
        for (const Stretch& gap : use.gaps)
            gaps.push_back({{"start_ns", gap.start.count()}, {"end_ns", gap.end.count()}});
        json["use"].push_back({{"device", use.name},
                               {"busy_ns", use.busy.count()},
                               {"active_ns", use.active.length().count()},
                               {"overlap_ns", use.overlap.count()},
                               {"gaps", gaps}});
    }
    for (const TraceFinding& finding : summary.findings)
        json["findings"].push_back({{"code", nameOf(finding.kind)}, {"message", finding.text}});
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace kiln
