#include "check/rewriter.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::check {

using syntax::Kind;
using syntax::Type;

namespace {

bool isJump(const syntax::Node& node) {
    return node.kind >= Kind::Return && node.kind <= Kind::Goto;
}

/// Whether a loop counts towards a limit, and so ends whatever memory holds.
bool countsToLimit(const syntax::Node& loop, const Flow& flow) {
    if (loop.kind != Kind::For || loop.children[1].kind != Kind::Binary)
        return false;
    const syntax::Node& advance = loop.children[2];
    const std::string& test = loop.children[1].word;
    return (test[0] == '<' || test[0] == '>') &&
           (advance.kind == Kind::Increment || advance.kind == Kind::Assignment) &&
           rootVariable(advance.children.front()) != nullptr &&
           (advance.kind == Kind::Increment || !flow.varies(advance.children.back()));
}

} // namespace

std::string Rewriter::statement(const Node& node, Rest rest) {
    std::string text = statementItself(node, rest);
    text += rejoin(node);
    if (!isJump(node) && (exitsOf(node).any() || node.contains([](const Node& part) {
            return part.kind == Kind::Goto || part.kind == Kind::Label;
        })))
        text += beginCounter() + ";\n";
    return text;
}

std::string Rewriter::statementItself(const Node& node, Rest rest) {
    const std::vector<Node>& parts = node.children;
    switch (node.kind) {
    case Kind::Absent:
        return "";
    case Kind::Block:
        return fmt::format("{{\n{}}}\n", sequence(parts, rest));
    case Kind::Declarations:
        return declarations(node);
    case Kind::While:
    case Kind::Do:
    case Kind::For:
        return loop(node, rest);
    case Kind::Label: {
        const std::string counting = beginCounter();
        return fmt::format("{} {};\n{}", textOf(node).substr(0, parts.front().begin - node.begin),
                           counting, sequence(parts, rest));
    }
    default:
        break;
    }
    std::string text = step(node, 2 * node.begin) + ";\n";
    if (node.kind == Kind::Evaluation)
        return text + value(parts.front()).text + ";\n";
    if (isJump(node))
        return text + jump(node);
    if (node.kind == Kind::Foreign) {
        noteUnchecked(node, "this statement", "it is assembly, or not OpenCL C 1.2");
        return fmt::format("{}{};\n", text, textOf(node));
    }
    text += fmt::format("{} ({}) ", node.kind == Kind::If ? "if" : "switch", decision(node));
    if (node.kind == Kind::Switch)
        m_current.targets.push_back(&node);
    text += arm(parts[1], rest);
    if (node.kind == Kind::Switch)
        m_current.targets.pop_back();
    return parts.size() > 2 ? text + "else " + arm(parts[2], rest) : text;
}

std::string Rewriter::arm(const Node& node, Rest rest) {
    const std::span<const Node> statements =
        node.kind == Kind::Block ? std::span<const Node>(node.children) : std::span(&node, 1);
    return fmt::format("{{\n{}}}\n", counted([&] { return sequence(statements, rest); }, ';'));
}

std::string Rewriter::decision(const Node& owner) {
    const Node& condition = *owner.condition();
    std::string text = condition.kind == Kind::Absent ? "1" : value(condition).text;
    if (m_probes.recording && owner.kind != Kind::Switch && condition.kind != Kind::Absent)
        text = fmt::format("kiln_mark(kiln_self, {}, ({}))",
                           addSite({Site::Kind::Branch, &condition}), text);
    return voted(owner, text);
}

std::string Rewriter::declarations(const Node& node) {
    const bool computes = std::ranges::any_of(
        node.children, [](const Node& declared) { return !declared.children.empty(); });
    std::string text = computes ? step(node, 2 * node.begin) + ";\n" : "";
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

std::string Rewriter::loop(const Node& node, Rest rest) {
    const bool isFor = node.kind == Kind::For;
    const bool together = m_flow.waits(node);
    const Node& condition = *node.condition();
    const std::string start = isFor ? statement(node.children.front(), {false, false}) : "";
    const char* guard = together                      ? "!KILN_LOST && "
                        : countsToLimit(node, m_flow) ? ""
                                                      : "kiln_fuel(kiln_self) && ";
    std::string test = step(condition.kind == Kind::Absent ? node : condition, 2 * node.end + 1);
    test += fmt::format(", {}({})", guard, counted([&] { return decision(node); }, ','));

    std::string advance = "(void)0";
    if (isFor && node.children[2].kind != Kind::Absent) {
        advance = step(node.children[2], 2 * node.end) + ", ";
        advance += counted([&] { return value(node.children[2]).text; }, ',');
    }
    const bool skippedBefore = m_current.skipping;
    m_current.targets.push_back(&node);
    const std::string body =
        arm(node.kind == Kind::Do ? node.children.front() : node.children.back(),
            {true, rest.quietToEnd && !together});
    m_current.targets.pop_back();
    if (together && std::exchange(m_current.skipping, skippedBefore))
        advance.insert(0, "kiln_jump = 0, ");
    return node.kind == Kind::Do
               ? fmt::format("do {}while ({}, {});\n", body, advance, test)
               : fmt::format("{{\n{}for (; {}; {}) {}}}\n", start, test, advance, body);
}

std::string Rewriter::jump(const Node& node) {
    if (node.kind == Kind::Goto)
        return fmt::format("{};\n", textOf(node));
    std::string text;
    if (!node.children.empty()) {
        const Value result = value(node.children.front());
        const Type::Kind kind = m_current.function->result->kind;
        text =
            fmt::format("{}({});\n", kind == Type::Kind::Void ? "" : "kiln_result = ", result.text);
        if (kind == Type::Kind::Pointer)
            text += fmt::format("kiln_self->returned = {};\n", result.companion);
    }
    if (const auto& deferral = m_current.deferral) {
        const auto outer = std::span(m_current.targets).first(deferral->outerTargets);
        if (node.kind == Kind::Return || std::ranges::count(outer, targetOf(node.kind)) > 0)
            return fmt::format("{}kiln_jump = {};\ngoto {};\n", text, static_cast<int>(node.kind),
                               deferral->label);
    }
    return text + jumpItself(node.kind);
}

std::string Rewriter::jumpItself(Kind kind) {
    return kind == Kind::Return  ? "goto kiln_end;\n"
           : kind == Kind::Break ? "break;\n"
                                 : "continue;\n";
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
