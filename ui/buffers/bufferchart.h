#pragma once

#include "buffers/bufferview.h"
#include "workflow/background.h"

#include <QChartView>

class QLineSeries;
class QAreaSeries;
class QValueAxis;

namespace kiln {

/// One component of a buffer as a line over its index, or as a histogram. Where a pixel stands for
/// many elements, the line is a band from their least to their greatest, so no spike is lost.
class BufferChart : public QChartView, public BufferView {
public:
    enum class Mode : std::uint8_t { Line, Histogram };

    BufferChart(Mode mode, Readout readout);

    void view(const Viewing& viewing) override;
    void goTo(std::uint64_t element) override;

protected:
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void applyTheme();
    /// Shows `count` elements from `first` on, as far as the buffer has them.
    void showRange(double first, double count);
    void plotEnvelope(const EnvelopeQuery& query, const std::vector<Range>& envelope);
    void plotHistogram(const Histogram& histogram);
    void setAxes(Range x, Range y);
    /// From 0 at the plot's left edge to 1 at its right.
    [[nodiscard]] double shareAt(QPointF position) const;

    Mode m_mode;
    Readout m_readout;
    Viewing m_viewing;
    QLineSeries* m_upper;
    QLineSeries* m_lower;
    QAreaSeries* m_area;
    QValueAxis* m_x;
    QValueAxis* m_y;
    double m_first = 0;
    double m_count = 0;
    double m_grabbed = 0;
    /// What the cursor reads for each bin.
    std::function<QString(std::size_t)> m_describe;
    std::size_t m_bins = 0;
    QueryLine m_line;
};

} // namespace kiln
