#include "exchange/chart.h"

#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln {
namespace {

constexpr double fontSize = 12;
/// No font is at hand, so widths are estimated.
constexpr double letterWidth = 6.7;
constexpr double lineHeight = 18;
constexpr double rim = 12;
constexpr double thickestBand = 46;

double widthOf(std::string_view text) {
    return letterWidth * static_cast<double>(std::ranges::count_if(
                             text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

/// Cuts out the middle, as names differ at either end.
std::string fitted(std::string text, double width) {
    if (widthOf(text) <= width)
        return text;
    const auto isWhole = [&](std::size_t at) { return (text[at] & 0xC0) != 0x80; };
    auto front = static_cast<std::size_t>(width / letterWidth / 2);
    std::size_t back = text.size() - front;
    while (!isWhole(front))
        --front;
    while (!isWhole(back))
        ++back;
    return text.replace(front, back - front, "…");
}

/// An axis over the range of its values, and between two places on the page.
class Scale {
public:
    Scale(const ChartAxis& axis, std::vector<double> values) : m_axis(axis) {
        values.insert(values.end(), axis.ticks.begin(), axis.ticks.end());
        if (!axis.categories.empty() || values.empty()) {
            m_low = -0.5;
            m_high = static_cast<double>(std::max<std::size_t>(axis.categories.size(), 1)) - 0.5;
            return;
        }
        m_low = axis.logarithmic || !axis.ticks.empty() ? warped(std::ranges::min(values)) : 0;
        m_high = warped(std::ranges::max(values));
        const double slack = std::max(0.04 * (m_high - m_low), m_high == m_low ? 0.5 : 0);
        m_low -= m_low == 0 && !axis.logarithmic && axis.ticks.empty() ? 0 : slack;
        m_high += slack;
    }

    void span(double from, double to) { std::tie(m_from, m_to) = std::tie(from, to); }
    [[nodiscard]] double place(double value) const {
        return std::lerp(m_from, m_to, (warped(value) - m_low) / (m_high - m_low));
    }

    /// At most about `most` of them, each with its label.
    [[nodiscard]] std::vector<std::pair<double, std::string>> ticks(double most) const {
        std::vector<double> values = m_axis.ticks;
        for (std::size_t index = 0; index < m_axis.categories.size(); ++index)
            values.push_back(static_cast<double>(index));
        if (values.empty())
            values = m_axis.logarithmic && m_high - m_low > 0.7 ? decades(most) : steps(most);
        std::vector<std::pair<double, std::string>> labelled;
        const auto stride = static_cast<std::size_t>(
            std::ceil(static_cast<double>(values.size()) / std::max(1.0, most)));
        for (std::size_t index = 0; index < values.size(); index += stride)
            labelled.emplace_back(values[index], m_axis.categories.empty()
                                                     ? m_axis.format(values[index])
                                                     : m_axis.categories[index]);
        return labelled;
    }

private:
    [[nodiscard]] double warped(double value) const {
        return m_axis.logarithmic ? std::log10(std::max(value, 1e-9)) : value;
    }

    [[nodiscard]] std::vector<double> decades(double most) const {
        std::vector<double> values;
        for (auto power = static_cast<int>(std::floor(m_low)); power <= m_high; ++power) {
            for (const double factor : {1, 2, 5}) {
                const double value = factor * std::pow(10, power);
                if (warped(value) >= m_low && warped(value) <= m_high &&
                    (factor == 1 || 3 * (m_high - m_low) < std::max(most, 6.0)))
                    values.push_back(value);
            }
        }
        return values;
    }

    [[nodiscard]] std::vector<double> steps(double most) const {
        const double low = m_axis.logarithmic ? std::pow(10, m_low) : m_low;
        const double high = m_axis.logarithmic ? std::pow(10, m_high) : m_high;
        const double step = roundStep((high - low) / std::max(2.0, most - 1));
        std::vector<double> values;
        for (auto count = std::llround(std::ceil(low / step));
             static_cast<double>(count) * step <= high; ++count)
            values.push_back(static_cast<double>(count) * step);
        return values;
    }

    const ChartAxis& m_axis;
    double m_low = 0;
    double m_high = 1;
    double m_from = 0;
    double m_to = 1;
};

std::vector<double> coordinatesOf(const Chart& chart, double std::pair<double, double>::* part) {
    std::vector<double> values;
    for (const Mark& mark : chart.marks) {
        for (const auto& point : mark.points)
            values.push_back(point.*part);
    }
    return values;
}

class Pen {
public:
    Pen(const Chart& chart, const ChartStyle& style)
        : m_chart(chart),
          m_style(style),
          m_x(chart.x, coordinatesOf(chart, &std::pair<double, double>::first)),
          m_y(chart.y, coordinatesOf(chart, &std::pair<double, double>::second)) {}

    Drawing draw() {
        add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="{2}" font-size="{3}">)",
            m_style.width, m_style.height, escapeMarkup(m_style.font), fontSize);
        box(0, 0, m_style.width, m_style.height, m_style.ground);
        axes(heading());
        for (const Mark& each : m_chart.marks)
            mark(each);
        add("</svg>");
        return std::move(m_drawing);
    }

private:
    template <class... Parts>
    void add(fmt::format_string<Parts...> pattern, Parts&&... parts) {
        m_drawing.svg += fmt::format(pattern, std::forward<Parts>(parts)...) + "\n";
    }

    void box(double left, double top, double width, double height, std::uint32_t color,
             double opacity = 1) {
        add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#{:06x}" fill-opacity="{:.2f}"/>)",
            left, top, width, height, color, opacity);
    }

    void write(double x, double middle, std::string_view text, std::uint32_t color,
               const char* anchor = "start") {
        add(R"(<text x="{:.1f}" y="{:.1f}" fill="#{:06x}" text-anchor="{}">{}</text>)", x,
            middle + 0.35 * fontSize, color, anchor, escapeMarkup(text));
    }

    void line(const std::string& path, Mark::Shape shape, std::uint32_t color) {
        add(R"(<polyline points="{}" fill="none" stroke="#{:06x}" stroke-width="1.8"{}/>)", path,
            color,
            shape == Mark::Shape::DashedLine   ? R"( stroke-dasharray="5,4")"
            : shape == Mark::Shape::DottedLine ? R"( stroke-dasharray="1.5,3")"
                                               : "");
    }

    [[nodiscard]] std::uint32_t colorOf(Mark::Ink ink) const {
        const std::array others{m_style.text, m_style.dim, m_style.bad, m_style.series.front()};
        const auto number = static_cast<std::size_t>(ink);
        return number < m_style.series.size() ? m_style.series.at(number)
                                              : others.at(number - m_style.series.size());
    }

    /// The title and the legend. Gives the top of what is left.
    double heading() {
        double middle = rim + 2;
        write(rim, middle, fitted(m_chart.title, m_style.width - 2 * rim), m_style.dim);
        double left = rim + widthOf(m_chart.title) + 2 * rim;
        const auto name = [&](const std::string& text, double sampleWidth) {
            const double width = sampleWidth + widthOf(text) + 18;
            if (left + width > m_style.width) {
                left = rim;
                middle += lineHeight;
            }
            write(left + sampleWidth + 5, middle, text, m_style.text);
            return std::exchange(left, left + width);
        };
        for (const auto& [text, ink] : m_chart.legend) {
            const double place = name(text, 10);
            box(place, middle - 5, 10, 10, colorOf(ink));
        }
        for (const auto& [text, shape] : m_chart.strokes) {
            const double place = name(text, 23);
            line(fmt::format("{0:.1f},{2:.1f} {1:.1f},{2:.1f}", place, place + 23, middle), shape,
                 m_style.text);
        }
        return middle + lineHeight;
    }

    void axes(double top) {
        const bool bands = !m_chart.y.categories.empty();
        const double bottom =
            std::min(m_style.height - lineHeight * (m_chart.x.title.empty() ? 1 : 2) - 6,
                     bands ? top + thickestBand * static_cast<double>(m_chart.y.categories.size())
                           : INFINITY);
        const auto rows = m_y.ticks((bottom - top) / (bands ? 14 : 32));
        double left = 0;
        for (const auto& [value, label] : rows)
            left = std::clamp(widthOf(label), left, m_style.width * 0.4);
        const double labelRoom = left;
        left += rim + 8;
        double right = m_style.width - 2 * rim;
        // Bars are as long as the texts after them allow.
        m_x.span(0, 1);
        for (const Mark& each : m_chart.marks) {
            if (bands && each.shape == Mark::Shape::Text)
                right = std::min(
                    right, left + std::max(1.0, m_style.width - left - widthOf(each.text) - rim) /
                                      std::max(0.01, m_x.place(each.points.front().first)));
        }
        m_x.span(left, right);
        bands ? m_y.span(top, bottom) : m_y.span(bottom, top);
        for (const auto& [value, label] : rows) {
            if (!bands)
                box(left, m_y.place(value), right - left, 1, m_style.grid);
            write(left - 8, m_y.place(value), fitted(label, labelRoom),
                  bands ? m_style.text : m_style.dim, "end");
        }
        for (const auto& [value, label] :
             m_x.ticks((right - left) / (m_chart.x.categories.empty() ? 76 : 34))) {
            if (m_chart.x.categories.empty())
                box(m_x.place(value), top, 1, bottom - top, m_style.grid);
            write(m_x.place(value), bottom + 12, label, m_style.dim, "middle");
        }
        write((left + right) / 2, bottom + 11 + lineHeight, m_chart.x.title, m_style.dim, "middle");
    }

    void mark(const Mark& mark) {
        const double x = m_x.place(mark.points.front().first);
        const double y = m_y.place(mark.points.front().second);
        const std::uint32_t color = colorOf(mark.ink);
        const double width = m_x.place(mark.points.back().first) - x;
        const double height = m_y.place(mark.points.back().second) - y;
        std::string path;
        switch (mark.shape) {
        case Mark::Shape::Box:
            box(x, y, std::max(width, 1.0), height, color, mark.strength);
            return m_drawing.tips.push_back({x, y, std::max(width, 3.0), height, mark.text});
        case Mark::Shape::Dot:
            add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="#{:06x}" fill-opacity="{:.2f}"/>)",
                x, y, color, mark.strength);
            return m_drawing.tips.push_back({x - 6, y - 6, 12, 12, mark.text});
        case Mark::Shape::Cross:
            add(R"(<path d="M{:.1f},{:.1f} l8,8 m0,-8 l-8,8" stroke="#{:06x}" stroke-width="2"/>)",
                x - 4, y, color);
            return m_drawing.tips.push_back({x - 8, y - 4, 16, 16, mark.text});
        case Mark::Shape::Speck:
            return add(
                R"(<circle cx="{:.1f}" cy="{:.1f}" r="2" fill="#{:06x}" fill-opacity="0.45"/>)", x,
                y, color);
        case Mark::Shape::Text: {
            const bool fits = x + 8 + widthOf(mark.text) < m_style.width;
            return write(x + (fits ? 8 : -8), y, mark.text, color, fits ? "start" : "end");
        }
        case Mark::Shape::Caption:
            if (widthOf(mark.text) < m_x.place(1) - m_x.place(0) &&
                m_y.place(1) - m_y.place(0) > fontSize + 2)
                write(x, y, mark.text, mark.strength > 0.7 ? 0xFFFFFF : color, "middle");
            return;
        default:
            for (const auto& [across, up] : mark.points)
                path += fmt::format("{:.1f},{:.1f} ", m_x.place(across), m_y.place(up));
            return line(path, mark.shape, color);
        }
    }

    const Chart& m_chart;
    const ChartStyle& m_style;
    Scale m_x;
    Scale m_y;
    Drawing m_drawing;
};

} // namespace

Drawing draw(const Chart& chart, const ChartStyle& style) {
    return Pen(chart, style).draw();
}

std::string escapeMarkup(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("<>&\"'").find(letter) != std::string_view::npos)
            escaped += fmt::format("&#{};", static_cast<int>(letter));
        else if (static_cast<unsigned char>(letter) >= ' ' || letter == '\n' || letter == '\t')
            escaped += letter;
    }
    return escaped;
}

} // namespace kiln
