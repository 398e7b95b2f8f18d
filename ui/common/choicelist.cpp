#include "common/choicelist.h"

#include <QHeaderView>
#include <QPainter>

namespace kiln {

Overlay::Overlay(QWidget& window) : QWidget(&window) {
    setAttribute(Qt::WA_NoMousePropagation);
    hide();
}

void Overlay::showAt(const QRect& anchor, QSize size, bool above) {
    const QSize room = parentWidget()->size();
    size = size.boundedTo(room);
    const bool over =
        above ? anchor.top() >= size.height() : anchor.bottom() + size.height() > room.height();
    setGeometry({{std::clamp(anchor.left(), 0, room.width() - size.width()),
                  std::max(0, over ? anchor.top() - size.height() : anchor.bottom() + 1)},
                 size});
    show();
    raise();
}

void Overlay::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(blend(colors().dim, colors().panel, 0.6F));
    painter.setBrush(colors().panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
}

ChoiceList::ChoiceList(const QString& name) {
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setColumnCount(2);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void ChoiceList::setRows(const std::vector<Row>& rows) {
    constexpr int gap = 24;
    constexpr int widest = 420;
    clear();
    int width = 0;
    for (const Row& row : rows) {
        (new QTreeWidgetItem(this, {row.text, row.detail}))->setForeground(1, colors().dim);
        width = std::max(width, fontMetrics().horizontalAdvance(row.text));
    }
    header()->resizeSection(0, std::min(width + gap, widest));
    setCurrentItem(topLevelItem(0));
}

bool ChoiceList::steer(int key) {
    constexpr int page = 8;
    const std::map<int, int> steps{
        {Qt::Key_Up, -1}, {Qt::Key_Down, 1}, {Qt::Key_PageUp, -page}, {Qt::Key_PageDown, page}};
    if (steps.contains(key) && topLevelItemCount() > 0)
        setCurrentItem(
            topLevelItem(std::clamp(currentRow() + steps.at(key), 0, topLevelItemCount() - 1)));
    return steps.contains(key);
}

int ChoiceList::heightFor(int mostRows) const {
    return std::min(mostRows, topLevelItemCount()) * std::max(0, sizeHintForRow(0));
}

} // namespace kiln
