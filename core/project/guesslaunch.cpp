#include "project/guess.h"

#include "data/text.h"
#include "project/scope.h"
#include "project/sizing.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

Givens givensOf(const Project& project, const LaunchStep& launch) {
    Diagnostics ignored;
    Scope scope(project, ignored);
    Givens givens{project};
    for (const Parameter& parameter : project.parameters) {
        if (const auto value = scope.parameter(parameter))
            givens.parameters[parameter.name] = *value;
    }
    const auto evaluated = [&](const Expressions& expressions, std::int64_t lowest) {
        constexpr std::int64_t largest = std::int64_t{1} << 40;
        std::vector<Given> values;
        for (const Expression& expression : expressions) {
            const auto value = toInteger(scope.number(expression, {}).value_or(0.5));
            if (!value || *value < lowest || *value > largest)
                return std::vector<Given>();
            values.push_back({expression.text, static_cast<std::int64_t>(*value)});
        }
        return values;
    };
    givens.global = evaluated(launch.global, 1);
    givens.local = evaluated(launch.local, 1);
    for (const ArgumentSpec& argument : launch.arguments) {
        if (const auto value = evaluated({{argument.word()}}, 0); !value.empty())
            givens.settings[argument.name] = value.front();
    }
    return givens;
}

/// Writes a sizing into the project, field by field, where the project has nothing.
class GuessWriter {
public:
    GuessWriter(const Kernel& kernel, const Roles& roles, Sizing sizing, Completed& completed)
        : m_kernel(kernel),
          m_roles(roles),
          m_sizing(std::move(sizing)),
          m_completed(completed),
          m_project(completed.project) {}

    void writeShape(LaunchStep& launch, const FieldPath& path) {
        std::vector<std::string> reasons;
        const bool chooseLocal = launch.local.empty();
        for (const Sizing::Axis& axis : m_sizing.axes) {
            const Expression local = written(axis.local);
            const Expression global = written(axis.global);
            const bool roundsUp =
                axis.guarded && !axis.global.asInteger() && axis.local.asInteger() != 1;
            const bool uneven = !isWhole(m_sizing.valuation.valueOf(axis.global) /
                                         m_sizing.valuation.valueOf(axis.local));
            launch.global.push_back(
                roundsUp || uneven
                    ? Expression{fmt::format("round_up({}, {})", global.text, local.text)}
                    : global);
            if (chooseLocal)
                launch.local.push_back(local);
            if (std::ranges::count(reasons, axis.reason) == 0)
                reasons.push_back(axis.reason);
        }
        explain(path / "global", fmt::format("{}", fmt::join(reasons, "; ")));
        if (chooseLocal)
            explain(path / "local", m_sizing.localReason);
        if (m_sizing.offset != 0 && launch.offset.empty()) {
            launch.offset.assign(launch.global.size(), {std::to_string(m_sizing.offset)});
            doubt(path / "offset", "an index reaches below the id, and nothing guards it");
        }
    }

    std::optional<ArgumentSpec> writeArgument(std::uint32_t index, const FieldPath& field) {
        const KernelArgument& argument = m_kernel.arguments[index];
        switch (argument.kind) {
        case ArgumentKind::Value:
            explain(field, valueReason(index));
            return valueOf(index);
        case ArgumentKind::Sampler:
            explain(field, "the safest sampler");
            return ArgumentSpec{argument.name, Expressions{{Sampler().name()}}};
        case ArgumentKind::Local: {
            Formula count = 1;
            for (const Formula& size : m_sizing.extents[index].shape)
                count = count * size;
            explain(field, shapeReason(index));
            return ArgumentSpec{argument.name, LocalCount{written(count)}};
        }
        case ArgumentKind::Unsupported:
            return std::nullopt;
        default:
            break;
        }
        const bool shared = findNamed(m_project.buffers, argument.name) != nullptr;
        const std::string name = shared ? argument.name : unusedName(m_project, argument.name);
        explain(field, shared ? "the buffer of the same name" : "a new buffer");
        if (!shared)
            m_project.buffers.push_back(bufferFor(index, name));
        return ArgumentSpec{argument.name, Expressions{{name}}};
    }

