#include "check/rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

// Keeps a group together on its way to a barrier; runtime/groups.cl tells how a vote goes.
namespace kiln::check {

using syntax::Kind;

std::string Rewriter::sequence(std::span<const Node> statements, Rest rest) {
    std::string text;
    if (!m_current.mayVote || m_current.apart) {
        for (const Node& node : statements)
            text += statement(node, rest);
        return text;
    }
    const auto waits = [this](const Node& node) { return m_flow.waits(node); };
    const auto tail = std::ranges::find_if(statements | std::views::reverse, waits).base();
    for (auto node = statements.begin(); node != tail; ++node) {
        const Rest after = node + 1 == tail ? rest : Rest{false, false};
        text += waits(*node) ? statement(*node, after) : deferring({node, 1}, after, false);
    }
    if (tail != statements.end())
        text += deferring({tail, statements.end()}, rest, tail != statements.begin());
    return text;
}

// Work-items may differ on a condition and still all leave, or all stay. So a jump only notes its
// kind and skips these statements, and the vote is on that. One that misses no barrier needs no
// vote; the work-item then skips all that is left of the loop's body or of the function.
std::string Rewriter::deferring(std::span<const Node> statements, Rest rest, bool endsBlock) {
    Exits exits;
    bool branches = m_current.skipping;
    for (const Node& node : statements) {
        exits |= exitsOf(node);
        branches = branches || m_flow.branches(node);
    }
    const std::string label = freshName();
    std::string text = m_current.skipping ? fmt::format("if (kiln_jump != 0) goto {};\n{};\n",
                                                        label, beginCounter())
                                          : "";
    m_current.deferral = {label, m_current.targets.size()};
    m_current.apart = true;
    text += sequence(statements, rest);
    m_current.apart = false;
    m_current.deferral.reset();
    // PoCL takes the branches after a conditional barrier for uniform, unless they meet at another.
    text += fmt::format("{}:;\n{}", label,
                        endsBlock || (exits.any() && !branches) ? "kiln_converge();\n" : "");
    if (!exits.any() && !m_current.skipping)
        return text;

    m_current.flags.insert("kiln_jump");
    for (const auto& [kind, present, harmless] :
         {std::tuple(Kind::Return, exits.returns, rest.quietToEnd),
          std::tuple(Kind::Break, exits.breaks, false),
          std::tuple(Kind::Continue, exits.continues, rest.quietToLoopEnd)}) {
        if (!present)
            continue;
        const std::string wish = fmt::format("kiln_takes(&kiln_jump, {})", static_cast<int>(kind));
        if (harmless)
            m_current.skipping = true;
        else if (branches)
            text += fmt::format("if (kiln_vote({}, {}, false)) {}",
                                vote(statements.front(), targetOf(kind)), wish, jumpItself(kind));
        else
            text += fmt::format("if ({}) {}", wish, jumpItself(kind));
    }
    return fmt::format("{}{};\n", text, beginCounter());
}

const syntax::Node* Rewriter::targetOf(Kind jump) const {
    if (jump == Kind::Return)
        return m_current.isKernel ? nullptr : &m_current.function->body;
    return *std::ranges::find_if(m_current.targets | std::views::reverse, [&](const Node* target) {
        return jump == Kind::Break || target->isLoop();
    });
}

bool Rewriter::needsVote(const Node& owner) const {
    const Node* condition = owner.condition();
    const bool controlsBarrier = std::ranges::any_of(owner.children, [&](const Node& part) {
        return m_flow.waits(part) && (&part != condition || owner.isLoop());
    });
    const bool perLane = condition->type != nullptr && condition->type->isVector();
    return m_current.mayVote && controlsBarrier && !perLane && m_flow.varies(*condition);
}

std::string Rewriter::voted(const Node& owner, const std::string& condition) {
    if (!needsVote(owner))
        return condition;
    const std::string ballot = vote(*owner.condition(), owner.type == nullptr ? &owner : nullptr);
    if (owner.kind == Kind::Switch)
        return fmt::format("({})kiln_agree({}, ({}))", typeOf(*owner.condition()), ballot,
                           condition);
    const bool towardsBarrier =
        owner.isLoop() || (owner.word != "||" && m_flow.waits(owner.children[1]));
    return fmt::format("kiln_vote({}, ({}), {})", ballot, condition, towardsBarrier);
}

std::string Rewriter::vote(const Node& node, const Node* scope) {
    m_needs.votes = true;
    m_current.scopes.insert(scope);
    return fmt::format("kiln_self, {}, {}", addSite({Site::Kind::Vote, &node}),
                       scope != nullptr ? scope->begin : 0);
}

std::string Rewriter::rejoin(const Node& scope) const {
    return m_current.scopes.contains(&scope)
               ? fmt::format("kiln_rejoin(kiln_self, {});\n", scope.begin)
               : "";
}

} // namespace kiln::check
