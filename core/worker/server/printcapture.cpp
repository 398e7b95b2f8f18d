#include "worker/server/printcapture.h"

#include <condition_variable>
#include <cstdio>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kiln {

void redirectStandardOutput() {
    const int memory = memfd_create("printf", 0);
    fcntl(memory, F_SETFL, O_APPEND);
    dup2(memory, STDOUT_FILENO);
    close(memory);
}

PrintCapture::PrintCapture(Sink sink)
    : m_sink(std::move(sink)), m_thread([this](const std::stop_token& stop) {
          constexpr std::chrono::milliseconds interval(25);
          std::condition_variable_any never;
          std::unique_lock lock(m_mutex);
          while (!never.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); }))
              drain();
      }) {}

PrintCapture::~PrintCapture() {
    setKeeping(false);
    const std::scoped_lock lock(m_mutex);
    drain();
}

void PrintCapture::setKeeping(bool keeping) {
    std::fflush(stdout); // NVIDIA prints through stdio.
    const std::scoped_lock lock(m_mutex);
    drain();
    m_keeping = keeping;
}

void PrintCapture::drain() {
    struct stat file{};
    fstat(STDOUT_FILENO, &file);
    const std::size_t fresh = static_cast<std::size_t>(file.st_size) - m_position;
    if (m_keeping && fresh > 0) {
        Printed printed{std::string(std::min(fresh, m_room), '\0')};
        const ssize_t got = pread(STDOUT_FILENO, printed.text.data(), printed.text.size(),
                                  static_cast<off_t>(m_position));
        printed.text.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
        printed.dropped = fresh - printed.text.size();
        m_room -= printed.text.size();
        m_position += fresh;
        m_sink(std::move(printed));
    }
    // Emptying the file can lose a line that is being written, so it waits until none is wanted.
    if ((!m_keeping || m_room == 0) && file.st_size > 0 && ftruncate(STDOUT_FILENO, 0) == 0)
        m_position = 0;
}

} // namespace kiln
