#pragma once

#include "check/uniformity.h"

#include <map>
#include <set>
#include <unordered_set>

namespace kiln::check {

/// Whether a `return`, `break` or `continue` may lead out of a statement, or it has a `goto`.
[[nodiscard]] bool mayJump(const syntax::Node& statement);

/// Whether a built-in is one that every work-item of a group must reach.
[[nodiscard]] bool isCollective(std::string_view name);

enum class Barriers : std::uint8_t {
    /// There are none, or they stand only in single loops that a whole group goes round alike.
    /// PoCL gets nested ones wrong once checks are in them.
    Certain,
    Doubtful,
    /// Doubtful, with an obstacle.
    Intractable,
};

struct Obstacle {
    const syntax::Node* node = nullptr;
    std::string reason;
};

/// Which functions some kernels use, and where they wait for the rest of their group.
class Flow {
public:
    explicit Flow(std::span<const syntax::Function* const> kernels);

    /// A call by which a function calls itself, or null. If there is one, nothing else is known.
    [[nodiscard]] const syntax::Node* recursion() const { return m_recursion; }
    /// Whether anything calls it, other than kernels in which it is written out.
    [[nodiscard]] bool needsTwin(const syntax::Function& function) const;
    /// Whether it holds a barrier or the like, or calls a function that does.
    [[nodiscard]] bool waits(const syntax::Node& node) const { return m_waiting.contains(&node); }
    [[nodiscard]] Barriers barriersOf(const syntax::Function& kernel) const {
        return m_barriers.at(&kernel);
    }
    /// What keeps a kernel's barriers from being turned into jumps.
    [[nodiscard]] std::optional<Obstacle> obstacleIn(const syntax::Function& kernel) const;

private:
    [[nodiscard]] bool isCertain(const syntax::Node& node, const Uniformity& uniformity,
                                 bool inLoop) const;
    [[nodiscard]] std::optional<Obstacle>
    obstacleIn(const syntax::Node& node, std::vector<const syntax::Function*>& callers) const;
    bool explore(const syntax::Node& node);

    std::set<const syntax::Function*> m_called;
    std::set<const syntax::Function*> m_open;
    const syntax::Node* m_recursion = nullptr;
    std::map<const syntax::Function*, Barriers> m_barriers;
    std::unordered_set<const syntax::Node*> m_waiting;
};

/// The variable that an lvalue is, or is a member or lane of; null if it lies behind a pointer or
/// an index.
[[nodiscard]] const syntax::Variable* rootVariable(const syntax::Node& place);

} // namespace kiln::check
