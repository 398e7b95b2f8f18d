#pragma once

#include <QProxyStyle>

namespace kiln {

/// Fusion, drawn flat. A style sheet would do the same, but makes every new widget slow to create.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    /// Set on a button that is the main thing to press.
    static constexpr const char* primaryProperty = "primary";

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                            QPainter* painter, const QWidget* widget) const override;
    [[nodiscard]] int pixelMetric(PixelMetric metric, const QStyleOption* option,
                                  const QWidget* widget) const override;
    [[nodiscard]] int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                                QStyleHintReturn* data) const override;
    [[nodiscard]] QSize sizeFromContents(ContentsType type, const QStyleOption* option,
                                         const QSize& size, const QWidget* widget) const override;
};

} // namespace kiln
