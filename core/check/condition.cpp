#include "check/condition.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::check {
namespace {

/// Turns `get_local_id(1)` and its like into names: "get_local_id 1".
void nameIdCalls(ExpressionNode& node) {
    std::ranges::for_each(node.operands, nameIdCalls);
    if (node.kind == ExpressionNode::Kind::Call && node.text.starts_with("get_") &&
        node.operands.size() == 1 && node.operands.front().kind == ExpressionNode::Kind::Literal)
        node = {ExpressionNode::Kind::Name,
                fmt::format("{} {}", node.text, toText(node.operands.front().value))};
}

Result<Number> idOf(const std::string& name, const Recording& recording, std::uint32_t item) {
    const std::vector<std::string> words = split(name, " ");
    const Launched& launch = recording.launch();
    Extent id;
    if (words.front() == "get_global_id")
        id = recording.workItem(item).id;
    else if (words.front() == "get_local_id")
        id = unravel(item, launch.shape.local);
    else if (words.front() == "get_group_id")
        id = recording.group();
    else
        return failure(fmt::format(
            "`{}` is not known. Use get_global_id, get_local_id or get_group_id", words.front()));
    const auto axis = static_cast<std::size_t>(words.back().front() - '0');
    return Integer{axis < id.size() ? id[axis] : 0};
}

} // namespace

Result<Condition> Condition::parse(std::string_view text,
                                   std::vector<const syntax::Variable*> variables) {
    std::erase_if(variables, [](const syntax::Variable* variable) {
        return !variable->type->isNumeric() || variable->type->isVector();
    });
    if (text.find('[') != std::string_view::npos)
        return failure("only scalar variables can be used, not elements of arrays.");
    return parseExpression(trimmed(text).empty() ? "1" : text).map([&](ExpressionNode test) {
        nameIdCalls(test);
        return Condition(std::move(test), std::move(variables));
    });
}

Result<bool> Condition::holds(const Recording& recording, std::uint32_t item,
                              std::uint32_t moment) const {
    bool known = true;
    const auto lookUp = [&](const std::string& name) -> Result<Number> {
        if (!isIdentifier(name))
            return idOf(name, recording, item);
        const auto found = std::ranges::find(m_variables, name, &syntax::Variable::name);
        if (found == m_variables.end()) {
            std::vector<std::string> names(m_variables.size());
            std::ranges::transform(m_variables, names.begin(), &syntax::Variable::name);
            return failure(
                fmt::format("there is no number `{}` here.{}", name, suggestName(name, names)));
        }
        const auto snapshot = recording.variableAt(**found, item, moment);
        known = known && snapshot && snapshot->known.front() != 0;
        return known
                   ? loadNumber((*found)->type->layout->fields.front().type.scalar, snapshot->bytes)
                   : Integer{1};
    };
    return evaluate(m_test, Arithmetic::C, lookUp).map([&](const Number& value) {
        return known && toDouble(value) != 0;
    });
}

} // namespace kiln::check
