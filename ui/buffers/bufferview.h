#pragma once

#include "workflow/run.h"

#include <QString>

namespace kiln {

/// What the views of a buffer are to show.
struct Viewing {
    std::shared_ptr<const RunReport> report;
    SeriesId series;
    bool hex = false;
    /// Counts the changes to the worker's buffers that come without a new report, as in playback.
    std::uint64_t frame = 0;
    /// False in an earlier round of playback, of which nothing is expected.
    bool atEnd = true;

    [[nodiscard]] const Buffer& buffer() const {
        return report->setup->plan.buffers[series.buffer];
    }
    /// Whether the other shows a buffer of the same name and shape, so that a view can stay put.
    [[nodiscard]] bool hasSameLayout(const Viewing& other) const {
        return report && other.report && buffer().name == other.buffer().name &&
               buffer().shape == other.buffer().shape && buffer().type == other.buffer().type;
    }
    bool operator==(const Viewing&) const = default;
};

/// One way to look at a buffer. It asks the worker for just what it shows.
class BufferView {
public:
    /// Takes a line about what is under the cursor.
    using Readout = std::function<void(const QString&)>;

    BufferView() = default;
    BufferView(const BufferView&) = delete;
    BufferView& operator=(const BufferView&) = delete;
    virtual ~BufferView() = default;

    virtual void view(const Viewing& viewing) = 0;
    /// Brings an element into view.
    virtual void goTo(std::uint64_t element) = 0;
    /// The element that the user clicked last, in a view in which one can be.
    [[nodiscard]] virtual std::optional<std::uint64_t> chosenElement() const {
        return std::nullopt;
    }
};

} // namespace kiln
