#include "plan/program.h"

#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

// A report is a heading, and then lines that begin with a tab.
namespace kiln {
namespace {

struct OclgrindReport {
    std::string heading;
    /// "(3,0,0)", and the place in the program, for each work-item that it names.
    std::vector<std::string> items;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> places;
};

std::uint32_t numberAfter(std::string_view line, std::string_view label) {
    std::uint32_t number = 0;
    if (const std::size_t at = line.find(label); at != std::string_view::npos)
        std::from_chars(line.data() + at + label.size(), line.data() + line.size(), number);
    return number;
}

std::vector<OclgrindReport> reportsIn(std::string_view log) {
    constexpr std::string_view entity = " Global";
    std::vector<OclgrindReport> reports;
    for (const std::string& line : split(log, "\n")) {
        if (line.front() != '\t')
            reports.push_back({line.substr(0, line.find(" address 0x"))});
        else if (reports.empty())
            continue;
        else if (line.starts_with("\tAt line "))
            reports.back().places.emplace_back(numberAfter(line, "line "),
                                               numberAfter(line, "column "));
        else if (const std::size_t at = line.find(entity);
                 at != std::string::npos && line.find(" Local(") != std::string::npos)
            reports.back().items.push_back(
                line.substr(at + entity.size(), line.find(')') + 1 - at - entity.size()));
    }
    return reports;
}

Code codeOfHeading(const std::string& heading) {
    constexpr auto words =
        std::to_array<std::pair<std::string_view, Code>>({{"data race", Code::Race},
                                                          {"nitialized", Code::Uninitialized},
                                                          {"divergence", Code::DivergentBarrier},
                                                          {"Invalid ", Code::OutOfBounds},
                                                          {"exceeds", Code::OutOfBounds}});
    for (const auto& [word, code] : words) {
        if (heading.find(word) != std::string::npos)
            return code;
    }
    return Code::Driver;
}

} // namespace

Diagnostics parseOclgrindLog(std::string_view log, const ProgramSource& source) {
    Diagnostics found;
    std::vector<std::uint64_t> repeats;
    std::map<std::tuple<Code, std::uint32_t, std::string>, std::size_t> known;
    for (OclgrindReport& report : reportsIn(log)) {
        const Code code = codeOfHeading(report.heading);
        report.places.resize(std::max<std::size_t>(report.places.size(), 1));
        for (std::size_t index = 0; index < report.places.size(); ++index) {
            const auto [line, column] = report.places[index];
            const auto [entry, isNew] = known.try_emplace(
                {code, line, code == Code::Driver ? report.heading : ""}, found.size());
            if (isNew) {
                Diagnostic& diagnostic = found.emplace_back(
                    Diagnostic{Severity::Error, code,
                               fmt::format("Oclgrind: {}{}", report.heading,
                                           index < report.items.size()
                                               ? ", by work-item " + report.items[index]
                                               : "")});
                source.locate(line, column, diagnostic);
                repeats.push_back(0);
            }
            repeats[entry->second] += index == 0 || report.places.front().first != line ? 1 : 0;
        }
    }
    for (std::size_t index = 0; index < found.size(); ++index)
        found[index].message += fmt::format("; {}.", counted(repeats[index], "report"));
    return found;
}

} // namespace kiln
