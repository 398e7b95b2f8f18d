#include "project/attempt.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

// Gives the kernel's integers their values, and finds the launch that goes with them.
namespace kiln {

Attempt::Attempt(const Kernel& kernel, const Roles& roles, const Givens& givens, Choice choice)
    : m_kernel(kernel),
      m_roles(roles),
      m_givens(givens),
      m_choice(std::move(choice)),
      m_sizing{Valuation(kernel.model)},
      m_values(m_sizing.valuation),
      m_bounds(m_values, m_choice.dataRange) {
    m_sizing.offset = m_choice.offset;
    m_sizing.dataRange = m_choice.dataRange;
    m_sizing.axes.resize(m_choice.local.size());
    bindLocalSizes();
    bindSettings();
    for (std::uint32_t axis = 0; axis < 3; ++axis)
        bindGroupCount(axis);
    bindTotals();
    m_sizing.extents.resize(kernel.arguments.size());
    measure();
}

Formula Attempt::parameter(std::string name, std::int64_t number, std::string_view reason) {
    const auto known = m_givens.parameters.find(name);
    if (const auto whole =
            known != m_givens.parameters.end() ? toInteger(known->second) : std::nullopt)
        return m_values.parameter(name, static_cast<std::int64_t>(*whole));
    const auto taken = [&] {
        const KernelArgument* argument = findNamed(m_kernel.arguments, name);
        return (argument != nullptr && argument->takesBuffer()) ||
               findNamed(m_sizing.parameters, name) != nullptr ||
               unusedName(m_givens.project, name) != name;
    };
    while (taken())
        name += '_';
    m_sizing.parameters.push_back({name, number, std::string(reason)});
    return m_values.parameter(name, number);
}

std::int64_t Attempt::nextSize() {
    constexpr std::array<std::int64_t, 4> sides{256, 128, 512, 64};
    constexpr std::int64_t length = 65536;
    const std::int64_t size = m_roles.matrix
                                  ? sides.at(m_sizesMade++ % sides.size()) >> m_choice.scale
                                  : length >> (2 * m_choice.scale);
    return std::max<std::int64_t>(size, 4);
}

void Attempt::bindLocalSizes() {
    const std::size_t rank = m_sizing.axes.size();
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        Formula local = axis < rank ? m_choice.local[axis] : 1;
        if (axis < m_givens.local.size())
            local = given(m_givens.local[axis]);
        else if (axis < rank && !m_choice.localIsFixed && m_givens.global.empty())
            local = parameter(rank == 1 ? "WG" : fmt::format("WG_{:c}", 'X' + axis),
                              m_choice.local[axis], "the local size");
        m_values.bind(named(SymbolKind::LocalSize, axis), local);
        m_values.bind(named(SymbolKind::GlobalOffset, axis), axis < rank ? m_choice.offset : 0);
        if (axis < rank)
            m_sizing.axes[axis].local = local;
    }
}

void Attempt::bindSettings() {
    for (const Setting& setting : m_roles.settings) {
        const Formula symbol = Formula::symbol(setting.symbol);
        const auto& enumerators =
            m_kernel.arguments[m_values.symbol(setting.symbol).index].enumerators;
        const std::int64_t largest = sizeOf(setting.scalar) > 2
                                         ? INT32_MAX
                                         : std::int64_t{64} << (7 * (sizeOf(setting.scalar) - 1));
        if (const auto known = m_givens.settings.find(setting.name);
            known != m_givens.settings.end())
            m_values.bind(symbol, given(known->second));
        else if (!enumerators.empty() &&
                 m_kernel.arguments[m_values.symbol(setting.symbol).index].type->plain())
            m_values.bind(symbol,
                          m_values.parameter(enumerators.front().name, enumerators.front().value));
        else if (const auto fixed = fixedValueOf(setting.role))
            m_values.bind(symbol, parameter(setting.name, *fixed, reasonFor(setting.role)));
        else if (setting.role == Role::GroupSize)
            m_values.bind(symbol, named(SymbolKind::LocalSize, setting.related));
        else if (setting.role == Role::Size || setting.role == Role::SpareSize)
            m_values.bind(symbol, parameter(setting.name, std::min(nextSize(), largest),
                                            reasonFor(setting.role)));
    }
    for (const Setting& setting : m_roles.settings) {
        if (const Formula symbol = Formula::symbol(setting.symbol);
            setting.role == Role::Pitch && !m_values.isBound(symbol)) {
            const Formula size = Formula::symbol(setting.related);
            m_values.bind(symbol, m_values.isBound(size)
                                      ? size
                                      : parameter(setting.name, nextSize(), reasonFor(Role::Size)));
        }
    }
    // The rest are numbers in buffers of random data.
    for (SymbolId id = 0; id < m_kernel.model.symbols.size(); ++id) {
        if (m_values.symbol(id).kind == SymbolKind::HostValue &&
            std::ranges::count(m_roles.settings, id, &Setting::symbol) == 0)
            m_values.bind(Formula::symbol(id), m_choice.dataRange - 1);
    }
}

