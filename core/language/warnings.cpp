#include "language/parsed.h"

#include <fmt/core.h>

#include <algorithm>

// What is legal, but seldom meant.
namespace kiln {
namespace {

CXTypeKind scalarKindOf(CXType type) {
    return type.kind == CXType_ExtVector ? clang_getElementType(type).kind : type.kind;
}

/// Finds barriers that only some work-items of a group come to. It follows ids through variables,
/// and says nothing where it is not sure that one is involved.
class BarrierWatch {
public:
    BarrierWatch(const std::set<std::string>& waiting, Diagnostics& found)
        : m_waiting(waiting), m_found(found) {}

    /// `parted` is the condition under which only some get here. Gives one under which only some go
    /// on.
    std::optional<Cursor> follow(const Cursor& node, std::optional<Cursor> parted) {
        const CXCursorKind kind = node.kind();
        if (kind == CXCursor_ReturnStmt)
            return parted;
        const std::vector<Cursor> parts = node.children();
        if (kind == CXCursor_CallExpr && parted && m_waiting.contains(node.name()))
            report(node, *parted);
        noteAssignment(node, parts);
        const bool decides = kind == CXCursor_IfStmt || kind == CXCursor_SwitchStmt ||
                             kind == CXCursor_WhileStmt || kind == CXCursor_ForStmt;
        if (kind == CXCursor_DoStmt && !parted && varies(parts.back()))
            parted = parts.back();
        std::optional<Cursor> leaves;
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const Cursor& part = parts[index];
            if (const auto left = follow(part, parted ? parted : leaves); left && !leaves)
                leaves = left;
            const bool isCondition =
                kind == CXCursor_ForStmt
                    ? index + 1 < parts.size() && part.isExpression() && !part.isAssignment()
                    : index == 0;
            if (decides && isCondition && !parted && varies(part))
                parted = part;
        }
        return leaves;
    }

private:
    [[nodiscard]] bool varies(const Cursor& expression) const {
        if (expression.kind() == CXCursor_DeclRefExpr) {
            const std::string name = expression.name();
            return name == "get_global_id" || name == "get_local_id" ||
                   name == "get_global_linear_id" || name == "get_local_linear_id" ||
                   m_varying.contains(expression.referenced().identity());
        }
        const std::vector<Cursor> parts = expression.children();
        // An id over a size may be the group's, and a reduction is the same for all.
        const bool evensOut = expression.binaryOperator() == CXBinaryOperator_Div ||
                              expression.binaryOperator() == CXBinaryOperator_Shr ||
                              (expression.kind() == CXCursor_CallExpr &&
                               expression.name().starts_with("work_group_"));
        return !evensOut &&
               std::ranges::any_of(parts, [this](const Cursor& part) { return varies(part); });
    }

    void noteAssignment(const Cursor& node, std::span<const Cursor> parts) {
        const bool plain = node.binaryOperator() == CXBinaryOperator_Assign;
        if (parts.empty() ||
            (node.kind() != CXCursor_VarDecl &&
             (!node.isAssignment() || parts.front().kind() != CXCursor_DeclRefExpr)))
            return;
        const Cursor variable = node.kind() == CXCursor_VarDecl ? node : parts.front().referenced();
        if (varies(parts.back()) && spaceOf(variable.type()) == AddressSpace::Private)
            m_varying.insert(variable.identity());
        else if (plain)
            m_varying.erase(variable.identity());
    }

    void report(const Cursor& call, const Cursor& condition) {
        m_found.push_back({Severity::Warning,
                           Code::Suspicious,
                           fmt::format("every work-item of a group must reach this barrier, but "
                                       "the condition at line {} depends on the work-item.",
                                       condition.location().line),
                           {},
                           call.location()});
    }

    const std::set<std::string>& m_waiting;
    Diagnostics& m_found;
    std::set<const void*> m_varying;
};

class Warner {
public:
    explicit Warner(const Parsed& parsed) : m_unit(parsed.unit()) {
        for (const Cursor& function : parsed.own()) {
            if (function.kind() != CXCursor_FunctionDecl ||
                clang_isCursorDefinition(function.handle()) == 0)
                continue;
            m_functions.push_back(function);
            noteInline(function);
            function.forEachBelow([&, &calls = m_calls[function.name()]](const Cursor& node) {
                if (node.kind() == CXCursor_CallExpr)
                    calls.emplace(node.name(), node);
                else if (node.kind() == CXCursor_FloatingLiteral)
                    m_hasDoubles = m_hasDoubles || node.type().kind == CXType_Double;
            });
            if (std::exchange(m_hasDoubles, false))
                function.forEachBelow([this](const Cursor& node) { noteDouble(node); });
        }
    }

