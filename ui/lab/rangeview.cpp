#include "lab/rangeview.h"

#include "common/widgets.h"

#include <QPainter>
#include <QWheelEvent>

#include <cmath>

namespace kiln {
namespace {

constexpr double largestCell = 64;
constexpr double rangeRim = 8;

} // namespace

RangeView::RangeView(std::function<void(std::uint64_t)> onPoint) : m_onPoint(std::move(onPoint)) {
    setAccessibleName(tr("Work-items"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 80);
}

void RangeView::present(const check::Launched& launch, std::shared_ptr<const check::Survey> survey,
                        std::uint64_t item) {
    const bool sameShape = std::exchange(m_launch, launch).shape == launch.shape;
    m_survey = std::move(survey);
    m_item = item;
    if (!sameShape)
        fit();
    update();
}

void RangeView::setProgress(std::optional<double> share) {
    m_progress = share;
    update();
}

void RangeView::fit() {
    if (m_launch.shape.global.empty())
        return;
    const QSizeF room = QSizeF(size()) - 2 * QSizeF(rangeRim, rangeRim);
    m_layout = {m_launch.shape, room.width() / room.height()};
    const QSizeF plane(static_cast<double>(m_layout.columns()),
                       static_cast<double>(m_layout.rows()));
    m_scale = m_fittingScale =
        std::min({room.width() / plane.width(), room.height() / plane.height(), largestCell});
    m_origin = {std::round((width() - m_scale * plane.width()) / 2),
                std::round((height() - m_scale * plane.height()) / 2)};
    update();
}

void RangeView::zoom(double factor) {
    zoomAt(placeOf(m_item).center(), factor);
}

void RangeView::zoomAt(QPointF place, double factor) {
    const double scale = std::clamp(m_scale * factor, m_fittingScale, largestCell);
    m_origin = place - (place - m_origin) * (scale / m_scale);
    m_scale = scale;
    scale == m_fittingScale ? fit() : pan({});
}

/// The range never leaves the middle of the view.
void RangeView::pan(QPointF distance) {
    const QPointF middle = QRectF(rect()).center();
    m_origin = {
        std::clamp(m_origin.x() + distance.x(),
                   middle.x() - m_scale * static_cast<double>(m_layout.columns()), middle.x()),
        std::clamp(m_origin.y() + distance.y(),
                   middle.y() - m_scale * static_cast<double>(m_layout.rows()), middle.y())};
    update();
}

QImage RangeView::cells() const {
    const Colors& theme = colors();
    QImage image(size(), QImage::Format_RGB32);
    image.fill(theme.panel);
    const auto cellAt = [this](int pixel, double origin, std::uint64_t count) {
        const double cell = (pixel + 0.5 - origin) / m_scale;
        return cell >= 0 && cell < static_cast<double>(count) ? static_cast<std::uint64_t>(cell)
                                                              : UINT64_MAX;
    };
    std::vector<std::pair<std::uint64_t, std::uint64_t>> columns;
    for (int x = 0; x < width(); ++x) {
        const std::uint64_t column = cellAt(x, m_origin.x(), m_layout.columns());
        columns.emplace_back(column, m_layout.groupOfColumn(column));
    }
    // Groups are chequered, unless they are too small to tell apart.
    const bool chequered =
        !m_launch.shape.local.empty() &&
        m_scale * static_cast<double>(std::min(m_layout.groupColumns(), m_layout.groupRows())) >= 2;
    const std::array tints{blend(theme.write, theme.panel, 0.24F).rgb(),
                           blend(theme.write, theme.panel, chequered ? 0.4F : 0.24F).rgb()};
    const QRgb idle = blend(theme.dim, theme.panel, 0.13F).rgb();
    std::array<QRgb, 256> turnColors{};
    for (std::size_t step = 0; step < turnColors.size(); ++step)
        turnColors.at(step) = heatColor(0.15 + 0.8 * static_cast<double>(step) / turnColors.size());
    const std::size_t turns = m_survey && m_progress ? m_survey->turns.size() : 0;
    const double begun = m_progress.value_or(0) * static_cast<double>(turns);
    const std::uint64_t items = volumeOf(m_launch.shape.global);
    const auto colorOf = [&](std::uint64_t group, std::uint64_t square) {
        if (turns == 0)
            return tints.at(square % 2);
        return m_survey->turns[group] < begun
                   ? turnColors.at(m_survey->turns[group] * turnColors.size() / turns)
                   : tints.front();
    };
    for (int y = 0; y < height(); ++y) {
        const std::uint64_t row = cellAt(y, m_origin.y(), m_layout.rows());
        if (row == UINT64_MAX)
            continue;
        const std::uint64_t firstGroup = m_layout.groupOfRow(row);
        const std::uint64_t band = row / m_layout.groupRows();
        auto* pixel = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < width(); ++x) {
            const auto [column, group] = columns[x];
            const std::uint64_t item = row * m_layout.columns() + column;
            if (column != UINT64_MAX && item < items)
                pixel[x] = m_survey && m_survey->isIdle(item)
                               ? idle
                               : colorOf(firstGroup + group, group + band);
        }
    }
    return image;
}

void RangeView::paintLines(QPainter& painter) const {
    const QRectF whole = transform().mapRect(QRectF(0, 0, static_cast<double>(m_layout.columns()),
                                                    static_cast<double>(m_layout.rows())));
    const QRectF seen = whole.intersected(rect());
    const auto grid = [&](QSizeF spacing, const QColor& color) {
        painter.setPen(color);
        for (auto line = std::llround((seen.left() - whole.left()) / spacing.width());
             whole.left() + static_cast<double>(line) * spacing.width() <= seen.right() + 0.5;
             ++line) {
            const int x = qRound(whole.left() + static_cast<double>(line) * spacing.width());
            painter.drawLine(x, qRound(seen.top()), x, qRound(seen.bottom()));
        }
        for (auto line = std::llround((seen.top() - whole.top()) / spacing.height());
             whole.top() + static_cast<double>(line) * spacing.height() <= seen.bottom() + 0.5;
             ++line) {
            const int y = qRound(whole.top() + static_cast<double>(line) * spacing.height());
            painter.drawLine(qRound(seen.left()), y, qRound(seen.right()), y);
        }
    };
    if (m_scale >= 5)
        grid({m_scale, m_scale}, colors().panel);
    if (const QSizeF group = transform().mapRect(m_layout.groupAround(0)).size();
        !m_launch.shape.local.empty() && std::min(group.width(), group.height()) >= 8)
        grid(group, colors().dim);
}

void RangeView::paintIds(QPainter& painter) const {
    painter.setFont(smallFont());
    painter.setPen(colors().text);
    const auto nameOf = [this](std::uint64_t item) {
        return qs(check::formatId(m_launch.itemAt(item).id)).mid(1).chopped(1).remove(' ');
    };
    if (m_progress ||
        painter.fontMetrics().horizontalAdvance(nameOf(volumeOf(m_launch.shape.global) - 1)) + 4 >
            m_scale)
        return;
    const QRectF seen = transform().inverted().mapRect(QRectF(rect()));
    for (int row = 0; row <= seen.height() + 1; ++row) {
        for (int column = 0; column <= seen.width() + 1; ++column) {
            if (const auto item = m_layout.itemAt(seen.topLeft() + QPointF(column, row)))
                painter.drawText(placeOf(*item), Qt::AlignCenter, nameOf(*item));
        }
    }
}

void RangeView::paintEvent(QPaintEvent* /*event*/) {
    if (m_launch.shape.global.empty())
        return;
    QPainter painter(this);
    painter.drawImage(0, 0, cells());
    paintLines(painter);
    painter.setPen(QPen(colors().accent, 2));
    painter.drawRect(transform().mapRect(m_layout.groupAround(m_item)));
    const double growth = std::max(0.0, (4 - m_scale) / 2);
    painter.fillRect(placeOf(m_item).adjusted(-growth, -growth, growth, growth),
                     blend(colors().accent, colors().panel, m_scale > 24 ? 0.45F : 1));
    paintIds(painter);
}

void RangeView::resizeEvent(QResizeEvent* /*event*/) {
    m_scale == m_fittingScale ? fit() : pan({});
}

void RangeView::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position(), std::pow(1.004, event->angleDelta().y()));
}

