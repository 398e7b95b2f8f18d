#include "data/numbers.h"

#include "data/text.h"
#include "data/units.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <memory>
#include <ostream>

namespace kiln {
namespace {

using Cells = std::vector<std::string_view>;

/// A space stands for any run of spaces and tabs. Separators inside quotes do not count.
void splitInto(Cells& cells, std::string_view line, char separator) {
    cells.clear();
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
}

Cells cellsOf(std::string_view line, char separator) {
    Cells cells;
    splitInto(cells, line, separator);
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

/// Stands at one of the rows that hold anything, or past the last. A copy goes on from there.
class Rows {
public:
    Rows(std::string_view text, char separator) : m_rest(text), m_separator(separator) { next(); }

    explicit operator bool() const { return !m_cells.empty(); }
    [[nodiscard]] std::uint32_t line() const { return m_line; }
    /// Without a comment.
    [[nodiscard]] std::span<const std::string_view> cells() const { return m_cells; }
    [[nodiscard]] std::size_t emptyOnTheLeft() const {
        return std::ranges::find_if_not(m_cells, &std::string_view::empty) - m_cells.begin();
    }

    void next() {
        for (m_cells.clear(); m_cells.empty() && !m_rest.empty(); ++m_line) {
            const std::size_t end =
                std::ranges::find_if(m_rest,
                                     [](char letter) { return letter == '\n' || letter == '\r'; }) -
                m_rest.begin();
            splitInto(m_cells, withoutComment(m_rest.substr(0, end)), m_separator);
            m_rest.remove_prefix(
                std::min(m_rest.size(), end + (m_rest.substr(end).starts_with("\r\n") ? 2 : 1)));
        }
    }

private:
    std::string_view m_rest;
    char m_separator;
    std::uint32_t m_line = 0;
    Cells m_cells;
};

std::size_t widthOfLastRow(std::string_view text, char separator) {
    while (!text.empty()) {
        const std::size_t start = text.find_last_of("\r\n") + 1;
        if (const Rows last(text.substr(start), separator); last)
            return last.cells().size();
        text = text.substr(0, std::max<std::size_t>(start, 1) - 1);
    }
    return 0;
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
    if (const auto plain = decimalMark == '.' ? parseNumber(cell) : std::nullopt)
        return plain;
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

/// A title or a header. A row with a typo is neither: it has numbers and the data's width.
bool isHeading(const Rows& row, std::size_t width) {
    const std::string_view first = row.cells()[row.emptyOnTheLeft()];
    const bool mistyped = width == 1 && first.find_first_of("#0123456789") == 0 &&
                          first.find(' ') == std::string_view::npos;
    return !isNumber(first) && !mistyped &&
           (row.cells().size() != width || std::ranges::none_of(row.cells(), isNumber));
}

/// How many columns on the left are empty in every row.
std::size_t marginOf(Rows rows) {
    std::size_t margin = rows.emptyOnTheLeft();
    for (; rows && margin > 0; rows.next())
        margin = std::min(margin, rows.emptyOnTheLeft());
    return margin;
}

std::string placeAt(std::uint32_t line, std::size_t cell) {
    return fmt::format("line {}, column {}", line, cell + 1);
}

/// The first cell that does not read both ways decides; 1,234 does.
Result<char> decimalMarkOf(Rows rows, bool reals) {
    std::string doubtful;
    for (; rows; rows.next()) {
        for (const std::string_view& cell : rows.cells()) {
            if (std::ranges::none_of(cell, [](char each) { return each == '.' || each == ','; }))
                continue;
            if (!parseCell(cell, ','))
                return '.';
            if (!parseCell(cell, '.'))
                return ',';
            if (reals && doubtful.empty() && cell.find(',') != std::string_view::npos)
                doubtful = fmt::format("`{}` at {}", cell,
                                       placeAt(rows.line(), &cell - rows.cells().data()));
        }
    }
    if (!doubtful.empty())
        return failure(fmt::format("the comma in {} may be a decimal mark or may group thousands. "
                                   "Save the file with decimal points and no grouping",
                                   doubtful));
    return '.';
}

struct Table {
    struct Start {
        std::uint32_t valuesBefore = 0;
        std::uint32_t line = 0;
    };

    std::deque<Number> values;
    std::deque<Start> rows;
    std::size_t margin = 0;

    Result<void> add(const Rows& row, char decimalMark) {
        rows.push_back({static_cast<std::uint32_t>(values.size()), row.line()});
        for (const std::string_view cell : row.cells().subspan(margin)) {
            constexpr std::size_t longestQuote = 40;
            const auto value = parseCell(cell, decimalMark);
            if (!value)
                return failure(placeOf(values.size()) +
                               (cell.empty() ? " is empty"
                                             : fmt::format(" holds `{}`, which is not a number",
                                                           cell.substr(0, longestQuote))));
            values.push_back(*value);
        }
        return {};
    }

    [[nodiscard]] std::string placeOf(std::uint64_t index) const {
        const Start start =
            *std::prev(std::ranges::upper_bound(rows, index, {}, &Start::valuesBefore));
        return placeAt(start.line, margin + index - start.valuesBefore);
    }
};

Result<Numbers> parse(std::string_view text, char separator, bool reals) {
    Rows rows(text, separator);
    const std::uint32_t top = rows.line();
    for (const std::size_t width = widthOfLastRow(text, separator); rows && isHeading(rows, width);)
        rows.next();
    if (!rows)
        return failure("it holds no numbers");
    const auto mark = decimalMarkOf(rows, reals);
    if (!mark)
        return failure(mark.error());

    const auto table = std::make_shared<Table>(Table{.margin = marginOf(rows)});
    const std::uint32_t first = rows.line();
    const std::size_t width = rows.cells().size() - table->margin;
    Numbers numbers{.decimal = true};
    if (first != top)
        numbers.countHint = fmt::format(". The numbers start on line {}, below a heading", first);
    bool ragged = false;
    while (rows) {
        if (const auto added = table->add(rows, *mark); !added)
            return failure(added.error());
        const std::size_t count = rows.cells().size() - table->margin;
        rows.next();
        if (count != width && !std::exchange(ragged, true)) {
            // Typed numbers may wrap anywhere, and a list may end in a short row.
            const std::string uneven =
                fmt::format("line {} has {} where line {} has {}", table->rows.back().line,
                            counted(count, "number"), first, width);
            if (separator != ' ' && (rows || count > width))
                return failure(uneven);
            numbers.countHint = "; " + uneven;
        }
    }
    numbers.shape = ragged || width == 1 || table->rows.size() == 1
                        ? Shape{table->values.size()}
                        : Shape{table->rows.size(), width};
    numbers.at = [table](std::uint64_t index) { return table->values[index]; };
    numbers.placeOf = [table](std::uint64_t index) { return table->placeOf(index); };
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
