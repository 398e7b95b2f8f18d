#include "check/history.h"

#include <algorithm>

namespace kiln::check {

void History::add(const Change& change) {
    if (change.offset + change.value.size() > m_size)
        return;
    m_changes.push_back(change);
    if (m_changes.size() % spacing() == 0)
        m_checkpoints.push_back(after(m_changes.size()));
}

Snapshot History::at(std::uint32_t moment) const {
    return after(std::ranges::upper_bound(m_changes, moment, {}, &Change::shownFrom) -
                 m_changes.begin());
}

Snapshot History::after(std::size_t changes) const {
    const std::size_t passed = std::min(changes / spacing(), m_checkpoints.size());
    const bool lastIsWhole = changes > 0 && m_changes[changes - 1].value.size() == m_size;
    Snapshot snapshot =
        passed > 0 ? m_checkpoints[passed - 1] : Snapshot{Bytes(m_size), Bytes(m_size)};
    for (std::size_t index = lastIsWhole ? changes - 1 : passed * spacing(); index < changes;
         ++index) {
        const Change& change = m_changes[index];
        std::ranges::copy(change.value, snapshot.bytes.begin() + change.offset);
        std::fill_n(snapshot.known.begin() + change.offset,
                    change.value.empty() ? m_size : change.value.size(),
                    change.value.empty() ? 0 : 1);
    }
    return snapshot;
}

} // namespace kiln::check
