#include "data/number.h"

#include "data/hosttypes.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

namespace kiln {

double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::optional<Integer> toInteger(const Number& number) {
    if (const auto* integer = std::get_if<Integer>(&number))
        return *integer;
    const double real = std::get<double>(number);
    if (std::trunc(real) != real || std::abs(real) > 0x1p64)
        return std::nullopt;
    return static_cast<Integer>(real);
}

std::string toText(const Number& number) {
    return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

std::optional<Number> parseNumber(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    const auto whole = [&text](std::from_chars_result result) {
        return result.ec == std::errc() && result.ptr == text.end();
    };
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    if (std::uint64_t integer = 0;
        whole(std::from_chars(text.begin() + (hex ? 2 : 0), text.end(), integer, hex ? 16 : 10)))
        return negative && integer == 0 ? Number(-0.0)
                                        : Number(negative ? -Integer{integer} : Integer{integer});
    if (double real = 0;
        !text.starts_with('-') && whole(std::from_chars(text.begin(), text.end(), real)))
        return negative ? -real : real;
    return std::nullopt;
}

Result<void> storeNumber(const Number& number, Scalar scalar, MutableBytes target) {
    return withHostType(scalar, [&]<class T>(T) -> Result<void> {
        using Limits = std::numeric_limits<T>;
        if constexpr (Real<T>) {
            const double real = toDouble(number);
            const auto value = static_cast<T>(real);
            if (std::isfinite(real) && std::isinf(static_cast<double>(value)))
                return failure(fmt::format("{} is too large for {}", real, nameOf(scalar)));
            store(value, target.data());
        } else {
            const auto integer = toInteger(number);
            if (!integer || *integer < Limits::min() || *integer > Limits::max()) {
                return failure(
                    fmt::format("{} does not fit {}, which holds whole numbers from {} to {}",
                                toText(number), nameOf(scalar), Limits::min(), Limits::max()));
            }
            store(static_cast<T>(*integer), target.data());
        }
        return {};
    });
}

Number loadNumber(Scalar scalar, ByteView source) {
    return withHostType(scalar, [&]<class T>(T) -> Number {
        return static_cast<std::conditional_t<Real<T>, double, Integer>>(load<T>(source.data()));
    });
}

std::string formatScalar(Scalar scalar, ByteView source) {
    return withHostType(scalar, [&]<class T>(T) {
        if constexpr (std::same_as<T, Half>)
            return fmt::format("{:.5g}", static_cast<float>(load<T>(source.data())));
        else
            return fmt::format("{}", load<T>(source.data()));
    });
}

std::string formatDifference(const Number& left, const Number& right) {
    if (std::holds_alternative<Integer>(left) && std::holds_alternative<Integer>(right))
        return toText(std::get<Integer>(left) - std::get<Integer>(right));
    return fmt::format("{:.3g}", left == right ? 0 : toDouble(left) - toDouble(right));
}

std::string formatBits(Scalar scalar, ByteView source) {
    return withHostType(scalar, [&]<class T>(T) {
        return fmt::format("0x{:0{}X}", load<BitsOf<T>>(source.data()), 2 * sizeof(T));
    });
}

} // namespace kiln
