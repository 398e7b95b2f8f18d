#include "check/rewriter.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::check {

using syntax::Kind;
using syntax::Type;

namespace {

bool isJump(const syntax::Node& node) {
    return node.kind >= Kind::Return && node.kind <= Kind::Goto;
}

/// Whether a loop counts towards a limit, and so ends whatever memory holds. With `>=` it may not.
bool countsToLimit(const syntax::Node& loop) {
    if (loop.kind != Kind::For || loop.children[1].kind != Kind::Binary)
        return false;
    const syntax::Node& advance = loop.children[2];
    const std::string& test = loop.children[1].word;
    return (test == "<" || test == ">") &&
           (advance.kind == Kind::Increment || advance.kind == Kind::Assignment) &&
           rootVariable(advance.children.front()) != nullptr &&
           (advance.kind == Kind::Increment ||
            !advance.children.back().contains(
                [](const syntax::Node& part) { return part.variable != nullptr; }));
}

} // namespace

std::string Rewriter::sequence(std::span<const Node> statements) {
    std::string text;
    for (const Node& node : statements) {
        text += statement(node);
        // What follows may run less often, or more.
        if (!isJump(node) && (mayJump(node) || node.contains([](const Node& part) {
                return part.kind == Kind::Label;
            })))
            text += beginCounter() + ";\n";
    }
    return text;
}

std::string Rewriter::statement(const Node& node) {
    const std::vector<Node>& parts = node.children;
    if (node.kind == Kind::Absent)
        return "";
    if (node.kind == Kind::Block)
        return fmt::format("{{\n{}}}\n", sequence(parts));
    if (node.kind == Kind::Declarations)
        return declarations(node);
    if (node.isLoop())
        return loop(node);
    if (node.kind == Kind::Label) {
        const std::string_view label = textOf(node).substr(0, parts.front().begin - node.begin);
        const std::string name(trimmed(label.substr(0, label.find(':'))));
        const std::string counting = beginCounter();
        return fmt::format("{} {};\n{}",
                           isIdentifier(name) && name != "default" ? name + m_frame.suffix + ":"
                                                                   : std::string(label),
                           counting, sequence(parts));
    }
    std::string text = step(node, 2 * node.begin) + ";\n";
    text += parts.empty() ? "" : hoistBarriers(parts.front());
    if (node.kind == Kind::Evaluation)
        return text + value(parts.front()).text + ";\n";
    if (isJump(node))
        return text + jump(node);
    if (node.kind == Kind::Foreign) {
        noteUnchecked(node, "this statement", "it is assembly, or not OpenCL C 1.2");
        return fmt::format("{}{};\n", text, textOf(node));
    }
    text += fmt::format("{} ({}) ", node.kind == Kind::If ? "if" : "switch", decision(node));
    text += arm(parts[1]);
    return parts.size() > 2 ? text + "else " + arm(parts[2]) : text;
}

std::string Rewriter::arm(const Node& node) {
    const std::span<const Node> statements =
        node.kind == Kind::Block ? std::span<const Node>(node.children) : std::span(&node, 1);
    return fmt::format("{{\n{}}}\n", counted([&] { return sequence(statements); }, ';'));
}

std::string Rewriter::decision(const Node& owner) {
    const Node& condition = *owner.condition();
    if (condition.kind == Kind::Absent)
        return "1";
    std::string text = value(condition).text;
    if (!m_probes.recording || owner.kind == Kind::Switch)
        return text;
    return fmt::format("kiln_mark(kiln_self, {}, ({}))", addSite({Site::Kind::Branch, &condition}),
                       text);
}

std::string Rewriter::declarations(const Node& node) {
    const bool computes = std::ranges::any_of(
        node.children, [](const Node& declared) { return !declared.children.empty(); });
    std::string text = computes ? step(node, 2 * node.begin) + ";\n" : "";
    text += hoistBarriers(node);
    std::string kept;
    std::uint32_t from = node.begin;
    for (const Node& declared : node.children) {
        const syntax::Variable& variable = *declared.variable;
        if (!declared.children.empty() && variable.type->kind != Type::Kind::Sampler) {
            const Node& start = declared.children.front();
            text += m_tree.text.substr(from, start.begin - from);
            const Value given = value(start);
            text += isTracked(variable) && textOf(start).front() != '{'
                        ? tracked(given, fmt::format("KILN_TYPE({})", variable.name),
                                  companionOf(variable))
                        : given.text;
            from = start.end;
        }
        kept += keep(declared, variable, !declared.children.empty()) + ";\n";
    }
    return fmt::format("{}{}\n{}", text, m_tree.text.substr(from, node.end - from),
                       m_probes.recording ? kept : "");
}

