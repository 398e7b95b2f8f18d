#include "data/fill.h"

#include "data/hosttypes.h"
#include "data/parallel.h"

#include <cmath>

namespace kiln {
namespace {

/// Stores `valueAt(k)` in the k-th component; the padding of 3-vectors is zeroed and not counted.
template <class T, class ValueAt>
void generate(MutableBytes target, ElementType type, ValueAt valueAt) {
    const bool padded = type.lanes == 3;
    inSlices(
        target.size() / sizeof(T), [=, bytes = target.data()](std::size_t first, std::size_t last) {
            const ValueAt local = valueAt; // Byte stores may alias the closure, but not this copy.
            std::uint8_t* const out = bytes;
            if (padded) {
                for (std::size_t slot = first; slot < last; ++slot)
                    store<T>(slot % 4 == 3 ? T(0) : local(slot - slot / 4), out, slot);
            } else {
                for (std::size_t slot = first; slot < last; ++slot)
                    store<T>(local(slot), out, slot);
            }
            return last;
        });
}

/// The nearest `T` below `value`.
template <Real T>
T below(T value) {
    if constexpr (std::same_as<T, Half>) {
        constexpr std::uint16_t smallestNegative = 0x8001;
        const int step = value.isNegative() ? 1 : -1;
        return {Half::FromBits, value.isZero() ? smallestNegative
                                               : static_cast<std::uint16_t>(value.bits() + step)};
    } else {
        return std::nextafter(value, -std::numeric_limits<T>::infinity());
    }
}

} // namespace

std::uint64_t defaultSeed(std::string_view bufferName) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char letter : bufferName)
        hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001B3;
    return hash;
}

Bytes poisonOf(const DataType& type) {
    Bytes bytes(type.size);
    for (const Component& component : type.components())
        withHostType(component.scalar,
                     [&]<class T>(T) { store(poisonBits<T>(), &bytes[component.offset]); });
    return bytes;
}

void fillRepeating(MutableBytes target, ByteView pattern) {
    // A tile that stays in the cache is built once and then copied along.
    constexpr std::size_t tileBytes = 16384;
    const std::size_t tile =
        std::min<std::size_t>(target.size(), roundUp(tileBytes, pattern.size()));
    const auto repeat = [&](ByteView unit, std::size_t from, std::size_t to) {
        for (std::size_t at = from; at < to; at += unit.size())
            std::memcpy(&target[at], unit.data(), std::min(unit.size(), to - at));
    };
    repeat(pattern, 0, tile);
    repeat(target.first(tile), tile, target.size());
}

void fillRandom(MutableBytes target, ElementType type, const RandomReals& random) {
    withHostType(type.scalar, [&]<class T>(T) {
        if constexpr (Real<T>) {
            // Rounding to T can reach the upper bound, which the range excludes.
            const auto high = static_cast<T>(random.high);
            const T largest = static_cast<double>(high) < random.high ? high : below(high);
            generate<T>(target, type, [=, width = random.high - random.low](std::size_t index) {
                const auto top = static_cast<std::int64_t>(randomBits(random.seed, index) >> 11);
                const double unit = static_cast<double>(top) * 0x1p-53;
                return std::min(static_cast<T>(random.low + unit * width), largest);
            });
        }
    });
}

void fillRandom(MutableBytes target, ElementType type, const RandomIntegers& random) {
    withHostType(type.scalar, [&]<class T>(T) {
        if constexpr (!Real<T>) {
            generate<T>(target, type, [=](std::size_t index) {
                __extension__ using Wide = unsigned __int128;
                const std::uint64_t bits = randomBits(random.seed, index);
                const auto scaled = static_cast<std::uint64_t>(Wide{bits} * random.count >> 64);
                return static_cast<T>(random.low + (random.count == 0 ? bits : scaled));
            });
        }
    });
}

} // namespace kiln
