#include "project/valuation.h"

#include "data/text.h"
#include "project/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kiln {
namespace {

/// Stands in for a size that has not been chosen yet.
constexpr double undecided = 16;
constexpr double largestValue = 0x1p62;
constexpr std::size_t longestText = 120;

std::string bracketed(const std::string& text) {
    const auto node = parseExpression(text);
    const bool loose = !node || node->kind == ExpressionNode::Kind::Binary ||
                       node->kind == ExpressionNode::Kind::Conditional;
    return loose ? "(" + text + ")" : text;
}

} // namespace

bool isWhole(double value) {
    return std::abs(value - std::round(value)) < 1e-6;
}

Formula Valuation::parameter(std::string text, std::int64_t value) {
    for (const auto& [id, named] : m_parameters) {
        if (named.text == text)
            return Formula::symbol(id);
    }
    if (parseNumber(text) && Formula(value).isModest())
        return value;
    Formula formula = m_model.fresh({.varies = false});
    m_parameters[formula.symbols().front()] = {std::move(text), value};
    return formula;
}

void Valuation::bind(const Formula& symbol, const Formula& formula) {
    m_bindings[symbol.symbols().front()] = resolve(formula);
    m_resolved.clear();
}

bool Valuation::isBound(const Formula& symbol) const {
    return m_bindings.contains(symbol.symbols().front());
}

Formula Valuation::resolve(const Formula& formula) {
    Formula sum;
    for (const auto& [powers, coefficient] : formula.terms()) {
        Formula product({}, coefficient);
        for (const auto& [id, exponent] : powers) {
            const Formula factor = resolveSymbol(id);
            for (int power = 0; power < std::abs(exponent); ++power) {
                if (!product.isModest() || !factor.isModest())
                    return m_model.fresh();
                product =
                    exponent > 0 ? product * factor : product.dividedBy(factor).value_or(product);
            }
        }
        sum += product;
    }
    return sum;
}

Formula Valuation::resolveSymbol(SymbolId id) {
    if (const auto bound = m_bindings.find(id); bound != m_bindings.end())
        return bound->second;
    if (symbol(id).varies || symbol(id).kind < SymbolKind::Product)
        return Formula::symbol(id);
    if (const auto known = m_resolved.find(id); known != m_resolved.end())
        return known->second;

    const Symbol operation = symbol(id);
    const Formula left = resolve(operation.left);
    const Formula right = resolve(operation.right);
    const auto exact =
        operation.kind == SymbolKind::Quotient && isWhole(valueOf(left) / valueOf(right))
            ? left.dividedBy(right)
            : std::nullopt;
    if (operation.kind == SymbolKind::Minimum || operation.kind == SymbolKind::Maximum)
        return m_resolved[id] =
                   (valueOf(left) < valueOf(right)) == (operation.kind == SymbolKind::Minimum)
                       ? left
                       : right;
    // (n + 15) / 16 is n / 16 where that is exact.
    const Formula rounded = left - right + 1;
    if (operation.kind == SymbolKind::Quotient && !exact &&
        isWhole(valueOf(rounded) / valueOf(right)) && rounded.dividedBy(right))
        return m_resolved[id] = rounded.dividedBy(right).value_or(0);
    return m_resolved[id] = exact ? *exact : m_model.combine(operation.kind, left, right);
}

double Valuation::valueOf(const Formula& formula) const {
    double sum = 0;
    for (const auto& [powers, coefficient] : formula.terms()) {
        auto product = boost::rational_cast<double>(coefficient);
        for (const auto& [id, exponent] : powers)
            product *= std::pow(valueOfSymbol(id), exponent);
        sum += product;
    }
    return std::isnan(sum) ? largestValue : std::clamp(sum, -largestValue, largestValue);
}

double Valuation::valueOfSymbol(SymbolId id) const {
    if (const auto named = m_parameters.find(id); named != m_parameters.end())
        return static_cast<double>(named->second.value);
    const Symbol& operation = symbol(id);
    if (operation.varies || operation.kind < SymbolKind::Product)
        return undecided;
    if (const auto known = m_values.find(id); known != m_values.end())
        return known->second;
    return m_values[id] =
               static_cast<double>(calculate(operation.kind, std::llround(valueOf(operation.left)),
                                             std::llround(valueOf(operation.right)))
                                       .value_or(0));
}

std::string Valuation::textOfSymbol(SymbolId id) const {
    if (const auto named = m_parameters.find(id); named != m_parameters.end())
        return bracketed(named->second.text);
    static const std::map<SymbolKind, std::string_view> operators{{SymbolKind::Quotient, "/"},
                                                                  {SymbolKind::Remainder, "%"},
                                                                  {SymbolKind::ShiftLeft, "<<"},
                                                                  {SymbolKind::ShiftRight, ">>"},
                                                                  {SymbolKind::BitAnd, "&"}};
    const Symbol& operation = symbol(id);
    const auto known = operators.find(operation.kind);
    const auto simple = [this](const Formula& operand) {
        return std::ranges::all_of(operand.symbols(),
                                   [this](SymbolId inner) { return m_parameters.contains(inner); });
    };
    if (known == operators.end() || !simple(operation.left) || !simple(operation.right) ||
        valueOf(operation.right) <= 0)
        return fmt::format("{:.0f}", valueOfSymbol(id));
    return fmt::format("({} {} {})", bracketed(textOf(operation.left)), known->second,
                       bracketed(textOf(operation.right)));
}

std::string Valuation::textOfTerm(const Formula::Powers& powers, Ratio size) const {
    std::vector<std::string> above;
    std::vector<std::string> below;
    for (const auto& [id, exponent] : powers)
        std::fill_n(std::back_inserter(exponent > 0 ? above : below), std::abs(exponent),
                    textOfSymbol(id));
    if (size.numerator() != 1 || above.empty())
        above.insert(above.begin(), std::to_string(size.numerator()));
    if (size.denominator() != 1)
        below.insert(below.begin(), std::to_string(size.denominator()));
    const std::string product = fmt::format("{}", fmt::join(above, " * "));
    return below.empty() ? product
                         : fmt::format("ceil_div({}, {})", product, fmt::join(below, " * "));
}

std::string Valuation::textOf(const Formula& formula) const {
    if (const auto id = formula.asSymbol(); id && m_parameters.contains(*id))
        return m_parameters.at(*id).text;
    std::string added;
    std::string taken;
    bool exact = true;
    for (const auto& [powers, coefficient] : formula.terms() | std::views::reverse) {
        exact = exact && isWhole(valueOf({powers, coefficient}));
        if (coefficient.numerator() < 0)
            taken += " - " + textOfTerm(powers, -coefficient);
        else
            added += (added.empty() ? "" : " + ") + textOfTerm(powers, coefficient);
    }
    if (!exact || added.empty() || added.size() + taken.size() > longestText)
        return fmt::format("{:.0f}", std::ceil(valueOf(formula) - 1e-6) + 0.0);
    return added + taken;
}

} // namespace kiln
