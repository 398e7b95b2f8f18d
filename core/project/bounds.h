#pragma once

#include "project/valuation.h"

namespace kiln {

/// Finds how large a formula can get over all work-items and rounds, by replacing one varying
/// symbol after another with a bound from its own definition or from a fact.
class Bounds {
public:
    /// Integers read from buffers are taken to lie below `dataRange`.
    Bounds(Valuation& valuation, std::int64_t dataRange)
        : m_valuation(valuation), m_dataRange(dataRange) {}

    /// Both take the model's own formulas; the result is resolved and does not vary.
    [[nodiscard]] std::optional<Formula> highest(const Formula& formula, const Facts& facts);
    [[nodiscard]] std::optional<Formula> lowest(const Formula& formula, const Facts& facts);

    /// False if a fact fails for every work-item, so that the code under it never runs.
    [[nodiscard]] bool canHold(const Facts& facts);

private:
    /// A formula that bounds a symbol, where the facts hold.
    struct Case {
        Formula bound;
        Facts facts;
    };
    /// Every case must be allowed for.
    using Cases = std::vector<Case>;

    [[nodiscard]] Facts prepare(const Facts& facts);
    [[nodiscard]] std::optional<Formula> search(const Formula& formula, const Facts& facts);
    /// The highest `rest + coefficient * bound` over the cases.
    std::optional<Formula> worstOf(const Cases& cases, const Formula& rest,
                                   const Formula& coefficient, const Facts& facts);
    [[nodiscard]] std::vector<Cases> upperCases(const Symbol& symbol, const Facts& facts);
    [[nodiscard]] std::vector<Cases> operationCases(SymbolKind kind, const Formula& left,
                                                    const Formula& right, const Facts& facts);
    [[nodiscard]] std::vector<Cases> lowerCases(const Symbol& symbol);

    Valuation& m_valuation;
    std::int64_t m_dataRange;
    int m_stepsLeft = 0;
};

} // namespace kiln
