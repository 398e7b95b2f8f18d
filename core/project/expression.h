#pragma once

#include "data/number.h"

#include <functional>

namespace kiln {

/// A size or a scalar as the user wrote it: a number, or C arithmetic over parameters.
struct Expression {
    std::string text;
    bool operator==(const Expression&) const = default;
};

using Expressions = std::vector<Expression>;

/// "N, min(M, 8)" is two expressions.
[[nodiscard]] Expressions splitExpressions(std::string_view list);
[[nodiscard]] std::string joinExpressions(const Expressions& expressions);

/// The names that C code uses, in order of first use. Fields after a dot are not among them.
[[nodiscard]] std::vector<std::string> namesIn(std::string_view code);

struct ExpressionNode {
    enum class Kind : std::uint8_t { Literal, Name, Call, Unary, Binary, Conditional };

    Kind kind = Kind::Literal;
    /// The name, the function or the operator.
    std::string text;
    Number value;
    std::vector<ExpressionNode> operands;
};

constexpr std::size_t deepestExpression = 64;
constexpr std::size_t longestExpression = 2000;

[[nodiscard]] Result<ExpressionNode> parseExpression(std::string_view text);

enum class Arithmetic : std::uint8_t {
    /// As in C: `1 / 2` is 0, and `1.0 / 2` is 0.5. Integers have 64 bits, and overflow is an
    /// error.
    C,
    /// For floating-point targets: `1 / 2` is 0.5.
    Real,
};

using NameLookup = std::function<Result<Number>(const std::string&)>;

[[nodiscard]] Result<Number> evaluate(const ExpressionNode& node, Arithmetic arithmetic,
                                      const NameLookup& lookUp);
[[nodiscard]] Result<Number> evaluate(const Expression& expression, Arithmetic arithmetic,
                                      const NameLookup& lookUp);

} // namespace kiln
