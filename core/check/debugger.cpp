#include "check/debugger.h"

#include "check/condition.h"
#include "check/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace kiln::check {
namespace {

/// Remarks look this many steps back, which bounds the cost of a step.
constexpr std::size_t stepsRemarkedOn = 4000;
constexpr std::size_t mostRemarksOnALine = 8;

/// The sites of a line's first statement, or of the test if it is the head of a loop. A function
/// with barriers has its sites once for each call.
std::vector<std::uint32_t> stopsOn(const Location& line, const Instrumented& program) {
    std::vector<std::uint32_t> stops;
    for (std::uint32_t index = 0; index < program.sites.size(); ++index) {
        const Site& site = program.sites[index];
        if (!site.isStep() || program.lineAt(site.offset()) != line)
            continue;
        const std::uint32_t chosen =
            stops.empty() ? site.order : program.sites[stops.front()].order;
        if (site.order % 2 > chosen % 2)
            stops = {index};
        else if (site.order == chosen)
            stops.push_back(index);
    }
    return stops;
}

bool concerns(const Witness& witness, const Recording::Entry& entry) {
    const Site& site = *entry.site;
    if (site.node->begin != witness.expression || site.kind == Site::Kind::Branch ||
        site.kind == Site::Kind::Assign)
        return false;
    if (witness.offset)
        return site.kind == Site::Kind::Access && *witness.offset >= entry.offset &&
               *witness.offset < entry.offset + static_cast<std::int64_t>(site.bytes);
    return site.kind != Site::Kind::Access || (site.operation & ByGroup) != 0;
}

} // namespace

Debugger::Debugger(std::shared_ptr<const Recording> recording, const WorkItem& item)
    : m_recording(std::move(recording)), m_item(m_recording->indexOf(item)) {}

Location Debugger::lineOf(std::uint32_t moment) const {
    return m_recording->program().lineAt(m_recording->siteAt(moment).offset());
}

void Debugger::seek(std::uint32_t moment) {
    m_moment = std::min<std::uint32_t>(moment, m_recording->moments().size() - 1);
}

std::span<const std::uint32_t> Debugger::stepsSoFar() const {
    const auto steps = m_recording->stepsOf(m_item);
    return {steps.begin(), std::ranges::lower_bound(steps, m_moment)};
}

void Debugger::goToEnd(Direction direction) {
    const auto steps = m_recording->stepsOf(m_item);
    m_moment = direction == Direction::Forward ? std::max(m_moment, steps.back()) : 0;
}

void Debugger::move(Move kind, Direction direction) {
    const auto moments = m_recording->moments();
    const auto steps = m_recording->stepsOf(m_item);
    const std::uint32_t depth = moments[m_moment].depth;
    const auto suits = [&](std::uint32_t step) {
        return step != m_moment &&
               (kind == Move::Barrier ? moments[step].hasBarrier
                : kind == Move::Into  ? true
                                      : moments[step].depth < depth + (kind == Move::Over ? 1 : 0));
    };
    const auto stride = static_cast<std::ptrdiff_t>(direction);
    for (std::ptrdiff_t index = std::ssize(stepsSoFar()) + std::min<std::ptrdiff_t>(stride, 0);
         index >= 0 && index < std::ssize(steps); index += stride) {
        if (suits(steps[index]))
            return seek(steps[index]);
    }
    goToEnd(direction);
}

Result<std::optional<std::uint32_t>> Debugger::whoStops(const Breakpoint& breakpoint,
                                                        std::uint32_t moment) const {
    const auto condition = Condition::parse(breakpoint.condition, inScope(moment));
    for (std::uint32_t turn = 0; turn <= m_recording->items(); ++turn) {
        const std::uint32_t item = turn == 0 ? m_item : turn - 1;
        if (!m_recording->takesPart(item, moment))
            continue;
        const auto holds = condition.and_then(
            [&](const Condition& parsed) { return parsed.holds(*m_recording, item, moment); });
        if (!holds)
            return failure(fmt::format("In the condition at line {}, {}", breakpoint.line.line,
                                       holds.error()));
        if (*holds)
            return item;
    }
    return std::nullopt;
}

Result<void> Debugger::runTo(std::span<const Breakpoint> breakpoints, Direction direction) {
    const Instrumented& program = m_recording->program();
    std::map<std::uint32_t, const Breakpoint*> atSite;
    for (const Breakpoint& breakpoint : breakpoints) {
        for (const std::uint32_t site : stopsOn(breakpoint.line, program))
            atSite[site] = &breakpoint;
    }
    const auto moments = m_recording->moments();
    const auto stride = static_cast<std::ptrdiff_t>(direction);
    for (std::ptrdiff_t moment = m_moment + stride; moment >= 0 && moment < std::ssize(moments);
         moment += stride) {
        const auto breakpoint = atSite.find(moments[moment].site);
        const auto stopped =
            breakpoint == atSite.end() ? std::nullopt : whoStops(*breakpoint->second, moment);
        if (stopped && !*stopped)
            continue;
        m_moment = moment;
        return stopped.map([this](const auto& item) { m_item = *item; });
    }
    goToEnd(direction);
    return {};
}

bool Debugger::show(const Witness& witness) {
    *this = Debugger(m_recording, witness.item);
    const auto hasIt = [&](std::uint32_t step) {
        return std::ranges::any_of(
            m_recording->entriesOf(m_item, step),
            [&](const Recording::Entry& entry) { return concerns(witness, entry); });
    };
    std::vector<std::uint32_t> steps(m_recording->stepsOf(m_item).begin(),
                                     m_recording->stepsOf(m_item).end());
    if (witness.isLast)
        std::ranges::reverse(steps);
    const auto found = std::ranges::find_if(steps, hasIt);
    if (found == steps.end()) {
        goToEnd(Direction::Forward);
        return false;
    }
    m_moment = *found;
    // What a statement does after a call is recorded with that call's last step.
    if (m_recording->siteAt(m_moment).kind == Site::Kind::Leave)
        move(Move::Out, Direction::Backward);
    return true;
}

