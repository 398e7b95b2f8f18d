#pragma once

#include "common/widgets.h"
#include "exchange/chart.h"

#include <QSvgRenderer>

#include <filesystem>

namespace kiln {

/// A chart in the theme's colours, laid out for the room that it has.
class ChartView : public QWidget {
public:
    ChartView();

    void setChart(std::optional<Chart> chart);
    [[nodiscard]] const std::optional<Chart>& chart() const { return m_chart; }

    /// Asks for a name and writes the file: this chart as `.png` or `.svg`, and anything else as
    /// `contents` gives it. It returns what to tell the user, if anything.
    using Contents = std::function<Result<std::string>(const std::filesystem::path&)>;
    [[nodiscard]] QString exportAs(const QString& name, const QString& filters,
                                   const Contents& contents);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    std::optional<Chart> m_chart;
    /// Empty when it is to be made anew.
    Drawing m_drawing;
    QSvgRenderer m_renderer;
};

} // namespace kiln
