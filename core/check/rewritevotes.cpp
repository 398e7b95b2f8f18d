#include "check/rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

// Keeps a group together on its way to a barrier; runtime/groups.cl tells how a vote goes.
namespace kiln::check {

using syntax::Kind;

std::string Rewriter::sequence(std::span<const Node> statements, Rest rest) {
    std::string text;
    while (!statements.empty()) {
        const Node& first = statements.front();
        std::size_t taken = 1;
        if (!m_current.mayVote || m_current.apart) {
            text += statement(first, rest);
        } else if (m_flow.waits(first)) {
            text += statement(first, before(statements.subspan(1), rest));
        } else {
            // A `continue` that skips no barrier needs no vote, and must not skip one either.
            if (rest.quietToLoopEnd && exitsOf(first).continues && m_flow.branches(first) &&
                std::ranges::none_of(statements,
                                     [this](const Node& each) { return m_flow.waits(each); }))
                taken = statements.size();
            m_current.apart = true;
            text += deferring(statements.first(taken), before(statements.subspan(taken), rest));
            m_current.apart = false;
        }
        statements = statements.subspan(taken);
    }
    return text;
}

Rewriter::Rest Rewriter::before(std::span<const Node> statements, Rest rest) const {
    for (const Node& node : statements) {
        if (m_flow.waits(node))
            return {false, false};
        const Exits exits = exitsOf(node);
        rest.quietToLoopEnd = rest.quietToLoopEnd && !exits.breaks && !exits.returns;
    }
    return rest;
}

// Work-items may differ on a condition and still all leave, or all stay. So the vote is on the
// jump.
std::string Rewriter::deferring(std::span<const Node> statements, Rest rest) {
    Exits exits;
    bool branches = false;
    for (const Node& node : statements) {
        exits |= exitsOf(node);
        branches = branches || m_flow.branches(node);
    }
    if (rest.quietToEnd || !branches ||
        !(exits.returns || exits.breaks || (exits.continues && !rest.quietToLoopEnd)))
        return sequence(statements, rest);

    const Deferral deferral{freshName(), freshFlag(), m_current.targets.size()};
    m_current.deferral = deferral;
    std::string text = sequence(statements, rest);
    m_current.deferral.reset();
    const std::string taken = freshName();
    text += fmt::format("{0}: {{\nconst int {1} = {2};\n{2} = 0;\n", deferral.label, taken,
                        deferral.variable);
    for (const auto& [kind, present] :
         {std::pair(Kind::Return, exits.returns), std::pair(Kind::Break, exits.breaks),
          std::pair(Kind::Continue, exits.continues)}) {
        if (!present)
            continue;
        std::string wish = fmt::format("{} == {}", taken, static_cast<int>(kind));
        if (kind != Kind::Continue || !rest.quietToLoopEnd)
            wish = fmt::format("kiln_vote({}, {}, false)", vote(statements.front(), targetOf(kind)),
                               wish);
        text += fmt::format("if ({}) {}", wish, jumpItself(kind));
    }
    return fmt::format("{}}}\n{};\n", text, beginCounter());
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
    // A jump out of a branch would miss the place where the group is found together again.
    const bool rejoins = owner.type == nullptr && (owner.isLoop() || !exitsOf(owner).any());
    const std::string ballot = vote(*owner.condition(), rejoins ? &owner : nullptr);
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
