#include "opencl/intercept/journal.h"

#include <atomic>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kiln::intercept {

Journal::Journal(const std::string& folder) {
    std::string path = folder + "/" + std::to_string(getpid()) + "-XXXXXX" + spool::ending;
    m_file = mkostemps(path.data(), static_cast<int>(std::strlen(spool::ending)), O_CLOEXEC);
}

bool Journal::slideWindow(std::size_t needed) {
    constexpr std::size_t usualBytes = std::size_t{1} << 20;
    const std::size_t passed = m_next - m_next % static_cast<std::size_t>(getpagesize());
    const std::size_t size = m_next - passed + std::max(needed, usualBytes);
    const auto start = static_cast<off_t>(m_windowStart + passed);
    // A store into a hole of a full disk would be a fatal signal.
    void* window =
        posix_fallocate(m_file, start, static_cast<off_t>(size)) == 0
            ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, m_file, start)
            : MAP_FAILED;
    if (window == MAP_FAILED)
        return false;
    if (!m_window.empty())
        munmap(m_window.data(), m_window.size());
    m_window = {static_cast<std::byte*>(window), size};
    m_windowStart += passed;
    m_next -= passed;
    return true;
}

void Journal::write(spool::Kind kind, std::span<const std::byte> record, std::string_view tail) {
    const std::size_t size = spool::padded(sizeof(spool::Head) + record.size() + tail.size());
    // There is always room for one more head.
    const std::size_t needed = size + sizeof(spool::Head);
    if (m_file < 0)
        return;
    if (m_next + needed > m_window.size() && !slideWindow(needed)) {
        if (!m_window.empty())
            new (&m_window[m_next]) spool::Head{0, spool::Kind::NoRoom};
        return abandon();
    }
    auto* head = new (&m_window[m_next])
        spool::Head{static_cast<std::uint32_t>(record.size() + tail.size())};
    std::ranges::copy(std::as_bytes(std::span(tail)),
                      std::ranges::copy(record, &m_window[m_next + sizeof(spool::Head)]).out);
    std::atomic_ref(head->kind).store(kind, std::memory_order_release);
    m_next += size;
}

} // namespace kiln::intercept
