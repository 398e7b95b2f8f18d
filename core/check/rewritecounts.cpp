#include "check/rewriter.h"

#include <fmt/core.h>

#include <algorithm>

// Each straight stretch of code has a counter, and what it does is worked out beforehand.
namespace kiln::check {

using syntax::Kind;

namespace {

/// The operations on each lane of a built-in's result, or of its first argument if that is wider.
std::uint64_t operationsOfBuiltIn(std::string_view name) {
    for (const std::string_view start :
         {"get_", "convert_", "vload", "vstore", "read_image", "write_image", "shuffle", "select",
          "printf", "atom", "async_", "work_group_", "sub_group_", "is", "any", "all",
          "__builtin"}) {
        if (name.starts_with(start))
            return 0;
    }
    return name == "fma" || name.starts_with("mad") || name == "dot" ? 2 : 1;
}

} // namespace

void Rewriter::count(const Node& node, const Counts& counts) {
    if (m_probes.counts)
        m_program.counters[m_current.counter][node.begin].add(counts);
}

void Rewriter::countArithmetic(const Node& node) {
    if (!m_probes.counts || !node.type->isNumeric() || node.children.empty())
        return;
    static const std::set<std::string_view> operators{
        "+",  "-",  "*",  "/",  "%",  "<<", ">>",  "&",   "|",  "^",  "~", "++",
        "--", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="};
    const std::uint64_t perLane =
        node.kind == Kind::Call ? operationsOfBuiltIn(node.word) : operators.count(node.word);
    // The compiler works out an expression of constants.
    if (perLane == 0 || !node.contains([](const Node& part) {
            return part.variable != nullptr ||
                   (part.kind == Kind::Call && part.word.starts_with("get_"));
        }))
        return;
    const Node& first = node.children.front();
    const std::uint64_t operations =
        perLane * std::max(node.type->count, first.type->isNumeric() ? first.type->count : 1);
    const bool real =
        node.is(syntax::Type::Kind::Real) || node.children.back().is(syntax::Type::Kind::Real);
    count(node,
          {.floatOperations = real ? operations : 0, .integerOperations = real ? 0 : operations});
}

std::string Rewriter::beginCounter(std::string_view times) {
    if (!m_probes.counts)
        return "(void)0";
    m_current.counter = m_program.counters.size();
    m_program.counters.emplace_back();
    return fmt::format("KILN_COUNT({}, {})", m_current.counter, times);
}

std::string Rewriter::counted(const std::function<std::string()>& write, char separator) {
    const std::size_t outer = m_current.counter;
    const std::string counting = beginCounter();
    const std::size_t own = m_current.counter;
    std::string text = write();
    m_current.counter = outer;
    if (!m_probes.counts || m_program.counters[own].empty())
        return text;
    return separator == ',' ? fmt::format("({}, {})", counting, text)
                            : fmt::format("{};\n{}", counting, text);
}

// A function that the kernel calls may be defined after it, so a macro lists the counters.
std::string Rewriter::flushMacro() const {
    std::string text = "#define KILN_FLUSH";
    for (std::size_t counter = 0; counter < m_program.counters.size(); ++counter) {
        if (!m_program.counters[counter].empty())
            text += fmt::format(" kiln_flush(kiln_self, {});", counter);
    }
    return text + "\n";
}

} // namespace kiln::check
