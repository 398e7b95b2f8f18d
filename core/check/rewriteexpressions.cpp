#include "check/rewriter.h"

#include "data/number.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln::check {

using syntax::Kind;
using syntax::Type;

namespace {

/// In a recording, a larger variable is followed member by member instead of whole.
constexpr std::uint64_t largestKeptWhole = 256;

bool isOwn(const syntax::Variable* variable) {
    return variable != nullptr && (variable->type->space == AddressSpace::Private ||
                                   variable->type->space == AddressSpace::Constant);
}

} // namespace

Rewriter::Value Rewriter::value(const Node& node) {
    if (const auto hoisted = m_hoisted.extract(&node))
        return hoisted.mapped();
    if (isPlace(node) && node.is(Type::Kind::Array)) {
        const Place array = place(node, false);
        return {array.object.text + array.members, array.object.companion};
    }
    if (isPlace(node))
        return isOwn(rootVariable(node)) ? variableValue(node) : load(node);
    if (node.callee == nullptr)
        countArithmetic(node);
    switch (node.kind) {
    case Kind::AddressOf: {
        const Place target = place(node.children.front(), false);
        return {fmt::format("(&{}{})", target.object.text, target.members),
                target.object.companion};
    }
    case Kind::Assignment:
    case Kind::Increment: {
        const syntax::Variable* variable = rootVariable(node.children.front());
        if (isOwn(variable) && (!m_probes.recording || variable->type->bytes <= largestKeptWhole))
            return assignToVariable(node, *variable);
        return node.word == "=" ? store(node) : update(node);
    }
    case Kind::Cast:
    case Kind::Parentheses:
        return cast(node);
    case Kind::Binary:
        return binary(node);
    case Kind::Conditional:
        return conditional(node);
    case Kind::Call:
        return node.callee != nullptr ? call(node) : builtIn(node);
    case Kind::StatementValue:
        return {fmt::format("({{ {} }})", sequence(node.children.back().children)),
                node.is(Type::Kind::Pointer) ? lookedUp() : "0"};
    case Kind::Foreign:
        noteUnchecked(node, "this block", "it is not OpenCL C 1.2");
        return {std::string(textOf(node))};
    default:
        return {spliced(node), node.is(Type::Kind::Pointer) ? lookedUp() : "0"};
    }
}

std::string Rewriter::spliced(const Node& node, std::span<const std::string> parts) const {
    std::string text;
    std::uint32_t from = node.begin;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Node& child = node.children[index];
        // In `a ?: b`, clang lists the first operand more than once.
        if (child.begin < from || child.end > node.end)
            continue;
        text += m_tree.text.substr(from, child.begin - from) + parts[index];
        from = child.end;
    }
    return text + m_tree.text.substr(from, node.end - from);
}

std::string Rewriter::spliced(const Node& node) {
    std::vector<std::string> parts;
    parts.reserve(node.children.size());
    for (const Node& child : node.children)
        parts.push_back(value(child).text);
    return spliced(node, parts);
}

Rewriter::Value Rewriter::cast(const Node& node) {
    const Node& operand = node.children.front();
    Value result = value(operand);
    result.text = spliced(node, {&result.text, 1});
    if (node.constant && node.is(Type::Kind::Sampler)) {
        result.companion = std::to_string(*node.constant);
    } else if (node.is(Type::Kind::Pointer) && operand.is(Type::Kind::Array) && !isPlace(operand)) {
        m_needs.lenient = true;
        result.companion = lookedUp();
        noteUnchecked(node, "an index into this temporary array",
                      "only named arrays have known bounds");
    } else if (node.is(Type::Kind::Pointer) && operand.is(Type::Kind::Integer) &&
               textOf(operand.bare()) != "0") {
        result.companion = lookedUp();
    }
    return result;
}

Rewriter::Value Rewriter::binary(const Node& node) {
    const Node& right = node.children.back();
    const Value left = value(node.children.front());
    if (node.condition() != nullptr) {
        return {
            spliced(node, std::array{left.text, counted([&] { return value(right).text; }, ',')})};
    }
    if (node.word == "," || (node.is(Type::Kind::Pointer) && right.is(Type::Kind::Pointer))) {
        const Value second = value(right);
        return {spliced(node, std::array{left.text, second.text}), second.companion};
    }
    return {spliced(node, std::array{left.text, rightOperand(node)}), left.companion};
}

