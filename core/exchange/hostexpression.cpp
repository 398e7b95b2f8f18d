#include "exchange/hostwriter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

// A project's expressions in C and in Python, meaning what they mean to Kiln.
namespace kiln {
namespace {

using Kind = ExpressionNode::Kind;

struct Phrase {
    std::string text;
    bool real = false;
    /// Whether it needs brackets as an operand.
    bool loose = false;
    bool mayBeNegative = false;

    [[nodiscard]] std::string operand() const { return loose ? "(" + text + ")" : text; }
};

struct Printer {
    const HostWriter& out;
    Arithmetic arithmetic;

    [[nodiscard]] Phrase converted(const Phrase& value, bool real) const {
        if (value.real == real)
            return value;
        const std::array<const char*, 2> types =
            out.isPython() ? std::array{"int", "float"} : std::array{"int64_t", "double"};
        return {
            out.book().say("cast", {{"type", types.at(real ? 1 : 0)}, {"value", value.operand()}}),
            real, false, value.mayBeNegative};
    }

    [[nodiscard]] Phrase print(const ExpressionNode& node) const {
        std::vector<Phrase> parts;
        parts.reserve(node.operands.size());
        for (const ExpressionNode& operand : node.operands)
            parts.push_back(print(operand));
        switch (node.kind) {
        case Kind::Literal:
            return {out.literal(node.value), std::holds_alternative<double>(node.value)};
        case Kind::Name:
            return name(node.text);
        case Kind::Call:
            return call(node.text, parts);
        case Kind::Unary:
            return unary(node.text, parts[0]);
        case Kind::Binary:
            return binary(node, parts[0], parts[1]);
        case Kind::Conditional:
            break;
        }
        const std::string text = out.isPython()
                                     ? fmt::format("{} if {} else {}", parts[1].operand(),
                                                   parts[0].operand(), parts[2].operand())
                                     : fmt::format("{} ? {} : {}", parts[0].operand(),
                                                   parts[1].operand(), parts[2].operand());
        return {text, parts[1].real || parts[2].real, true, true};
    }

    [[nodiscard]] Phrase name(const std::string& text) const {
        const bool own = std::ranges::count(out.project().parameters, text, &Parameter::name) > 0;
        if (const auto special = text == "M_PI" ? Number(std::numbers::pi) : parseNumber(text);
            special && !own)
            return {out.literal(*special), true};
        return {out.nameFor(text), out.isRealParameter(text), false, out.isNegativeParameter(text)};
    }

    [[nodiscard]] Phrase call(const std::string& function, const std::vector<Phrase>& parts) const {
        if (function == "sqrt")
            return {fmt::format("{}sqrt({})", out.isPython() ? "math." : "", parts[0].text), true};
        if (function == "log2")
            return {fmt::format("whole_log2({})", converted(parts[0], false).text)};
        if (function != "min" && function != "max")
            return {fmt::format("{}({}, {})", function, converted(parts[0], false).text,
                                converted(parts[1], false).text)};
        const char* macro = function == "min" ? "smaller" : "larger";
        return {fmt::format("{}({}, {})", out.isPython() ? function : macro, parts[0].text,
                            parts[1].text),
                parts[0].real || parts[1].real, false, true};
    }

    [[nodiscard]] Phrase unary(const std::string& sign, const Phrase& value) const {
        if (sign == "!")
            return {fmt::format("{} == 0", value.operand()), false, true};
        const Phrase operand = sign == "~" ? converted(value, false) : value;
        return {sign + operand.operand(), operand.real, true, true};
    }

