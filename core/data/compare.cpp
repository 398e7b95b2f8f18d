#include "data/compare.h"

#include "data/fill.h"
#include "data/hosttypes.h"
#include "data/parallel.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace kiln {
namespace {

static_assert(sliceAlignment % comparisonBlock == 0);

/// A value's place among all values of its type, so that neighbours differ by one.
template <class T>
Integer rankOf(T value) {
    if constexpr (Real<T>) {
        const auto bits = std::bit_cast<BitsOf<T>>(value);
        const Integer sign = Integer{1} << (sizeof(T) * 8 - 1);
        return bits >= sign ? sign - bits : Integer{bits};
    } else {
        return value;
    }
}

template <class T>
bool passes(T actual, T expected, const Tolerance& tolerance, double slack) {
    const auto got = static_cast<double>(actual);
    const auto wanted = static_cast<double>(expected);
    if (!std::isfinite(got) || !std::isfinite(wanted))
        return got == wanted || (std::isnan(got) && std::isnan(wanted));
    const double allowed = tolerance.absolute + slack + tolerance.relative * std::abs(wanted);
    if (Real<T> && std::abs(got - wanted) <= allowed)
        return true;
    // Doubles cannot tell large integers apart, so those are subtracted exactly.
    const Integer steps =
        std::max(rankOf(actual) - rankOf(expected), rankOf(expected) - rankOf(actual));
    return steps <= tolerance.ulp || (!Real<T> && static_cast<double>(steps) <= allowed);
}

/// A test of a whole block that vectorises, and is stricter than `passes` by more than it rounds.
template <class T>
bool plainlyPasses(const std::uint8_t* actual, const std::uint8_t* expected,
                   const Tolerance& tolerance) {
    if constexpr (std::floating_point<T>) {
        const auto relative = static_cast<T>(0.99 * tolerance.relative);
        const auto absolute = static_cast<T>(0.99 * tolerance.absolute);
        BitsOf<T> inside = 0;
        for (std::size_t slot = 0; slot < comparisonBlock; ++slot) {
            const T wanted = load<T>(expected, slot);
            inside +=
                std::abs(load<T>(actual, slot) - wanted) < absolute + relative * std::abs(wanted)
                    ? 1
                    : 0;
        }
        return inside == comparisonBlock;
    }
    return false;
}

template <class T>
double medianMagnitude(const std::uint8_t* values, std::size_t first, std::size_t last) {
    std::array<double, comparisonBlock> magnitudes{};
    auto* end = magnitudes.begin();
    for (std::size_t slot = first; slot < last; ++slot) {
        if (const auto value = static_cast<double>(load<T>(values, slot)); std::isfinite(value))
            *end++ = std::abs(value);
    }
    auto* middle = magnitudes.begin() + (end - magnitudes.begin() - 1) / 2;
    std::nth_element(magnitudes.begin(), middle, end);
    return *middle;
}

/// Calls `report(slot)` for every stored scalar that fails, in arrays that begin on a block.
template <class T, class Report>
void scan(ElementType type, ByteView actual, ByteView expected, const Tolerance& tolerance,
          Report report) {
    const std::size_t count = actual.size() / sizeof(T);
    for (std::size_t block = 0; block < count; block += comparisonBlock) {
        const std::size_t end = std::min(count, block + comparisonBlock);
        const std::size_t offset = block * sizeof(T);
        if (std::memcmp(&actual[offset], &expected[offset], (end - block) * sizeof(T)) == 0 ||
            (end - block == comparisonBlock &&
             plainlyPasses<T>(&actual[offset], &expected[offset], tolerance)))
            continue;
        double slack = 0;
        bool knowsNeighbours = tolerance.ofNeighbours == 0;
        for (std::size_t slot = block; slot < end; ++slot) {
            const T got = load<T>(actual.data(), slot);
            const T wanted = load<T>(expected.data(), slot);
            if ((type.lanes == 3 && slot % 4 == 3) || passes(got, wanted, tolerance, slack))
                continue;
            if (!std::exchange(knowsNeighbours, true)) {
                slack = tolerance.ofNeighbours * medianMagnitude<T>(expected.data(), block, end);
                if (passes(got, wanted, tolerance, slack))
                    continue;
            }
            report(slot);
        }
    }
}

/// Elements are taken in chunks of this many, which bounds the memory for lists of mismatches.
constexpr std::uint64_t chunkElements = 64 * comparisonBlock;

Comparison compareRange(const Comparer& comparer, std::uint64_t first, std::uint64_t last) {
    const std::vector<Component> components = comparer.type.components();
    const Bytes poison = poisonOf(comparer.type);
    Comparison result;
    for (std::uint64_t chunk = first; chunk < last; chunk += chunkElements) {
        std::uint64_t nextElement = 0;
        for (const std::uint64_t wrong :
             comparer.wrongComponents(chunk, std::min(last, chunk + chunkElements))) {
            const std::uint64_t element = chunk + wrong / components.size();
            if (element < nextElement)
                continue;
            nextElement = element + 1;
            const auto index = static_cast<std::uint32_t>(wrong % components.size());
            const Component& component = components[index];
            const auto numberIn = [&](ByteView elements, std::uint64_t at) {
                return elements.subspan(at * comparer.type.size + component.offset,
                                        sizeOf(component.scalar));
            };
            const ByteView got = numberIn(comparer.actual, element);
            ++result.wrongElements;
            result.unwrittenElements += std::ranges::equal(got, numberIn(poison, 0)) ? 1 : 0;
            if (!result.first) {
                const ByteView wanted = numberIn(comparer.expected, element);
                result.first = {
                    element, index, {got.begin(), got.end()}, {wanted.begin(), wanted.end()}};
            }
        }
    }
    return result;
}

} // namespace

