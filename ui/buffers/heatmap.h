#pragma once

#include "buffers/bufferview.h"
#include "workflow/background.h"

#include <QWidget>

namespace kiln {

/// A buffer as pixels: one component on a colour scale, or the components as a picture's channels.
/// The wheel zooms, dragging pans, and the value under the cursor is read out.
class HeatMap : public QWidget, public BufferView {
public:
    enum class Mode : std::uint8_t { Scale, Picture };

    HeatMap(Mode mode, Readout readout);

    /// How many channels a pixel of the buffer has; 0 if it is no picture.
    [[nodiscard]] static std::uint32_t channelsOf(const Buffer& buffer);

    void view(const Viewing& viewing) override;
    void goTo(std::uint64_t element) override;
    [[nodiscard]] std::optional<std::uint64_t> chosenElement() const override { return m_chosen; }
    [[nodiscard]] const QImage& image() const { return m_image; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QRectF canvas() const;
    [[nodiscard]] QPointF cellAt(QPointF position) const {
        return m_centre + (position - canvas().center()) / m_scale;
    }
    [[nodiscard]] QPointF positionOf(QPointF cell) const {
        return canvas().center() + (cell - m_centre) * m_scale;
    }
    [[nodiscard]] double fittingScale() const;
    void moveTo(QPointF centre, double scale);
    void zoomBy(double factor, QPointF anchor);
    void fetch();
    void colorSamples();
    void colorScale(std::span<QRgb> pixels);
    void colorPicture(std::span<QRgb> pixels) const;
    void paintScale(QPainter& painter) const;
    /// Gives the element there, if there is one.
    std::optional<std::uint64_t> readOut(QPointF position);

    Mode m_mode;
    Readout m_readout;
    std::optional<std::uint64_t> m_chosen;
    Viewing m_viewing;
    std::uint32_t m_channels = 1;
    /// The buffer in cells, the cell in the middle of the canvas, and pixels per cell.
    QSizeF m_cells{1, 1};
    QPointF m_centre;
    double m_scale = 1;
    bool m_fitted = true;
    QPointF m_grabbed;
    std::optional<QPointF> m_marked;

    Range m_range;
    Window m_window;
    std::vector<double> m_samples;
    QImage m_image;
    QueryLine m_rangeLine;
    QueryLine m_sampleLine;
};

} // namespace kiln
