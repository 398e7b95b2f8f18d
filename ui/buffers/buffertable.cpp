#include "buffers/buffertable.h"

#include "common/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace kiln {
namespace {

constexpr std::uint64_t longestScrollBar = 1 << 30;
constexpr int cellPadding = 8;

/// How many characters the numbers of a field need.
qsizetype lettersFor(Scalar scalar, const Summary& summary, bool hex) {
    const qsizetype unwritten = summary.unwritten > 0 ? 9 : 0;
    if (hex)
        return std::max(unwritten, 2 + 2 * static_cast<qsizetype>(sizeOf(scalar)));
    if (isReal(scalar) || summary.minimum.empty())
        return scalar == Scalar::Double ? 23 : 14;
    const qsizetype lowest = std::ssize(formatScalar(scalar, summary.minimum));
    const qsizetype highest = std::ssize(formatScalar(scalar, summary.maximum));
    return std::max({unwritten, lowest + 1, highest + 1});
}

} // namespace

BufferTable::BufferTable(Readout readout, std::function<void()> onOpen)
    : m_readout(std::move(readout)), m_onOpen(std::move(onOpen)) {
    setFrameShape(QFrame::NoFrame);
    setFont(codeFont());
    setAccessibleName(tr("Buffer contents"));
}

void BufferTable::view(const Viewing& viewing) {
    if (!viewing.hasSameLayout(m_viewing)) {
        m_corner = m_current = {};
        m_held = {};
        m_page = {};
    }
    m_viewing = viewing;
    const Buffer& buffer = viewing.buffer();
    m_components = buffer.type.components();
    m_poison = poisonOf(buffer.type);
    m_grid = m_components.size() == 1 && buffer.shape.size() > 1;
    m_aspects.clear();
    if (!m_grid && m_components.size() == 1) {

        m_aspects = buffer.written ? std::vector{Aspect::Before, Aspect::After}
                                   : std::vector{Aspect::After};
        if (viewing.report->setup->plan.elementExpectation(viewing.series.buffer))
            m_aspects.insert(m_aspects.end(), {Aspect::Expected, Aspect::Difference});
    }
    m_size = m_grid ? Cell{buffer.elements() / buffer.shape.back(), buffer.shape.back()}
                    : Cell{buffer.elements(), std::max(m_components.size(), m_aspects.size())};
    m_current.column = std::min(m_current.column, m_size.column - 1);
    m_asked = {};
    arrange();
}

void BufferTable::arrange() {
    if (!m_viewing.report)
        return;
    const Buffer& buffer = m_viewing.buffer();
    const auto& summaries = m_viewing.report->pass()->buffers[m_viewing.series.buffer].summaries;
    qsizetype letters = m_viewing.series.aspect == Aspect::After && m_aspects.empty() ? 2 : 11;
    for (std::size_t field = 0; field < summaries.size(); ++field)
        letters = std::max(letters, lettersFor(buffer.type.fields[field].type.scalar,
                                               summaries[field], m_viewing.hex));
    for (std::uint64_t column = m_grid ? m_size.column - 1 : 0; column < m_size.column; ++column)
        letters = std::max(letters, headerOf(column).size());
    const int letter = fontMetrics().horizontalAdvance('0');
    m_cell = {static_cast<int>(letters) * letter + 2 * cellPadding, fontMetrics().height() + 3};
    m_gutter =
        static_cast<int>(std::max<std::size_t>(
            4,
            (m_grid ? std::to_string(m_size.row) : buffer.nameOfElement(m_size.row - 1)).size())) *
            letter +
        2 * cellPadding;

    const Cell visible = visibleSize();
    const auto fit = [](QScrollBar* bar, std::uint64_t total, std::uint64_t shown,
                        std::uint64_t& corner, std::uint64_t& step) {
        const std::uint64_t range = total - std::min(total, shown);

        step = range / longestScrollBar + 1;
        corner = std::min(corner, range);
        bar->setPageStep(static_cast<int>(shown));
        bar->setRange(0, static_cast<int>((range + step - 1) / step));
        bar->setValue(static_cast<int>(corner / step));
    };
    const QScopedValueRollback arranging(m_arranging, true);
    fit(verticalScrollBar(), m_size.row, visible.row, m_corner.row, m_step.row);
    fit(horizontalScrollBar(), m_size.column, visible.column, m_corner.column, m_step.column);
    fetch();
}

BufferTable::Cell BufferTable::visibleSize() const {
    return {
        static_cast<std::uint64_t>(std::max(1, viewport()->height() / m_cell.height() - 1)),
        static_cast<std::uint64_t>(std::max(1, (viewport()->width() - m_gutter) / m_cell.width()))};
}

