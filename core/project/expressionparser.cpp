#include "project/expression.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace kiln {
namespace {

using Kind = ExpressionNode::Kind;

struct Operator {
    std::string_view text;
    int precedence;
};

/// Those of two characters come before their prefixes.
constexpr auto binaryOperators = std::to_array<Operator>({{"||", 1},
                                                          {"&&", 2},
                                                          {"==", 6},
                                                          {"!=", 6},
                                                          {"<=", 7},
                                                          {">=", 7},
                                                          {"<<", 8},
                                                          {">>", 8},
                                                          {"|", 3},
                                                          {"^", 4},
                                                          {"&", 5},
                                                          {"<", 7},
                                                          {">", 7},
                                                          {"+", 9},
                                                          {"-", 9},
                                                          {"*", 10},
                                                          {"/", 10},
                                                          {"%", 10}});

/// The length of the name or number at the start of `text`.
std::size_t wordLength(std::string_view text) {
    const bool number = !isIdentifier(text.substr(0, 1));
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
        const bool exponentSign = end > 0 && !hex && (text[end] == '-' || text[end] == '+') &&
                                  (text[end - 1] == 'e' || text[end - 1] == 'E');
        const bool inNumber = number && (text[end] == '.' || exponentSign);
        if (!isIdentifierLetter(text[end]) && !inNumber)
            break;
    }
    return end;
}

class Parser {
public:
    explicit Parser(std::string_view text) : m_rest(trimmed(text)) {}

    Result<ExpressionNode> parseAll() {
        ExpressionNode node = conditional();
        if (!m_rest.empty())
            expected("an operator");
        if (!m_error.empty())
            return failure(m_error);
        return node;
    }

private:
    void expected(std::string_view what) {
        if (m_error.empty())
            m_error = m_rest.empty() ? fmt::format("{} is missing at the end", what)
                                     : fmt::format("expected {} at `{}`", what, m_rest);
        m_rest = {};
    }

    bool take(std::string_view token) {
        if (!m_rest.starts_with(token))
            return false;
        m_rest = trimmed(m_rest.substr(token.size()));
        return true;
    }

    void require(std::string_view token) {
        if (!take(token))
            expected(fmt::format("`{}`", token));
    }

    /// Runs `parse` one level deeper.
    template <class Parse>
    ExpressionNode nested(Parse parse) {
        if (m_depth == deepestExpression) {
            m_error = fmt::format("it is nested more than {} deep", deepestExpression);
            m_rest = {};
            return {};
        }
        ++m_depth;
        ExpressionNode node = parse();
        --m_depth;
        return node;
    }

    ExpressionNode conditional() {
        return nested([this] {
            ExpressionNode condition = binary(1);
            if (!take("?"))
                return condition;
            ExpressionNode choice{
                Kind::Conditional, "?", {}, {std::move(condition), conditional()}};
            require(":");
            choice.operands.push_back(conditional());
            return choice;
        });
    }

    ExpressionNode binary(int lowest) {
        ExpressionNode left = unary();
        for (;;) {
            const auto* next = std::ranges::find_if(binaryOperators, [&](const Operator& known) {
                return m_rest.starts_with(known.text);
            });
            if (next == binaryOperators.end() || next->precedence < lowest)
                return left;
            take(next->text);
            ExpressionNode joined{Kind::Binary, std::string(next->text)};
            joined.operands.push_back(std::move(left));
            joined.operands.push_back(binary(next->precedence + 1));
            left = std::move(joined);
        }
    }

    ExpressionNode unary() {
        for (const char* sign : {"-", "+", "!", "~"}) {
            if (take(sign))
                return {Kind::Unary, sign, {}, {nested([this] { return unary(); })}};
        }
        if (take("(")) {
            ExpressionNode inner = conditional();
            require(")");
            return inner;
        }
        const std::string word(m_rest.substr(0, wordLength(m_rest)));
        if (!isIdentifier(word))
            return literal(word);
        take(word);
        if (!take("("))
            return {Kind::Name, word};
        ExpressionNode call{Kind::Call, word};
        do {
            call.operands.push_back(conditional());
        } while (take(","));
        require(")");
        return call;
    }

    ExpressionNode literal(const std::string& word) {
        const bool hex = lowerCase(word).starts_with("0x");
        const std::string digits =
            word.substr(0, word.find_last_not_of(hex ? "uUlL" : "uUlLfF") + 1);
        auto value = parseNumber(digits);
        if (value && !hex && lowerCase(word).ends_with('f'))
            value = toDouble(*value);
        if (value)
            take(word);
        else
            expected("a number or a name");
        return {Kind::Literal, word, value.value_or(Number())};
    }

    std::string_view m_rest;
    std::string m_error;
    std::size_t m_depth = 0;
};

} // namespace

Result<ExpressionNode> parseExpression(std::string_view text) {
    if (text.size() > longestExpression)
        return failure(fmt::format("an expression has at most {} characters", longestExpression));
    return Parser(text).parseAll();
}

Expressions splitExpressions(std::string_view list) {
    Expressions expressions;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= list.size(); ++at) {
        const char letter = at < list.size() ? list[at] : ',';
        depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
        if (letter != ',' || (depth > 0 && at < list.size()))
            continue;
        if (const std::string_view part = trimmed(list.substr(start, at - start)); !part.empty())
            expressions.push_back({std::string(part)});
        start = at + 1;
    }
    return expressions;
}

std::string joinExpressions(const Expressions& expressions) {
    std::string list;
    for (const Expression& expression : expressions)
        list += (list.empty() ? "" : ", ") + expression.text;
    return list;
}

std::vector<std::string> namesIn(std::string_view code) {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < code.size();) {
        const std::string word(
            code.substr(at, isIdentifierLetter(code[at]) ? wordLength(code.substr(at)) : 1));
        if (isIdentifier(word) && !code.substr(0, at).ends_with('.') &&
            std::ranges::count(names, word) == 0)
            names.push_back(word);
        at += word.size();
    }
    return names;
}

} // namespace kiln
