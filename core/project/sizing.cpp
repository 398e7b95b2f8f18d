#include "project/sizing.h"

#include "data/text.h"
#include "project/bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace kiln {
namespace {

// A guess should run in a blink on a CPU, and fit the least that OpenCL asks of a device.
constexpr double mostSteps = 1 << 24;
constexpr double mostItems = 1 << 20;
constexpr double mostBufferBytes = 32 << 20;
constexpr double mostLocalBytes = 32 << 10;
constexpr double mostConstantBytes = 64 << 10;
constexpr int smallestScale = 6;
/// Bounds the work of one guess, counted in accesses looked at.
constexpr std::size_t effort = 1500;

using Sizes = std::vector<std::int64_t>;

struct Choice {
    /// Sizes are halved this many times.
    int scale = 0;
    Sizes local;
    bool localIsFixed = false;
    std::int64_t dataRange = 256;
    std::int64_t offset = 0;
};

/// What is wrong with a choice, the worst first.
struct Faults {
    int overflows = 0;
    bool tooLarge = false;
    int underflows = 0;
    /// Whether a local id indexes one of the kernel's own arrays.
    bool usesTile = false;

    [[nodiscard]] int weight() const {
        return overflows * 100 + (tooLarge ? 10 : 0) + std::min(underflows, 1);
    }
};

/// Works out what one choice leads to.
class Attempt {
public:
    Attempt(const Kernel& kernel, const Roles& roles, const Givens& givens, Choice choice)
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
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
    ~Attempt() = default;

    [[nodiscard]] const Faults& faults() const { return m_faults; }
    [[nodiscard]] const Sizing& sizing() const { return m_sizing; }

private:
    Formula named(SymbolKind kind, std::uint32_t axis) {
        return m_values.model().named(kind, axis);
    }
    SymbolId idOf(SymbolKind kind, std::uint32_t axis) {
        return named(kind, axis).symbols().front();
    }
    [[nodiscard]] double value(const Formula& formula) const { return m_values.valueOf(formula); }
    Formula given(const Given& known) { return m_values.parameter(known.text, known.value); }

