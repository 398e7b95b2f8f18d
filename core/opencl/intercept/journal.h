#pragma once

#include "plan/spool.h"

#include <span>

namespace kiln::intercept {

/// Appends records to a file through a window of shared memory. So what is written outlasts any
/// crash, costs no system call, and takes no more memory than the window. It has no lock.
class Journal {
public:
    explicit Journal(const std::string& folder);

    template <class Record>
    void append(const Record& record, std::string_view tail = {}) {
        write(Record::kind, std::as_bytes(std::span(&record, 1)), tail);
    }

    /// Nothing more is written.
    void abandon() { m_file = -1; }

private:
    void write(spool::Kind kind, std::span<const std::byte> record, std::string_view tail);
    bool slideWindow(std::size_t needed);

    int m_file = -1;
    std::span<std::byte> m_window;
    /// Of the window in the file, and of the next record in the window.
    std::size_t m_windowStart = 0;
    std::size_t m_next = 0;
};

} // namespace kiln::intercept
