#include "project/bounds.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

/// Past this many steps a search takes the first bound that it finds, and soon after gives up.
constexpr int thoroughSteps = 300;
constexpr int hastySteps = 200;

} // namespace

std::optional<Formula> Bounds::highest(const Formula& formula, const Facts& facts) {
    m_stepsLeft = thoroughSteps;
    return search(m_valuation.resolve(formula), prepare(facts));
}

std::optional<Formula> Bounds::lowest(const Formula& formula, const Facts& facts) {
    const auto negated = highest(formula * -1, facts);
    return negated ? std::optional(*negated * -1) : std::nullopt;
}

bool Bounds::canHold(const Facts& facts) {
    return std::ranges::none_of(facts, [this](const Formula& fact) {
        const Formula resolved = m_valuation.resolve(fact);
        return !m_valuation.model().varies(resolved) && m_valuation.valueOf(resolved) < 0;
    });
}

/// Resolves the facts and tightens them: 16 t <= n - 1 means 16 t <= n - 16 if 16 divides n.
Facts Bounds::prepare(const Facts& facts) {
    Facts prepared;
    for (const Formula& given : facts) {
        const Formula fact = m_valuation.resolve(given);
        std::int64_t spacing = 0;
        std::optional<Formula> step;
        for (const SymbolId id : fact.symbols()) {
            if (!m_valuation.symbol(id).varies)
                continue;
            const Formula coefficient = fact.coefficientOf(id);
            const double size = m_valuation.valueOf(coefficient);
            spacing = isWhole(size) ? std::gcd(spacing, std::llround(size)) : 1;
            if (std::abs(size) == static_cast<double>(spacing))
                step = coefficient * (size < 0 ? -1 : 1);
        }
        const std::int64_t constant =
            std::llround(m_valuation.valueOf(m_valuation.model().uniformPart(fact)));
        const std::int64_t excess = spacing > 1 ? (constant % spacing + spacing) % spacing : 0;
        const bool wholeStep = step && excess == spacing - 1 &&
                               m_valuation.valueOf(*step) == static_cast<double>(spacing);
        if (spacing != 0)
            prepared.push_back(wholeStep ? fact + 1 - *step : fact - excess);
    }
    return prepared;
}

std::optional<Formula> Bounds::search(const Formula& formula, const Facts& facts) {
    const std::vector<SymbolId> ids = formula.symbols();
    const auto last = std::ranges::find_if(
        ids.rbegin(), ids.rend(), [this](SymbolId id) { return m_valuation.symbol(id).varies; });
    if (last == ids.rend())
        return formula;
    if (--m_stepsLeft < -hastySteps || !formula.isModest())
        return std::nullopt;

    const Formula coefficient = formula.coefficientOf(*last);
    const Formula rest = formula.without([&](SymbolId id) { return id == *last; });
    const double sign = m_valuation.valueOf(coefficient);
    if (sign == 0)
        return search(rest, facts);
    std::optional<Formula> best;
    const auto consider = [&](const std::optional<Formula>& found) {
        if (found && (!best || m_valuation.valueOf(*found) < m_valuation.valueOf(*best)))
            best = found;
    };

    for (auto fact = facts.begin(); fact != facts.end() && (m_stepsLeft > 0 || !best); ++fact) {
        const Formula opposed = fact->coefficientOf(*last);
        const auto weight =
            m_valuation.valueOf(opposed) * sign < 0 ? coefficient.dividedBy(opposed) : std::nullopt;
        if (weight && weight->isModest() && fact->isModest()) {
            Facts others = facts;
            others.erase(others.begin() + (fact - facts.begin()));
            consider(search(formula - *weight * *fact, others));
        }
    }
    const Symbol symbol = m_valuation.symbol(*last);
    for (const Cases& cases : sign > 0 ? upperCases(symbol, facts) : lowerCases(symbol))
        consider(worstOf(cases, rest, coefficient, facts));
    return best;
}

std::optional<Formula> Bounds::worstOf(const Cases& cases, const Formula& rest,
                                       const Formula& coefficient, const Facts& facts) {
    std::optional<Formula> worst;
    for (const Case& each : cases) {
        Facts known = prepare(each.facts);
        known.insert(known.end(), facts.begin(), facts.end());
        const auto found =
            each.bound.isModest() ? search(rest + coefficient * each.bound, known) : std::nullopt;
        if (!found)
            return std::nullopt;
        if (!worst || m_valuation.valueOf(*found) > m_valuation.valueOf(*worst))
            worst = found;
    }
    return worst;
}

