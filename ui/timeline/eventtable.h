#pragma once

#include "plan/event.h"

#include <QAbstractTableModel>

#include <memory>

namespace kiln {

/// A row for each event of a timeline.
class EventTable : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTimeline(std::shared_ptr<const Timeline> timeline);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role) const override;

private:
    std::shared_ptr<const Timeline> m_timeline;
};

} // namespace kiln
