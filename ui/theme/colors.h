#pragma once

#include "plan/event.h"

#include <QColor>
#include <QFont>
#include <QPalette>

// The one home of colours and fonts.
namespace kiln {

struct Colors {
    QColor window, panel, field, hover, border, text, dim, accent, onAccent, selection;
    QColor good, bad, warning, note;
    QColor keyword, qualifier, type, function, number, string, comment, preprocessor, currentLine;
    /// From the Okabe-Ito set, which stays apart under colour blindness.
    QColor kernel, write, read, copy, fill, map, host, build;

    [[nodiscard]] QColor of(EventKind kind) const;
    [[nodiscard]] QColor of(HostActivity activity) const;
    [[nodiscard]] QColor of(Severity severity) const;
    [[nodiscard]] QPalette palette() const;
};

[[nodiscard]] const Colors& lightColors();
[[nodiscard]] const Colors& darkColors();
/// Those that go with the application's palette.
[[nodiscard]] const Colors& colors();

/// `share` of `color`, and the rest of `ground`.
[[nodiscard]] QColor blend(const QColor& color, const QColor& ground, float share);
/// Black or white, whichever reads better on `ground`.
[[nodiscard]] QColor inkOn(const QColor& ground);

/// A colour for a value from 0 to 1. The first scale grows steadily lighter; the second is pale at
/// 0.5.
[[nodiscard]] QRgb heatColor(double value);
[[nodiscard]] QRgb divergingColor(double value);

/// How much larger than usual the application's type is, as it is in a presentation.
[[nodiscard]] double typeScale();
void setTypeScale(double scale);

[[nodiscard]] QFont codeFont();
[[nodiscard]] QFont smallFont();
[[nodiscard]] QFont strongFont();

} // namespace kiln