/// Asks for what is in view and a screen more on every side, so that scrolling finds it there.
void BufferTable::fetch() {
    const auto around = [](std::uint64_t corner, std::uint64_t shown, std::uint64_t total) {
        const std::uint64_t first =
            (corner / shown - std::min<std::uint64_t>(1, corner / shown)) * shown;
        return std::pair(first, std::min(4 * shown + 1, total - first));
    };
    const auto [top, rows] = around(m_corner.row, visibleSize().row, m_size.row);
    const auto [left, columns] = around(m_corner.column, visibleSize().column, m_size.column);
    const BufferId buffer = m_viewing.series.buffer;
    const PageQuery query =
        m_grid ? PageQuery{buffer, elementAt({top, left}), columns, rows, m_size.column}
               : PageQuery{buffer, top, rows};
    viewport()->update();
    if (std::exchange(m_asked, query) == query)
        return;
    m_line.ask(m_viewing.report->worker, query,
               [this, query, asked = m_viewing](const Outcome<Page>& page) {
                   if (!page || !asked.hasSameLayout(m_viewing) ||
                       page->after.size() != query.count * query.rows * asked.buffer().type.size)
                       return;
                   m_held = query;
                   m_page = *page;
                   describeCurrent();
                   viewport()->update();
               });
}

QString BufferTable::headerOf(std::uint64_t column) const {
    const std::array names{m_aspects.size() == 1 ? tr("Value") : tr("After"), tr("Before"),
                           tr("Expected"), tr("Difference")};
    if (m_grid)
        return QString::number(column);
    return m_aspects.empty() ? qs(m_components[column].name)
                             : names.at(static_cast<std::size_t>(m_aspects[column]));
}

BufferTable::Content BufferTable::contentOf(Cell cell) const {
    const bool byComponent = !m_grid && m_aspects.empty();
    return contentOf(elementAt(cell), byComponent ? static_cast<std::uint32_t>(cell.column) : 0,
                     m_aspects.empty() ? m_viewing.series.aspect : m_aspects[cell.column]);
}

BufferTable::Content BufferTable::contentOf(std::uint64_t element, std::uint32_t component,
                                            Aspect aspect) const {
    const std::uint64_t distance = element - m_held.first;
    const std::uint64_t row = m_held.rowLength == 0 ? 0 : distance / m_held.rowLength;
    const std::uint64_t column = distance - row * m_held.rowLength;
    if (element < m_held.first || row >= m_held.rows || column >= m_held.count)
        return {};
    const std::uint64_t position = row * m_held.count + column;
    const auto& [name, scalar, offset] = m_components[component];
    const auto numberIn = [&, size = sizeOf(scalar), start = position * m_poison.size() + offset](
                              const Bytes& all) { return ByteView(all).subspan(start, size); };
    const Bytes& reference = m_page.expected.empty() ? m_page.before : m_page.expected;
    const ByteView number = numberIn(aspect == Aspect::Before     ? m_page.before
                                     : aspect == Aspect::Expected ? reference
                                                                  : m_page.after);

    Content content{
        .wrong =
            m_viewing.atEnd && (aspect == Aspect::After || aspect == Aspect::Difference) &&
            std::ranges::binary_search(m_page.wrong, position * m_components.size() + component)};
    const auto& summaries = m_viewing.report->pass()->buffers[m_viewing.series.buffer].summaries;
    const bool mayBePoison =
        isReal(scalar) || aspect == Aspect::Before ||
        std::ranges::any_of(summaries, [](const Summary& each) { return each.unwritten > 0; });
    content.unwritten =
        m_viewing.buffer().startsPoisoned() && mayBePoison &&
        std::ranges::equal(number, ByteView(m_poison).subspan(offset, number.size()));
    if (content.unwritten)
        content.text = tr("unwritten");
    else if (aspect == Aspect::Difference)
        content.text = qs(
            formatDifference(loadNumber(scalar, number), loadNumber(scalar, numberIn(reference))));
    else
        content.text =
            qs(m_viewing.hex ? formatBits(scalar, number) : formatScalar(scalar, number));
    return content;
}