    [[nodiscard]] Phrase binary(const ExpressionNode& node, Phrase left, Phrase right) const {
        std::string operation = node.text;
        const bool negative = left.mayBeNegative || right.mayBeNegative || operation == "-";
        const bool arithmetical = operation.find_first_not_of("+-*/") == std::string::npos;
        const bool real = arithmetical && (left.real || right.real ||
                                           (operation == "/" && arithmetic == Arithmetic::Real));
        constexpr std::array<std::string_view, 6> forIntegers{"%", "<<", ">>", "&", "|", "^"};
        if (std::ranges::count(forIntegers, operation) > 0) {
            left = converted(left, false);
            right = converted(right, false);
        } else if (real && operation == "/" && !right.real && !out.isPython()) {
            left = converted(left, true);
        }
        if (!out.isPython()) {
            // Literals alone would be multiplied or shifted in 32 bits.
            const bool narrow =
                operation == "<<" || (operation == "*" && node.operands[1].kind == Kind::Literal);
            if (narrow && !real && node.operands[0].kind == Kind::Literal && !left.real &&
                !left.text.ends_with('u'))
                left.text += "LL";
        } else if (operation == "&&" || operation == "||") {
            return {fmt::format("bool({} {} {})", left.operand(), operation == "&&" ? "and" : "or",
                                right.operand())};
        } else if (!real && (operation == "/" || operation == "%")) {
            if (negative)
                return {fmt::format("{}({}, {})", operation == "/" ? "divide" : "remainder",
                                    left.text, right.text),
                        false, false, true};
            operation = operation == "/" ? "//" : "%";
        }
        const bool chained = arithmetical && node.operands[0].kind == Kind::Binary &&
                             (node.operands[0].text == node.text || node.operands[0].text == "*");
        return {fmt::format("{} {} {}", chained ? left.text : left.operand(), operation,
                            right.operand()),
                real, true, negative};
    }
};

Phrase printed(const HostWriter& out, const std::string& text, Arithmetic arithmetic) {
    if (const auto number = parseNumber(text))
        return {out.literal(*number), std::holds_alternative<double>(*number),
                text.starts_with('-')};
    return Printer{out, arithmetic}.print(parseExpression(text).value_or(ExpressionNode()));
}

} // namespace

std::string HostWriter::expression(const std::string& text, Arithmetic arithmetic) const {
    return printed(*this, text, arithmetic).text;
}

std::string HostWriter::size(const std::string& text) const {
    return Printer{*this, Arithmetic::C}.converted(printed(*this, text, Arithmetic::C), false).text;
}

std::string HostWriter::operand(const std::string& text) const {
    return Printer{*this, Arithmetic::C}
        .converted(printed(*this, text, Arithmetic::C), false)
        .operand();
}

std::string HostWriter::value(const std::string& text, Scalar scalar) const {
    if (!isReal(scalar))
        return size(text);
    const std::string real = expression(text, Arithmetic::Real);
    return scalar == Scalar::Half && !isPython() ? fmt::format("to_half({})", real) : real;
}

std::string HostWriter::literal(const Number& number) const {
    if (const auto* whole = std::get_if<Integer>(&number)) {
        if (*whole == INT64_MIN && !isPython())
            return "INT64_MIN";
        return toText(number) + (*whole > INT64_MAX && !isPython() ? "u" : "");
    }
    const double real = std::get<double>(number);
    if (std::isnan(real))
        return isPython() ? "math.nan" : "NAN";
    if (std::isinf(real))
        return fmt::format("{}{}", real < 0 ? "-" : "", isPython() ? "math.inf" : "INFINITY");
    const std::string text = toText(number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string HostWriter::literal(Scalar scalar, ByteView bytes) const {
    if (scalar == Scalar::Half && !isPython())
        return formatBits(scalar, bytes);
    const Number number = loadNumber(scalar, bytes);
    // The shortest form of a float reads better, where it comes back through a double unchanged.
    const double shortest = toDouble(parseNumber(formatScalar(scalar, bytes)).value_or(number));
    return literal(scalar == Scalar::Float && static_cast<float>(shortest) == toDouble(number)
                       ? shortest
                       : number);
}

bool HostWriter::isRealParameter(const std::string& name) const {
    const auto found = m_input.parameters.find(name);
    return found != m_input.parameters.end() && std::holds_alternative<double>(found->second);
}

bool HostWriter::isNegativeParameter(const std::string& name) const {
    const auto found = m_input.parameters.find(name);
    return found != m_input.parameters.end() && toDouble(found->second) < 0;
}

} // namespace kiln
