#include "language/tracer.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr int deepestNesting = 300;
constexpr int mostSteps = 60000;
constexpr std::size_t mostFacts = 24;

using Changes = std::map<const void*, std::vector<Cursor>>;

/// Calls `visit` on `root` and everything below it.
template <class Visit>
void forEachNode(const Cursor& root, Visit visit) {
    visit(root);
    clang_visitChildren(
        root.handle(),
        [](CXCursor node, CXCursor, CXClientData callback) {
            (*static_cast<Visit*>(callback))(Cursor(node));
            return CXChildVisit_Recurse;
        },
        &visit);
}

/// The assignments in `parts`, by the variable that they change.
Changes changesIn(std::span<const Cursor> parts) {
    Changes changes;
    for (const Cursor& part : parts) {
        forEachNode(part, [&](const Cursor& node) {
            if (!node.isAssignment())
                return;
            Cursor target = node.operands().front().withoutParentheses();
            const bool lane = target.kind() == CXCursor_UnexposedExpr && !target.operands().empty();
            target = lane ? target.operands().front() : target;
            // A change to one lane counts twice, which keeps it from being taken for a counter.
            for (int times = lane ? 2 : 1; times > 0 && target.kind() == CXCursor_DeclRefExpr;
                 --times)
                changes[target.referenced().identity()].push_back(node);
        });
    }
    return changes;
}

/// The parts of a loop. libclang leaves out the missing parts of a `for` without saying which.
struct LoopParts {
    std::vector<Cursor> start;
    std::optional<Cursor> condition;
    /// The body, and then the increment.
    std::vector<Cursor> round;
};

LoopParts partsOf(const Cursor& loop) {
    std::vector<Cursor> parts = loop.children();
    if (loop.kind() == CXCursor_DoStmt)
        std::ranges::reverse(parts);
    LoopParts found{.round = {parts.back()}};
    parts.pop_back();
    for (const Cursor& part : parts) {
        const bool acts = !part.isExpression() || part.isAssignment() ||
                          part.binaryOperator() == CXBinaryOperator_Comma;
        if (found.condition)
            found.round.push_back(part);
        else if (loop.kind() != CXCursor_ForStmt || !acts)
            found.condition = part;
        else
            (found.start.empty() ? found.start : found.round).push_back(part);
    }
    return found;
}

} // namespace

Tracer::Level::Level(Tracer& tracer) : m_tracer(tracer) {
    ++tracer.m_depth;
    ++tracer.m_steps;
    tracer.m_exhausted =
        tracer.m_exhausted || tracer.m_depth > deepestNesting || tracer.m_steps > mostSteps;
}

void Tracer::trace(const Cursor& function) {
    std::vector<Value> arguments;
    for (const KernelArgument& argument : m_kernel.arguments) {
        const auto index = static_cast<std::uint32_t>(arguments.size());
        m_model.regions.push_back({index});
        const auto plain = argument.type ? argument.type->plain() : std::nullopt;
        if (argument.kind != ArgumentKind::Value || !plain) {
            arguments.push_back({0, index});
            continue;
        }
        const bool whole = !isReal(plain->scalar);
        Value& value = arguments.emplace_back(
            whole ? Value{m_model.named(SymbolKind::HostValue, index)} : unknown());
        for (const Component& lane :
             whole && plain->lanes > 1 ? argument.type->components() : std::vector<Component>())
            value.lanes.push_back(m_model.named(SymbolKind::HostValue, index,
                                                static_cast<std::int64_t>(lane.offset)));
    }
    callFunction(function, arguments);
    if (m_exhausted)
        std::ranges::for_each(arguments, [this](const Value& argument) { escape(argument); });
}

void Tracer::run(const Cursor& statement) {
    const Level level(*this);
    if (level.exhausted())
        return;
    if (statement.isExpression()) {
        evaluate(statement);
        return;
    }
    const std::vector<Cursor> parts = statement.children();
    const auto runPart = [&](std::size_t index) {
        return [&, index] {
            if (index < parts.size())
                run(parts[index]);
            return Value();
        };
    };
    switch (statement.kind()) {
    case CXCursor_VarDecl:
        declare(statement);
        break;
    case CXCursor_IfStmt:
        branch(evaluate(parts.front()), runPart(1), runPart(2));
        break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        runLoop(statement);
        break;
    case CXCursor_SwitchStmt:
        runSwitch(statement);
        break;
    case CXCursor_ReturnStmt:
        if (!parts.empty()) {
            const Value result = evaluate(parts.front());
            m_returns.emplace_back(result, m_state.facts);
        }
        [[fallthrough]];
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
        m_state.reachable = false;
        break;
    default:
        std::ranges::for_each(parts, [this](const Cursor& part) { run(part); });
    }
}

void Tracer::declare(const Cursor& variable) {
    const Cursor initializer(clang_Cursor_getVarDeclInitializer(variable.handle()));
    Value value = initializer.isExpression() ? evaluate(initializer) : unknown();
    if (isArray(variable.type())) {
        value = {0, static_cast<std::uint32_t>(m_model.regions.size())};
        m_model.regions.push_back({.bytes = sizeOf(variable.type())});
    }
    m_state.variables[variable.identity()] = std::move(value);
}

