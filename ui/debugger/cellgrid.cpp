#include "debugger/cellgrid.h"

#include "common/widgets.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <bit>

namespace kiln {

namespace {

/// A real to five digits, so that more fit; the tool tip has them all.
QString shortened(const std::string& value) {
    constexpr qsizetype digits = 5;
    const QString text = qs(value);
    bool isNumber = false;
    const double number =
        text.size() > digits + 2 && text.contains('.') ? text.toDouble(&isNumber) : 0;
    return isNumber ? QString::number(number, 'g', digits) : text;
}

} // namespace

class CellGrid::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    std::vector<check::Debugger::Cell> cells;

    void layOut(int columns, bool wraps) {
        const int rows = (static_cast<int>(cells.size()) + columns - 1) / columns;
        if (std::tie(rows, columns, wraps) == std::tie(m_rows, m_columns, m_wraps)) {
            Q_EMIT dataChanged(index(0, 0), index(rows - 1, columns - 1));
            return;
        }
        beginResetModel();
        std::tie(m_rows, m_columns, m_wraps) = std::tie(rows, columns, wraps);
        endResetModel();
    }

    [[nodiscard]] std::size_t numberOf(const QModelIndex& at) const {
        return at.row() * m_columns + at.column();
    }
    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override { return m_rows; }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
        return m_columns;
    }

    [[nodiscard]] QVariant data(const QModelIndex& at, int role) const override {
        if (numberOf(at) >= cells.size())
            return {};
        const check::Debugger::Cell& cell = cells[numberOf(at)];
        switch (role) {
        case Qt::DisplayRole:
            return shortened(cell.text);
        case Qt::ToolTipRole:
            return plainTip(qs(cell.text));
        case Qt::TextAlignmentRole:
            return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
        case Qt::ForegroundRole:
            return cell.text == "?" ? colors().dim : colors().text;
        case Qt::BackgroundRole:
            return cell.lit ? blend(colors().accent, colors().panel, 0.14F) : colors().panel;
        default:
            return {};
        }
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role) const override {
        if (role == Qt::TextAlignmentRole)
            return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
        if (role != Qt::DisplayRole)
            return {};
        if (orientation == Qt::Vertical)
            return m_wraps ? section * m_columns : section;
        return m_wraps ? QVariant(QString("+%1").arg(section)) : QVariant(section);
    }

private:
    int m_rows = 0;
    int m_columns = 0;
    bool m_wraps = false;
};

CellGrid::CellGrid(const QString& name) : m_model(new Model(this)) {
    setModel(m_model);
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setFont(codeFont());
    setWordWrap(false);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionMode(SingleSelection);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setFont(smallFont());
        header->setMinimumSectionSize(1);
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setSectionsClickable(false);
        header->setHighlightSections(false);
    }
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
}

void CellGrid::present(std::vector<check::Debugger::Cell> cells, int columns,
                       std::optional<std::size_t> current) {
    m_model->cells = std::move(cells);
    m_wantedColumns = columns;
    m_current = current;
    arrange();
}

void CellGrid::arrange() {
    constexpr std::size_t fewestLetters = 3;
    constexpr std::size_t mostLetters = 40;
    constexpr int headerRoom = 44;
    const QScopedValueRollback arranging(m_arranging, true);
    std::size_t letters = fewestLetters;
    for (const check::Debugger::Cell& cell : m_model->cells)
        letters = std::clamp<std::size_t>(shortened(cell.text).size(), letters, mostLetters);
    const int cellWidth =
        fontMetrics().horizontalAdvance(QString(static_cast<qsizetype>(letters), '0')) + 12;
    horizontalHeader()->setDefaultSectionSize(cellWidth);
    const auto fitting = static_cast<std::size_t>(std::max(1, (width() - headerRoom) / cellWidth));
    const auto wrapped = static_cast<int>(
        std::clamp<std::size_t>(m_model->cells.size(), 1, std::bit_floor(fitting)));
    const int columns = m_wantedColumns != 0 ? m_wantedColumns : wrapped;
    m_model->layOut(columns, m_wantedColumns == 0);
    if (m_current)
        setCurrentIndex(m_model->index(static_cast<int>(*m_current) / columns,
                                       static_cast<int>(*m_current) % columns));
}

void CellGrid::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (!m_arranging)
        arrange();
}

void CellGrid::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (!m_arranging && m_chosen && current.isValid() &&
        m_model->numberOf(current) < m_model->cells.size())
        m_chosen(m_model->numberOf(current));
}

} // namespace kiln
