#include "plan/program.h"

#include "data/text.h"

#include <algorithm>
#include <optional>
#include <regex>

namespace kiln {
namespace {

/// `std::regex` recurses once per character, so it sees no more of a line than this.
constexpr std::size_t longestLine = 1000;
constexpr std::size_t mostDiagnostics = 200;

struct Entry {
    std::string severity;
    std::string file;
    std::string line;
    std::string column;
    std::string message;
};

std::optional<Entry> parseEntry(const std::string& line) {
    // PoCL: "error: FILE:3:7 <Spelling=FILE:1:9>: text". Others: "FILE:3:7: error: text".
    static const std::regex severityFirst(
        R"((error|warning): (.*?):(\d{1,9}):(\d{1,9})(?: <Spelling=.*?>)?: (.*))");
    static const std::regex placeFirst(
        R"((.*?):(\d{1,9}):(\d{1,9}): (?:fatal )?(error|warning): (.*))");
    static const std::regex noPlace(
        R"((?:ptxas )?(?:fatal )?([Ee]rror|[Ww]arning)(?:\(s\) while linking)? *: *(.+))");
    std::smatch match;
    if (std::regex_match(line, match, severityFirst))
        return Entry{match[1], match[2], match[3], match[4], match[5]};
    if (std::regex_match(line, match, placeFirst))
        return Entry{match[4], match[1], match[2], match[3], match[5]};
    if (std::regex_match(line, match, noPlace))
        return Entry{.severity = lowerCase(match[1].str()), .message = match[2]};
    if (line.starts_with("Cannot find symbol") || line.starts_with("Invalid build option"))
        return Entry{.severity = "error", .message = line};
    return std::nullopt;
}

} // namespace

Diagnostics parseBuildLog(std::string_view log, const ProgramSource& source) {
    // PoCL renames the built-ins: max becomes _cl_max.
    static const std::regex renamed(R"(\b_cl_)");
    Diagnostics diagnostics;
    for (const std::string& line : split(log, "\r\n")) {
        const auto entry = parseEntry(std::string(trimmed(line).substr(0, longestLine)));
        if (!entry)
            continue;
        Diagnostic diagnostic{.severity =
                                  entry->severity == "error" ? Severity::Error : Severity::Warning,
                              .code = Code::Compiler,
                              .message = std::regex_replace(entry->message, renamed, "")};
        // The program is one text, so a place in a header lies in the driver's own.
        if (!entry->line.empty() && !entry->file.ends_with(".h")) {
            source.locate(static_cast<std::uint32_t>(std::stoul(entry->line)),
                          static_cast<std::uint32_t>(std::stoul(entry->column)), diagnostic);
        }
        if (std::ranges::find(diagnostics, diagnostic) == diagnostics.end())
            diagnostics.push_back(std::move(diagnostic));
        if (diagnostics.size() == mostDiagnostics)
            break;
    }
    return diagnostics;
}

} // namespace kiln