    /// Adds the parameters that what was written uses.
    void writeParameters() {
        std::ranges::stable_partition(m_sizing.parameters, [](const GuessedParameter& parameter) {
            return !parameter.name.starts_with("WG");
        });
        for (const GuessedParameter& parameter : m_sizing.parameters) {
            if (std::ranges::count(m_mentioned, parameter.name) > 0) {
                m_project.parameters.push_back({parameter.name, {std::to_string(parameter.value)}});
                explain({"params", parameter.name}, parameter.reason);
            }
        }
    }

private:
    void explain(FieldPath field, std::string reason) {
        m_completed.guesses.emplace_back(std::move(field), std::move(reason));
    }

    /// For a guess that makes room for what may be a mistake.
    void doubt(const FieldPath& field, std::string reason) {
        reason += "; is that meant?";
        m_completed.notes.push_back(
            {Severity::Note, Code::Project, "the guess leaves room: " + reason, field});
        explain(field, std::move(reason));
    }

    Expression written(const Formula& formula) {
        Expression expression{m_sizing.valuation.textOf(m_sizing.valuation.resolve(formula))};
        std::ranges::copy(namesIn(expression.text), std::back_inserter(m_mentioned));
        return expression;
    }

    [[nodiscard]] const Setting* settingAt(std::uint32_t argument, std::size_t offset) const {
        const auto found = std::ranges::find_if(m_roles.settings, [&](const Setting& setting) {
            const Symbol& symbol = m_kernel.model.symbols[setting.symbol];
            return symbol.index == argument && symbol.left == static_cast<std::int64_t>(offset);
        });
        return found != m_roles.settings.end() ? &*found : nullptr;
    }

    /// Reals are neither 0 nor 1, which would hide a missing term or factor.
    Expressions numbersOf(std::uint32_t argument, const Field& field, std::size_t base) {
        const std::string name =
            lowerCase(field.name.empty() ? m_kernel.arguments[argument].name : field.name);
        const bool tiny = name == "dt" || name.find("eps") != std::string::npos ||
                          name.find("delta") != std::string::npos;
        Expressions numbers;
        for (std::size_t lane = 0; lane < field.type.lanes; ++lane) {
            if (const Setting* setting =
                    settingAt(argument, base + field.offset + lane * sizeOf(field.type.scalar)))
                numbers.push_back(written(Formula::symbol(setting->symbol)));
            else if (isReal(field.type.scalar))
                numbers.push_back({tiny ? "0.01" : fmt::format("{}.5", m_realsMade++ % 4)});
            else
                numbers.push_back({"2"});
        }
        return numbers;
    }

    ArgumentSpec valueOf(std::uint32_t index) {
        const KernelArgument& argument = m_kernel.arguments[index];
        const DataType type = argument.type.value_or(DataType());
        if (!type.isStruct())
            return {argument.name, numbersOf(index, type.fields.front(), 0)};
        std::vector<MemberSpec> members;
        members.reserve(type.fields.size());
        for (const Field& field : type.fields)
            members.push_back({field.name, numbersOf(index, field, 0)});
        return {argument.name, members};
    }

    [[nodiscard]] std::string valueReason(std::uint32_t index) const {
        const Setting* setting = settingAt(index, 0);
        return setting != nullptr ? std::string(reasonFor(setting->role)) : "any value but 0 and 1";
    }

    [[nodiscard]] std::string shapeReason(std::uint32_t index) const {
        return m_sizing.extents[index].certain
                   ? "reaches the largest index"
                   : "an index could not be followed, so check this size";
    }

    BufferSpec bufferFor(std::uint32_t index, const std::string& name) {
        const KernelArgument& argument = m_kernel.arguments[index];
        const FieldPath path{"buffers", name};
        BufferSpec buffer{name};
        if (argument.kind == ArgumentKind::Image) {
            constexpr std::size_t unlaunchedSide = 16;
            for (std::size_t axis = rankOf(argument.image); axis-- > 0;)
                buffer.shape.push_back(written(axis < m_sizing.axes.size()
                                                   ? m_sizing.axes[axis].global
                                                   : Formula(unlaunchedSide)));
            explain(path / "shape", "one pixel per work-item");
        } else {
            std::ranges::transform(m_sizing.extents[index].shape, std::back_inserter(buffer.shape),
                                   [this](const Formula& size) { return written(size); });
            const bool overhangs = std::ranges::any_of(buffer.shape, [](const Expression& size) {
                const std::size_t plus = size.text.rfind(" + ");
                return plus != std::string::npos && parseNumber(size.text.substr(plus + 3));
            });
            if (overhangs)
                doubt(path / "shape",
                      fmt::format("`{}` needs {} elements, as an index reaches past the usual end",
                                  name, joinExpressions(buffer.shape)));
            else
                explain(path / "shape", shapeReason(index));
            if (!argument.type)
                buffer.type = ElementType{Scalar::UChar};
        }
        std::string reason;
        std::tie(buffer.fill, reason) =
            holdsSettings(m_kernel, index) ? settingsFill(index) : dataFill(index);
        explain(path / "fill", reason);
        return buffer;
    }