bool Attempt::isDecided(const Formula& formula) const {
    return std::ranges::none_of(formula.symbols(), [this](SymbolId id) {
        return m_values.symbol(id).kind <= SymbolKind::GlobalOffset;
    });
}

std::optional<Formula> Attempt::groupsReaching(const Formula& given, std::uint32_t axis) {
    Formula fact = m_values.resolve(given);
    // A limit on the row `i / width` is one on `i`.
    for (const SymbolId id : fact.symbols()) {
        const Symbol symbol = m_values.symbol(id);
        const bool row = symbol.kind == SymbolKind::Quotient && symbol.varies &&
                         !m_values.model().varies(symbol.right);
        if (const auto share =
                row ? m_values.resolve(symbol.left).dividedBy(m_values.resolve(symbol.right))
                    : std::nullopt;
            share && share->isModest() && fact.isModest())
            fact += fact.coefficientOf(id) * (*share - Formula::symbol(id));
    }
    const Formula step = fact.coefficientOf(idOf(SymbolKind::GroupId, axis)) * -1;
    const bool alone = std::ranges::none_of(fact.symbols(), [&](SymbolId id) {
        return m_values.symbol(id).kind == SymbolKind::GroupId && m_values.symbol(id).index != axis;
    });
    if (!alone || value(step) <= 0 || !isDecided(fact))
        return std::nullopt;
    // Margins such as the 1 in `x < w - 1` are dropped.
    const Formula constant = m_values.model().uniformPart(fact);
    Formula limit;
    for (const auto& [powers, coefficient] : constant.terms()) {
        if (const Formula term(powers, coefficient);
            !powers.empty() && value(term) >= std::max(value(constant) / 2, 4.0))
            limit += term;
    }
    if (limit == 0 && value(constant) + 1 >= 2 * value(step))
        limit = std::llround(std::ceil((value(constant) + 1) / value(step)) * value(step));
    return limit == 0 ? std::nullopt : limit.dividedBy(step);
}

std::optional<Formula> Attempt::groupsFilling(const Formula& offset, std::uint32_t axis) {
    const Formula index = m_values.resolve(offset);
    const SymbolId group = idOf(SymbolKind::GroupId, axis);
    const Formula step = index.coefficientOf(group);
    std::optional<Formula> row;
    for (const SymbolId id : index.symbols()) {
        const Formula spacing = index.coefficientOf(id);
        const bool wider =
            value(spacing) > value(step) || (value(spacing) == value(step) && !(spacing == step));
        if (m_values.symbol(id).varies && value(step) > 0 && wider &&
            (!row || value(spacing) < value(*row)))
            row = spacing;
    }
    return row && isDecided(*row) && isWhole(value(*row) / value(step)) ? row->dividedBy(step)
                                                                        : std::nullopt;
}