void RangeView::mousePressEvent(QMouseEvent* event) {
    m_dragged = event->position();
}

void RangeView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton)
        return pan(event->position() - std::exchange(m_dragged, event->position()));
    if (const auto item = m_layout.itemAt(transform().inverted().map(event->position()));
        item && item != m_item)
        m_onPoint(*item);
}

void RangeView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

void RangeView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> moves{{Qt::Key_Left, {-1, 0}},
                                       {Qt::Key_Right, {1, 0}},
                                       {Qt::Key_Up, {0, -1}},
                                       {Qt::Key_Down, {0, 1}}};
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal ||
        event->key() == Qt::Key_Minus)
        return zoom(event->key() == Qt::Key_Minus ? 0.5 : 2);
    if (!moves.contains(event->key()))
        return QWidget::keyPressEvent(event);
    const QSizeF stride =
        event->modifiers() == Qt::ShiftModifier ? m_layout.groupAround(0).size() : QSizeF(1, 1);
    const QPointF move = moves.at(event->key());
    if (const auto item =
            m_layout.itemAt(m_layout.cellOf(m_item).center() +
                            QPointF(move.x() * stride.width(), move.y() * stride.height()))) {
        if (!QRectF(rect()).contains(placeOf(*item)))
            pan(QRectF(rect()).center() - placeOf(*item).center());
        m_onPoint(*item);
    }
}

} // namespace kiln
