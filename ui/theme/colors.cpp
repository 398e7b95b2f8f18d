#include "theme/colors.h"

#include <QApplication>

#include <algorithm>

namespace kiln {
namespace {

QRgb onScale(std::span<const QRgb> stops, double value) {
    const double position = std::clamp(value, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const auto index = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    const double share = position - static_cast<double>(index);
    const auto mix = [&](int (*channel)(QRgb)) {
        return qRound(channel(stops[index]) * (1 - share) + channel(stops[index + 1]) * share);
    };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

} // namespace

const Colors& lightColors() {
    static const Colors light{.window = 0xF1F2F5,
                              .panel = 0xFFFFFF,
                              .field = 0xFFFFFF,
                              .hover = 0xE4E6EB,
                              .border = 0xD5D8DF,
                              .text = 0x1E222A,
                              .dim = 0x626A78,
                              .accent = 0xC2490F,
                              .onAccent = 0xFFFFFF,
                              .selection = 0xD6E4FA,
                              .good = 0x13753F,
                              .bad = 0xC0262D,
                              .warning = 0x8F6000,
                              .note = 0x1F63B8,
                              .keyword = 0x7A35B8,
                              .qualifier = 0xB8430B,
                              .type = 0x0B6E86,
                              .function = 0x1D56C2,
                              .number = 0x96560A,
                              .string = 0x237A36,
                              .comment = 0x69727F,
                              .preprocessor = 0xA3307A,
                              .currentLine = 0xF5F7FA,
                              .kernel = 0xE69F00,
                              .write = 0x0072B2,
                              .read = 0x009E73,
                              .copy = 0xCC79A7,
                              .fill = 0x56B4E9,
                              .map = 0xD55E00,
                              .host = 0x8A93A3,
                              .build = 0x7A6BB5};
    return light;
}

const Colors& darkColors() {
    static const Colors dark{.window = 0x23262D,
                             .panel = 0x191B20,
                             .field = 0x202329,
                             .hover = 0x32363F,
                             .border = 0x383D47,
                             .text = 0xDDE0E6,
                             .dim = 0x979FAD,
                             .accent = 0xF28A4B,
                             .onAccent = 0x1A1208,
                             .selection = 0x2C4468,
                             .good = 0x5FCB8A,
                             .bad = 0xFF8080,
                             .warning = 0xE8B84D,
                             .note = 0x7DB4F7,
                             .keyword = 0xC79BF2,
                             .qualifier = 0xF59B63,
                             .type = 0x5CC8DB,
                             .function = 0x82B1FF,
                             .number = 0xE6C07B,
                             .string = 0x96D08A,
                             .comment = 0x87909F,
                             .preprocessor = 0xEE8FC6,
                             .currentLine = 0x21242B,
                             .kernel = 0xE69F00,
                             .write = 0x3D9BDB,
                             .read = 0x1FB58C,
                             .copy = 0xCC79A7,
                             .fill = 0x9BD3F2,
                             .map = 0xE8722A,
                             .host = 0x79818F,
                             .build = 0x9688D1};
    return dark;
}

const Colors& colors() {
    return QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ? darkColors()
                                                                                : lightColors();
}

QColor Colors::of(EventKind kind) const {
    return std::array{kernel, write, read, copy, fill, map}.at(static_cast<std::size_t>(kind));
}

QColor Colors::of(HostActivity activity) const {
    if (activity == HostActivity::Build)
        return build;
    return activity == HostActivity::Wait
               ? blend(host, panel, 0.3F)
               : blend(host, panel, activity == HostActivity::Enqueue ? 1 : 0.6F);
}

QColor Colors::of(Severity severity) const {
    return std::array{bad, warning, note}.at(static_cast<std::size_t>(severity));
}

QPalette Colors::palette() const {
    QPalette made(text, window, panel, border, border, text, text, panel, window);
    made.setColor(QPalette::AlternateBase, currentLine);
    made.setColor(QPalette::Highlight, selection);
    made.setColor(QPalette::HighlightedText, text);
    made.setColor(QPalette::PlaceholderText, dim);
    made.setColor(QPalette::ToolTipBase, panel);
    made.setColor(QPalette::ToolTipText, text);
    made.setColor(QPalette::Link, note);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        made.setColor(QPalette::Disabled, role, blend(dim, window, 0.65F));
    return made;
}

QColor blend(const QColor& color, const QColor& ground, float share) {
    const auto mix = [share](float own, float other) { return own * share + other * (1 - share); };
    return QColor::fromRgbF(mix(color.redF(), ground.redF()), mix(color.greenF(), ground.greenF()),
                            mix(color.blueF(), ground.blueF()));
}

QColor inkOn(const QColor& ground) {
    return 0.3 * ground.red() + 0.59 * ground.green() + 0.11 * ground.blue() > 125
               ? QColor(0x14161A)
               : QColor(Qt::white);
}

QRgb heatColor(double value) {
    constexpr auto stops =
        std::to_array<QRgb>({0x140B34, 0x4A1570, 0x8A226A, 0xC73E4C, 0xF06F20, 0xF9B233, 0xFBF5A6});
    return onScale(stops, value);
}

QRgb divergingColor(double value) {
    constexpr auto stops = std::to_array<QRgb>({0x0A4F8A, 0x56A4D9, 0xF2F2F2, 0xF0A04B, 0xA83C00});
    return onScale(stops, value);
}

double typeScale() {
    const QVariant scale = qApp->property("typeScale");
    return scale.isValid() ? scale.toDouble() : 1;
}

void setTypeScale(double scale) {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * scale / typeScale());
    qApp->setProperty("typeScale", scale);
    QApplication::setFont(font);
}

// None of these has ligatures: a learner must see `<=` as the two characters to type.
QFont codeFont() {
    QFont font({"Hack", "DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont smallFont() {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * 0.88);
    return font;
}

QFont strongFont() {
    QFont font = QApplication::font();
    font.setWeight(QFont::DemiBold);
    return font;
}

} // namespace kiln