// The test stands in the body, where there is room for the statements of a call with a barrier.
std::string Rewriter::loop(const Node& node) {
    const Node& condition = *node.condition();
    const bool isFor = node.kind == Kind::For;
    std::string start = isFor ? statement(node.children.front()) : "";
    const std::size_t outerLoops = m_current.rounds.size();
    const std::string round = beginRound(node, start);
    // A loop with a real barrier in it must end alike for the whole group.
    const bool mayNotEnd = !countsToLimit(node) && (m_current.insideOut || !m_flow.waits(node));
    std::string test =
        step(condition.kind == Kind::Absent ? node : condition, 2 * node.end + 1) + ";\n";
    test += counted(
        [&] {
            const std::string hoisted = hoistBarriers(condition);
            return fmt::format("{}if (!({}){}) break;\n", hoisted, decision(node),
                               mayNotEnd ? " || kiln_is_spent(kiln_self)" : "");
        },
        ';');

    std::string advance;
    if (isFor && node.children[2].kind != Kind::Absent) {
        advance = step(node.children[2], 2 * node.end) + ", ";
        advance += counted([&] { return value(node.children[2]).text; }, ',');
    } else if (node.kind == Kind::Do) {
        const std::string again = freshFlag();
        start += again + " = 0;\n";
        advance = again + " = 1";
        test = fmt::format("if ({}) {{\n{}}}\n", again, test);
    }
    const std::string body =
        arm(node.kind == Kind::Do ? node.children.front() : node.children.back());
    m_current.rounds.resize(outerLoops);
    return fmt::format("{{\n{}for (;; {}) {{\n{}{}{}}}\n}}\n", start, advance, round, test, body);
}

std::string Rewriter::jump(const Node& node) {
    if (node.kind != Kind::Return)
        return fmt::format("{}{};\n", textOf(node), node.kind == Kind::Goto ? m_frame.suffix : "");
    std::string text;
    if (!node.children.empty()) {
        const Value result = value(node.children.front());
        const Type::Kind kind = m_frame.function->result->kind;
        text = fmt::format("{}({});\n", kind == Type::Kind::Void ? "" : resultName() + " = ",
                           result.text);
        if (kind == Type::Kind::Pointer)
            text += fmt::format("kiln_self->returned = {};\n", result.companion);
    }
    return fmt::format("{}goto kiln_end{};\n", text, m_frame.suffix);
}

std::string Rewriter::step(const Node& node, std::uint32_t order) {
    if (!m_probes.recording)
        return "(void)0";
    return fmt::format("kiln_mark(kiln_self, {}, false)",
                       addSite({.kind = Site::Kind::Step, .node = &node, .order = order}));
}

std::string Rewriter::mark(Site::Kind kind, const Node& node) {
    return m_probes.recording
               ? fmt::format("kiln_mark(kiln_self, {}, false)",
                             addSite({.kind = kind, .node = &node, .order = 2 * node.end}))
               : "(void)0";
}

std::string Rewriter::keep(const Node& node, const syntax::Variable& variable, bool known) {
    const Type& type = *variable.type;
    const bool pointer = type.kind == Type::Kind::Pointer;
    if (!m_probes.recording || type.space != AddressSpace::Private || variable.name.empty() ||
        (pointer ? !isTracked(variable) : !type.layout))
        return "(void)0";
    const std::size_t site =
        addSite({.kind = Site::Kind::Assign, .node = &node, .type = &type, .variable = &variable});
    if (pointer && known)
        return fmt::format("kiln_keep_pointer(kiln_self, {}, {}, {})", site, companionOf(variable),
                           addressOf(variable.name, type.inner->space));
    return fmt::format("kiln_keep(kiln_self, {}, &{}, {})", site, variable.name,
                       known ? type.bytes : 0);
}

} // namespace kiln::check