std::optional<Formula> Attempt::groupsFromAccesses(std::uint32_t axis) {
    Sizing::Axis& result = m_sizing.axes[axis];
    std::optional<Formula> guarded;
    std::optional<Formula> filling;
    const auto keep = [this](std::optional<Formula>& best, const std::optional<Formula>& found,
                             bool largest) {
        if (found &&
            (!best || (largest ? value(*found) > value(*best) : value(*found) < value(*best))))
            best = found;
    };
    result.guarded = true;
    for (const Access& access : m_kernel.model.accesses) {
        std::optional<Formula> own;
        for (const Formula& fact : access.facts)
            keep(own, groupsReaching(fact, axis), false);
        const bool follows = access.region < m_kernel.arguments.size() &&
                             access.offset.mentions(idOf(SymbolKind::GroupId, axis));
        result.guarded = result.guarded && (own || !follows);
        keep(guarded, own, true);
        // An index such as `n - 1 - i` must not go below zero.
        keep(filling, groupsReaching(access.offset, axis), false);
        keep(filling, groupsFilling(access.offset, axis), false);
    }
    result.guarded = result.guarded && guarded;
    result.reason = guarded ? "from the kernel's guard" : "from the length of a row in an index";
    return guarded ? guarded : filling;
}

Formula Attempt::itemsByDefault(std::uint32_t axis) {
    std::vector<const Setting*> sizes;
    for (const Setting& setting : m_roles.settings) {
        const Formula size = m_values.resolve(Formula::symbol(setting.symbol));
        const bool taken = std::ranges::count(m_sizing.axes, size, &Sizing::Axis::global) > 0;
        if (setting.role == Role::SpareSize && !taken) {
            m_sizing.axes[axis].reason = fmt::format("`{}` is named like a size", setting.name);
            return size;
        }
        if (setting.role == Role::Size)
            sizes.push_back(&setting);
    }
    if (sizes.size() == 1 &&
        (m_sizing.axes.size() > 1 || value(m_values.resolve(Formula::symbol(sizes[0]->symbol))) >
                                         value(m_sizing.axes[axis].local))) {
        m_sizing.axes[axis].reason =
            fmt::format("`{}` is the kernel's only size", sizes.front()->name);
        return m_values.resolve(Formula::symbol(sizes.front()->symbol));
    }
    constexpr std::array names{"WIDTH", "HEIGHT", "DEPTH"};
    m_sizing.axes[axis].reason = "nothing in the kernel limits it";
    const std::int64_t size =
        std::max(m_sizing.axes.size() == 3 ? nextSize() / 4 : nextSize(), m_choice.local[axis] * 2);
    return parameter(m_sizing.axes.size() == 1 ? "N" : names.at(axis), size,
                     "the number of work-items");
}

void Attempt::bindGroupCount(std::uint32_t axis) {
    Formula groups = 1;
    if (axis < m_sizing.axes.size()) {
        Sizing::Axis& result = m_sizing.axes[axis];
        if (axis < m_givens.global.size())
            result.global = given(m_givens.global[axis]);
        else if (m_kernel.model.rank == 0)
            result = {result.local, result.local, false, "the kernel asks for no id"};
        else if (const auto found = groupsFromAccesses(axis))
            result.global = *found * result.local;
        else
            result.global = itemsByDefault(axis);
        groups = result.global.dividedBy(result.local).value_or(1);
        if (!isWhole(value(groups)) || value(groups) < 1) {
            groups = std::llround(std::ceil(value(groups)));
            m_faults.overflows += result.guarded || axis < m_givens.global.size() ? 0 : 1;
            result.guarded = true;
        }
    }
    m_values.bind(named(SymbolKind::GroupCount, axis), groups);
}

void Attempt::bindTotals() {
    for (const Setting& setting : m_roles.settings) {
        const Formula symbol = Formula::symbol(setting.symbol);
        for (const Access& access : m_kernel.model.accesses) {
            const auto fact = std::ranges::find_if(access.facts, [&](const Formula& each) {
                return each.coefficientOf(setting.symbol) == 1;
            });
            const auto total = fact != access.facts.end() && !m_values.isBound(symbol)
                                   ? m_bounds.highest(symbol - *fact, {})
                                   : std::nullopt;
            if (total && isDecided(*total))
                m_values.bind(symbol, *total);
        }
        if (!m_values.isBound(symbol))
            m_values.bind(symbol, parameter(setting.name, nextSize(), reasonFor(Role::Size)));
    }
}

} // namespace kiln
