#include "language/porting.h"

#include "data/text.h"
#include "language/cudaterms.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>

// Indices and calls, whose translation depends on the types around them.
namespace kiln {
namespace {

/// The same in C++ and OpenCL C: "uint", "float*".
std::string shortNameOf(CXType type) {
    if (type.kind == CXType_Pointer)
        return shortNameOf(clang_getPointeeType(type)) + "*";
    return boost::replace_first_copy(
        typeNameOf(clang_getUnqualifiedType(clang_getCanonicalType(type))), "long long", "long");
}

/// "threadIdx.x" for such a node, and else nothing.
std::string indexNameOf(const Cursor& node) {
    const Cursor bare = node.bare();
    const std::vector<Cursor> base =
        bare.kind() == CXCursor_MemberRefExpr ? bare.operands() : std::vector<Cursor>();
    return !base.empty() && cuda::isIndexName(base.front().name())
               ? base.front().name() + "." + bare.name()
               : "";
}

/// For a product of two indices, their names in order: "blockDim.x blockIdx.x".
std::string productOf(const Cursor& node) {
    const Cursor bare = node.bare();
    const bool multiplies = bare.binaryOperator() == CXBinaryOperator_Mul ||
                            (bare.kind() == CXCursor_CallExpr && bare.name().ends_with("mul24"));
    const std::vector<Cursor> factors = !multiplies                        ? std::vector<Cursor>()
                                        : bare.kind() == CXCursor_CallExpr ? bare.arguments()
                                                                           : bare.operands();
    if (factors.size() != 2)
        return "";
    const auto [one, other] = std::minmax({indexNameOf(factors[0]), indexNameOf(factors[1])});
    return one + " " + other;
}

void addTerms(const Cursor& node, std::vector<Cursor>& terms) {
    if (node.binaryOperator() != CXBinaryOperator_Add)
        return terms.push_back(node);
    for (const Cursor& operand : node.operands())
        addTerms(operand, terms);
}

bool isVector(CXType type) {
    return type.kind == CXType_Record &&
           Cursor(clang_getTypeDeclaration(type)).location().file == cudaPreludeFile;
}

/// Of a struct's fields, or of an array's element.
std::vector<CXType> partsOf(CXType type) {
    if (isArray(type))
        return {clang_getCanonicalType(clang_getElementType(type))};
    std::vector<CXType> parts;
    for (const Cursor& field : Cursor(clang_getTypeDeclaration(type)).children()) {
        if (field.kind() == CXCursor_FieldDecl)
            parts.push_back(field.type());
    }
    return parts;
}

bool holdsVector(CXType type) {
    return isVector(type) || std::ranges::any_of(partsOf(type), holdsVector);
}

/// CUDA's vectors are structs, which numbers fill one by one. OpenCL copies a number into all
/// lanes.
bool leavesVectorUnbraced(const Cursor& list) {
    const std::vector<Cursor> items = list.operands();
    const std::vector<CXType> parts = partsOf(list.type());
    if (!holdsVector(list.type()) || std::ranges::all_of(items, [&](const Cursor& item) {
            return item.bare().constantValue() == 0 && item.kind() != CXCursor_InitListExpr;
        }))
        return false;
    if (isVector(list.type()))
        return items.size() == 1 && !isVector(items.front().type());
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (const CXType part = parts[std::min(index, parts.size() - 1)];
            !partsOf(part).empty() && items[index].kind() != CXCursor_InitListExpr &&
            items[index].type().kind != CXType_Record && !isArray(items[index].type()))
            return true;
    }
    return false;
}

class ExpressionPorter {
public:
    ExpressionPorter(Porting& porting, const PointerSpaces& spaces)
        : m_porting(porting), m_spaces(spaces) {}

