#include "language/formula.h"

#include <algorithm>
#include <set>

namespace kiln {

Formula::Formula(Powers powers, Ratio coefficient) {
    std::erase_if(powers, [](const auto& power) { return power.second == 0; });
    if (coefficient.numerator() != 0)
        m_terms.emplace(std::move(powers), coefficient);
}

std::optional<std::int64_t> Formula::asInteger() const {
    if (m_terms.empty())
        return 0;
    const auto& [powers, coefficient] = *m_terms.begin();
    if (m_terms.size() > 1 || !powers.empty() || coefficient.denominator() != 1)
        return std::nullopt;
    return coefficient.numerator();
}

std::optional<SymbolId> Formula::asSymbol() const {
    const std::vector<SymbolId> ids = symbols();
    return ids.size() == 1 && *this == symbol(ids.front()) ? std::optional(ids.front())
                                                           : std::nullopt;
}

bool Formula::mentions(SymbolId id) const {
    return std::ranges::any_of(m_terms, [id](const auto& term) { return term.first.contains(id); });
}

std::vector<SymbolId> Formula::symbols() const {
    std::set<SymbolId> ids;
    for (const auto& [powers, coefficient] : m_terms) {
        for (const auto& [id, exponent] : powers)
            ids.insert(id);
    }
    return {ids.begin(), ids.end()};
}

Formula Formula::coefficientOf(SymbolId id) const {
    Formula result;
    for (const auto& [powers, coefficient] : m_terms) {
        if (const auto power = powers.find(id); power != powers.end() && power->second == 1) {
            Powers others = powers;
            others.erase(id);
            result += Formula(std::move(others), coefficient);
        }
    }
    return result;
}

Formula Formula::without(const std::function<bool(SymbolId)>& excluded) const {
    Formula result = *this;
    std::erase_if(result.m_terms, [&](const auto& term) {
        return std::ranges::any_of(term.first,
                                   [&](const auto& power) { return excluded(power.first); });
    });
    return result;
}

std::optional<Formula> Formula::dividedBy(const Formula& divisor) const {
    if (divisor.m_terms.size() != 1)
        return std::nullopt;
    auto [powers, coefficient] = std::pair<Powers, Ratio>(*divisor.m_terms.begin());
    for (auto& [id, exponent] : powers)
        exponent = -exponent;
    return *this * Formula(powers, Ratio(1) / coefficient);
}

bool Formula::isModest() const {
    constexpr std::size_t mostTerms = 24;
    constexpr std::int64_t largestNumber = std::int64_t{1} << 28;
    constexpr int highestPower = 4;
    return m_terms.size() <= mostTerms && std::ranges::all_of(m_terms, [](const auto& term) {
               return std::abs(term.second.numerator()) <=
                          largestNumber / term.second.denominator() &&
                      std::ranges::all_of(term.first, [](const auto& power) {
                          return std::abs(power.second) <= highestPower;
                      });
           });
}

Formula& Formula::operator+=(const Formula& other) {
    for (const auto& [powers, coefficient] : other.m_terms) {
        auto& sum = m_terms[powers];
        sum += coefficient;
        if (sum.numerator() == 0)
            m_terms.erase(powers);
    }
    return *this;
}

Formula operator*(const Formula& left, const Formula& right) {
    Formula product;
    for (const auto& [leftPowers, leftCoefficient] : left.m_terms) {
        for (const auto& [rightPowers, rightCoefficient] : right.m_terms) {
            Formula::Powers powers = leftPowers;
            for (const auto& [id, exponent] : rightPowers)
                powers[id] += exponent;
            product += Formula(std::move(powers), leftCoefficient * rightCoefficient);
        }
    }
    return product;
}

} // namespace kiln