    /// A parameter of the project that has this name already keeps its value.
    Formula parameter(std::string name, std::int64_t number, std::string_view reason) {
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

    /// Sizes differ, because square inputs hide mixed-up indices.
    std::int64_t nextSize() {
        constexpr std::array<std::int64_t, 4> sides{256, 128, 512, 64};
        constexpr std::int64_t length = 65536;
        const std::int64_t size = m_roles.matrix
                                      ? sides.at(m_sizesMade++ % sides.size()) >> m_choice.scale
                                      : length >> (2 * m_choice.scale);
        return std::max<std::int64_t>(size, 4);
    }

    void bindLocalSizes() {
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

    void bindSettings() {
        for (const Setting& setting : m_roles.settings) {
            const Formula symbol = Formula::symbol(setting.symbol);
            const auto& enumerators =
                m_kernel.arguments[m_values.symbol(setting.symbol).index].enumerators;
            const std::int64_t largest =
                sizeOf(setting.scalar) > 2 ? INT32_MAX
                                           : std::int64_t{64} << (7 * (sizeOf(setting.scalar) - 1));
            if (const auto known = m_givens.settings.find(setting.name);
                known != m_givens.settings.end())
                m_values.bind(symbol, given(known->second));
            else if (!enumerators.empty() &&
                     m_kernel.arguments[m_values.symbol(setting.symbol).index].type->plain())
                m_values.bind(symbol, m_values.parameter(enumerators.front().name,
                                                         enumerators.front().value));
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
                m_values.bind(symbol, m_values.isBound(size) ? size
                                                             : parameter(setting.name, nextSize(),
                                                                         reasonFor(Role::Size)));
            }
        }
        // The rest are numbers in buffers of random data.
        for (SymbolId id = 0; id < m_kernel.model.symbols.size(); ++id) {
            if (m_values.symbol(id).kind == SymbolKind::HostValue &&
                std::ranges::count(m_roles.settings, id, &Setting::symbol) == 0)
                m_values.bind(Formula::symbol(id), m_choice.dataRange - 1);
        }
    }

    /// Whether every parameter in a formula has its value yet.
    [[nodiscard]] bool isDecided(const Formula& formula) const {
        return std::ranges::none_of(formula.symbols(), [this](SymbolId id) {
            return m_values.symbol(id).kind <= SymbolKind::GlobalOffset;
        });
    }

    /// The number of groups that just reaches the limit in `fact`, if it limits this dimension
    /// alone.
    std::optional<Formula> groupsReaching(const Formula& given, std::uint32_t axis) {
        const Formula fact = m_values.resolve(given);
        const Formula step = fact.coefficientOf(idOf(SymbolKind::GroupId, axis)) * -1;
        const bool alone = std::ranges::none_of(fact.symbols(), [&](SymbolId id) {
            return m_values.symbol(id).kind == SymbolKind::GroupId &&
                   m_values.symbol(id).index != axis;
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

    /// The number of groups that fills one row of an index such as `y * width + x`.
    std::optional<Formula> groupsFilling(const Formula& offset, std::uint32_t axis) {
        const Formula index = m_values.resolve(offset);
        const SymbolId group = idOf(SymbolKind::GroupId, axis);
        const Formula step = index.coefficientOf(group);
        std::optional<Formula> row;
        for (const SymbolId id : index.symbols()) {
            const Formula spacing = index.coefficientOf(id);
            const bool otherAxis =
                m_values.symbol(id).index != axis || m_values.symbol(id).kind > SymbolKind::LocalId;
            const bool wider = value(spacing) > value(step) ||
                               (value(spacing) == value(step) && !(spacing == step));
            if (m_values.symbol(id).varies && otherAxis && value(step) > 0 && wider &&
                (!row || value(spacing) < value(*row)))
                row = spacing;
        }
        return row && isDecided(*row) && isWhole(value(*row) / value(step)) ? row->dividedBy(step)
                                                                            : std::nullopt;
    }

    std::optional<Formula> groupsFromAccesses(std::uint32_t axis) {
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
        result.reason =
            guarded ? "from the kernel's guard" : "from the length of a row in an index";
        return guarded ? guarded : filling;
    }

    /// A size that is free, or the only one there is, or else a new one.
    Formula itemsByDefault(std::uint32_t axis) {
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
        if (sizes.size() == 1 && (m_sizing.axes.size() > 1 ||
                                  value(m_values.resolve(Formula::symbol(sizes[0]->symbol))) >
                                      value(m_sizing.axes[axis].local))) {
            m_sizing.axes[axis].reason =
                fmt::format("`{}` is the kernel's only size", sizes.front()->name);
            return m_values.resolve(Formula::symbol(sizes.front()->symbol));
        }
        constexpr std::array names{"WIDTH", "HEIGHT", "DEPTH"};
        m_sizing.axes[axis].reason = "nothing in the kernel limits it";
        const std::int64_t size = std::max(m_sizing.axes.size() == 3 ? nextSize() / 4 : nextSize(),
                                           m_choice.local[axis] * 2);
        return parameter(m_sizing.axes.size() == 1 ? "N" : names.at(axis), size,
                         "the number of work-items");
    }

    void bindGroupCount(std::uint32_t axis) {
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

    void bindTotals() {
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

    /// Splits a length into rows by the spacings in an index.
    std::vector<Formula> shapeOf(const Formula& length, const Access& access,
                                 std::int64_t elementBytes) {
        const Formula index = m_values.resolve(access.offset) * Formula({}, Ratio(1, elementBytes));
        std::vector<Formula> spacings;
        for (const SymbolId id : index.symbols()) {
            if (m_values.symbol(id).varies && m_values.symbol(id).kind != SymbolKind::GroupId)
                spacings.push_back(index.coefficientOf(id));
        }
        std::ranges::sort(spacings, {}, [this](const Formula& spacing) { return value(spacing); });
        std::vector<Formula> shape{length};
        Formula inner = 1;
        for (const Formula& spacing : spacings) {
            const auto row = spacing.dividedBy(inner);
            const auto rows = length.dividedBy(spacing);
            const bool telling =
                row && (!row->asInteger() ||
                        (shape.size() == 1 && m_sizing.axes.size() > 1 && value(*row) >= 16));
            if (telling && rows && value(spacing) > value(spacings.front()) && value(*row) > 1 &&
                value(*rows) > 1 && isWhole(value(*row)) && isWhole(value(*rows))) {
                shape.front() = *row;
                shape.insert(shape.begin(), *rows);
                inner = spacing;
            }
        }
        return shape;
    }

    /// How often the loops around an access go round.
    double roundsOf(const Access& access) {
        std::vector<SymbolId> counters;
        for (const Formula& fact : access.facts) {
            std::ranges::copy_if(fact.symbols(), std::back_inserter(counters), [&](SymbolId id) {
                return m_values.symbol(id).kind == SymbolKind::Counter &&
                       std::ranges::count(counters, id) == 0;
            });
        }
        double rounds = 1;
        for (const SymbolId id : counters)
            rounds *= std::max(
                1.0, value(m_bounds.highest(Formula::symbol(id), access.facts).value_or(0)) + 1);
        return rounds;
    }

    void measure() {
        Formula items = 1;
        Formula groupItems = 1;
        for (const Sizing::Axis& axis : m_sizing.axes) {
            items = items * axis.global;
            groupItems = groupItems * axis.local;
        }
        m_faults.tooLarge = value(items) > mostItems;
        std::vector<Formula> lengths(m_kernel.arguments.size());
        for (const Access& access : m_kernel.model.accesses) {
            if (m_bounds.canHold(access.facts))
                measureAccess(access, value(items), lengths);
        }
        for (std::size_t index = 0; index < lengths.size(); ++index) {
            const KernelArgument& argument = m_kernel.arguments[index];
            Sizing::Extents& extents = m_sizing.extents[index];
            const bool local = argument.kind == ArgumentKind::Local;
            const auto elementBytes = static_cast<double>(argument.type ? argument.type->size : 1);
            const double room = local                                      ? mostLocalBytes
                                : argument.space == AddressSpace::Constant ? mostConstantBytes
                                                                           : mostBufferBytes;
            extents.certain = extents.certain && !(argument.usage.escapes && lengths[index] == 0);
            Formula generous =
                local ? groupItems
                      : *std::ranges::max_element(
                            lengths, {}, [this](const Formula& length) { return value(length); });
            if (!local && value(generous) < value(items))
                generous = items;
            if (value(generous) * elementBytes > room)
                generous = std::llround(std::floor(room / elementBytes));
            if (extents.shape.empty() ||
                (!extents.certain && value(generous) > value(lengths[index])))
                extents.shape = {lengths[index] = generous};
            if (value(lengths[index]) * elementBytes > room &&
                (local || argument.kind == ArgumentKind::Buffer)) {
                m_faults.overflows += room < mostBufferBytes ? 1 : 0;
                m_faults.tooLarge = true;
            }
        }
    }

    void measureAccess(const Access& access, double items, std::vector<Formula>& lengths) {
        const auto end = m_bounds.highest(access.offset + access.bytes, access.facts);
        m_faults.underflows +=
            value(m_bounds.lowest(access.offset, access.facts).value_or(0)) < 0 ? 1 : 0;
        m_faults.tooLarge = m_faults.tooLarge || items * roundsOf(access) > mostSteps;
        if (access.region >= lengths.size()) {
            m_faults.overflows +=
                end && value(*end) >
                            static_cast<double>(m_kernel.model.regions[access.region].bytes)
                    ? 1
                    : 0;
            m_faults.usesTile =
                m_faults.usesTile || access.offset.mentions(idOf(SymbolKind::LocalId, 0));
            return;
        }
        const auto& type = m_kernel.arguments[access.region].type;
        const auto elementBytes = static_cast<std::int64_t>(type ? type->size : 1);
        if (!end || !end->isModest()) {
            m_sizing.extents[access.region].certain = false;
            return;
        }
        Formula length = *end * Formula({}, Ratio(1, elementBytes));
        // An access to a member ends inside its element.
        length += Formula({}, Ratio(std::llround((std::ceil(value(length) - 1e-6) - value(length)) *
                                                 static_cast<double>(elementBytes)),
                                    elementBytes));
        std::vector<Formula>& shape = m_sizing.extents[access.region].shape;
        if (value(length) > value(lengths[access.region]) ||
            (value(length) == value(lengths[access.region]) && shape.size() == 1)) {
            lengths[access.region] = length;
            shape = shapeOf(length, access, elementBytes);
        }
    }

    const Kernel& m_kernel;
    const Roles& m_roles;
    const Givens& m_givens;
    Choice m_choice;
    Sizing m_sizing;
    Valuation& m_values;
    Bounds m_bounds;
    Faults m_faults;
    std::size_t m_sizesMade = 0;
};

/// The local size that constants imply: the 16 in `group * 16 + local`, or in `row * 16 + column`.
std::optional<std::int64_t> tileOf(const AccessModel& model, std::uint32_t axis) {
    std::map<std::int64_t, int> votes;
    const auto isId = [&](SymbolId id, SymbolKind kind) {
        return model.symbols[id].kind == kind && model.symbols[id].index == axis;
    };
    for (const Access& access : model.accesses) {
        const std::vector<SymbolId> ids = access.offset.symbols();
        const auto local =
            std::ranges::find_if(ids, [&](SymbolId id) { return isId(id, SymbolKind::LocalId); });
        if (local == ids.end() ||
            std::ranges::any_of(ids, [&](SymbolId id) { return isId(id, SymbolKind::LocalSize); }))
            continue;
        std::optional<std::int64_t> tile;
        for (const SymbolId id : ids) {
            const auto ratio =
                model.symbols[id].varies
                    ? access.offset.coefficientOf(id).dividedBy(access.offset.coefficientOf(*local))
                    : std::nullopt;
            if (const std::int64_t size = ratio ? ratio->asInteger().value_or(0) : 0;
                size > 1 && size <= 1024)
                tile = std::min(size, tile.value_or(size));
        }
        // Rows of a local array may be padded, so global memory is the better witness.
        if (tile)
            votes[*tile] +=
                access.region < model.regions.size() && model.regions[access.region].argument ? 100
                                                                                              : 1;
    }
    if (votes.empty())
        return std::nullopt;
    return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

std::vector<Sizes> usualLocalSizes(std::size_t rank) {
    if (rank == 1)
        return {{256}, {128}, {64}, {32}, {16}, {8}, {4}, {2}, {1}};
    if (rank == 2)
        return {{16, 16}, {32, 8}, {64, 4}, {16, 8}, {32, 4}, {8, 16}, {8, 8}, {16, 4},
                {256, 1}, {64, 1}, {4, 4},  {16, 1}, {1, 16}, {2, 2},  {1, 1}};
    return {{8, 4, 4}, {4, 4, 4}, {8, 8, 1}, {2, 2, 2}, {1, 1, 1}};
}

/// The local sizes to try, the likeliest first, and why.
std::pair<std::vector<Choice>, std::string> localChoices(const Kernel& kernel,
                                                         const Givens& givens) {
    const std::size_t rank = givens.global.empty() ? std::max<std::size_t>(1, kernel.model.rank)
                                                   : std::min<std::size_t>(3, givens.global.size());
    if (!kernel.requiredLocal.empty()) {
        Sizes local(kernel.requiredLocal.begin(), kernel.requiredLocal.end());
        while (local.size() > rank && local.back() == 1)
            local.pop_back();
        return {{{.local = local, .localIsFixed = true}}, "the kernel requires it"};
    }
    if (kernel.model.rank == 0)
        return {{{.local = Sizes(rank, 1), .localIsFixed = true}}, "the kernel asks for no id"};
    std::vector<Choice> choices;
    for (const Sizes& local : usualLocalSizes(rank))
        choices.push_back({.local = local});
    Choice tiled{.local = choices.front().local};
    for (std::uint32_t axis = 0; axis < rank; ++axis) {
        if (const auto tile = tileOf(kernel.model, axis)) {
            tiled.local[axis] = *tile;
            tiled.localIsFixed = true;
        }
    }
    if (!tiled.localIsFixed || volumeOf(Extent(tiled.local.begin(), tiled.local.end())) > 1024)
        return {choices, "a usual size that fits the kernel's arrays"};
    choices.insert(choices.begin(), tiled);
    return {choices, "from the tile size in an index"};
}

} // namespace

Sizing chooseSizing(const Kernel& kernel, const Roles& roles, const Givens& givens) {
    auto [choices, localReason] = localChoices(kernel, givens);
    std::unique_ptr<Attempt> best;
    Choice chosen;
    std::size_t spent = 0;
    const auto attempt = [&](const Choice& choice) {
        if (best && (best->faults().weight() == 0 || spent > effort))
            return;
        spent += kernel.model.accesses.size() + 5;
        auto next = std::make_unique<Attempt>(kernel, roles, givens, choice);
        if (!best || next->faults().weight() < best->faults().weight()) {
            best = std::move(next);
            chosen = choice;
        }
    };
    // Without an array to fill, a smaller group gives small problems several groups.
    if (Choice& first = choices.front(); !first.localIsFixed && first.local.size() == 1 &&
                                         !Attempt(kernel, roles, givens, first).faults().usesTile)
        std::rotate(choices.begin(), choices.begin() + 2, choices.end());

    const auto tryScales = [&] {
        for (Choice choice = chosen;
             ++choice.scale <= smallestScale && best->faults().weight() > 1;)
            attempt(choice);
    };
    attempt(choices.front());
    for (Choice choice = chosen; (choice.dataRange /= 4) > 1 && best->faults().overflows > 0;)
        attempt(choice);
    tryScales();
    for (int round = 0; round < 2; ++round) {
        for (Choice choice : choices) {
            choice.dataRange = chosen.dataRange;
            choice.scale = round == 0 ? 0 : chosen.scale;
            if (best->faults().overflows > 0)
                attempt(choice);
        }
        tryScales();
    }
    for (Choice choice = chosen;
         (choice.offset = std::max<std::int64_t>(1, choice.offset * 2)) <= 16 &&
         givens.global.empty();)
        attempt(choice);

    Sizing sizing = best->sizing();
    sizing.localReason = chosen.local == choices.front().local
                             ? localReason
                             : "the largest usual size that fits the kernel's arrays";
    return sizing;
}

} // namespace kiln