Tolerance defaultTolerance(Scalar scalar) {
    switch (scalar) {
    case Scalar::Half:
        return {.relative = 4e-3, .ofNeighbours = 1e-3};
    case Scalar::Float:
        return {.relative = 1e-4, .ofNeighbours = 3e-5};
    case Scalar::Double:
        return {.relative = 1e-11, .ofNeighbours = 1e-12};
    default:
        return {};
    }
}

std::string describe(const Tolerance& tolerance) {
    std::vector<std::string> parts;
    if (tolerance.relative > 0)
        parts.push_back(fmt::format("rtol {:g}", tolerance.relative));
    if (tolerance.absolute > 0)
        parts.push_back(fmt::format("atol {:g}", tolerance.absolute));
    if (tolerance.ulp > 0)
        parts.push_back(fmt::format("{} ulp", tolerance.ulp));
    return parts.empty() ? "exactly" : fmt::format("within {}", fmt::join(parts, ", "));
}

Comparison Comparer::compareAll() const {
    Comparison whole;
    for (const Comparison& part :
         inSlices(actual.size() / type.size, [this](std::size_t first, std::size_t last) {
             return compareRange(*this, first, last);
         })) {
        whole.wrongElements += part.wrongElements;
        whole.unwrittenElements += part.unwrittenElements;
        if (!whole.first)
            whole.first = part.first;
    }
    return whole;
}

Comparison Comparer::compareSums(ElementType terms) const {
    const Total got = totalOf(type.fields.front().type, actual);
    const Total wanted = totalOf(terms, expected);
    const auto bytesOf = [](const Total& total) {
        Bytes bytes(sizeof(double));
        std::ignore = storeNumber(toDouble(total.sum), Scalar::Double, bytes);
        return bytes;
    };
    const bool right = matches(got, wanted, tolerances.front().value_or(Tolerance()));
    return {.wrongElements = right ? 0U : 1U,
            .first = Mismatch{0, 0, bytesOf(got), bytesOf(wanted)}};
}

std::vector<std::uint64_t> Comparer::wrongComponents(std::uint64_t first,
                                                     std::uint64_t last) const {
    const std::uint64_t from = first - first % comparisonBlock;
    const std::uint64_t to =
        std::min<std::uint64_t>(roundUp(last, comparisonBlock), actual.size() / type.size);
    const auto part = [&](ByteView all) {
        return all.subspan(from * type.size, (to - from) * type.size);
    };
    std::size_t components = 0;
    for (const Field& field : type.fields)
        components += field.type.lanes;

    std::vector<std::uint64_t> wrong;
    std::size_t firstComponent = 0;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Field& field = type.fields[index];
        const std::size_t base = std::exchange(firstComponent, firstComponent + field.type.lanes);
        const std::optional<Tolerance>& tolerance = tolerances[index];
        if (!tolerance)
            continue;
        const Bytes got = type.isStruct() ? gatherField(type, field, part(actual)) : Bytes();
        const Bytes wanted = type.isStruct() ? gatherField(type, field, part(expected)) : Bytes();
        withHostType(field.type.scalar, [&]<class T>(T) {
            scan<T>(field.type, type.isStruct() ? got : part(actual),
                    type.isStruct() ? wanted : part(expected), *tolerance, [&](std::size_t slot) {
                        const std::uint64_t element = from + slot / field.type.storedLanes();
                        if (element >= first && element < last)
                            wrong.push_back((element - first) * components + base +
                                            slot % field.type.storedLanes());
                    });
        });
    }
    if (type.isStruct())
        std::ranges::sort(wrong);
    return wrong;
}

std::optional<std::uint64_t> Comparer::nextWrong(std::uint64_t from, bool backward) const {
    const std::uint64_t count = actual.size() / type.size;
    const std::size_t components = type.components().size();
    const auto search = [&](std::uint64_t low, std::uint64_t high) -> std::optional<std::uint64_t> {
        while (low < high) {
            const std::uint64_t length = std::min(high - low, chunkElements);
            const std::uint64_t first = backward ? high - length : low;
            if (const auto wrong = wrongComponents(first, first + length); !wrong.empty())
                return first + (backward ? wrong.back() : wrong.front()) / components;
            backward ? high -= length : low += length;
        }
        return std::nullopt;
    };
    const std::uint64_t split = std::min(count, backward ? from : from + 1);
    const auto near = backward ? search(0, split) : search(split, count);
    if (near)
        return near;
    return backward ? search(split, count) : search(0, split);
}

Total totalOf(ElementType type, ByteView values) {
    return withHostType(type.scalar, [&]<class T>(T) {
        std::conditional_t<Real<T>, long double, Integer> sum = 0;
        double squares = 0;
        for (std::size_t slot = 0; slot < values.size() / sizeof(T); ++slot) {
            const T value = type.lanes == 3 && slot % 4 == 3 ? T(0) : load<T>(values.data(), slot);
            sum += value;
            squares += static_cast<double>(value) * static_cast<double>(value);
        }
        return Total{static_cast<std::conditional_t<Real<T>, double, Integer>>(sum),
                     std::sqrt(squares)};
    });
}

bool matches(const Total& actual, const Total& expected, const Tolerance& tolerance) {
    const auto* got = std::get_if<Integer>(&actual.sum);
    if (const auto* wanted = std::get_if<Integer>(&expected.sum);
        got != nullptr && wanted != nullptr && tolerance == Tolerance())
        return *got == *wanted;
    return passes(toDouble(actual.sum), toDouble(expected.sum), tolerance,
                  tolerance.ofNeighbours * expected.magnitude);
}

} // namespace kiln
