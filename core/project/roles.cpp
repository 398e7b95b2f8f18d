#include "project/roles.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

namespace kiln {
namespace {

using Symbols = std::set<SymbolId>;

/// Where a kernel's integers appear.
class Survey {
public:
    explicit Survey(const AccessModel& model) : m_model(model) {
        for (const Access& access : model.accesses) {
            visitIndex(access.offset, access.facts);
            visitIndex(access.bytes, access.facts);
            std::ranges::for_each(access.facts, [this](const Formula& fact) { visitFact(fact); });
        }
        for (const Formula& fact : m_facts)
            classifyFact(fact);
        for (const auto& [index, facts] : m_indices)
            classifyIndex(index, *facts);
    }

    Symbols used, indexing, shifts, factors, divisors, strides, outerStrides, limits, idLimits,
        roundLimits, totals, lowerLimits, windows, reversals;
    std::map<SymbolId, SymbolId> pitches;
    std::map<SymbolId, std::uint32_t> groupSizes;

private:
    [[nodiscard]] SymbolKind kindOf(SymbolId id) const { return m_model.symbols[id].kind; }

    [[nodiscard]] std::vector<SymbolId> variablesOf(const Formula& formula) const {
        std::vector<SymbolId> ids = formula.symbols();
        std::erase_if(ids, [this](SymbolId id) { return !m_model.symbols[id].varies; });
        return ids;
    }

    [[nodiscard]] bool has(const Formula& formula, SymbolKind kind) const {
        return std::ranges::any_of(formula.symbols(),
                                   [&](SymbolId id) { return kindOf(id) == kind; });
    }

    /// The arguments in a formula that does not vary, also those inside a quotient's dividend.
    [[nodiscard]] Symbols argumentsOf(const Formula& formula, int depth = 3) const {
        Symbols found;
        for (const SymbolId id : formula.symbols()) {
            if (kindOf(id) == SymbolKind::HostValue)
                found.insert(id);
            else if (!m_model.symbols[id].varies && depth > 0)
                found.merge(argumentsOf(m_model.symbols[id].left, depth - 1));
        }
        return found;
    }

    /// The part of a formula that is added, or that is taken away.
    static Formula partOf(const Formula& formula, bool positive) {
        Formula part;
        for (const auto& [powers, coefficient] : formula.terms())
            part += (coefficient.numerator() > 0) == positive ? Formula(powers, coefficient)
                                                              : Formula();
        return part;
    }

    void visitIndex(const Formula& index, const Facts& facts) {
        m_indices.emplace_back(index, &facts);
        for (const SymbolId id : index.symbols()) {
            if (!indexing.insert(id).second)
                continue;
            visitSymbol(id);
            if (kindOf(id) >= SymbolKind::Between && m_model.symbols[id].varies) {
                visitIndex(m_model.symbols[id].left, facts);
                visitIndex(m_model.symbols[id].right, facts);
            }
        }
    }

    void visitFact(const Formula& fact) {
        if (std::ranges::count(m_facts, fact) == 0)
            m_facts.push_back(fact);
        std::ranges::for_each(fact.symbols(), [this](SymbolId id) { visitSymbol(id); });
    }

    void visitSymbol(SymbolId id) {
        if (!used.insert(id).second)
            return;
        const Symbol& symbol = m_model.symbols[id];
        if (symbol.kind == SymbolKind::ShiftLeft || symbol.kind == SymbolKind::ShiftRight)
            shifts.merge(argumentsOf(symbol.right));
        if (symbol.kind == SymbolKind::Quotient || symbol.kind == SymbolKind::Remainder)
            (symbol.varies ? divisors : factors).merge(argumentsOf(symbol.right));
        if (symbol.varies &&
            (symbol.kind == SymbolKind::Minimum || symbol.kind == SymbolKind::BitAnd ||
             symbol.kind == SymbolKind::Between))
            limits.merge(
                argumentsOf(m_model.uniformPart(symbol.left) + m_model.uniformPart(symbol.right)));
        for (const Formula* operand : {&symbol.left, &symbol.right})
            std::ranges::for_each(operand->symbols(),
                                  [this](SymbolId inner) { visitSymbol(inner); });
        std::ranges::for_each(symbol.leftFacts, [this](const Formula& fact) { visitFact(fact); });
        std::ranges::for_each(symbol.rightFacts, [this](const Formula& fact) { visitFact(fact); });
    }

