#pragma once

#include "data/basics.h"

namespace kiln::check {

/// Some memory at one moment.
struct Snapshot {
    Bytes bytes;
    /// For each byte, whether anything has written it.
    Bytes known;
};

/// Every change to a variable, from which its contents at any moment can be had quickly.
class History {
public:
    struct Change {
        /// The first moment that shows it.
        std::uint32_t shownFrom = 0;
        std::uint32_t offset = 0;
        /// If empty, the whole variable is no longer known. It must outlive the history.
        ByteView value;
    };

    explicit History(std::size_t size) : m_size(size) {}

    /// Changes come in the order of their moments.
    void add(const Change& change);
    [[nodiscard]] Snapshot at(std::uint32_t moment) const;

private:
    [[nodiscard]] Snapshot after(std::size_t changes) const;
    /// So spaced, checkpoints take less memory than the changes between them.
    [[nodiscard]] std::size_t spacing() const { return std::max<std::size_t>(256, m_size / 4); }

    std::size_t m_size;
    std::vector<Change> m_changes;
    std::vector<Snapshot> m_checkpoints;
};

} // namespace kiln::check
