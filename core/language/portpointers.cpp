#include "language/porting.h"

#include <fmt/core.h>

#include <algorithm>

// CUDA's pointers name no address space, so each is traced to the memory that it can point into.
namespace kiln {
namespace {

std::string keyOf(const Cursor& declaration) {
    const Cursor parent(clang_getCursorSemanticParent(declaration.handle()));
    if (declaration.kind() != CXCursor_ParmDecl || parent.kind() != CXCursor_FunctionDecl)
        return take(clang_getCursorUSR(declaration.handle()));
    // A prototype's parameters are those of the definition.
    const std::vector<Cursor> all = parent.arguments();
    return fmt::format("{}#{}", keyOf(parent),
                       std::ranges::find(all, declaration.identity(), &Cursor::identity) -
                           all.begin());
}

bool isPointerDeclaration(const Cursor& node) {
    if (node.kind() == CXCursor_FunctionDecl)
        return clang_getCanonicalType(clang_getCursorResultType(node.handle())).kind ==
               CXType_Pointer;
    return ((node.kind() == CXCursor_VarDecl || node.kind() == CXCursor_FieldDecl) &&
            node.type().kind == CXType_Pointer) ||
           (node.kind() == CXCursor_ParmDecl &&
            (node.type().kind == CXType_Pointer || isArray(node.type())));
}

bool isWrittenCast(const Cursor& node) {
    return node.kind() == CXCursor_CStyleCastExpr || node.kind() == CXCursor_CXXStaticCastExpr ||
           node.kind() == CXCursor_CXXReinterpretCastExpr ||
           node.kind() == CXCursor_CXXConstCastExpr;
}

/// CUDA packs these, and OpenCL gives them the room of four.
bool isVectorOfThree(CXType type) {
    while (isArray(type) || type.kind == CXType_Pointer)
        type = clang_getCanonicalType(isArray(type) ? clang_getElementType(type)
                                                    : clang_getPointeeType(type));
    const Cursor declaration(clang_getTypeDeclaration(type));
    return type.kind == CXType_Record && declaration.name().ends_with('3') &&
           declaration.location().file == cudaPreludeFile;
}

void qualify(Porting& porting, const Cursor& node, const std::set<AddressSpace>& spaces) {
    const Span span = node.span();
    if (spaces.size() > 1)
        return porting.remark(
            Severity::Error, span.begin,
            fmt::format("this pointer goes into both {} and {} memory. OpenCL C 1.2 needs one for "
                        "each, and so a copy of a function that takes it.",
                        nameOf(*spaces.begin()), nameOf(*spaces.rbegin())));
    if (spaces.empty() || spaces.contains(AddressSpace::Private))
        return;
    std::size_t token = porting.tokenAt(span.begin);
    token += node.kind() == CXCursor_CStyleCastExpr ? 1 : isWrittenCast(node) ? 2 : 0;
    while (porting.word(token) == "static" || porting.word(token).ends_with("inline") ||
           porting.word(token).ends_with("__"))
        ++token;
    // A typedef or a macro may hide the star, and then has nowhere for a qualifier.
    const std::size_t last = isWrittenCast(node) ? porting.partnerOf(token - 1)
                                                 : porting.tokenAt(node.spelling().begin) + 1;
    bool starred = false;
    for (std::size_t each = token; each <= last; ++each)
        starred = starred || porting.word(each) == "*" || porting.word(each) == "[";
    // Its type may be a macro, but it must not lie in one.
    const Span name = node.spelling();
    if (starred && name.file == porting.file() && span.begin <= name.begin && name.begin < span.end)
        porting.insert(porting.tokens()[token].offset,
                       fmt::format("__{} ", nameOf(*spaces.begin())),
                       "a pointer must say which memory it points into.");
}

} // namespace

PointerSpaces::PointerSpaces(const Porting& porting) {
    for (const Cursor& function : porting.declarations) {
        for (const Cursor& parameter :
             isMarked(function, "global") ? function.arguments() : std::vector<Cursor>()) {
            if (isPointerDeclaration(parameter))
                m_spaces[keyOf(parameter)] = {AddressSpace::Global};
        }
    }
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Cursor& function : porting.declarations)
            function.forEachBelow(
                [&](const Cursor& node) { changed = follow(node, function) || changed; });
    }
}