std::vector<Debugger::Frame> Debugger::calls() const {
    std::vector<Frame> frames{{m_recording->siteAt(m_moment).function->name, line()}};
    std::uint32_t depth = m_recording->moments()[m_moment].depth;
    for (std::uint32_t moment = m_moment; depth > 1 && moment-- > 0;) {
        if (m_recording->moments()[moment].depth < depth) {
            depth = m_recording->moments()[moment].depth;
            frames.push_back({m_recording->siteAt(moment).function->name, lineOf(moment)});
        }
    }
    return frames;
}

std::vector<const syntax::Variable*> Debugger::inScope(std::uint32_t moment) const {
    const Site& step = m_recording->siteAt(moment);
    std::vector<const syntax::Variable*> visible;
    for (const syntax::Variable* variable : step.function->variables) {
        if (variable->begin >= step.offset() || variable->end <= step.offset() ||
            variable->name.empty() ||
            (!variable->type->layout && variable->type->kind != syntax::Type::Kind::Pointer))
            continue;
        std::erase_if(visible,
                      [&](const syntax::Variable* outer) { return outer->name == variable->name; });
        visible.push_back(variable);
    }
    return visible;
}

std::string Debugger::valueOf(const syntax::Variable& variable, std::uint32_t item) const {
    const auto snapshot = m_recording->variableAt(variable, item, m_moment);
    const bool pointer = variable.type->kind == syntax::Type::Kind::Pointer;
    return snapshot && (!pointer ||
                        (!variable.addressTaken && variable.type->space != AddressSpace::Local))
               ? formatVariable(m_recording->program(), variable, snapshot->bytes, snapshot->known)
               : "?";
}

std::vector<Debugger::Named> Debugger::variables() const {
    std::vector<Named> values;
    for (const syntax::Variable* variable : inScope(m_moment)) {
        if (variable->type->space == AddressSpace::Private)
            values.push_back({variable, valueOf(*variable, m_item)});
    }
    return values;
}

std::vector<Debugger::Cell> Debugger::acrossGroup(const syntax::Variable& variable) const {
    std::vector<Cell> cells;
    cells.reserve(m_recording->items());
    for (std::uint32_t item = 0; item < m_recording->items(); ++item)
        cells.push_back({valueOf(variable, item), m_recording->takesPart(item, m_moment)});
    return cells;
}

std::vector<Debugger::Cell> Debugger::localMemory(const Region& region, std::size_t most) const {
    const auto& layout = region.type().layout;
    const Snapshot now = m_recording->localMemoryAt(region, m_moment);
    const Snapshot before = m_recording->localMemoryAt(region, std::max(m_moment, 1U) - 1);
    std::vector<Cell> cells;
    for (std::size_t offset = 0;
         layout && offset + layout->size <= now.bytes.size() && cells.size() < most;
         offset += layout->size) {
        const auto part = [&](const Bytes& all) {
            return ByteView(all).subspan(offset, layout->size);
        };
        cells.push_back({formatValue(*layout, part(now.bytes), part(now.known)),
                         !std::ranges::equal(part(now.bytes), part(before.bytes)) ||
                             !std::ranges::equal(part(now.known), part(before.known))});
    }
    return cells;
}

std::vector<Debugger::Remark> Debugger::remarks() const {
    const Instrumented& program = m_recording->program();
    const syntax::Function* function = m_recording->siteAt(m_moment).function;
    const std::uint32_t depth = m_recording->moments()[m_moment].depth;
    // For each site, what it did last.
    std::map<const Site*, std::pair<std::size_t, Recording::Entry>> latest;
    const auto note = [&](std::uint32_t step) {
        for (const Recording::Entry& entry :
             m_recording->entriesOf(m_item, step) | std::views::reverse) {
            if (entry.site->function == function)
                latest.try_emplace(entry.site, latest.size(), entry);
        }
    };
    note(m_moment);
    for (const std::uint32_t step :
         stepsSoFar() | std::views::reverse | std::views::take(stepsRemarkedOn)) {
        if (m_recording->moments()[step].depth < depth)
            break;
        note(step);
    }
    std::vector<std::pair<std::size_t, Recording::Entry>> entries;
    std::ranges::copy(latest | std::views::values, std::back_inserter(entries));
    std::ranges::sort(entries, std::greater(), [](const auto& entry) { return entry.first; });

    std::map<std::uint32_t, std::pair<Remark, std::vector<std::string>>> lines;
    for (const auto& [age, entry] : entries) {
        const std::string text = describe(program, entry);
        const Location where = program.lineAt(entry.site->node->begin);
        // Parameters are listed among the variables.
        if (text.empty() || entry.site->node == &function->body)
            continue;
        auto& [remark, texts] = lines[where.line];
        remark.line = where;
        remark.isFault = remark.isFault || (entry.flag && entry.site->kind != Site::Kind::Branch);
        if (entry.site->kind == Site::Kind::Assign)
            std::erase_if(texts, [&](const std::string& earlier) {
                return earlier.starts_with(entry.site->variable->name + " = ");
            });
        if (texts.size() < mostRemarksOnALine)
            texts.push_back(text);
    }
    std::vector<Remark> remarks;
    for (auto& [remark, texts] : lines | std::views::values) {
        remark.text = fmt::format("{}", fmt::join(texts, " · "));
        remarks.push_back(remark);
    }
    return remarks;
}

} // namespace kiln::check