    void classifyFact(const Formula& fact) {
        const std::vector<SymbolId> variables = variablesOf(fact);
        const Formula constant = m_model.uniformPart(fact);
        if (variables.empty())
            return;
        lowerLimits.merge(argumentsOf(partOf(constant, false)));
        if (partOf(fact - constant, false) == 0)
            return;
        const Symbols bounds = argumentsOf(partOf(constant, true));
        const bool indexes =
            std::ranges::any_of(variables, [this](SymbolId id) { return indexing.contains(id); });
        const bool ids = has(fact, SymbolKind::GroupId) || has(fact, SymbolKind::LocalId);
        (indexes || ids ? limits : roundLimits).insert(bounds.begin(), bounds.end());
        const bool flat = std::ranges::any_of(variables, [&](SymbolId id) {
            return kindOf(id) == SymbolKind::LocalId &&
                   !argumentsOf(fact.coefficientOf(id)).empty();
        });
        if (ids && flat && bounds.size() == 1 && !(fact - constant).mentions(*bounds.begin()))
            totals.insert(*bounds.begin());
        else if (ids)
            idLimits.insert(bounds.begin(), bounds.end());
    }

    /// The one size that a fact holds a variable below, if there is one.
    [[nodiscard]] std::optional<SymbolId> limitOf(SymbolId variable, const Facts& facts,
                                                  bool withoutIds = false) const {
        for (const Formula& fact : facts) {
            const Symbols bounds = argumentsOf(partOf(m_model.uniformPart(fact), true));
            if (bounds.size() == 1 && !(partOf(fact.coefficientOf(variable), false) == 0) &&
                !(withoutIds && has(fact, SymbolKind::LocalId)))
                return *bounds.begin();
        }
        return std::nullopt;
    }

    void classifyIndex(const Formula& index, const Facts& facts) {
        const std::vector<SymbolId> variables = variablesOf(index);
        if (!(partOf(index - m_model.uniformPart(index), false) == 0))
            reversals.merge(argumentsOf(partOf(m_model.uniformPart(index), true)));
        for (const SymbolId outer : variables) {
            const Formula spacing = index.coefficientOf(outer);
            strides.merge(argumentsOf(spacing));
            for (const SymbolId inner : variables) {
                const auto ratio = spacing.dividedBy(index.coefficientOf(inner));
                const bool wide = kindOf(outer) == SymbolKind::Counter &&
                                  kindOf(inner) == SymbolKind::LocalId &&
                                  has(index, SymbolKind::GroupId);
                if (const auto limit =
                        wide && ratio &&
                                ratio->asInteger().value_or(0) * ratio->asInteger().value_or(0) == 1
                            ? limitOf(outer, facts, true)
                            : std::nullopt)
                    windows.insert(*limit);
                if (const auto stride = ratio ? ratio->asSymbol() : std::nullopt;
                    stride && kindOf(*stride) == SymbolKind::HostValue)
                    noteStride(*stride, index, outer, inner, facts);
                else if (ratio && ratio->terms().size() == 1)
                    outerStrides.merge(argumentsOf(ratio->without(
                        [&](SymbolId id) { return index.coefficientOf(inner).mentions(id); })));
            }
        }
    }

    void noteStride(SymbolId stride, const Formula& index, SymbolId outer, SymbolId inner,
                    const Facts& facts) {
        outerStrides.insert(stride);
        const std::uint32_t axis = m_model.symbols[inner].index;
        if (kindOf(outer) == SymbolKind::GroupId && kindOf(inner) == SymbolKind::LocalId &&
            m_model.symbols[outer].index == axis && !has(index, SymbolKind::Counter))
            groupSizes.emplace(stride, axis);
        if (const auto limit = limitOf(inner, facts); limit && !windows.contains(*limit))
            pitches.emplace(stride, *limit);
    }

