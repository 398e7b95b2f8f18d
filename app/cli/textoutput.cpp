#include "findings.h"

#include "check/values.h"
#include "data/text.h"
#include "exchange/studyfiles.h"
#include "workflow/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace kiln::cli {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t mostEventsListed = 24;

std::size_t widthOf(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

/// `alignment` has a `<` or a `>` for each column.
void printTable(const std::vector<Row>& rows, std::string_view alignment,
                std::string_view indent = "") {
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows)
        std::ranges::transform(row, widths, widths.begin(),
                               [](const std::string& cell, std::size_t width) {
                                   return std::max(width, widthOf(cell));
                               });
    for (const Row& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - widthOf(row[column]), ' ');
            line +=
                (alignment[column] == '<' ? row[column] + padding : padding + row[column]) + "  ";
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

std::string shortPath(const std::filesystem::path& file) {
    const std::string relative = file.lexically_proximate(std::filesystem::current_path());
    return relative.starts_with("../..") ? file.string() : relative;
}

std::string placeOf(const Location& location) {
    if (location.file.empty())
        return "kiln-cli";
    return shortPath(location.file) +
           (location.line == 0 ? "" : fmt::format(":{}:{}", location.line, location.column));
}

void printFacts(const std::vector<DeviceFact>& facts) {
    std::vector<Row> rows;
    rows.reserve(facts.size());
    for (const DeviceFact& fact : facts)
        rows.push_back({fact.label, fact.value, fact.meaning});
    printTable(rows, "<<<", "  ");
}

void printStudy(const Study& study) {
    constexpr std::size_t mostRanked = 12;
    constexpr std::size_t longestCell = 48;
    ResultTable table = tableOf(study);
    if (study.kind == Study::Kind::Tuning)
        table.rows.resize(std::min(table.rows.size(), 1 + mostRanked));
    for (Row& row : table.rows) {
        for (std::string& cell : row)
            cell = cell.size() > longestCell && cell.find(": ") < longestCell
                       ? cell.substr(0, cell.find(": "))
                       : cell;
    }
    for (const Device& device : study.devices)
        fmt::print("Device: {}\n", device.name);
    fmt::print("\n");
    printTable(table.rows, table.alignment);
    // A comparison's failures are diagnostics. Of a search's, the first of each kind tells enough.
    std::set<Status> told{Status::Ok};
    for (const Measurement& result : study.results) {
        if (study.best && told.insert(result.status).second)
            fmt::print("\nWith {}: {}", study.settingsOf(result), result.reason);
    }
    fmt::print("\n{}\n", fmt::join(conclusionsOf(study), "\n"));
}

void printExplanation(const Explanation& explanation) {
    fmt::print("Device: {}\n", explanation.device.name);
    printFacts(summarize(explanation.profile));
    fmt::print("\nOne pass\n");
    printFacts(factsOf(explanation));
    fmt::print("\n{}\n", fmt::join(conclusionsOf(explanation), "\n"));
}

void printDevice(const Device& device, std::size_t index, bool everything) {
    fmt::print("{}Device {}: {} ({})\n", index == 0 ? "" : "\n", index, device.name,
               nameOf(device.type));
    printFacts(summarize(device));
    for (auto first = device.properties.begin(); everything && first != device.properties.end();) {
        fmt::print("\n  {}\n", first->group);
        for (const std::string group = first->group;
             first != device.properties.end() && first->group == group; ++first) {
            constexpr std::size_t longestLine = 56;
            const auto* items = std::get_if<std::vector<std::string>>(&first->value);
            const bool listed = items != nullptr && first->text.size() > longestLine;
            fmt::print("    {:38}{}\n", first->label,
                       listed ? fmt::format("{}", fmt::join(*items, fmt::format("\n{:42}", "")))
                              : first->text);
        }
    }
}

void printKernel(const Kernel& kernel) {
    fmt::print("kernel {}  ({})\n", kernel.name, placeOf(kernel.location));
    std::vector<Row> rows;
    for (const KernelArgument& argument : kernel.arguments) {
        constexpr std::array directions{"unused", "read", "written", "read and written"};
        rows.push_back({argument.declaration(), argument.name,
                        argument.takesBuffer() ? directions.at((argument.mayRead() ? 1 : 0) +
                                                               (argument.mayWrite() ? 2 : 0))
                                               : ""});
    }
    printTable(rows, "<<<", "  ");
}

void printEvents(const Timeline& timeline) {
    if (timeline.events.size() <= mostEventsListed) {
        std::vector<Row> rows{{"Command", "Name", "Queue", "Start", "Duration", "Size"}};
        for (const Event& event : timeline.events) {
            rows.push_back(
                {std::string(nameOf(event.what->kind)), event.what->name,
                 timeline.queues[event.what->queue],
                 formatDuration(event.times.start - timeline.events.front().times.queued),
                 formatDuration(event.times.duration()),
                 event.what->kind == EventKind::Kernel ? describe(event.what->shape)
                                                       : formatBytes(event.what->bytes)});
        }
        printTable(rows, "<<<>><");
        return;
    }
    std::map<std::pair<EventKind, std::string>, std::pair<std::uint64_t, Nanoseconds>> totals;
    for (const Event& event : timeline.events) {
        auto& [count, time] = totals[{event.what->kind, event.what->name}];
        ++count;
        time += event.times.duration();
    }
    std::vector<Row> rows{{"Command", "Name", "Count", "Total"}};
    for (const auto& [command, total] : totals)
        rows.push_back({std::string(nameOf(command.first)), command.second,
                        formatCount(total.first), formatDuration(total.second)});
    printTable(rows, "<<>>");
}

void printRun(const RunReport& report) {
    const std::string& printed = report.printed.text;
    fmt::print("{}{}", printed, printed.empty() ? "" : printed.ends_with('\n') ? "\n" : "\n\n");
    fmt::print("Device: {}\n", report.device);
    if (const Pass* pass = report.pass()) {
        const Plan& plan = report.setup->plan;
        if (!report.setup->guesses.empty())
            fmt::print("Set-up: guessed; `kiln-cli init` writes it out, with reasons\n");
        std::vector<Row> buffers{{"Buffer", "Type", "Shape", "Holds", "Expected"}};
        for (BufferId id = 0; id < plan.buffers.size(); ++id) {
            const Buffer& buffer = plan.buffers[id];
            const auto verdict = verdictOn(plan, *pass, id);
            buffers.push_back({buffer.name, buffer.type.name, formatExtent(buffer.shape),
                               describe(pass->buffers[id].summaries, buffer.type),
                               !verdict         ? ""
                               : verdict->right ? verdict->text
                                                : "wrong"});
        }
        fmt::print("\n");
        printTable(buffers, "<<<<<");
        fmt::print("\n");
        printEvents(pass->timeline);
        std::vector<Row> costs;
        for (const Cost& cost : costsOf(report))
            costs.push_back({cost.label, cost.value, cost.detail});
        fmt::print("\n");
        printTable(costs, "<<<");
        fmt::print("\n");
    }
    fmt::print("{}\n", headline(report));
}

void printCounts(const check::Checked& checked) {
    std::vector<Row> rows{
        {"Line", "Loads", "Stores", "Global", "Local", "Float ops", "Integer ops"}};
    const auto add = [&](std::string label, const check::Counts& counts) {
        const auto cell = [](std::uint64_t number, auto format) {
            return number == 0 ? "" : format(number);
        };
        rows.push_back({std::move(label), cell(counts.loads, formatCount),
                        cell(counts.stores, formatCount), cell(counts.globalBytes, formatBytes),
                        cell(counts.localBytes, formatBytes),
                        cell(counts.floatOperations, formatCount),
                        cell(counts.integerOperations, formatCount)});
    };
    for (const auto& [line, counts] : checked.counts)
        add(fmt::format("{}:{}", shortPath(line.file), line.line), counts);
    add("All", checked.total());
    fmt::print("\n");
    printTable(rows, "<>>>>>>");
    fmt::print("\n");
}

void printCheck(const CheckReport& report, bool withCounts) {
    fmt::print("Device: {}\n", report.device);
    if (report.checked) {
        std::vector<std::string_view> codes(report.sought.size());
        std::ranges::transform(report.sought, codes.begin(),
                               [](Code code) { return nameOf(code); });
        fmt::print("Looked for: {}\n", fmt::join(codes, ", "));
        if (withCounts)
            printCounts(*report.checked);
    }
    fmt::print("{}\n", headline(report));
}

void printWarps(const check::Recording& recording, const check::WarpModel& model) {
    fmt::print("Group {} of {}\nModel: {}\n\n", check::formatId(recording.group()),
               recording.launch().kernel, model.describe());
    std::vector<Row> rows{{"Line", "Code", "Does", "Times", "For each warp"}};
    for (const check::WarpSite& site : check::warpSitesOf(recording, model))
        rows.push_back({std::to_string(site.line.line), site.code, site.action(),
                        formatCount(site.visits.size()), site.verdict()});
    printTable(rows, "><<><");
}

void printSteps(const check::Debugger& debugger) {
    const check::Recording& recording = debugger.recording();
    fmt::print("Work-item {} of group {}, in launch {} ({})\n\n",
               check::formatId(recording.workItem(debugger.item()).id),
               check::formatId(recording.group()), recording.launch().number,
               recording.launch().kernel);
    std::vector<Row> rows{{"Line", "Code", "Effects"}};
    for (const check::Step& step : check::listSteps(recording, debugger.item()))
        rows.push_back({std::to_string(step.line.line),
                        std::string(2 * (step.depth - 1), ' ') + step.code,
                        fmt::format("{}", fmt::join(step.effects, " · "))});
    printTable(rows, "><<");
}

void printReview(const Ported& review) {
    std::uint32_t number = 0;
    auto remark = review.remarks.begin();
    for (const std::string& line : split(review.text, "\n")) {
        if (line.starts_with('-') || line.starts_with('+'))
            fmt::print("{}\n", line);
        for (++number; remark != review.remarks.end() && remark->location.line <= number; ++remark)
            fmt::print("{}",
                       remark->severity == Severity::Note ? "    ^ " + remark->message + '\n' : "");
    }
}

void printListing(const Listing& listing) {
    fmt::print("{}. {}\n\n", listing.title, listing.note);
    std::vector<Row> rows;
    Location last;
    for (const Listing::Line& line : listing.lines) {
        const bool fresh = std::exchange(last, line.source) != line.source && line.source.line != 0;
        rows.push_back(
            {fresh ? fmt::format("{}:{}", std::filesystem::path(last.file).filename().string(),
                                 last.line)
                   : "",
             line.text});
    }
    printTable(rows, "<<");
}

void printTrace(TraceSummary summary, const std::optional<TraceSummary>& other) {
    constexpr std::size_t mostRows = 40;
    const std::size_t all = summary.tallies.size();
    std::array<std::size_t, 2> listed{};
    if (!other)
        std::erase_if(summary.tallies, [&](const Tally& tally) {
            return ++listed.at(tally.kind ? 0 : 1) > mostRows / 2;
        });
    ResultTable table = other ? comparisonOf(summary, *other) : tableOf(summary);
    const std::size_t more =
        (other ? table.rows.size() - 1 : all) - std::min(table.rows.size() - 1, mostRows);
    table.rows.resize(std::min(table.rows.size(), mostRows + 1));
    printTable(table.rows, table.alignment);
    fmt::print("{}\n",
               more > 0 ? fmt::format("and {} more, which --json lists\n", formatCount(more)) : "");
    for (const TraceRemark& remark : remarksOn(summary))
        fmt::print("{}\n", remark.text);
}

} // namespace