    Diagnostics finish() {
        std::set<std::string> waiting{"barrier", "work_group_barrier"};
        std::map<std::string, bool> open;
        for (const Cursor& function : m_functions)
            descend(function.name(), open, waiting);
        for (const Cursor& function : m_functions) {
            if (waiting.contains(function.name()))
                std::ignore = BarrierWatch(waiting, m_found).follow(function, {});
        }
        return m_found;
    }

private:
    void descend(const std::string& function, std::map<std::string, bool>& open,
                 std::set<std::string>& waiting) {
        if (!m_calls.contains(function) || !open.emplace(function, true).second)
            return;
        for (const auto& [callee, call] : m_calls.at(function)) {
            // Overloads share a name, so a call must be of this very function.
            if (open.contains(callee) && open.at(callee) &&
                std::ranges::count(m_functions, callee, &Cursor::name) == 1)
                m_found.push_back(
                    {Severity::Warning,
                     Code::Suspicious,
                     fmt::format(
                         "`{}` comes to call itself here. OpenCL C has no recursion: write a loop.",
                         callee),
                     {},
                     call.location()});
            descend(callee, open, waiting);
            if (waiting.contains(callee))
                waiting.insert(function);
        }
        open[function] = false;
    }

    void noteInline(const Cursor& function) {
        const Span whole = function.span();
        const std::string_view text = m_unit.textOf(whole);
        if (clang_Cursor_isFunctionInlined(function.handle()) != 0 &&
            clang_Cursor_getStorageClass(function.handle()) == CX_SC_None &&
            text.starts_with("inline "))
            m_found.push_back(
                {.severity = Severity::Warning,
                 .code = Code::Suspicious,
                 .message = fmt::format("with plain `inline`, C makes no function `{}`, so some "
                                        "drivers cannot link it. Write `static inline`.",
                                        function.name()),
                 .location = m_unit.locationAt(whole.file, whole.begin),
                 .fixes = {{"Make it static inline",
                            {{whole.file, whole.begin, "inline", "static inline"}}}}});
    }

    void noteDouble(const Cursor& node) {
        if (node.kind() != CXCursor_BinaryOperator &&
            node.kind() != CXCursor_CompoundAssignOperator)
            return;
        const std::vector<Cursor> sides = node.operands();
        for (std::size_t side = 0;
             sides.size() == 2 && side < 2 && node.binaryOperator() != CXBinaryOperator_Assign;
             ++side) {
            Cursor constant = sides[side].bare();
            constant = constant.unaryOperator() == CXUnaryOperator_Minus
                           ? constant.operands().front().bare()
                           : constant;
            if (constant.kind() != CXCursor_FloatingLiteral ||
                constant.type().kind != CXType_Double ||
                scalarKindOf(sides[1 - side].bare().type()) != CXType_Float)
                continue;
            const Span place = constant.spelling();
            const std::string number(m_unit.textOf(place));
            if (number.find_first_of("0123456789.") != 0 || !m_unit.isUsersFile(place.file) ||
                !m_doubles.emplace(place.file, place.begin).second)
                continue;
            m_found.push_back(
                {.severity = Severity::Warning,
                 .code = Code::Suspicious,
                 .message = fmt::format("`{}` is a double, so this float arithmetic is done in "
                                        "doubles, at which most GPUs are slow.",
                                        number),
                 .location = m_unit.locationAt(place.file, place.begin),
                 .fixes = {{fmt::format("Write {}f", number),
                            {{place.file, place.begin, number, number + "f"}}}}});
        }
    }

    const Unit& m_unit;
    std::vector<Cursor> m_functions;
    /// For each function, its first call of each other.
    std::map<std::string, std::map<std::string, Cursor>> m_calls;
    bool m_hasDoubles = false;
    std::set<std::pair<std::string, std::size_t>> m_doubles;
    Diagnostics m_found;
};

} // namespace

Diagnostics warningsFor(const Parsed& parsed) {
    constexpr std::size_t mostWarnings = 100;
    Diagnostics found = Warner(parsed).finish();
    found.resize(std::min(found.size(), mostWarnings));
    return found;
}

} // namespace kiln