    /// CUDA's indices have 32 bits and OpenCL's 64. `widens` says that this changes nothing here.
    void visit(const Cursor& node, bool widens) {
        if (node.binaryOperator() == CXBinaryOperator_Add)
            mergeGlobalId(node, widens);
        if (const std::string product = productOf(node);
            product.starts_with("blockDim.") &&
            product.ends_with(fmt::format(" gridDim.{}", product[9])))
            replaceIndex(node.bare(), fmt::format("get_global_size({})", product[9] - 'x'), widens);
        else if (const auto term = node.kind() == CXCursor_MemberRefExpr
                                       ? cuda::counterpartOf(indexNameOf(node))
                                       : std::nullopt)
            replaceIndex(node, term->replacement, widens);
        else if (node.kind() == CXCursor_CallExpr)
            portCall(node);
        else if (node.kind() == CXCursor_CXXFunctionalCastExpr && m_porting.isWritten(node) &&
                 node.type().kind < CXType_NullPtr)
            parenthesize(m_porting.tokens()[m_porting.tokenAt(node.span().begin)]);
        else if (node.kind() == CXCursor_InitListExpr && leavesVectorUnbraced(node))
            m_porting.remark(Severity::Error, node.span().begin,
                             "OpenCL would copy a single number into all of a vector's components. "
                             "Give each vector its own braces, with all its components.");
        for (const Cursor& child : node.children())
            visit(child, widensIn(node, widens));
    }

private:
    static bool widensIn(const Cursor& node, bool outside) {
        const auto isNarrow = [&] {
            return isInteger(node.type()) && sizeOf(node.type()) <= 4 &&
                   node.type().kind != CXType_Bool;
        };
        if (node.kind() == CXCursor_VarDecl || node.kind() == CXCursor_CStyleCastExpr)
            return isNarrow();
        switch (node.binaryOperator()) {
        case CXBinaryOperator_Assign:
        case CXBinaryOperator_AddAssign:
        case CXBinaryOperator_SubAssign:
            return isNarrow();
        case CXBinaryOperator_Add:
        case CXBinaryOperator_Sub:
        case CXBinaryOperator_Mul:
            return outside;
        case CXBinaryOperator_Invalid:
            return node.kind() == CXCursor_ArraySubscriptExpr ||
                   (outside &&
                    (node.kind() == CXCursor_ParenExpr || node.kind() == CXCursor_UnexposedExpr));
        default:
            // An index that is compared with a constant, or divided by one, has not wrapped round.
            return node.binaryOperator() != CXBinaryOperator_Shl &&
                   (outside || node.type().kind == CXType_Bool) &&
                   std::ranges::all_of(node.operands(), [](const Cursor& side) {
                       return !indexNameOf(side).empty() || side.constantValue().value_or(-1) >= 0;
                   });
        }
    }

    void parenthesize(const Token& type) {
        m_porting.replace(type, fmt::format("({})", type.text),
                          "C writes a cast with the type in parentheses.");
    }

    void replaceIndex(const Cursor& node, const std::string& call, bool widens) {
        const Span span = node.span();
        if (m_porting.isWritten(node) && m_porting.isFree(span.begin, span.end) &&
            m_porting.text().substr(span.begin, span.end - span.begin).find('/') ==
                std::string_view::npos)
            m_porting.replace(span.begin, span.end, widens ? call : "(uint)" + call,
                              widens ? "indices are functions in OpenCL."
                                     : "indices are functions in OpenCL. They have 64 bits, so the "
                                       "cast keeps CUDA's arithmetic.");
    }

    void mergeGlobalId(const Cursor& sum, bool widens) {
        std::vector<Cursor> terms;
        addTerms(sum, terms);
        for (const char axis : {'x', 'y', 'z'}) {
            const auto own =
                std::ranges::find(terms, fmt::format("threadIdx.{}", axis), indexNameOf);
            const auto start =
                std::ranges::find(terms, fmt::format("blockDim.{0} blockIdx.{0}", axis), productOf);
            if (own == terms.end() || start == terms.end() || !m_porting.isWritten(*own) ||
                !m_porting.isWritten(*start))
                continue;
            const Span first = std::min(own, start)->span();
            const Span gone{"", (std::max(own, start) - 1)->span().end,
                            std::max(own, start)->span().end};
            // A comment between them would go too.
            if (gone.begin >= gone.end ||
                m_porting.text().substr(first.begin, gone.end - first.begin).find('/') !=
                    std::string_view::npos ||
                !m_porting.isFree(first.begin, first.end) ||
                !m_porting.isFree(gone.begin, gone.end))
                continue;
            replaceIndex(*std::min(own, start), fmt::format("get_global_id({})", axis - 'x'),
                         widens);
            m_porting.replace(gone.begin, gone.end, "", "");
        }
    }

