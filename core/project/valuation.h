#pragma once

#include "language/accessmodel.h"

namespace kiln {

/// A kernel's access model with values put in. Formulas stay symbolic, so that they can be written
/// as expressions, but each has a number too, which settles signs, order and divisibility.
class Valuation {
public:
    explicit Valuation(AccessModel model) : m_model(std::move(model)) {}

    [[nodiscard]] AccessModel& model() { return m_model; }
    [[nodiscard]] const Symbol& symbol(SymbolId id) const { return m_model.symbols[id]; }

    /// A new symbol that is written as `text`.
    [[nodiscard]] Formula parameter(std::string text, std::int64_t value);
    /// From now on, `symbol` resolves to `formula`.
    void bind(const Formula& symbol, const Formula& formula);
    [[nodiscard]] bool isBound(const Formula& symbol) const;

    /// The formula with every bound symbol replaced, and exact divisions carried out.
    [[nodiscard]] Formula resolve(const Formula& formula);
    /// Of a resolved formula that does not vary.
    [[nodiscard]] double valueOf(const Formula& formula) const;
    /// A resolved formula that does not vary, as an expression for the project file. Quotients
    /// round up, so that it stays large enough when the user changes a parameter.
    [[nodiscard]] std::string textOf(const Formula& formula) const;

private:
    struct Named {
        std::string text;
        std::int64_t value = 0;
    };

    [[nodiscard]] Formula resolveSymbol(SymbolId id);
    [[nodiscard]] double valueOfSymbol(SymbolId id) const;
    [[nodiscard]] std::string textOfSymbol(SymbolId id) const;
    [[nodiscard]] std::string textOfTerm(const Formula::Powers& powers, Ratio size) const;

    AccessModel m_model;
    std::map<SymbolId, Named> m_parameters;
    std::map<SymbolId, Formula> m_bindings;
    std::map<SymbolId, Formula> m_resolved;
    mutable std::map<SymbolId, double> m_values;
};

[[nodiscard]] bool isWhole(double value);

} // namespace kiln