std::vector<Bounds::Cases> Bounds::upperCases(const Symbol& symbol, const Facts& facts) {
    AccessModel& model = m_valuation.model();
    const Formula left = m_valuation.resolve(symbol.left);
    const Formula right = m_valuation.resolve(symbol.right);
    switch (symbol.kind) {
    case SymbolKind::GroupId:
        return {{{m_valuation.resolve(model.named(SymbolKind::GroupCount, symbol.index)) - 1}}};
    case SymbolKind::LocalId:
        return {{{m_valuation.resolve(model.named(SymbolKind::LocalSize, symbol.index)) - 1}}};
    case SymbolKind::Loaded:
        return {{{m_dataRange - 1}}};
    case SymbolKind::Between:
        return {{{right}}};
    case SymbolKind::Minimum:
        return {{{left}}, {{right}}};
    case SymbolKind::Maximum:
    case SymbolKind::Either:
        return {{{left, symbol.leftFacts}, {right, symbol.rightFacts}}};
    default:
        return symbol.kind >= SymbolKind::Product ? operationCases(symbol.kind, left, right, facts)
                                                  : std::vector<Cases>();
    }
}

std::vector<Bounds::Cases> Bounds::operationCases(SymbolKind kind, const Formula& left,
                                                  const Formula& right, const Facts& facts) {
    AccessModel& model = m_valuation.model();
    const auto high = search(left, facts);
    const auto other = search(right, facts);
    const auto value = [this](const Formula& formula) { return m_valuation.valueOf(formula); };
    std::vector<Cases> ways;
    const auto offer = [&](const Formula& bound) { ways.push_back({{bound}}); };
    if (kind == SymbolKind::Remainder && other)
        offer(*other - 1);
    if (kind == SymbolKind::BitAnd && other && value(*other) >= 0)
        offer(*other);
    if (!high || value(*high) < 0)
        return ways;
    if (kind == SymbolKind::Quotient && !model.varies(right) && value(right) > 0) {
        const auto exact =
            isWhole(value(*high + 1) / value(right)) ? (*high + 1).dividedBy(right) : std::nullopt;
        offer(exact ? *exact - 1 : model.combine(kind, *high, right));
    } else if (kind == SymbolKind::ShiftRight && !model.varies(right)) {
        offer(model.combine(kind, *high + 1, right) -
              (isWhole(value(*high + 1) / std::exp2(value(right))) ? 1 : 0));
    } else if ((kind == SymbolKind::Product || kind == SymbolKind::ShiftLeft) && other) {
        offer(model.combine(kind, *high, *other));
    } else if (kind == SymbolKind::BitOr && other) {
        const Formula larger = value(*high) < value(*other) ? *other : *high;
        offer(std::has_single_bit(static_cast<std::uint64_t>(value(larger) + 1)) ? larger
                                                                                 : *high + *other);
    } else if (kind != SymbolKind::Product && kind != SymbolKind::ShiftLeft &&
               kind != SymbolKind::BitOr) {
        offer(*high);
    }
    return ways;
}

std::vector<Bounds::Cases> Bounds::lowerCases(const Symbol& symbol) {
    const Formula left = m_valuation.resolve(symbol.left);
    const Formula right = m_valuation.resolve(symbol.right);
    switch (symbol.kind) {
    case SymbolKind::Between:
    case SymbolKind::AtLeast:
        return {{{left}}};
    case SymbolKind::Maximum:
        return {{{left}}, {{right}}};
    case SymbolKind::Minimum:
    case SymbolKind::Either:
        return {{{left, symbol.leftFacts}, {right, symbol.rightFacts}}};
    case SymbolKind::Quotient:
        // The second bound keeps `i - i / w * w` below `w`.
        if (const auto share = m_valuation.model().varies(right) || !left.isModest()
                                   ? std::nullopt
                                   : (left - right + 1).dividedBy(right))
            return {{{0}}, {{*share}}};
        [[fallthrough]];
    default:
        return {{{0}}};
    }
}

} // namespace kiln
