#include "studies/texttable.h"

#include <QHeaderView>

namespace kiln {

class TextTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void replace(Contents contents) {
        beginResetModel();
        m_contents = std::move(contents);
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : std::max(0, static_cast<int>(m_contents.rows.size()) - 1);
    }

    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
        return static_cast<int>(m_contents.alignment.size());
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation /*orientation*/,
                                      int role) const override {
        return cell(0, section, role);
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (const auto ink = m_contents.inks.find(index.row());
            role == Qt::ForegroundRole && ink != m_contents.inks.end())
            return colors().*(ink->second);
        return cell(index.row() + 1, index.column(), role);
    }

private:
    [[nodiscard]] QVariant cell(std::size_t row, std::size_t column, int role) const {
        if (column >= m_contents.alignment.size())
            return {};
        const std::string& text = m_contents.rows[row][column];
        if (role == Qt::TextAlignmentRole)
            return QVariant::fromValue(
                Qt::AlignVCenter |
                (m_contents.alignment[column] == '>' ? Qt::AlignRight : Qt::AlignLeft));
        if (role == Qt::ToolTipRole)
            return plainTip(qs(text));
        if (role != Qt::DisplayRole)
            return {};
        // Text would otherwise run into the figures on its left.
        const bool crowded = column > 0 && m_contents.alignment.substr(column - 1, 2) == "><";
        return (crowded ? "   " : "") + qs(text).section('\n', 0, 0);
    }

    Contents m_contents;
};

TextTable::TextTable(const QString& name) : m_model(new Model(this)) {
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setModel(m_model);
    header()->setResizeContentsPrecision(40);
}

void TextTable::setContents(Contents contents) {
    constexpr int widest = 330;
    constexpr int gap = 6;
    header()->setStretchLastSection(!contents.alignment.ends_with('>'));
    m_model->replace(std::move(contents));
    for (int column = 0; column < header()->count(); ++column)
        setColumnWidth(column, gap + std::min(widest, std::max(sizeHintForColumn(column),
                                                               header()->sectionSizeHint(column))));
}

} // namespace kiln