std::string Rewriter::rightOperand(const Node& node) {
    const Node& operand = node.children.back();
    std::string text = value(operand).text;
    if ((node.word[0] != '/' && node.word[0] != '%') || !operand.is(Type::Kind::Integer) ||
        operand.constant.value_or(0) != 0)
        return text;
    return fmt::format("({{ {0} {1} = ({2}); kiln_fails(kiln_self, {3}, {4}({1} == ({0})0), 0, 0) "
                       "? ({0})1 : {1}; }})",
                       typeOf(operand), freshName(), text,
                       addSite({Site::Kind::Division, &operand}),
                       operand.bare().type->isVector() ? "KILN_ANY_LANE" : "");
}

Rewriter::Value Rewriter::conditional(const Node& node) {
    const bool pointer = node.is(Type::Kind::Pointer);
    const std::string flag = pointer ? freshFlag() : "0";
    std::vector<std::string> parts{value(node.children.front()).text};
    for (const Node& branch : std::span(node.children).subspan(1)) {
        parts.push_back(counted(
            [&] {
                return pointer ? tracked(value(branch), typeOf(node), flag) : value(branch).text;
            },
            ','));
    }
    return {spliced(node, parts), flag};
}

Rewriter::Value Rewriter::call(const Node& node) {
    std::string arguments;
    std::string companions;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
        const Value argument = value(node.children[index]);
        arguments += argument.text + ", ";
        // Clang evaluates arguments from left to right, so the companions are ready in time.
        if (index < node.callee->parameters.size() &&
            hasCompanion(*node.callee->parameters[index]->type))
            companions += ", " + argument.companion;
    }
    std::string text =
        fmt::format("kiln_twin_{}({}kiln_self{})", node.callee->name, arguments, companions);
    if (!node.is(Type::Kind::Pointer))
        return {std::move(text)};
    const std::string flag = freshFlag();
    return {tracked({text, "kiln_self->returned"}, typeOf(node), flag), flag};
}

Rewriter::Value Rewriter::variableValue(const Node& node) {
    const syntax::Variable& variable = *rootVariable(node);
    Value result{std::string(textOf(node))};
    if (variable.constant)
        result.companion = std::to_string(*variable.constant);
    else if (isTracked(variable))
        result.companion = companionOf(variable);
    else if (node.is(Type::Kind::Sampler))
        result.companion = std::to_string(addressedSampler);
    else if (node.is(Type::Kind::Pointer))
        result.companion = lookedUp();
    return result;
}

Rewriter::Value Rewriter::assignToVariable(const Node& node, const syntax::Variable& variable) {
    const Node& target = node.children.front();
    Value result = variableValue(target);
    if (node.kind == Kind::Increment) {
        result.text = textOf(node);
    } else {
        const std::string given =
            node.word == "=" && isTracked(variable)
                ? tracked(value(node.children.back()), typeOf(target), result.companion)
                : rightOperand(node);
        result.text = spliced(node, std::array{result.text, given});
    }
    if (m_probes.recording)
        result.text = fmt::format("({{ {0} {1} = ({2}); {3}; {1}; }})", typeOf(target), freshName(),
                                  result.text, keep(target, variable, true));
    return result;
}

std::string Rewriter::tracked(const Value& source, std::string_view type, std::string_view flag) {
    if (parseNumber(source.companion))
        return fmt::format("({} = {}, ({})({}))", flag, source.companion, type, source.text);
    return fmt::format("({{ {0} {1} = ({2}); {3} = {4}; {1}; }})", type, freshName(), source.text,
                       flag, source.companion);
}

bool Rewriter::isTracked(const syntax::Variable& variable) {
    const Type& type = *variable.type;
    if (type.kind == Type::Kind::Sampler)
        return variable.function != nullptr &&
               std::ranges::count(variable.function->parameters, &variable) > 0;
    return type.kind == Type::Kind::Image ||
           (type.kind == Type::Kind::Pointer && !variable.addressTaken &&
            type.space == AddressSpace::Private);
}

std::string Rewriter::companionOf(const syntax::Variable& variable) {
    return *m_current.flags.insert(fmt::format("kiln_beside_{}_{}", variable.name, variable.begin))
                .first;
}

std::string Rewriter::lookedUp() {
    m_needs.looksUp = true;
    return "0";
}

} // namespace kiln::check
