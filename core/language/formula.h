#pragma once

#include <boost/rational.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace kiln {

using SymbolId = std::uint32_t;
using Ratio = boost::rational<std::int64_t>;

/// A polynomial over symbols. Coefficients are fractions and exponents may be negative, so that a
/// quotient such as `n / WG` multiplies back to `n`.
class Formula {
public:
    using Powers = std::map<SymbolId, int>;
    using Terms = std::map<Powers, Ratio>;

    Formula() = default;
    Formula(std::int64_t number) : Formula(Powers(), number) {}
    Formula(Powers powers, Ratio coefficient);
    [[nodiscard]] static Formula symbol(SymbolId id) { return {{{id, 1}}, 1}; }

    [[nodiscard]] const Terms& terms() const { return m_terms; }
    [[nodiscard]] std::optional<std::int64_t> asInteger() const;
    [[nodiscard]] std::optional<SymbolId> asSymbol() const;
    [[nodiscard]] bool mentions(SymbolId id) const;
    /// In ascending order.
    [[nodiscard]] std::vector<SymbolId> symbols() const;
    /// What multiplies the first power of `id`.
    [[nodiscard]] Formula coefficientOf(SymbolId id) const;
    /// The terms that hold none of the symbols for which `excluded` is true.
    [[nodiscard]] Formula without(const std::function<bool(SymbolId)>& excluded) const;
    /// Only a divisor of one term divides.
    [[nodiscard]] std::optional<Formula> dividedBy(const Formula& divisor) const;
    /// Whether it is small enough to be multiplied by another such formula without overflow.
    [[nodiscard]] bool isModest() const;

    Formula& operator+=(const Formula& other);
    friend Formula operator+(Formula left, const Formula& right) { return left += right; }
    friend Formula operator-(const Formula& left, const Formula& right) {
        return left + right * -1;
    }
    friend Formula operator*(const Formula& left, const Formula& right);
    friend bool operator==(const Formula& left, const Formula& right) {
        return left.m_terms == right.m_terms;
    }

private:
    Terms m_terms;
};

} // namespace kiln