bool PointerSpaces::flow(const Cursor& into, const Cursor& from) {
    if (!isPointerDeclaration(into))
        return false;
    std::set<AddressSpace> more = of(from);
    std::set<AddressSpace>& spaces = m_spaces[keyOf(into)];
    const std::size_t before = spaces.size();
    spaces.merge(more);
    return spaces.size() > before;
}

bool PointerSpaces::follow(const Cursor& node, const Cursor& function) {
    const std::vector<Cursor> operands = node.operands();
    if (operands.empty())
        return false;
    if (node.kind() == CXCursor_VarDecl || node.kind() == CXCursor_ReturnStmt)
        return flow(node.kind() == CXCursor_VarDecl ? node : function, operands.back());
    if (node.binaryOperator() == CXBinaryOperator_Assign)
        return flow(operands.front().bare().referenced(), operands.back());
    bool changed = false;
    if (node.kind() == CXCursor_CallExpr) {
        const std::vector<Cursor> parameters = node.referenced().arguments();
        const std::vector<Cursor> arguments = node.arguments();
        for (std::size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index)
            changed = flow(parameters[index], arguments[index]) || changed;
    }
    return changed;
}

std::set<AddressSpace> PointerSpaces::ofObject(const Cursor& place) const {
    const Cursor bare = place.bare();
    const std::vector<Cursor> operands = bare.operands();
    if (bare.kind() == CXCursor_DeclRefExpr) {
        const Cursor variable = bare.referenced();
        const bool outside =
            clang_getCursorSemanticParent(variable.handle()).kind != CXCursor_FunctionDecl;
        return {isMarked(variable, "shared") ? AddressSpace::Local
                : outside                    ? AddressSpace::Constant
                                             : AddressSpace::Private};
    }
    if (operands.empty())
        return {};
    const bool direct =
        bare.kind() == CXCursor_MemberRefExpr && operands.front().type().kind == CXType_Record;
    return direct ? ofObject(operands.front()) : of(operands.front());
}

std::set<AddressSpace> PointerSpaces::of(const Cursor& pointer) const {
    const Cursor bare = pointer.isExpression() ? pointer.bare() : pointer;
    const bool names = bare.kind() == CXCursor_DeclRefExpr ||
                       bare.kind() == CXCursor_MemberRefExpr || bare.kind() == CXCursor_CallExpr;
    if (const Cursor declaration = names ? bare.referenced() : bare;
        isPointerDeclaration(declaration)) {
        const auto known = m_spaces.find(keyOf(declaration));
        return known != m_spaces.end() ? known->second : std::set<AddressSpace>();
    }
    if (isArray(bare.type()))
        return ofObject(bare);
    if (bare.unaryOperator() == CXUnaryOperator_AddrOf)
        return ofObject(bare.operands().front());
    std::set<AddressSpace> spaces;
    const bool loads =
        bare.kind() == CXCursor_ArraySubscriptExpr || bare.unaryOperator() == CXUnaryOperator_Deref;
    for (const Cursor& operand : loads ? std::vector<Cursor>() : bare.operands()) {
        if (operand.type().kind == CXType_Pointer || isArray(operand.type()))
            spaces.merge(of(operand));
    }
    return spaces;
}

void portPointers(Porting& porting, const PointerSpaces& spaces) {
    const auto visit = [&](const Cursor& node) {
        const bool points = isPointerDeclaration(node) ||
                            (isWrittenCast(node) && node.type().kind == CXType_Pointer);
        if (!points && node.kind() != CXCursor_FieldDecl)
            return;
        const std::set<AddressSpace> own = points ? spaces.of(node) : std::set<AddressSpace>();
        if (isVectorOfThree(node.type()) &&
            (!points || own.contains(AddressSpace::Global) || isWrittenCast(node)))
            porting.remark(Severity::Error, node.span().begin,
                           "a vector of three takes the room of four in OpenCL, so the data would "
                           "be read wrongly. Use scalars, with `vload3` and `vstore3`.");
        if (points && own.contains(AddressSpace::Local) &&
            clang_isVolatileQualifiedType(clang_getPointeeType(node.type())) != 0)
            porting.remark(Severity::Warning, node.span().begin,
                           "this may rely on a warp running in step, which OpenCL does not "
                           "promise. Check finds such races.");
        qualify(porting, node, own);
    };
    for (const Cursor& declaration : porting.declarations) {
        visit(declaration);
        declaration.forEachBelow(visit);
    }
}

} // namespace kiln