void printText(const Findings& findings) {
    for (std::size_t index = 0;
         index < findings.devices.size() && findings.deviceDetail != Findings::Detail::None;
         ++index)
        printDevice(findings.devices[index], index,
                    findings.deviceDetail == Findings::Detail::Everything);
    std::ranges::for_each(findings.kernels, printKernel);
    for (const RunReport& report : findings.runs) {
        fmt::print("{}", &report == findings.runs.data() ? "" : "\n");
        printRun(report);
    }
    for (const CheckReport& report : findings.checks)
        printCheck(report, findings.listsCounts);
    if (findings.study && !findings.study->results.empty())
        printStudy(*findings.study);
    if (findings.explanation)
        printExplanation(*findings.explanation);
    for (std::size_t index = 0; index < findings.profiles.size(); ++index) {
        fmt::print("Device: {}\n", findings.devices[index].name);
        printFacts(summarize(findings.profiles[index]));
    }
    if (findings.debugger)
        findings.model ? printWarps(findings.debugger->recording(), *findings.model)
                       : printSteps(*findings.debugger);
    if (!findings.marks.empty()) {
        printTable(tableOf(findings.marks), "<<<><");
        fmt::print("\n{} of {} passed\n",
                   std::ranges::count(findings.marks, Status::Ok, &Marked::status),
                   findings.marks.size());
    }
    if (findings.review)
        printReview(*findings.review);
    std::ranges::for_each(findings.listings, printListing);
    if (findings.trace)
        printTrace(*findings.trace, findings.otherTrace);
    for (const auto& file : findings.written)
        fmt::print(findings.exitStatus ? stderr : stdout, "Wrote {}\n",
                   shortPath(std::filesystem::absolute(file)));
    std::fflush(stdout);
    for (const Diagnostic& diagnostic : findings.diagnostics) {
        // A port's reasons stand in its diff.
        if (findings.review && diagnostic.severity == Severity::Note)
            continue;
        fmt::print(stderr, "{}: {}: {}\n", placeOf(diagnostic.location),
                   nameOf(diagnostic.severity), diagnostic.message);
        for (const Fix& fix : diagnostic.fixes)
            fmt::print(stderr, "    fix: {}\n", fix.title);
    }
}

} // namespace kiln::cli
