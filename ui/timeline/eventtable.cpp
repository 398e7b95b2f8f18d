#include "timeline/eventtable.h"

#include "common/widgets.h"

namespace kiln {
namespace {

constexpr std::array headers{"Command", "Queued", "Submitted", "Running"};

QVariant alignmentOf(int column) {
    return (Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight)).toInt();
}

} // namespace

void EventTable::setTimeline(std::shared_ptr<const Timeline> timeline) {
    beginResetModel();
    m_timeline = std::move(timeline);
    endResetModel();
}

int EventTable::rowCount(const QModelIndex& parent) const {
    return m_timeline && !parent.isValid() ? static_cast<int>(m_timeline->events.size()) : 0;
}

int EventTable::columnCount(const QModelIndex& /*parent*/) const {
    return headers.size();
}

QVariant EventTable::data(const QModelIndex& index, int role) const {
    const Event& event = m_timeline->events[index.row()];
    const std::array moments{event.times.queued, event.times.submit, event.times.start,
                             event.times.end};
    const auto column = static_cast<std::size_t>(index.column());
    switch (role) {
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case Qt::DecorationRole:
        return column == 0 ? colors().of(event.what->kind) : QVariant();
    case Qt::DisplayRole:
        return column == 0 ? qs(event.what->title())
                           : qs(formatDuration(moments.at(column) - moments.at(column - 1)));
    case Qt::ToolTipRole:
        return plainTip(
            tr("%1 %2 on queue %3\n%4\nQueued at %5 ns, submitted at %6, started at "
               "%7, ended at %8")
                .arg(qs(nameOf(event.what->kind)), qs(event.what->name),
                     qs(m_timeline->queues[event.what->queue]),
                     qs(event.what->kind == EventKind::Kernel ? describe(event.what->shape)
                                                              : formatBytes(event.what->bytes)))
                .arg(moments[0].count())
                .arg(moments[1].count())
                .arg(moments[2].count())
                .arg(moments[3].count()));
    default:
        return {};
    }
}

QVariant EventTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(section);
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headers.at(section)
                                                                    : QVariant();
}

} // namespace kiln
