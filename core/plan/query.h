#pragma once

#include "data/overview.h"
#include "plan/plan.h"

// Buffers stay in the worker. Views ask for the part that they show, as the last pass left it.
namespace kiln {

enum class Aspect : std::uint8_t { After, Before, Expected, Difference };

struct Page {
    Bytes before;
    Bytes after;
    Bytes expected; ///< Empty without an expectation.
    /// As `Comparer::wrongComponents` numbers them.
    std::vector<std::uint64_t> wrong;
};

struct PageQuery {
    using Reply = Page;
    BufferId buffer = 0;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    /// For a rectangle: how many such runs, and how far apart they start.
    std::uint64_t rows = 1;
    std::uint64_t rowLength = 0;
    bool operator==(const PageQuery&) const = default;
};

/// One component of a buffer. Its difference is from what was expected, or else from the start.
struct SeriesId {
    BufferId buffer = 0;
    Aspect aspect = Aspect::After;
    std::uint32_t component = 0;
    bool operator==(const SeriesId&) const = default;
};

struct EnvelopeQuery {
    using Reply = std::vector<Range>;
    SeriesId series;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint32_t bins = 1;
};

struct HistogramQuery {
    using Reply = Histogram;
    SeriesId series;
    std::uint32_t bars = 1;
};

/// The samples of `channels` components from that of `series` on, one component after another. Of
/// a buffer of scalars, the channels are neighbouring elements.
struct WindowQuery {
    using Reply = std::vector<double>;
    SeriesId series;
    Window window;
    std::uint32_t channels = 1;
    bool operator==(const WindowQuery&) const = default;
};

struct MismatchQuery {
    using Reply = std::optional<std::uint64_t>;
    BufferId buffer = 0;
    std::uint64_t from = 0;
    bool backward = false;
};

/// What one of the plan's expectations asks for: a buffer's elements, or the terms of its sum.
struct ExpectedQuery {
    using Reply = Bytes;
    std::size_t expectation = 0;
};

/// Bytes from the device's memory, where the last pass left them.
struct BytesQuery {
    using Reply = Bytes;
    struct Stretch {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    BufferId buffer = 0;
    std::vector<Stretch> stretches;
};

struct Done {};

struct SaveQuery {
    using Reply = Done;
    BufferId buffer = 0;
    std::string path;
};

/// Makes `After` show the buffers once the plan's first loop has gone round this often. Without
/// `round`, it shows the end of the pass again.
struct SeekQuery {
    using Reply = Done;
    std::optional<std::uint64_t> round;
};

struct BinaryQuery {
    using Reply = std::string;
};

} // namespace kiln