void Tracer::runLoop(const Cursor& loop) {
    LoopParts parts = partsOf(loop);
    for (const Cursor& part : parts.start)
        run(part);
    std::vector<Cursor> repeated = parts.round;
    if (parts.condition)
        repeated.push_back(*parts.condition);
    loosenVariables(repeated, m_model.fresh({SymbolKind::Counter}));

    const State entry = m_state;
    if (parts.condition)
        assume(evaluate(*parts.condition).ifTrue);
    for (const Cursor& part : parts.round)
        run(part);
    m_state = entry;
}

void Tracer::runSwitch(const Cursor& statement) {
    const std::vector<Cursor> parts = statement.children();
    evaluate(parts.front());
    for (const auto& [variable, changes] : changesIn(parts)) {
        if (const auto known = m_state.variables.find(variable); known != m_state.variables.end())
            known->second = {m_model.fresh(), known->second.region};
    }
    const State entry = m_state;
    for (const Cursor& part : parts.back().children()) {
        run(part);
        if (!m_state.reachable)
            m_state = entry;
    }
    m_state = entry;
}

void Tracer::loosenVariables(std::span<const Cursor> parts, const Formula& counter) {
    const Changes changes = changesIn(parts);
    // Source order, unlike that of addresses, numbers the symbols alike in every run.
    std::vector<std::pair<Location, const Changes::value_type*>> ordered;
    for (const auto& change : changes)
        ordered.emplace_back(change.second.front().location(), &change);
    std::ranges::sort(ordered, {}, [](const auto& entry) {
        return std::pair(entry.first.line, entry.first.column);
    });
    for (const auto& [place, change] : ordered) {
        const auto& [variable, assignments] = *change;
        if (!m_state.variables.contains(variable))
            continue;
        const Value start = m_state.variables[variable];
        const bool followed =
            assignments.size() == 1 && (start.region || isInteger(assignments.front().type()));
        m_state.variables[variable] = {
            followed ? afterRounds(start.number, assignments.front(), counter, changes)
                     : m_model.fresh(),
            start.region};
    }
}

Formula Tracer::afterRounds(const Formula& start, const Cursor& change, const Formula& counter,
                            const Changes& changes) {
    const void* variable = change.operands().front().withoutParentheses().referenced().identity();
    bool steady = true;
    forEachNode(change.operands().back(), [&](const Cursor& node) {
        const Cursor used = node.kind() == CXCursor_DeclRefExpr ? node.referenced() : node;
        if (used.kind() == CXCursor_VarDecl || used.kind() == CXCursor_ParmDecl)
            steady = steady && (used.identity() == variable || !changes.contains(used.identity()));
    });
    if (!steady)
        return m_model.fresh();

    // One trial round from a placeholder shows how the variable changes.
    const State before = m_state;
    const std::size_t accesses = m_model.accesses.size();
    const Formula old = m_model.fresh();
    m_state.variables[variable].number = old;
    evaluate(change);
    const Formula next = m_state.variables[variable].number;
    m_state = before;
    m_model.accesses.resize(accesses);

    const SymbolId placeholder = old.symbols().front();
    if (const Formula step = next - old; !m_model.varies(step))
        return start + m_model.combine(SymbolKind::Product, step, counter);
    if (next.mentions(placeholder) && !(next.coefficientOf(placeholder) == 1))
        return m_model.fresh({.kind = SymbolKind::AtLeast, .left = start});
    if (const auto id = next.asSymbol();
        id && m_model.symbols[*id].kind == SymbolKind::Quotient && m_model.symbols[*id].left == old)
        return m_model.fresh({.kind = SymbolKind::Between, .left = 0, .right = start});
    return m_model.fresh();
}

Tracer::Value Tracer::branch(const Value& condition, const std::function<Value()>& whenTrue,
                             const std::function<Value()>& whenFalse) {
    const State before = m_state;
    assume(condition.ifTrue);
    const Value first = whenTrue();
    State taken = std::exchange(m_state, before);
    assume(condition.ifFalse);
    const Value second = whenFalse();
    if (!m_state.reachable || !taken.reachable) {
        if (taken.reachable)
            m_state = std::move(taken);
        return {};
    }
    for (auto& [variable, value] : m_state.variables) {
        if (const auto other = taken.variables.find(variable); other != taken.variables.end())
            value = either(other->second, condition.ifTrue, value, condition.ifFalse);
    }
    m_state.facts = before.facts;
    return either(first, condition.ifTrue, second, condition.ifFalse);
}

Tracer::Value Tracer::either(const Value& one, const Facts& oneFacts, const Value& other,
                             const Facts& otherFacts) {
    if (one.region != other.region) {
        escape(one);
        escape(other);
        return one.region ? one : other;
    }
    if (one.number == other.number && one.lanes == other.lanes)
        return one;
    return {m_model.fresh({SymbolKind::Either, 0, one.number, other.number, oneFacts, otherFacts}),
            one.region};
}

void Tracer::assume(const Facts& facts) {
    for (const Formula& fact : facts) {
        if (fact.isModest() && m_state.facts.size() < mostFacts &&
            std::ranges::count(m_state.facts, fact) == 0)
            m_state.facts.push_back(fact);
    }
}

} // namespace kiln
