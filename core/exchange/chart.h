#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

// Charts are drawn once, as SVG, for the window, for files and for reports alike.
namespace kiln {

struct ChartAxis {
    std::string title;
    bool logarithmic = false;
    std::function<std::string(double)> format;
    /// If there are any, the axis has a band for each, centred on 0, 1 and so on; downwards for y.
    std::vector<std::string> categories;
    /// If there are any, the ticks.
    std::vector<double> ticks;
};

struct Mark {
    /// A box has two corners. Text stands after its point, and a caption is centred on it.
    enum class Shape : std::uint8_t {
        Box,
        Dot,
        Cross,
        Speck,
        Line,
        DashedLine,
        DottedLine,
        Text,
        Caption
    };
    /// Below `Text`, the series' colours. `Heat` is the first of those, as strong as `strength`.
    enum class Ink : std::uint8_t { Text = 6, Dim, Bad, Heat };

    Shape shape = Shape::Dot;
    std::vector<std::pair<double, double>> points;
    Ink ink = Ink::Text;
    /// What is written, or else told on hovering.
    std::string text;
    double strength = 1;

    [[nodiscard]] static Ink series(std::size_t number) {
        return static_cast<Ink>(number % static_cast<std::size_t>(Ink::Text));
    }
};

struct Chart {
    /// For a button, and for a file.
    std::string name;
    std::string title;
    ChartAxis x;
    ChartAxis y;
    std::vector<Mark> marks;
    std::vector<std::pair<std::string, Mark::Ink>> legend;
    /// What each kind of line stands for, where colours tell something else.
    std::vector<std::pair<std::string, Mark::Shape>> strokes;
};

/// As 0xRRGGBB. The series are from the Okabe-Ito set, which stays apart under colour blindness.
struct ChartStyle {
    std::array<std::uint32_t, 6> series{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00};
    std::uint32_t text = 0x1F2329;
    std::uint32_t dim = 0x646C7A;
    std::uint32_t bad = 0xC62828;
    std::uint32_t grid = 0xE3E6EB;
    std::uint32_t ground = 0xFFFFFF;
    std::string font = "Inter, sans-serif";
    double width = 760;
    double height = 380;
};

struct Drawing {
    struct Tip {
        double left = 0;
        double top = 0;
        double width = 0;
        double height = 0;
        std::string text;
    };

    std::string svg;
    std::vector<Tip> tips;
};

[[nodiscard]] Drawing draw(const Chart& chart, const ChartStyle& style = {});

/// Text that stays text in SVG and in HTML.
[[nodiscard]] std::string escapeMarkup(std::string_view text);

} // namespace kiln
