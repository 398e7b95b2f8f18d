#include "project/scope.h"

#include "data/text.h"
#include "data/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace kiln {
namespace {

constexpr std::size_t mostProblems = 100;
constexpr std::size_t longestChain = 32;

} // namespace

std::nullopt_t Scope::report(const FieldPath& field, std::string message, Code code,
                             Severity severity) {
    if (!message.ends_with('.') && !message.ends_with('?'))
        message += '.';
    const bool repeated = std::ranges::any_of(m_problems, [&](const Diagnostic& known) {
        return known.field == field && known.message == message;
    });
    if (!repeated && (m_problems.size() < mostProblems || !hasErrors(m_problems)))
        m_problems.push_back({severity, code, std::move(message), field});
    return std::nullopt;
}

Result<Number> Scope::lookUp(const std::string& name) {
    if (Local* local = m_open.empty() ? findNamed(m_locals, name) : nullptr) {
        local->used = true;
        return local->value;
    }
    if (const Parameter* found = findNamed(m_project.parameters, name)) {
        if (const auto start = std::ranges::find(m_open, name); start != m_open.end())
            return failure(fmt::format("`{0}` is defined by itself: {1} → {0}", name,
                                       fmt::join(start, m_open.end(), " → ")));
        if (m_open.size() == longestChain)
            return failure(
                fmt::format("parameters refer to each other more than {} deep", longestChain));
        // An empty reason stands for one that has been reported at the parameter.
        const auto value = parameter(*found);
        return value ? Result<Number>(*value) : failure("");
    }
    if (const auto special = parseNumber(name))
        return *special;
    if (name == "M_PI")
        return std::numbers::pi;
    if (findNamed(m_project.buffers, name) != nullptr)
        return failure(fmt::format("`{}` is a buffer, but a number is needed here", name));
    std::vector<std::string> known = namesOf(m_project.parameters);
    std::ranges::copy(namesOf(m_locals), std::back_inserter(known));
    return failure(fmt::format("there is no parameter `{}`.{}", name, suggestName(name, known)));
}

std::optional<Number> Scope::parameter(const Parameter& parameter) {
    if (const auto known = m_values.find(parameter.name); known != m_values.end())
        return known->second;
    m_open.push_back(parameter.name);
    const auto value = number(parameter.value, {"params", parameter.name});
    m_open.pop_back();
    return m_values[parameter.name] = value;
}

std::optional<Number> Scope::number(const Expression& expression, const FieldPath& field,
                                    Arithmetic arithmetic) {
    constexpr std::size_t longestQuote = 60;
    if (trimmed(expression.text).empty())
        return report(field, "a number is missing here.");
    const auto value =
        evaluate(expression, arithmetic, [this](const std::string& name) { return lookUp(name); });
    if (value)
        return *value;
    if (value.error().empty())
        return std::nullopt;
    const bool quoted = !isIdentifier(expression.text) && expression.text.size() <= longestQuote;
    return report(field, quoted ? fmt::format("in `{}`, {}", expression.text, value.error())
                                : value.error());
}

std::optional<std::uint64_t> Scope::size(const Expression& expression, const FieldPath& field) {
    const auto value = number(expression, field);
    if (!value)
        return std::nullopt;
    const auto whole = toInteger(*value);
    if (!whole || *whole < 0 || *whole > UINT64_MAX) {
        const std::string shown = toText(*value);
        return report(field,
                      fmt::format("{} must be a whole number, 0 or more.",
                                  shown == expression.text
                                      ? shown
                                      : fmt::format("`{}` is {}, but", expression.text, shown)));
    }
    return static_cast<std::uint64_t>(*whole);
}

std::optional<Extent> Scope::sizes(const Expressions& expressions, const FieldPath& field) {
    Extent values;
    for (const Expression& expression : expressions) {
        const auto value = size(expression, field);
        if (!value)
            return std::nullopt;
        values.push_back(*value);
    }
    return values;
}

bool Scope::store(std::span<const Expression> numbers, std::span<const Component> components,
                  MutableBytes target, const FieldPath& field) {
    if (numbers.size() != 1 && numbers.size() != components.size()) {
        report(field, fmt::format("this takes {}{}, not {}.", counted(components.size(), "number"),
                                  components.size() > 1 ? " or one for all" : "", numbers.size()));
        return false;
    }
    for (std::size_t index = 0; index < components.size(); ++index) {
        const Component& component = components[index];
        const auto value = number(numbers[numbers.size() == 1 ? 0 : index], field,
                                  isReal(component.scalar) ? Arithmetic::Real : Arithmetic::C);
        if (!value)
            return false;
        if (const auto stored =
                storeNumber(*value, component.scalar, target.subspan(component.offset));
            !stored) {
            report(field, stored.error());
            return false;
        }
    }
    return true;
}

} // namespace kiln
