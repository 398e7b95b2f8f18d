#pragma once

#include "worker/protocol/messages.h"

#include <functional>
#include <mutex>
#include <thread>

namespace kiln {

/// Points the process's standard output, where a kernel's `printf` lands, at a nameless file.
/// Lines from several work-groups tear in a pipe, but not in a file.
void redirectStandardOutput();

/// While it lives, passes on what kernels print, as they print it. Past the limit, text is counted
/// and thrown away, so that a flood fills neither memory nor the disk.
class PrintCapture {
public:
    using Sink = std::function<void(Printed)>;

    explicit PrintCapture(Sink sink);
    PrintCapture(const PrintCapture&) = delete;
    PrintCapture& operator=(const PrintCapture&) = delete;
    ~PrintCapture();

    /// Passes on what was printed so far, and from now on keeps or ignores what is printed.
    void setKeeping(bool keeping);

private:
    void drain();

    Sink m_sink;
    std::mutex m_mutex;
    bool m_keeping = false;
    std::size_t m_room = printfLimit;
    std::size_t m_position = 0;
    std::jthread m_thread;
};

} // namespace kiln
