#include "language/tracer.h"

#include <algorithm>

namespace kiln {
namespace {

/// How many scalars `vload4` or `vstorea_half3_rte` moves, and how many lie between two indices.
std::pair<std::int64_t, std::int64_t> lanesIn(std::string_view name) {
    const std::size_t digit = name.find_first_of("12348");
    if (digit == std::string_view::npos)
        return {1, 1};
    const std::int64_t lanes = name[digit] == '1' ? 16 : name[digit] - '0';
    return {lanes, lanes == 3 && name.find("a_half") != std::string_view::npos ? 4 : lanes};
}

} // namespace

Tracer::Value Tracer::call(const Cursor& expression) {
    std::vector<Value> arguments;
    for (const Cursor& argument : expression.arguments())
        arguments.push_back(evaluate(argument));

    const Cursor definition(clang_getCursorDefinition(expression.referenced().handle()));
    if (definition.kind() == CXCursor_FunctionDecl &&
        std::ranges::count(m_callStack, definition.identity()) == 0)
        return callFunction(definition, arguments);

    const std::string name = expression.name();
    if (auto value = callWorkItemFunction(name, arguments))
        return *value;
    if (auto value = callImageFunction(name, arguments))
        return *value;
    if (auto value = callMemoryFunction(name, expression, arguments))
        return *value;
    if (auto value =
            isInteger(expression.type()) ? callIntegerFunction(name, arguments) : std::nullopt)
        return *value;
    std::ranges::for_each(arguments, [this](const Value& argument) { escape(argument); });
    return unknown();
}

Tracer::Value Tracer::callFunction(const Cursor& definition, std::span<const Value> arguments) {
    const State caller = m_state;
    auto callersReturns = std::exchange(m_returns, {});
    m_callStack.push_back(definition.identity());
    m_state.variables.clear();
    const std::vector<Cursor> parameters = definition.arguments();
    for (std::size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index)
        m_state.variables[parameters[index].identity()] = arguments[index];
    for (const Cursor& part : definition.children()) {
        if (part.kind() == CXCursor_CompoundStmt)
            run(part);
    }
    m_callStack.pop_back();
    m_state = caller;

    const auto returns = std::exchange(m_returns, std::move(callersReturns));
    if (returns.empty())
        return unknown();
    auto [result, facts] = returns.front();
    for (const auto& [other, otherFacts] : std::span(returns).subspan(1))
        result = either(result, std::exchange(facts, {}), other, otherFacts);
    return result;
}

std::optional<Tracer::Value> Tracer::callWorkItemFunction(std::string_view name,
                                                          std::span<const Value> arguments) {
    const std::int64_t dimension =
        arguments.size() == 1 ? arguments[0].number.asInteger().value_or(-1) : -1;
    if (!name.starts_with("get_") || dimension < 0 || dimension > 2)
        return std::nullopt;
    const auto axis = static_cast<std::uint32_t>(dimension);
    const auto of = [&](SymbolKind kind) { return m_model.named(kind, axis); };
    using enum SymbolKind;
    const std::map<std::string_view, Formula> functions{
        {"get_global_id", of(GroupId) * of(LocalSize) + of(LocalId) + of(GlobalOffset)},
        {"get_global_size", of(GroupCount) * of(LocalSize)},
        {"get_global_offset", of(GlobalOffset)},
        {"get_group_id", of(GroupId)},
        {"get_num_groups", of(GroupCount)},
        {"get_local_id", of(LocalId)},
        {"get_local_size", of(LocalSize)},
        {"get_enqueued_local_size", of(LocalSize)}};
    const auto known = functions.find(name);
    if (known == functions.end())
        return std::nullopt;
    m_model.rank = std::max(m_model.rank, axis + 1);
    return Value{known->second};
}

std::optional<Tracer::Value> Tracer::callIntegerFunction(std::string_view name,
                                                         std::span<const Value> arguments) {
    const auto at = [&](std::size_t index) {
        return index < arguments.size() ? arguments[index].number : Formula();
    };
    using enum SymbolKind;
    if (name == "min" || name == "max")
        return Value{m_model.combine(name == "min" ? Minimum : Maximum, at(0), at(1))};
    if (name == "clamp")
        return Value{m_model.combine(Minimum, m_model.combine(Maximum, at(0), at(1)), at(2))};
    if (name == "mul24" || name == "mad24")
        return Value{m_model.combine(Product, at(0), at(1)) + at(2)};
    if (name == "abs")
        return Value{m_model.combine(Maximum, at(0), at(0) * -1)};
    if (name == "select" && arguments.size() == 3)
        return either(arguments[1], arguments[2].ifTrue, arguments[0], arguments[2].ifFalse);
    if (name.starts_with("convert_"))
        return Value{at(0)};
    return std::nullopt;
}

std::optional<Tracer::Value> Tracer::callImageFunction(std::string_view name,
                                                       std::span<const Value> arguments) {
    const auto image = arguments.empty() ? std::nullopt : arguments.front().region;
    if (name.find("_image") == std::string_view::npos || !image ||
        *image >= m_kernel.arguments.size())
        return std::nullopt;
    // A guess makes images as large as the launch.
    if (name == "get_image_width" || name == "get_image_height") {
        const std::uint32_t axis = name == "get_image_width" ? 0 : 1;
        return Value{m_model.named(SymbolKind::GroupCount, axis) *
                     m_model.named(SymbolKind::LocalSize, axis)};
    }
    Usage& usage = m_kernel.arguments[*image].usage;
    if (name.ends_with("imageui"))
        usage.texel = Texel::Unsigned;
    else if (name.ends_with("imagei"))
        usage.texel = Texel::Signed;
    else if (!name.starts_with("get_"))
        usage.texel = Texel::Float;
    // Pixels have no offset here, but the guards around them tell the launch's size.
    if (!name.starts_with("get_"))
        m_model.accesses.push_back(
            {*image, 0, 0, name.starts_with("read_"), name.starts_with("write_"), m_state.facts});
    if (name.starts_with("read_") && arguments.size() == 3) {
        constexpr std::int64_t filterLinear = 0x20;
        const Value& sampler = arguments[1];
        usage.filtered =
            usage.filtered || (sampler.number.asInteger().value_or(0) & filterLinear) != 0;
        if (sampler.region)
            usage.samplers.push_back(*sampler.region);
    }
    return unknown();
}

std::optional<Tracer::Value> Tracer::callMemoryFunction(std::string_view name,
                                                        const Cursor& expression,
                                                        std::span<const Value> arguments) {
    const std::vector<Cursor> written = expression.arguments();
    const auto strideAt = [&](std::size_t index) { return strideOf(written[index].type()); };
    const auto times = [this](const Formula& count, std::int64_t size) {
        return m_model.combine(SymbolKind::Product, count, size);
    };
    const std::size_t count = arguments.size();

    if ((name.starts_with("vload") || name.starts_with("vstore")) && count >= 2) {
        const auto [lanes, spacing] = lanesIn(name);
        const Value& base = arguments[count - 1];
        const bool loads = name.starts_with("vload");
        record({base.number + times(arguments[count - 2].number, spacing * strideAt(count - 1)),
                base.region},
               lanes * strideAt(count - 1), {.loads = loads, .stores = !loads});
        return unknown();
    }
    if (name.starts_with("atom") && count >= 1 && arguments[0].region) {
        record(
            arguments[0], strideAt(0),
            {.loads = true,
             .stores = true,
             .accumulates = name.find("_add") != std::string_view::npos || name.ends_with("_inc"),
             .exchanges = name.ends_with("_cmpxchg")});
        std::ranges::for_each(arguments.subspan(1),
                              [this](const Value& argument) { escape(argument); });
        return unknown();
    }
    if (name == "async_work_group_copy" && count >= 3) {
        const Formula bytes = times(arguments[2].number, strideAt(0));
        record(arguments[0], bytes, {.stores = true});
        record(arguments[1], bytes, {.loads = true});
        return unknown();
    }
    return name == "prefetch" ? std::optional(unknown()) : std::nullopt;
}

} // namespace kiln