    void portCall(const Cursor& call) {
        const Cursor callee = call.referenced();
        if (callee.kind() != CXCursor_FunctionDecl || call.operands().empty() ||
            callee.location().file != cudaPreludeFile)
            return;
        std::vector<std::string> parameters;
        std::ranges::transform(callee.arguments(), std::back_inserter(parameters),
                               [](const Cursor& each) { return shortNameOf(each.type()); });
        const std::string result = shortNameOf(clang_getCursorResultType(callee.handle()));
        const auto function =
            std::ranges::find_if(cuda::functions(), [&](const cuda::Function& each) {
                return each.name == callee.name() &&
                       std::ranges::count(each.types, fmt::format("{}({})", result,
                                                                  fmt::join(parameters, ","))) > 0;
            });
        const Span name = call.operands().front().bare().spelling();
        const std::size_t token = m_porting.tokenAt(name.begin);
        if (function == cuda::functions().end() || name.file != m_porting.file() ||
            m_porting.word(token + 1) != "(")
            return;
        const std::string opening =
            function->opening == "atomic_add_float(" ? floatAdderFor(call) : function->opening;
        // In a macro's body, one text serves every use.
        if (const auto [earlier, fresh] = m_openings.emplace(name.begin, opening);
            earlier->second != opening)
            return m_porting.remark(Severity::Error, name.begin,
                                    fmt::format("this macro's `{}` is used with different types, "
                                                "for which OpenCL has different names.",
                                                function->name));
        if (!m_porting.isFree(name.begin, name.end))
            return;
        if (opening.starts_with("atom_"))
            m_porting.needs(name.begin,
                            "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n#pragma "
                            "OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n\n",
                            "atomics on 64 bits are an extension.");
        m_porting.replace(name.begin, m_porting.tokens()[token + 1].end(), opening,
                          renamedInOpenCl(function->name));
        if (function->name == "min" || function->name == "max")
            parameters = {result, result};
        if (!function->name.starts_with("make_"))
            castArguments(call, parameters, token + 1);
        if (opening == "mul24(")
            m_porting.remark(
                Severity::Warning, name.begin,
                "`mul24` needs factors that fit 24 bits, where CUDA drops the upper ones.");
        if (function->closing != ")")
            m_porting.replace(m_porting.tokens()[m_porting.partnerOf(token + 1)], function->closing,
                              "");
    }

    /// OpenCL chooses a function by its arguments' types, where CUDA converts them.
    /// It goes by the tokens after the bracket at `opening`, which may stand in a macro's body.
    void castArguments(const Cursor& call, std::span<const std::string> types,
                       std::size_t opening) {
        const std::size_t closing = m_porting.partnerOf(opening);
        std::vector<std::size_t> marks{opening};
        for (std::size_t at = opening + 1; at <= closing;
             at = (m_porting.word(at) == "(" ? m_porting.partnerOf(at) : at) + 1) {
            if (m_porting.word(at) == "," || at == closing)
                marks.push_back(at);
        }
        const std::vector<Cursor> arguments = call.arguments();
        if (marks.size() != arguments.size() + 1 || call.name().starts_with("atomic"))
            return;
        for (std::size_t index = 0; index < std::min(types.size(), arguments.size()); ++index) {
            const Cursor argument = arguments[index].bare();
            if (types[index].ends_with('*') || shortNameOf(argument.type()) == types[index])
                continue;
            const CXCursorKind kind = argument.kind();
            const bool simple =
                kind != CXCursor_BinaryOperator && kind != CXCursor_ConditionalOperator &&
                kind != CXCursor_CompoundAssignOperator && m_porting.isWritten(call);
            m_porting.insert(m_porting.tokens()[marks[index] + 1].offset,
                             fmt::format("({}){}", types[index], simple ? "" : "("),
                             "OpenCL picks a function by its arguments' types, so they are cast as "
                             "CUDA converts them.");
            if (!simple)
                m_porting.insert(m_porting.tokens()[marks[index + 1] - 1].end(), ")", "");
        }
    }

    std::string floatAdderFor(const Cursor& call) {
        const std::string_view space =
            m_spaces.of(call.arguments().front()).contains(AddressSpace::Local) ? "local"
                                                                                : "global";
        m_porting.needs(
            call.span().begin,
            fmt::format(
                R"(// OpenCL C 1.2 has no atomic addition of floats. This tries until nothing has come between.
float atomic_add_{0}_float(volatile __{0} float* sum, float term) {{
    uint seen = as_uint(*sum), expected;
    do {{
        expected = seen;
        seen = atomic_cmpxchg((volatile __{0} uint*)sum, expected, as_uint(as_float(expected) + term));
    }} while (seen != expected);
    return as_float(seen);
}}

)",
                space),
            "an atomic addition of floats takes a helper, which is added at the top.");
        return fmt::format("atomic_add_{}_float(", space);
    }

    Porting& m_porting;
    const PointerSpaces& m_spaces;
    std::map<std::size_t, std::string> m_openings;
};

} // namespace

void portExpressions(Porting& porting, const PointerSpaces& spaces) {
    ExpressionPorter porter(porting, spaces);
    for (const Cursor& declaration : porting.declarations)
        porter.visit(declaration, false);
}

} // namespace kiln
