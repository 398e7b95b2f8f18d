#pragma once

#include "check/recording.h"
#include "project/expression.h"

namespace kiln::check {

/// A breakpoint's condition, bound to the variables that its line can see.
class Condition {
public:
    /// An empty text always holds.
    [[nodiscard]] static Result<Condition> parse(std::string_view text,
                                                 std::vector<const syntax::Variable*> variables);

    /// It does not hold while a variable in it has no value yet.
    [[nodiscard]] Result<bool> holds(const Recording& recording, std::uint32_t item,
                                     std::uint32_t moment) const;

private:
    Condition(ExpressionNode test, std::vector<const syntax::Variable*> variables)
        : m_test(std::move(test)), m_variables(std::move(variables)) {}

    ExpressionNode m_test;
    std::vector<const syntax::Variable*> m_variables;
};

} // namespace kiln::check
