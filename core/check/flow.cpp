#include "check/flow.h"

#include <algorithm>

namespace kiln::check {

using syntax::Kind;
using syntax::Node;
using syntax::Type;

namespace {

Exits exitItself(const Node& node) {
    return {node.kind == Kind::Return, node.kind == Kind::Break, node.kind == Kind::Continue};
}

/// Those of the jumps in a statement that it does not catch.
Exits passing(const Node& statement, Exits inside) {
    inside.breaks = inside.breaks && !statement.isLoop() && statement.kind != Kind::Switch;
    inside.continues = inside.continues && !statement.isLoop();
    return inside;
}

bool isFixed(const Type& memory) {
    return memory.space == AddressSpace::Constant ||
           (memory.space == AddressSpace::Global && memory.isConst);
}

bool builtInVaries(const Node& call) {
    for (const std::string_view start :
         {"get_global_id", "get_local_id", "get_global_linear", "get_local_linear", "get_sub_group",
          "sub_group", "atom", "work_group_scan", "printf"}) {
        if (call.word.starts_with(start))
            return true;
    }
    return std::ranges::any_of(call.children, [](const Node& argument) {
        return argument.is(Type::Kind::Pointer) && !isFixed(*argument.bare().type->inner);
    });
}

} // namespace

Exits& Exits::operator|=(const Exits& other) {
    return *this = {returns || other.returns, breaks || other.breaks, continues || other.continues};
}

Exits exitsOf(const Node& statement) {
    Exits exits = exitItself(statement);
    for (const Node& child : statement.children)
        exits |= exitsOf(child);
    return passing(statement, exits);
}

bool isCollective(std::string_view name) {
    return name == "barrier" || name == "wait_group_events" || name.starts_with("work_group_") ||
           name.starts_with("async_work_group_");
}

const syntax::Variable* rootVariable(const Node& place) {
    const bool part = place.kind == Kind::Member || place.kind == Kind::Swizzle;
    if (place.kind == Kind::Parentheses ||
        (part && !place.children.front().is(Type::Kind::Pointer)))
        return rootVariable(place.children.front());
    return place.kind == Kind::Name ? place.variable : nullptr;
}

Flow::Flow(std::span<const syntax::Function* const> kernels) {
    for (const syntax::Function* kernel : kernels)
        explore(kernel->body);
    std::set<const syntax::Function*> functions = m_called;
    functions.insert(kernels.begin(), kernels.end());
    for (std::size_t known = SIZE_MAX;
         std::exchange(known, m_varying.size()) != m_varying.size();) {
        for (const syntax::Function* function : functions) {
            const bool jumps =
                function->body.contains([](const Node& node) { return node.kind == Kind::Goto; });
            spread(function->body, jumps, *function);
        }
    }
}

bool Flow::explore(const Node& node) {
    bool waiting = node.kind == Kind::Call && node.callee == nullptr && isCollective(node.word);
    if (node.callee != nullptr) {
        if (m_called.insert(node.callee).second)
            explore(node.callee->body);
        waiting = waits(node.callee->body);
    }
    for (const Node& child : node.children)
        waiting = explore(child) || waiting;
    if (waiting)
        m_waiting.insert(&node);
    return waiting;
}

bool Flow::variesItself(const Node& node) const {
    switch (node.kind) {
    case Kind::Name:
        return node.variable != nullptr && !isFixed(*node.variable->type) &&
               (m_varying.contains(node.variable) || node.variable->addressTaken ||
                node.variable->type->space != AddressSpace::Private);
    case Kind::Call:
        return node.callee != nullptr ? m_varying.contains(node.callee) : builtInVaries(node);
    case Kind::Subscript:
    case Kind::Dereference:
        return !isFixed(*node.type);
    case Kind::Member:
    case Kind::Swizzle: {
        const Node& base = node.children.front();
        return base.is(Type::Kind::Pointer) && !isFixed(*base.type->inner);
    }
    default:
        return node.kind == Kind::Foreign || node.kind == Kind::StatementValue;
    }
}

bool Flow::varies(const Node& expression) const {
    return expression.contains([this](const Node& node) { return variesItself(node); });
}

bool Flow::branches(const Node& node) const {
    return node.contains([this](const Node& part) {
        return part.condition() != nullptr && varies(*part.condition());
    });
}

Exits Flow::spread(const Node& node, bool parted, const syntax::Function& function) {
    noteEffects(node, parted, function);
    const Node* condition = node.condition();
    bool inside =
        parted || m_varying.contains(&node) || (condition != nullptr && varies(*condition));
    Exits leaks = parted ? exitItself(node) : Exits();
    for (auto child = node.children.begin(); child != node.children.end(); ++child) {
        leaks |= spread(*child, inside, function);
        // Before a barrier, a vote on the jump brings the group together again.
        inside = inside ||
                 (leaks.any() && std::none_of(child + 1, node.children.end(),
                                              [this](const Node& later) { return waits(later); }));
    }
    if ((leaks.breaks || leaks.returns) && node.isLoop() && !waits(node))
        m_varying.insert(&node);
    return passing(node, leaks);
}

void Flow::noteEffects(const Node& node, bool parted, const syntax::Function& function) {
    const auto differs = [&] { return parted || varies(node); };
    if (node.kind == Kind::Declaration && differs()) {
        m_varying.insert(node.variable);
    } else if (node.kind == Kind::Return && differs()) {
        m_varying.insert(&function);
    } else if ((node.kind == Kind::Assignment || node.kind == Kind::Increment) && differs()) {
        // A vector's lane can be written by index.
        const Node& target = node.children.front().bare();
        m_varying.insert(
            rootVariable(target.kind == Kind::Subscript ? target.children.front() : target));
    } else if (node.callee != nullptr) {
        for (std::size_t index = 0; index < node.callee->parameters.size(); ++index) {
            if (index < node.children.size() && varies(node.children[index]))
                m_varying.insert(node.callee->parameters[index]);
        }
    }
}

} // namespace kiln::check
