#pragma once

#include "plan/outcome.h"
#include "plan/query.h"

// What a client and its worker say to each other. A worker answers every request, in order, with
// its `Reply` or a `Failure`; before that it may send any number of `Stage` and `Printed` notices.
namespace kiln {

struct DriverList {
    std::vector<std::string> libraries;
    Diagnostics notes;
};

struct ListDrivers {
    using Reply = DriverList;
};

/// A worker loads one driver, so that a driver that crashes hides no other.
struct LoadDriver {
    using Reply = std::vector<Device>;
    std::string library;
};

struct OpenDevice {
    using Reply = Done;
    std::uint32_t index = 0;
    std::uint64_t cores = 0;
};

struct WarmUp {
    using Reply = Done;
};

struct BuildPlan {
    using Reply = Built;
    Plan plan;
    Ahead ahead = Ahead::No;
};

/// Builds as for the plan's launches, and gives the first program's binary.
struct BuildBinary {
    using Reply = std::string;
    Plan plan;
};

struct RunPlan {
    using Reply = Pass;
    Plan plan;
};

/// Makes a plan's buffers and expected results, for `TrySteps` and `TimePasses`.
struct LoadPlan {
    using Reply = Done;
    Plan plan;
};

/// A pass over the loaded plan's buffers, which are verified but not summarised.
struct TrySteps {
    using Reply = Pass;
    Steps steps;
    Transfers transfers = Transfers::AsPlanned;
};

struct TimePasses {
    using Reply = Samples;
    std::uint32_t count = 1;
    Caches caches = Caches::Warm;
    /// In place of the loaded plan's own.
    std::optional<Steps> steps;
};

/// Text from a kernel's `printf`.
struct Printed {
    std::string text;
    /// Bytes beyond `printfLimit`, which are counted and dropped.
    std::uint64_t dropped = 0;
};

constexpr std::size_t printfLimit = std::size_t{1} << 20;

using Request = std::variant<ListDrivers, LoadDriver, OpenDevice, WarmUp, BuildPlan, BuildBinary,
                             RunPlan, LoadPlan, TrySteps, TimePasses, PageQuery, EnvelopeQuery,
                             HistogramQuery, WindowQuery, MismatchQuery, ExpectedQuery, SaveQuery,
                             SeekQuery, BytesQuery, BinaryQuery>;
using Message = std::variant<Stage, Printed, Failure, Done, DriverList, std::vector<Device>, Built,
                             Pass, Samples, Page, std::vector<Range>, Histogram,
                             std::vector<double>, std::optional<std::uint64_t>, Bytes, std::string>;

/// A frame is the length of its body, as eight little-endian bytes, and then the body.
[[nodiscard]] std::string encodeFrame(const Request& request);
[[nodiscard]] std::string encodeFrame(const Message& message);

/// Cuts a byte stream, however it arrives, into the values that were framed.
template <class Value>
class FrameReader {
public:
    void feed(std::string_view bytes) { m_pending.append(bytes); }

    /// The next value if all of it has come, or an error if the stream is not frames.
    [[nodiscard]] Result<std::optional<Value>> next();

private:
    std::string m_pending;
};

extern template class FrameReader<Request>;
extern template class FrameReader<Message>;

} // namespace kiln
