#include "project/expression.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

using Kind = ExpressionNode::Kind;

Result<Number> checked(Integer value) {
    if (value < std::numeric_limits<std::int64_t>::min() ||
        value > std::numeric_limits<std::uint64_t>::max())
        return failure("the result does not fit 64 bits");
    return value;
}

Number truth(bool value) {
    return Integer{value ? 1 : 0};
}

Result<Number> onWholeNumbers(std::string_view operation, const Number& leftNumber,
                              const Number& rightNumber) {
    const auto left = toInteger(leftNumber);
    const auto right = toInteger(rightNumber);
    if (!left || !right)
        return failure(fmt::format("`{}` needs whole numbers", operation));
    if (operation == "&" || operation == "|" || operation == "^") {
        if (operation == "^")
            return checked(*left ^ *right);
        return checked(operation == "&" ? *left & *right : *left | *right);
    }
    if (operation == "<<" || operation == ">>") {
        if (*right < 0 || *right > 63)
            return failure("a shift goes by 0 to 63 bits");
        return checked(operation == "<<" ? *left << *right : *left >> *right);
    }
    if (*right == 0)
        return failure("it divides by zero");
    if (operation == "/" || operation == "%")
        return checked(operation == "/" ? *left / *right : *left % *right);
    if (*left < 0 || *right < 0)
        return failure(fmt::format("`{}` needs numbers that are not negative", operation));
    const Integer quotient = (*left + *right - 1) / *right;
    return checked(operation == "ceil_div" ? quotient : quotient * *right);
}

/// The operations that integers and reals share; nothing for any other.
template <class T>
std::optional<Result<Number>> onEither(std::string_view operation, T left, T right) {
    const auto result = [](T value) {
        if constexpr (std::is_same_v<T, double>)
            return Result<Number>(value);
        else
            return checked(value);
    };
    if (operation == "+" || operation == "-")
        return result(operation == "+" ? left + right : left - right);
    if (operation == "*") {
        const bool huge =
            !std::is_same_v<T, double> &&
            std::abs(static_cast<double>(left) * static_cast<double>(right)) > 0x1p100;
        return result(huge ? static_cast<T>(0x1p100) : left * right);
    }
    if (operation == "min" || operation == "max")
        return result(operation == "min" ? std::min(left, right) : std::max(left, right));
    if (operation == "==" || operation == "!=")
        return truth((left == right) == (operation == "=="));
    if (operation == "<" || operation == ">")
        return truth(operation == "<" ? left < right : left > right);
    if (operation == "<=" || operation == ">=")
        return truth(operation == "<=" ? left <= right : left >= right);
    return std::nullopt;
}

Result<Number> onTwo(std::string_view operation, const Number& left, const Number& right,
                     Arithmetic arithmetic) {
    const bool real = arithmetic == Arithmetic::Real || std::holds_alternative<double>(left) ||
                      std::holds_alternative<double>(right);
    if (real && operation == "/")
        return toDouble(right) == 0 ? Result<Number>(failure("it divides by zero"))
                                    : toDouble(left) / toDouble(right);
    const auto shared =
        real ? onEither(operation, toDouble(left), toDouble(right))
             : onEither(operation, std::get<Integer>(left), std::get<Integer>(right));
    return shared ? *shared : onWholeNumbers(operation, left, right);
}

Result<Number> onOne(std::string_view operation, const Number& value) {
    if (operation == "+")
        return value;
    if (operation == "!")
        return truth(toDouble(value) == 0);
    if (operation == "-")
        return onTwo("*", value, Integer{-1}, Arithmetic::C);
    if (operation == "sqrt")
        return std::sqrt(toDouble(value));
    const auto whole = toInteger(value);
    if (operation == "~" && whole)
        return checked(~*whole);
    if (operation == "log2" && whole && *whole > 0)
        return Integer{std::bit_width(static_cast<std::uint64_t>(*whole)) - 1};
    return failure(fmt::format("`{}` cannot take {}", operation, toText(value)));
}

Result<void> checkCall(const ExpressionNode& call) {
    static const std::vector<std::string> functions{"log2", "sqrt",     "min",
                                                    "max",  "round_up", "ceil_div"};
    const auto known = std::ranges::find(functions, call.text);
    if (known == functions.end())
        return failure(fmt::format("there is no function `{}`.{}", call.text,
                                   suggestName(call.text, functions)));
    const std::size_t wanted = known - functions.begin() < 2 ? 1 : 2;
    if (call.operands.size() != wanted)
        return failure(fmt::format("`{}` takes {}", call.text,
                                   wanted == 1 ? "one argument" : "two arguments"));
    return {};
}

} // namespace

Result<Number> evaluate(const ExpressionNode& node, Arithmetic arithmetic,
                        const NameLookup& lookUp) {
    if (node.kind == Kind::Literal)
        return node.value;
    if (node.kind == Kind::Name)
        return lookUp(node.text);
    if (const auto fine = node.kind == Kind::Call ? checkCall(node) : Result<void>(); !fine)
        return failure(fine.error());

    const auto operand = [&](std::size_t index) {
        return evaluate(node.operands[index], arithmetic, lookUp);
    };
    return operand(0).and_then([&](const Number& first) -> Result<Number> {
        const bool holds = toDouble(first) != 0;
        if (node.kind == Kind::Conditional)
            return operand(holds ? 1 : 2);
        if (node.operands.size() == 1)
            return onOne(node.text, first);
        if (node.text == "&&" || node.text == "||")
            return holds == (node.text == "||") ? truth(holds)
                                                : operand(1).map([](const Number& second) {
                                                      return truth(toDouble(second) != 0);
                                                  });
        return operand(1).and_then(
            [&](const Number& second) { return onTwo(node.text, first, second, arithmetic); });
    });
}

Result<Number> evaluate(const Expression& expression, Arithmetic arithmetic,
                        const NameLookup& lookUp) {
    if (const auto number = parseNumber(expression.text))
        return *number;
    return parseExpression(expression.text).and_then([&](const ExpressionNode& node) {
        return evaluate(node, arithmetic, lookUp);
    });
}

} // namespace kiln
