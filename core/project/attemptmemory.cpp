#include "project/attempt.h"

#include <algorithm>
#include <cmath>

// Finds how much memory a launch touches.
namespace kiln {
namespace {

// A guess should run in a blink on a CPU, and fit the least that OpenCL asks of a device.
constexpr double mostSteps = 1 << 24;
constexpr double mostItems = 1 << 20;
constexpr double mostBufferBytes = 32 << 20;
constexpr double mostLocalBytes = 32 << 10;
constexpr double mostConstantBytes = 64 << 10;

} // namespace

std::vector<Formula> Attempt::shapeOf(const Formula& length, const Access& access,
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

double Attempt::roundsOf(const Access& access) {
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

void Attempt::measure() {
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
        const double inBuffer =
            argument.space == AddressSpace::Constant ? mostConstantBytes : mostBufferBytes;
        const double room = local ? mostLocalBytes : inBuffer;
        extents.certain = extents.certain && !(argument.usage.escapes && lengths[index] == 0);
        Formula generous =
            local ? groupItems
                  : *std::ranges::max_element(
                        lengths, {}, [this](const Formula& length) { return value(length); });
        if (!local && value(generous) < value(items))
            generous = items;
        if (value(generous) * elementBytes > room)
            generous = std::llround(std::floor(room / elementBytes));
        if (extents.shape.empty() || (!extents.certain && value(generous) > value(lengths[index])))
            extents.shape = {lengths[index] = generous};
        if (value(lengths[index]) * elementBytes > room &&
            (local || argument.kind == ArgumentKind::Buffer)) {
            m_faults.overflows += room < mostBufferBytes ? 1 : 0;
            m_faults.tooLarge = true;
        }
    }
}

void Attempt::measureAccess(const Access& access, double items, std::vector<Formula>& lengths) {
    const auto end = m_bounds.highest(access.offset + access.bytes, access.facts);
    m_faults.underflows +=
        value(m_bounds.lowest(access.offset, access.facts).value_or(0)) < 0 ? 1 : 0;
    m_faults.tooLarge = m_faults.tooLarge || items * roundsOf(access) > mostSteps;
    if (access.bytes == 0)
        return;
    if (access.region >= lengths.size()) {
        m_faults.overflows +=
            end && value(*end) > static_cast<double>(m_kernel.model.regions[access.region].bytes)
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

} // namespace kiln
