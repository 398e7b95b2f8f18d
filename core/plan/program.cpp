#include "plan/program.h"

#include <algorithm>

namespace kiln {

void ProgramSource::append(std::string_view lines, Location origin, FieldPath field) {
    if (lines.empty())
        return;
    stretches.push_back({lineCount + 1, std::move(origin), std::move(field)});
    const std::size_t start = text.size();
    // Line ends become LF, so that every driver counts lines as the editor does.
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (lines[at] != '\r')
            text += lines[at];
        else if (!lines.substr(at).starts_with("\r\n"))
            text += '\n';
    }
    if (!text.ends_with('\n'))
        text += '\n';
    lineCount +=
        static_cast<std::uint32_t>(std::ranges::count(std::string_view(text).substr(start), '\n'));
}

void ProgramSource::locate(std::uint32_t line, std::uint32_t column, Diagnostic& diagnostic) const {
    const auto after = std::ranges::upper_bound(stretches, line, {}, &SourceStretch::firstLine);
    if (after == stretches.begin())
        return;
    const SourceStretch& stretch = *std::prev(after);
    diagnostic.field = stretch.field;
    diagnostic.location = stretch.origin;
    if (stretch.origin.line != 0) {
        diagnostic.location.line += line - stretch.firstLine;
        diagnostic.location.column = column;
    }
}

} // namespace kiln