    const AccessModel& m_model;
    std::vector<std::pair<Formula, const Facts*>> m_indices;
    Facts m_facts;
};

/// What a name says by itself, in the words that kernels' authors use.
std::optional<Role> roleByName(const std::string& name) {
    constexpr std::size_t longestName = 64;
    static const std::vector<std::pair<std::regex, Role>> patterns{
        {std::regex("off(set)?(_?[a-z0-9])?$|offset|ofs$|^start|start$|^begin|^first|origin"),
         Role::Offset},
        {std::regex("radius|halo|border|^pad|margin"), Role::Radius},
        {std::regex("^inc_?[a-z]?$"), Role::Increment},
        {std::regex("(filter|mask|window|kernel|^k)_?(w|h|size|width|height|len|dim)"),
         Role::Window},
        {std::regex("channels|components"), Role::Factor},
        {std::regex("iter|steps|repeat|rounds|seed"), Role::Rounds},
        {std::regex("^(n|m|k|w|h|n[a-z]|.*(size|len|length|count|num|width|height|depth|rows|cols|"
                    "dim|elem|total).*)$"),
         Role::SpareSize}};
    const std::string plain = lowerCase(name.substr(0, longestName));
    const auto found = std::ranges::find_if(
        patterns, [&](const auto& pattern) { return std::regex_search(plain, pattern.first); });
    return found != patterns.end() ? std::optional(found->second) : std::nullopt;
}

Role roleOf(const Survey& survey, const Setting& setting) {
    const SymbolId id = setting.symbol;
    const auto named = roleByName(setting.name);
    if (!survey.used.contains(id))
        return named.value_or(Role::Rounds);
    if (survey.shifts.contains(id))
        return Role::Shift;
    const bool limitsIds = survey.idLimits.contains(id);
    if (named && named != Role::SpareSize && named != Role::Rounds &&
        (named != Role::Window || !limitsIds))
        return *named;
    if (survey.windows.contains(id) && !limitsIds)
        return survey.lowerLimits.contains(id) ||
                       (survey.indexing.contains(id) && !survey.strides.contains(id))
                   ? Role::Radius
                   : Role::Window;
    if (survey.totals.contains(id) && !limitsIds && !survey.strides.contains(id))
        return Role::Total;
    if (survey.limits.contains(id) || survey.divisors.contains(id) || survey.reversals.contains(id))
        return Role::Size;
    if (survey.groupSizes.contains(id))
        return Role::GroupSize;
    if (survey.strides.contains(id))
        return !survey.outerStrides.contains(id) ? Role::Increment
               : survey.pitches.contains(id)     ? Role::Pitch
                                                 : Role::Size;
    if (survey.factors.contains(id))
        return Role::Factor;
    if (survey.roundLimits.contains(id))
        return Role::Rounds;
    if (named == Role::SpareSize)
        return Role::Size;
    return survey.indexing.contains(id) ? Role::Offset : Role::Flag;
}

} // namespace

bool holdsSettings(const Kernel& kernel, std::uint32_t argument) {
    constexpr std::int64_t mostNumbers = 32;
    const KernelArgument& buffer = kernel.arguments[argument];
    if (buffer.kind != ArgumentKind::Buffer || !buffer.type || buffer.mayWrite() ||
        !buffer.usage.loads)
        return false;
    const auto reach = static_cast<std::int64_t>(buffer.type->size) *
                       (buffer.type->plain() ? mostNumbers / buffer.type->fields[0].type.lanes : 1);
    return std::ranges::all_of(kernel.model.accesses, [&](const Access& access) {
        return access.region != argument || access.offset.asInteger().value_or(reach) < reach;
    });
}

Roles rolesOf(const Kernel& kernel) {
    const Survey survey(kernel.model);
    Roles roles{.matrix = kernel.model.rank > 1};
    for (SymbolId id = 0; id < kernel.model.symbols.size(); ++id) {
        const Symbol& symbol = kernel.model.symbols[id];
        if (symbol.kind != SymbolKind::HostValue)
            continue;
        const KernelArgument& argument = kernel.arguments[symbol.index];
        if (!argument.type ||
            (argument.kind != ArgumentKind::Value && !holdsSettings(kernel, symbol.index)))
            continue;
        const auto offset = static_cast<std::size_t>(symbol.left.asInteger().value_or(0));
        const std::vector<Component> components = argument.type->components();
        const auto component =
            std::ranges::find(components, offset % argument.type->size, &Component::offset);
        if (component == components.end() || isReal(component->scalar))
            continue;
        Setting setting{id, argument.type->isStruct() ? "" : argument.name, component->scalar};
        if (offset >= argument.type->size)
            setting.name += std::to_string(offset / argument.type->size);
        for (const std::string& part : split(component->name, ".[]"))
            setting.name += (setting.name.empty() ? "" : "_") + part;
        setting.role = roleOf(survey, setting);
        if (setting.role == Role::Pitch || setting.role == Role::GroupSize)
            setting.related =
                setting.role == Role::Pitch ? survey.pitches.at(id) : survey.groupSizes.at(id);
        roles.matrix =
            roles.matrix || ((setting.role == Role::Size || setting.role == Role::Pitch) &&
                             (survey.strides.contains(id) || survey.divisors.contains(id)));
        roles.settings.push_back(std::move(setting));
    }
    return roles;
}

std::optional<std::int64_t> fixedValueOf(Role role) {
    switch (role) {
    case Role::Offset:
        return 0;
    case Role::Increment:
    case Role::Flag:
        return 1;
    case Role::Radius:
    case Role::Shift:
        return 2;
    case Role::Factor:
        return 4;
    case Role::Window:
        return 5;
    case Role::Rounds:
        return 16;
    default:
        return std::nullopt;
    }
}

std::string_view reasonFor(Role role) {
    constexpr std::array<std::string_view, 13> reasons{
        "a size: it bounds an index or spaces rows",
        "a size, by its name",
        "it bounds the flattened index",
        "a row's pitch: rows lie without gaps",
        "it spaces work-groups, so it is the local size",
        "an offset",
        "a step between elements",
        "a radius, so small",
        "a window's width, so small",
        "a shift, so small",
        "a factor, so small",
        "a count of rounds, or a plain value",
        "it only steers a branch"};
    return reasons.at(static_cast<std::size_t>(role));
}

} // namespace kiln