void BufferTable::paintEvent(QPaintEvent* /*event*/) {
    if (!m_viewing.report)
        return;
    const Colors& theme = colors();
    QPainter painter(viewport());
    const auto write = [&](const QRect& area, const QString& text, const QColor& ink) {
        painter.setPen(ink);
        painter.drawText(
            area.adjusted(2, 0, -cellPadding, 0), Qt::AlignVCenter | Qt::AlignRight,
            fontMetrics().elidedText(text, Qt::ElideRight, area.width() - cellPadding));
    };
    const Cell end{std::min(m_size.row, m_corner.row + visibleSize().row + 1),
                   std::min(m_size.column, m_corner.column + visibleSize().column + 1)};
    const auto xOf = [&](std::uint64_t column) {
        return m_gutter + static_cast<int>(column - m_corner.column) * m_cell.width();
    };
    for (std::uint64_t column = m_corner.column; column < end.column; ++column)
        write({{xOf(column), 0}, m_cell}, headerOf(column), theme.dim);
    for (std::uint64_t row = m_corner.row; row < end.row; ++row) {
        const int y = static_cast<int>(row - m_corner.row + 1) * m_cell.height();
        painter.fillRect(0, y, viewport()->width(), m_cell.height(),
                         row % 2 == 0 ? theme.currentLine : theme.panel);
        write({0, y, m_gutter, m_cell.height()},
              m_grid ? QString::number(row) : qs(m_viewing.buffer().nameOfElement(row)), theme.dim);
        for (std::uint64_t column = m_corner.column; column < end.column; ++column) {
            const QRect area({xOf(column), y}, m_cell);
            const Content content = contentOf({row, column});
            if (content.wrong)
                painter.fillRect(area, blend(theme.bad, theme.panel, 0.14F));
            write(area, content.text,
                  content.wrong       ? theme.bad
                  : content.unwritten ? theme.dim
                                      : theme.text);
            if (Cell{row, column} == m_current) {
                painter.setPen(hasFocus() ? theme.note : theme.border);
                painter.drawRect(area.adjusted(0, 0, -1, -1));
            }
        }
    }
    painter.fillRect(0, m_cell.height() - 1, viewport()->width(), 1, theme.border);
}

void BufferTable::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void BufferTable::scrollContentsBy(int /*dx*/, int /*dy*/) {
    if (m_arranging)
        return;
    m_corner = {std::min(verticalScrollBar()->value() * m_step.row, m_size.row - 1),
                std::min(horizontalScrollBar()->value() * m_step.column, m_size.column - 1)};
    fetch();
}

void BufferTable::goTo(std::uint64_t element) {
    const Cell cell = m_grid ? Cell{element / m_size.column, element % m_size.column}
                             : Cell{element, m_aspects.size() > 1 ? 1 : m_current.column};
    if (cell.row < m_corner.row || cell.row >= m_corner.row + visibleSize().row)
        m_corner.row = cell.row - std::min(cell.row, visibleSize().row / 2);
    moveTo(cell);
}

void BufferTable::moveTo(Cell cell) {
    m_current = {std::min(cell.row, m_size.row - 1), std::min(cell.column, m_size.column - 1)};
    const auto follow = [](std::uint64_t corner, std::uint64_t current, std::uint64_t shown) {
        return std::clamp(corner, current - std::min(current, shown - 1), current);
    };
    m_corner = {follow(m_corner.row, m_current.row, visibleSize().row),
                follow(m_corner.column, m_current.column, visibleSize().column)};
    arrange();
    describeCurrent();
}

void BufferTable::describeCurrent() {
    const std::uint32_t component =
        m_components.size() > 1 ? static_cast<std::uint32_t>(m_current.column) : 0;
    const Content after = contentOf(currentElement(), component, Aspect::After);
    if (after.text.isEmpty())
        return;
    QString text = qs(m_viewing.buffer().nameOfElement(currentElement())) +
                   (m_components.size() > 1 ? "." + qs(m_components[component].name) : "") + " = " +
                   after.text;
    if (after.wrong)
        text +=
            tr(", expected %1").arg(contentOf(currentElement(), component, Aspect::Expected).text);
    m_readout(text);
}

void BufferTable::mousePressEvent(QMouseEvent* event) {
    if (const QPoint at = event->position().toPoint();
        m_viewing.report && at.y() >= m_cell.height())
        moveTo({m_corner.row + at.y() / m_cell.height() - 1,
                m_corner.column + std::max(0, at.x() - m_gutter) / m_cell.width()});
}

void BufferTable::keyPressEvent(QKeyEvent* event) {
    if (!m_viewing.report)
        return;
    const auto [row, column] = m_current;
    const std::uint64_t page = visibleSize().row;
    switch (event->matches(QKeySequence::Copy) ? Qt::Key_Copy : event->key()) {
    case Qt::Key_Up:
        return moveTo({row - std::min<std::uint64_t>(row, 1), column});
    case Qt::Key_Down:
        return moveTo({row + 1, column});
    case Qt::Key_Left:
        return moveTo({row, column - std::min<std::uint64_t>(column, 1)});
    case Qt::Key_Right:
        return moveTo({row, column + 1});
    case Qt::Key_PageUp:
        return moveTo({row - std::min(row, page), column});
    case Qt::Key_PageDown:
        return moveTo({row + page, column});
    case Qt::Key_Home:
        return moveTo({0, m_grid ? 0 : column});
    case Qt::Key_End:
        return moveTo({m_size.row, m_grid ? m_size.column : column});
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return m_onOpen();
    case Qt::Key_Copy:
        return QApplication::clipboard()->setText(contentOf(m_current).text);
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace kiln
