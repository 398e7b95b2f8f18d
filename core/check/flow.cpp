#include "check/flow.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::check {

using syntax::Kind;
using syntax::Node;
using syntax::Type;

namespace {

bool mayJump(const Node& node, bool breakLeaves, bool continueLeaves) {
    if (node.kind == Kind::Break || node.kind == Kind::Continue)
        return node.kind == Kind::Break ? breakLeaves : continueLeaves;
    return node.kind == Kind::Return || node.kind == Kind::Goto ||
           std::ranges::any_of(node.children, [&](const Node& child) {
               return mayJump(child, breakLeaves && !node.isLoop() && node.kind != Kind::Switch,
                              continueLeaves && !node.isLoop());
           });
}

} // namespace

bool mayJump(const Node& statement) {
    return mayJump(statement, true, true);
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
    if (m_recursion != nullptr)
        return;
    std::set<const syntax::Function*> functions = m_called;
    functions.insert(kernels.begin(), kernels.end());
    const Uniformity uniformity(functions);
    for (const syntax::Function* kernel : kernels)
        m_barriers[kernel] = isCertain(kernel->body, uniformity, false) ? Barriers::Certain
                             : obstacleIn(*kernel)                      ? Barriers::Intractable
                                                                        : Barriers::Doubtful;
}

bool Flow::explore(const Node& node) {
    bool waiting = node.kind == Kind::Call && node.callee == nullptr && isCollective(node.word);
    if (node.callee != nullptr) {
        if (m_called.insert(node.callee).second) {
            m_open.insert(node.callee);
            explore(node.callee->body);
            m_open.erase(node.callee);
        } else if (m_open.contains(node.callee)) {
            m_recursion = &node;
        }
        waiting = waits(node.callee->body);
    }
    for (const Node& child : node.children)
        waiting = explore(child) || waiting;
    if (waiting)
        m_waiting.insert(&node);
    return waiting;
}

bool Flow::needsTwin(const syntax::Function& function) const {
    return m_called.contains(&function) &&
           (!waits(function.body) || std::ranges::any_of(m_barriers, [](const auto& kernel) {
               return kernel.second != Barriers::Doubtful;
           }));
}

bool Flow::isCertain(const Node& node, const Uniformity& uniformity, bool inLoop) const {
    if (!waits(node))
        return true;
    if (const Node* condition = node.condition();
        condition != nullptr &&
        (!node.isLoop() || inLoop || uniformity.varies(*condition) ||
         std::ranges::any_of(node.children, [](const Node& part) { return mayJump(part); })))
        return false;
    bool jumped = false;
    for (const Node& child : node.children) {
        jumped = jumped || child.kind == Kind::Label;
        if (waits(child) && (jumped || !isCertain(child, uniformity, inLoop || node.isLoop())))
            return false;
        jumped = jumped || mayJump(child);
    }
    return node.callee == nullptr || isCertain(node.callee->body, uniformity, inLoop);
}

std::optional<Obstacle> Flow::obstacleIn(const syntax::Function& kernel) const {
    std::vector callers{&kernel};
    return obstacleIn(kernel.body, callers);
}

std::optional<Obstacle> Flow::obstacleIn(const Node& node,
                                         std::vector<const syntax::Function*>& callers) const {
    if (node.variable != nullptr && node.variable->function == nullptr) {
        for (const syntax::Function* caller : std::span(callers).first(callers.size() - 1)) {
            if (std::ranges::count(caller->variables, node.variable->name,
                                   &syntax::Variable::name) > 0)
                return Obstacle{&node, fmt::format("`{}` has a variable of its own by this name",
                                                   caller->name)};
        }
    }
    if (node.kind == Kind::Call && node.word.starts_with("work_group_") &&
        !node.word.ends_with("barrier") && node.callee == nullptr)
        return Obstacle{&node, fmt::format("`{}` cannot be checked", node.word)};
    const bool inOrder =
        (node.type != nullptr && (node.condition() != nullptr || node.word == ",")) ||
        node.kind == Kind::Declarations;
    for (const Node& child : node.children) {
        if (waits(child) &&
            ((inOrder && &child != &node.children.front()) || node.kind == Kind::StatementValue ||
             (node.kind == Kind::For && &child == &node.children[2])))
            return Obstacle{&child, "this call has a barrier, and is not a statement's first part"};
        if (auto found = obstacleIn(child, callers))
            return found;
    }
    if (node.callee == nullptr || !waits(node.callee->body))
        return std::nullopt;
    callers.push_back(node.callee);
    auto found = obstacleIn(node.callee->body, callers);
    callers.pop_back();
    return found;
}

} // namespace kiln::check
