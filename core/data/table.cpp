#include "data/numbers.h"

#include "data/text.h"
#include "data/units.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <ostream>

namespace kiln {
namespace {

using Cells = std::vector<std::string_view>;

struct Row {
    std::size_t line = 0;
    std::size_t firstColumn = 0;
    Cells cells;
};

/// A space stands for any run of spaces and tabs. Separators inside quotes do not count.
Cells cellsOf(std::string_view line, char separator) {
    Cells cells;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= line.size(); ++at) {
        if (at < line.size() && line[at] == '"')
            quoted = !quoted;
        if (at < line.size() &&
            (quoted || (line[at] != separator && (separator != ' ' || line[at] != '\t'))))
            continue;
        std::string_view cell = trimmed(line.substr(start, at - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        if (!cell.empty() || separator != ' ')
            cells.push_back(cell);
        start = at + 1;
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

/// A comment starts at `#`, unless that opens a spreadsheet's error value in some language, such as
/// `#DIV/0!`, `#NAME?` or `#N/A`.
std::string_view withoutComment(std::string_view line) {
    const std::size_t mark = line.find('#');
    if (mark == std::string_view::npos)
        return line;
    const std::string_view word = line.substr(mark, line.find_first_of(" \t,;|\"", mark) - mark);
    const bool capitals =
        word.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
    const bool error =
        capitals && (word.find_first_of("!?/") != std::string_view::npos || word == "#NV");
    return error ? line : line.substr(0, mark);
}

/// The rows that hold anything, without comments and without empty columns on the left.
std::vector<Row> rowsOf(std::string_view text, char separator) {
    std::vector<Row> rows;
    for (std::size_t line = 1; !text.empty(); ++line) {
        const std::size_t end = std::min(text.size(), text.find_first_of("\r\n"));
        if (Cells cells = cellsOf(withoutComment(text.substr(0, end)), separator); !cells.empty())
            rows.push_back({line, 0, std::move(cells)});
        text.remove_prefix(
            std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    }
    return rows;
}

/// Whether `digits` is like 1,234,567 with `mark` between the groups.
bool isGrouped(std::string_view digits, char mark) {
    if (digits.starts_with('-') || digits.starts_with('+'))
        digits.remove_prefix(1);
    if (digits.size() < 5 || digits.size() % 4 == 0 || digits.front() == '0')
        return false;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        if ((digits.size() - at) % 4 == 0 ? digits[at] != mark
                                          : (digits[at] < '0' || digits[at] > '9'))
            return false;
    }
    return true;
}

std::optional<Number> parseCell(std::string_view cell, char decimalMark) {
    std::string text(cell);
    if (!std::ranges::all_of(text, [](char letter) { return letter > 0; })) {
        boost::replace_all(text, "\u2212", "-");
        boost::replace_all(text, "\u00A0", " ");
        boost::replace_all(text, "\u202F", " ");
        text = std::string(trimmed(text));
    }
    for (const char mark : {decimalMark == '.' ? ',' : '.', ' ', '\''}) {
        if (isGrouped(std::string_view(text).substr(0, text.find(decimalMark)), mark))
            std::erase(text, mark);
    }
    if (decimalMark == ',' && text.find('.') != std::string::npos)
        return std::nullopt;
    std::ranges::replace(text, ',', decimalMark == ',' ? '.' : ',');
    return parseNumber(text);
}

bool isNumber(std::string_view cell) {
    return parseCell(cell, '.') || parseCell(cell, ',');
}

/// Drops a title and a header. A row with a typo is no heading: it has numbers and the data's
/// width.
std::size_t dropHeadings(std::vector<Row>& rows) {
    const std::size_t width = rows.empty() ? 0 : rows.back().cells.size();
    const auto data = std::ranges::find_if_not(rows, [&](const Row& row) {
        const std::string_view first =
            *std::ranges::find_if_not(row.cells, &std::string_view::empty);
        const bool mistyped = width == 1 && first.find_first_of("#0123456789") == 0 &&
                              first.find(' ') == std::string_view::npos;
        return !isNumber(first) && !mistyped &&
               (row.cells.size() != width || std::ranges::none_of(row.cells, isNumber));
    });
    const auto dropped = static_cast<std::size_t>(data - rows.begin());
    rows.erase(rows.begin(), data);
    while (!rows.empty() &&
           std::ranges::all_of(rows, [](const Row& row) { return row.cells.front().empty(); })) {
        for (Row& row : rows) {
            row.cells.erase(row.cells.begin());
            ++row.firstColumn;
        }
    }
    return dropped;
}

std::string placeIn(const Row& row, std::size_t cell) {
    return fmt::format("line {}, column {}", row.line, row.firstColumn + cell + 1);
}

/// The first cell that reads one way only decides; 1,234 by itself reads both ways.
Result<char> decimalMarkOf(const std::vector<Row>& rows, bool reals) {
    std::string doubtful;
    for (const Row& row : rows) {
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            const std::string_view cell = row.cells[index];
            if (cell.find_first_of(".,") == std::string_view::npos)
                continue;
            const bool withPoint = parseCell(cell, '.').has_value();
            if (withPoint != parseCell(cell, ',').has_value())
                return withPoint ? '.' : ',';
            if (withPoint && reals && doubtful.empty() && cell.find(',') != std::string_view::npos)
                doubtful = fmt::format("`{}` at {}", cell, placeIn(row, index));
        }
    }
    if (!doubtful.empty())
        return failure(fmt::format("the comma in {} may be a decimal mark or may group thousands. "
                                   "Save the file with decimal points and no grouping",
                                   doubtful));
    return '.';
}

struct Table {
    std::vector<Number> values;
    /// Without their cells, and with the number of values before each.
    std::vector<std::pair<std::uint64_t, Row>> rows;
};

Result<Numbers> parse(std::string_view text, char separator, bool reals) {
    std::vector<Row> rows = rowsOf(text, separator);
    const std::size_t headings = dropHeadings(rows);
    if (rows.empty())
        return failure("it holds no numbers");
    const auto mark = decimalMarkOf(rows, reals);
    if (!mark)
        return failure(mark.error());

    const auto table = std::make_shared<Table>();
    const std::size_t width = rows.front().cells.size();
    Numbers numbers{.shape = {rows.size(), width}, .decimal = true};
    if (headings > 0)
        numbers.countHint =
            fmt::format(". The numbers start on line {}, below a heading", rows.front().line);
    bool ragged = false;
    for (const Row& row : rows) {
        table->rows.emplace_back(table->values.size(), Row{row.line, row.firstColumn});
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            constexpr std::size_t longestQuote = 40;
            const std::string_view cell = row.cells[index];
            const auto value = parseCell(cell, *mark);
            if (!value)
                return failure(placeIn(row, index) +
                               (cell.empty() ? " is empty"
                                             : fmt::format(" holds `{}`, which is not a number",
                                                           cell.substr(0, longestQuote))));
            table->values.push_back(*value);
        }
        if (row.cells.size() != width && !std::exchange(ragged, true)) {
            // Typed numbers may wrap anywhere, and a list may end in a short row.
            const std::string uneven =
                fmt::format("line {} has {} where line {} has {}", row.line,
                            counted(row.cells.size(), "number"), rows.front().line, width);
            if (separator != ' ' && (&row != &rows.back() || row.cells.size() > width))
                return failure(uneven);
            numbers.countHint = "; " + uneven;
        }
    }
    if (ragged || width == 1 || rows.size() == 1)
        numbers.shape = {table->values.size()};
    numbers.at = [table](std::uint64_t index) { return table->values[index]; };
    numbers.placeOf = [table](std::uint64_t index) {
        const auto& [before, row] = *std::prev(std::ranges::upper_bound(
            table->rows, index, {}, &std::pair<std::uint64_t, Row>::first));
        return placeIn(row, index - before);
    };
    return numbers;
}

/// The first of the usual separators that the last row of numbers has outside quotes.
char separatorOf(std::string_view text) {
    const std::size_t digit = text.find_last_of("0123456789");
    const std::size_t start = text.find_last_of("\r\n", digit) + 1;
    std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    line = withoutComment(line);
    for (const char separator : {';', '|', '\t', ','}) {
        if (cellsOf(line, separator) != cellsOf(line, '\n') &&
            (separator != '\t' || cellsOf(line, '\t').size() > 1))
            return separator;
    }
    return ' ';
}

} // namespace

Result<Numbers> readTable(std::string_view text, std::optional<std::uint64_t> wanted, bool reals) {
    if (text.starts_with(byteOrderMark))
        text.remove_prefix(byteOrderMark.size());
    if (text.find('\0') != std::string_view::npos)
        return failure("it is not UTF-8 text. Save it as CSV in UTF-8");
    const char separator = separatorOf(text);
    Result<Numbers> numbers = parse(text, separator, reals);
    const auto fits = [&](const Result<Numbers>& read) {
        return read && (!wanted || volumeOf(read->shape) == *wanted);
    };
    if (separator == ' ' || separator == ';' || separator == '|' || (wanted && fits(numbers)))
        return numbers;

    // Tabs may only align typed numbers, and commas may be decimal marks: "1,5 2,5", or "1,5"
    // alone.
    Result<Numbers> spaced = parse(text, ' ', reals);
    if (!fits(spaced) || (separator == ',' && !reals))
        return numbers;
    if (fits(numbers) && volumeOf(numbers->shape) != volumeOf(spaced->shape))
        return failure("its commas may be decimal marks or may separate columns. Give the buffer a "
                       "shape, which tells them apart");
    return fits(numbers) ? numbers : spaced;
}

void writeTable(std::ostream& stream, const DataType& type, const Shape& shape, ByteView elements,
                char separator) {
    const std::vector<Component> components = type.components();
    const std::uint64_t perRow = shape.size() > 1 && components.size() == 1 ? shape.back() : 1;
    if (components.size() > 1) {
        for (const Component& component : components)
            stream << component.name << (&component == &components.back() ? '\n' : separator);
    }
    for (std::uint64_t element = 0; element < elements.size() / type.size; ++element) {
        for (const Component& component : components) {
            const bool endsRow = &component == &components.back() && (element + 1) % perRow == 0;
            stream << formatScalar(component.scalar,
                                   elements.subspan(element * type.size + component.offset))
                   << (endsRow ? '\n' : separator);
        }
    }
}

} // namespace kiln
