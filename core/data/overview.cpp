#include "data/overview.h"

#include "data/hosttypes.h"
#include "data/parallel.h"

#include <array>
#include <cmath>

namespace kiln {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class Visit>
void forEachFinite(const Series& series, std::uint64_t first, std::uint64_t last, Visit visit) {
    std::array<double, 1024> chunk;
    for (; first < last; first += chunk.size()) {
        const auto values =
            std::span(chunk).first(std::min<std::uint64_t>(chunk.size(), last - first));
        series.read(first, values);
        for (const double value : values) {
            if (std::isfinite(value))
                visit(value);
        }
    }
}

void widen(Range& range, const Range& other) {
    range = {std::min(range.low, other.low), std::max(range.high, other.high)};
}

} // namespace

void Series::read(std::uint64_t first, std::span<double> values) const {
    withHostType(component.scalar, [&]<class T>(T) {
        const auto at = [&](ByteView array, std::size_t index) {
            return static_cast<double>(
                load<T>(&array[(first + index) * stride + component.offset]));
        };
        for (std::size_t index = 0; index < values.size(); ++index)
            values[index] =
                minus.empty() ? at(elements, index) : at(elements, index) - at(minus, index);
    });
}

std::vector<Range> envelopeOf(const Series& series, std::uint64_t first, std::uint64_t last,
                              std::uint32_t bins) {
    const std::uint64_t count = std::min(last, series.size()) - std::min(first, series.size());
    std::vector<Range> envelope(std::min<std::uint64_t>(bins, count), {infinity, -infinity});
    const auto parts = inSlices(count, [&](std::uint64_t from, std::uint64_t to) {
        std::vector<Range> part = envelope;
        for (std::size_t bin = 0; bin < part.size(); ++bin) {
            Range range = part[bin];
            forEachFinite(series, first + std::max(from, bin * count / part.size()),
                          first + std::min(to, (bin + 1) * count / part.size()),
                          [&](double value) { widen(range, {value, value}); });
            part[bin] = range;
        }
        return part;
    });
    for (const std::vector<Range>& part : parts) {
        for (std::size_t bin = 0; bin < part.size(); ++bin)
            widen(envelope[bin], part[bin]);
    }
    return envelope;
}

Histogram histogramOf(const Series& series, std::uint32_t bars) {
    Range range = envelopeOf(series, 0, series.size(), 1).front();
    if (range.low > range.high)
        return {};
    double width = range.high / bars - range.low / bars;
    if (!isReal(series.component.scalar) || width == 0) {
        width = std::ceil((range.high - range.low + 1) / bars);
        bars = std::min(bars, static_cast<std::uint32_t>((range.high - range.low) / width) + 1);
        range = {range.low - 0.5, range.low - 0.5 + bars * width};
    }
    Histogram histogram{range, std::vector<std::uint64_t>(bars)};
    const auto parts = inSlices(series.size(), [&](std::uint64_t from, std::uint64_t to) {
        std::vector<std::uint64_t> counts(bars);
        forEachFinite(series, from, to, [&](double value) {
            ++counts[static_cast<std::size_t>(
                std::min<double>((value - range.low) / width, bars - 1))];
        });
        return counts;
    });
    for (const auto& counts : parts)
        std::ranges::transform(counts, histogram.counts, histogram.counts.begin(), std::plus());
    return histogram;
}

std::vector<double> sample(const Series& series, const Window& window) {
    std::vector<double> samples(std::size_t{window.width} * window.height,
                                std::numeric_limits<double>::quiet_NaN());
    for (std::size_t row = 0; row < window.height; ++row) {
        for (std::size_t column = 0; column < window.width; ++column) {
            const std::uint64_t x = window.left + column * window.step;
            const std::uint64_t element = (window.top + row * window.step) * window.rowLength + x;
            if (x < window.rowLength && element < series.size())
                series.read(element, std::span(samples).subspan(row * window.width + column, 1));
        }
    }
    return samples;
}

} // namespace kiln
