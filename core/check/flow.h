#pragma once

#include "language/syntaxtree.h"

#include <set>
#include <unordered_set>

namespace kiln::check {

/// The kinds of jump that lead out of a statement.
struct Exits {
    bool returns = false;
    bool breaks = false;
    bool continues = false;

    [[nodiscard]] bool any() const { return returns || breaks || continues; }
    Exits& operator|=(const Exits& other);
};

[[nodiscard]] Exits exitsOf(const syntax::Node& statement);

/// Whether a built-in is one that every work-item of a group must reach.
[[nodiscard]] bool isCollective(std::string_view name);

/// Which functions some kernels use, where they wait for the rest of their group, and which values
/// may differ within a group. It errs only towards differing.
class Flow {
public:
    explicit Flow(std::span<const syntax::Function* const> kernels);

    [[nodiscard]] bool isCalled(const syntax::Function* function) const {
        return m_called.contains(function);
    }
    /// Whether it holds a barrier or the like, or calls a function that does.
    [[nodiscard]] bool waits(const syntax::Node& node) const { return m_waiting.contains(&node); }
    [[nodiscard]] bool varies(const syntax::Node& expression) const;
    /// Whether it holds a condition that varies.
    [[nodiscard]] bool branches(const syntax::Node& node) const;

private:
    bool explore(const syntax::Node& node);
    [[nodiscard]] bool variesItself(const syntax::Node& node) const;
    /// `parted` says that only some work-items may get here. Gives the jumps that only some take.
    Exits spread(const syntax::Node& node, bool parted, const syntax::Function& function);
    void noteEffects(const syntax::Node& node, bool parted, const syntax::Function& function);

    std::set<const syntax::Function*> m_called;
    std::unordered_set<const syntax::Node*> m_waiting;
    /// Variables, functions by their results, and loops that work-items leave at different times.
    std::unordered_set<const void*> m_varying;
};

/// The variable that an lvalue is, or is a member or lane of; null if it lies behind a pointer or
/// an index.
[[nodiscard]] const syntax::Variable* rootVariable(const syntax::Node& place);

} // namespace kiln::check