    std::pair<ContentsSpec, std::string> settingsFill(std::uint32_t index) {
        const DataType type = m_kernel.arguments[index].type.value_or(DataType());
        ContentsSpec contents;
        if (type.isStruct()) {
            for (const Field& field : type.fields)
                contents.fields.push_back({field.name, ConstantFill{numbersOf(index, field, 0)}});
        } else {
            ValuesFill values;
            const double count = m_sizing.valuation.valueOf(m_sizing.extents[index].shape.front());
            for (std::size_t element = 0; element < static_cast<std::size_t>(count); ++element)
                std::ranges::copy(numbersOf(index, type.fields.front(), element * type.size),
                                  std::back_inserter(values.numbers));
            contents.whole = values;
        }
        return {contents, "read only at fixed places, like settings"};
    }

    [[nodiscard]] std::pair<ContentsSpec, std::string> dataFill(std::uint32_t index) const {
        const KernelArgument& argument = m_kernel.arguments[index];
        const AccessModel& model = m_kernel.model;
        if (!argument.mayRead())
            return {{},
                    argument.mayWrite() ? "only written, so it starts marked as unwritten"
                                        : "the kernel does not use it"};
        if (argument.usage.accumulates &&
            std::ranges::none_of(model.accesses, [&](const Access& access) {
                return access.region == index && !access.stores;
            }))
            return {{ConstantFill{{{"0"}}}}, "the kernel adds to it"};
        if (argument.usage.exchanges)
            return {{ConstantFill{{{"0"}}}}, "the kernel updates it by compare-and-swap"};

        std::vector<Component> components =
            argument.type.value_or(DataType::of({Scalar::UChar})).components();
        if (argument.kind == ArgumentKind::Image)
            components.front().scalar = argument.usage.texel.value_or(Texel::Float) == Texel::Float
                                            ? Scalar::Float
                                            : Scalar::Char;
        std::int64_t range =
            std::ranges::all_of(components, isReal, &Component::scalar) ? 1 : m_sizing.dataRange;
        if (std::ranges::count(components, Scalar::Char, &Component::scalar) > 0)
            range = std::min<std::int64_t>(range, 128);
        const bool indexes = std::ranges::any_of(model.accesses, [&](const Access& access) {
            return std::ranges::any_of(access.offset.symbols(), [&](SymbolId id) {
                return model.symbols[id].kind == SymbolKind::Loaded &&
                       model.symbols[id].index == index;
            });
        });
        return {{RandomFill{{{"0"}, {std::to_string(range)}}}},
                indexes
                    ? "its values are used as indices, so they are kept in range; supply real data"
                    : "the kernel reads it"};
    }

    const Kernel& m_kernel;
    const Roles& m_roles;
    Sizing m_sizing;
    Completed& m_completed;
    Project& m_project;
    std::vector<std::string> m_mentioned;
    int m_realsMade = 0;
};

} // namespace

void guessLaunch(const Kernel& kernel, LaunchStep& launch, const FieldPath& path,
                 Completed& completed) {
    const Roles roles = rolesOf(kernel);
    GuessWriter writer(kernel, roles,
                       chooseSizing(kernel, roles, givensOf(completed.project, launch)), completed);
    if (launch.global.empty())
        writer.writeShape(launch, path);
    for (std::uint32_t index = 0; index < kernel.arguments.size(); ++index) {
        const std::string& name = kernel.arguments[index].name;
        if (auto argument = findNamed(launch.arguments, name) == nullptr
                                ? writer.writeArgument(index, path / "args" / name)
                                : std::nullopt)
            launch.arguments.push_back(std::move(*argument));
    }
    writer.writeParameters();
}

} // namespace kiln
