#include "check/uniformity.h"

#include "check/flow.h"

#include <algorithm>

namespace kiln::check {

using syntax::Kind;
using syntax::Node;
using syntax::Type;

namespace {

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

Uniformity::Uniformity(const std::set<const syntax::Function*>& functions) {
    for (std::size_t known = SIZE_MAX;
         std::exchange(known, m_varying.size()) != m_varying.size();) {
        for (const syntax::Function* function : functions) {
            const bool jumps =
                function->body.contains([](const Node& node) { return node.kind == Kind::Goto; });
            spread(function->body, jumps, *function);
        }
    }
}

bool Uniformity::variesItself(const Node& node) const {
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

bool Uniformity::varies(const Node& expression) const {
    return expression.contains([this](const Node& node) { return variesItself(node); });
}

bool Uniformity::spread(const Node& node, bool parted, const syntax::Function& function) {
    noteEffects(node, parted, function);
    const Node* condition = node.condition();
    const bool inside =
        parted || m_varying.contains(&node) || (condition != nullptr && varies(*condition));
    bool leaks = parted && node.children.empty() && mayJump(node);
    for (const Node& child : node.children)
        leaks = spread(child, inside || leaks, function) || leaks;
    if (leaks && node.isLoop())
        m_varying.insert(&node);
    return (leaks || (parted && node.kind == Kind::Return)) && mayJump(node);
}

void Uniformity::noteEffects(const Node& node, bool parted, const syntax::Function& function) {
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
