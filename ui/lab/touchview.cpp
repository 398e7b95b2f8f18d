#include "lab/touchview.h"

#include "common/widgets.h"

#include <QPainter>

#include <bit>
#include <cmath>

namespace kiln {
namespace {

constexpr std::uint64_t longestSideShown = 1024;

/// The elements on show: so many columns and rows of an array whose rows have `pitch` elements.
struct Excerpt {
    std::uint64_t pitch = 1;
    std::uint64_t left = 0;
    std::uint64_t top = 0;
    std::uint64_t columns = 1;
    std::uint64_t rows = 1;
};

/// A small array is shown whole, and of a large one what the group touches. A flat one is wrapped.
Excerpt excerptOf(const TouchedArray& array) {
    std::vector<std::uint64_t> all = array.group.read;
    std::ranges::copy(array.group.written, std::back_inserter(all));
    const auto [first, last] = std::ranges::minmax(all);
    const std::uint64_t elements = std::max(volumeOf(array.shape), last + 1);
    const bool flat = array.shape.size() < 2;
    const std::uint64_t span = elements <= longestSideShown ? elements : last - first + 1;
    const std::uint64_t pitch =
        flat ? std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(2.0 * static_cast<double>(span))))
             : array.shape.back();
    Excerpt excerpt{pitch, 0, 0, pitch, (elements + pitch - 1) / pitch};
    if (flat ? span < elements : excerpt.rows > longestSideShown) {
        excerpt.top = first / pitch;
        excerpt.rows = last / pitch - excerpt.top + 1;
    }
    if (!flat && pitch > longestSideShown) {
        const auto [leftmost, rightmost] =
            std::ranges::minmax(all, {}, [&](std::uint64_t element) { return element % pitch; });
        excerpt.left = leftmost % pitch;
        excerpt.columns = rightmost % pitch - excerpt.left + 1;
    }
    return excerpt;
}

void paintElements(QPainter& painter, const TouchedArray& array, const QRectF& room) {
    const Colors& theme = colors();
    const Excerpt excerpt = excerptOf(array);
    const QSizeF cells(static_cast<double>(excerpt.columns), static_cast<double>(excerpt.rows));
    const double side =
        std::min({room.width() / cells.width(), room.height() / cells.height(), 18.0});
    const QSizeF cell(std::max(side, 24 / cells.width()), std::max(side, 12 / cells.height()));
    const QRectF whole(room.topLeft(),
                       QSizeF(cell.width() * cells.width(), cell.height() * cells.height()));
    painter.fillRect(whole, blend(theme.dim, theme.panel, 0.12F));
    const auto light = [&](const std::vector<std::uint64_t>& elements, const QColor& color,
                           double least) {
        const double gap = side >= 5 ? 1 : 0;
        for (const std::uint64_t element : elements) {
            const std::uint64_t row = element / excerpt.pitch - excerpt.top;
            painter.fillRect(
                QRectF(whole.left() + static_cast<double>(element % excerpt.pitch - excerpt.left) *
                                          cell.width(),
                       whole.top() + static_cast<double>(row) * cell.height(),
                       std::max(cell.width() - gap, least), std::max(cell.height() - gap, least)),
                color);
        }
    };
    light(array.group.read, blend(theme.write, theme.panel, 0.3F), 1);
    light(array.group.written, blend(theme.accent, theme.panel, 0.3F), 1);
    light(array.own.read, theme.write, 3);
    light(array.own.written, theme.accent, 3);
}

} // namespace

TouchView::TouchView() {
    setAccessibleName(tr("Elements touched"));
    setMinimumWidth(120);
}

void TouchView::present(std::vector<TouchedArray> arrays) {
    m_arrays = std::move(arrays);
    QStringList lines;
    for (const TouchedArray& array : m_arrays)
        lines.append(qs(array.title + ": " + array.summary));
    setAccessibleDescription(lines.join('\n'));
    setToolTip(plainTip(lines.join('\n')));
    update();
}

void TouchView::paintEvent(QPaintEvent* /*event*/) {
    constexpr int narrowest = 110;
    constexpr double gap = 12;
    if (m_arrays.empty())
        return;
    QPainter painter(this);
    const int count = static_cast<int>(m_arrays.size());
    const int across = std::clamp(width() / narrowest, 1, count);
    const int down = (count + across - 1) / across;
    const QSizeF each((width() - gap) / across, (height() - 8.0) / down);
    const int line = fontMetrics().height();
    for (int index = 0; index < count; ++index) {
        const int row = index / across;
        const QRectF room(gap + index % across * each.width(), 6 + row * each.height(),
                          each.width() - gap, each.height() - 4);
        const TouchedArray& array = m_arrays[index];
        painter.setPen(colors().text);
        painter.setFont(strongFont());
        painter.drawText(room, painter.fontMetrics().elidedText(qs(array.title), Qt::ElideRight,
                                                                qRound(room.width())));
        painter.setPen(colors().dim);
        painter.setFont(smallFont());
        const int words = (room.height() > 6 * line ? (room.width() > 12 * line ? 2 : 3) : 1) *
                          painter.fontMetrics().lineSpacing();
        painter.drawText(QRectF(room.left(), room.top() + line, room.width(), words),
                         Qt::TextWordWrap, qs(array.summary).replace("][", "]\u2060["));
        paintElements(painter, array, room.adjusted(0, line + words + 4, 0, 0));
    }
}

} // namespace kiln
