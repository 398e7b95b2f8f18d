#include "studies/chartview.h"

#include "data/files.h"
#include "workflow/workspace.h"

#include <QBuffer>
#include <QFileDialog>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <ranges>

namespace kiln {
namespace {

/// At twice the size, as a chart for a slide needs.
std::string pictureOf(const std::string& svg) {
    QSvgRenderer renderer(QByteArray::fromStdString(svg));
    QImage image(renderer.defaultSize() * 2, QImage::Format_RGB32);
    QPainter painter(&image);
    renderer.render(&painter);
    painter.end();
    QBuffer bytes;
    image.save(&bytes, "png");
    return bytes.data().toStdString();
}

} // namespace

ChartView::ChartView() {
    setAccessibleName(tr("Chart"));
    setMinimumSize(300, 130);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ChartView::setChart(std::optional<Chart> chart) {
    m_chart = std::move(chart);
    setAccessibleDescription(m_chart ? qs(m_chart->title) : QString());
    m_drawing = {};
    update();
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    if (!m_chart)
        return;
    if (m_drawing.svg.empty()) {
        const auto plain = [](const QColor& color) { return color.rgb() & RGB_MASK; };
        const Colors& theme = colors();
        m_drawing = draw(*m_chart, {.text = plain(theme.text),
                                    .dim = plain(theme.dim),
                                    .bad = plain(theme.bad),
                                    .grid = plain(theme.border),
                                    .ground = plain(theme.panel),
                                    .font = font().family().toStdString(),
                                    .width = width() / typeScale(),
                                    .height = height() / typeScale()});
        m_renderer.load(QByteArray::fromStdString(m_drawing.svg));
    }
    QPainter painter(this);
    m_renderer.render(&painter, rect());
}

bool ChartView::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange)
        m_drawing = {};
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto tips = std::views::reverse(m_drawing.tips);
    const auto tip = std::ranges::find_if(tips, [&](const Drawing::Tip& each) {
        return QRectF(each.left, each.top, each.width, each.height)
            .contains(QPointF(help->pos()) / typeScale());
    });
    QToolTip::showText(help->globalPos(), tip != tips.end() ? plainTip(qs(tip->text)) : "", this);
    return true;
}

QString ChartView::exportAs(const QString& name, const QString& filters, const Contents& contents) {
    QFileDialog dialog(this, tr("Export"), name,
                       filters + tr("Chart as a picture (*.png);;Chart as a drawing (*.svg)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto follow = [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    follow(dialog.nameFilters().front());
    connect(&dialog, &QFileDialog::filterSelected, this, follow);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    const std::filesystem::path file = toPath(dialog.selectedFiles().front());
    const QString kind = toQString(file.extension()).toLower();
    const Result<std::string> bytes = m_chart && kind == ".png"   ? pictureOf(draw(*m_chart).svg)
                                      : m_chart && kind == ".svg" ? draw(*m_chart).svg
                                                                  : contents(file);
    const auto written =
        bytes.and_then([&](const std::string& text) { return writeFile(file, text); });
    return written ? tr("Wrote %1").arg(toQString(file))
                   : tr("Cannot write %1: %2.").arg(toQString(file), qs(written.error()));
}

} // namespace kiln
