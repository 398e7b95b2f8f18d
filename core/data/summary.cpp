#include "data/summary.h"

#include "data/hosttypes.h"
#include "data/number.h"
#include "data/parallel.h"
#include "data/units.h"

#include <fmt/format.h>

#include <array>

namespace kiln {
namespace {

template <class T>
struct Tally {
    using Limits = std::numeric_limits<T>;
    T low = Limits::has_infinity ? Limits::infinity() : Limits::max();
    T high = Limits::has_infinity ? T(-Limits::infinity()) : Limits::min();
    std::uint64_t nans = 0;
    std::uint64_t unwritten = 0;

    void add(const Tally& other) {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
        nans += other.nans;
        unwritten += other.unwritten;
    }
};

/// Keeps sixteen independent columns, a form that the compiler turns into vector instructions.
template <class T>
Tally<T> tallyRun(const std::uint8_t* values, std::size_t count, bool padded, bool poisoned) {
    constexpr std::size_t width = 16;
    const Tally<T> none;
    std::array<T, width> low;
    std::array<T, width> high;
    std::array<std::uint32_t, width> nans{};
    std::array<std::uint32_t, width> unwritten{};
    low.fill(none.low);
    high.fill(none.high);
    const auto take = [&](std::size_t slot, std::size_t column) {
        const T value = load<T>(values, slot);
        const bool poison = poisoned & (load<BitsOf<T>>(values, slot) == poisonBits<T>());
        const bool skipped = !Real<T> && poison; // A real's poison is a NaN and loses anyway.
        low[column] = !skipped && value < low[column] ? value : low[column];
        high[column] = !skipped && value > high[column] ? value : high[column];
        if constexpr (Real<T>)
            nans[column] += std::isnan(+value) & !poison;
        unwritten[column] += poison;
    };
    const std::size_t whole = count / width * width;
    for (std::size_t row = 0; row < whole; row += width) {
#pragma GCC unroll 1
        for (std::size_t column = 0; column < width; ++column)
            take(row + column, column);
    }
    for (std::size_t slot = whole; slot < count; ++slot)
        take(slot, slot - whole);

    Tally<T> tally;
    for (std::size_t column = 0; column < width; ++column) {
        if (!padded || column % 4 != 3)
            tally.add({low[column], high[column], nans[column], unwritten[column]});
    }
    return tally;
}

template <class T>
Summary summarizeAs(ElementType type, ByteView contents, bool poisoned) {
    Tally<T> whole;
    for (const auto& part :
         inSlices(contents.size() / sizeof(T), [&](std::size_t first, std::size_t last) {
             return tallyRun<T>(contents.data() + first * sizeof(T), last - first, type.lanes == 3,
                                poisoned);
         })) {
        whole.add(part);
    }
    Summary summary{.nans = whole.nans, .unwritten = whole.unwritten};
    if (whole.low <= whole.high) {
        summary.minimum.resize(sizeof(T));
        summary.maximum.resize(sizeof(T));
        store(whole.low, summary.minimum.data());
        store(whole.high, summary.maximum.data());
    }
    return summary;
}

Summary summarizeField(ElementType type, ByteView contents, Poisoned poisoned) {
    return withHostType(type.scalar, [&]<class T>(T) {
        Summary summary = summarizeAs<T>(type, contents, poisoned == Poisoned::Yes);
        const bool ambiguous =
            !Real<T> && sizeof(T) <= 2 && summary.unwritten > 0 && !summary.minimum.empty();
        return ambiguous ? summarizeAs<T>(type, contents, false) : summary;
    });
}

} // namespace

std::vector<Summary> summarize(const DataType& type, ByteView contents, Poisoned poisoned) {
    std::vector<Summary> summaries;
    summaries.reserve(type.fields.size());
    for (const Field& field : type.fields)
        summaries.push_back(summarizeField(
            field.type, type.isStruct() ? gatherField(type, field, contents) : contents, poisoned));
    return summaries;
}

std::string describe(std::span<const Summary> summaries, const DataType& type) {
    if (const auto plain = type.plain())
        return describe(summaries.front(), plain->scalar);
    Summary amiss;
    for (const Summary& summary : summaries) {
        amiss.nans += summary.nans;
        amiss.unwritten += summary.unwritten;
    }
    const std::string text = describe(amiss, Scalar::Float);
    return counted(summaries.size(), "field") + (text.empty() ? "" : ", ") + text;
}

std::string describe(const Summary& summary, Scalar scalar) {
    std::vector<std::string> parts;
    if (!summary.minimum.empty()) {
        const std::string low = formatScalar(scalar, summary.minimum);
        const std::string high = formatScalar(scalar, summary.maximum);
        parts.push_back(low == high ? "all " + low : fmt::format("{} to {}", low, high));
    }
    if (summary.nans > 0)
        parts.push_back(formatCount(summary.nans) + " NaN");
    if (summary.unwritten > 0)
        parts.push_back(formatCount(summary.unwritten) + " never written");
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace kiln
