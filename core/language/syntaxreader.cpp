#include "language/syntaxtree.h"

#include "data/text.h"
#include "language/layout.h"
#include "language/unit.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

// From libclang's cursors to a syntax tree.
namespace kiln::syntax {
namespace {

std::uint32_t offsetAt(CXSourceLocation place) {
    unsigned offset = 0;
    clang_getExpansionLocation(place, nullptr, nullptr, nullptr, &offset);
    return offset;
}

Node spanning(const Cursor& cursor, Kind kind) {
    const CXSourceRange range = clang_getCursorExtent(cursor.handle());
    return {kind, offsetAt(clang_getRangeStart(range)), offsetAt(clang_getRangeEnd(range))};
}

Kind kindOf(const Cursor& cursor) {
    static const std::map<CXCursorKind, Kind> kinds{
        {CXCursor_NullStmt, Kind::Absent},
        {CXCursor_CompoundStmt, Kind::Block},
        {CXCursor_DeclStmt, Kind::Declarations},
        {CXCursor_IfStmt, Kind::If},
        {CXCursor_SwitchStmt, Kind::Switch},
        {CXCursor_WhileStmt, Kind::While},
        {CXCursor_DoStmt, Kind::Do},
        {CXCursor_ForStmt, Kind::For},
        {CXCursor_CaseStmt, Kind::Label},
        {CXCursor_DefaultStmt, Kind::Label},
        {CXCursor_LabelStmt, Kind::Label},
        {CXCursor_ReturnStmt, Kind::Return},
        {CXCursor_BreakStmt, Kind::Break},
        {CXCursor_ContinueStmt, Kind::Continue},
        {CXCursor_GotoStmt, Kind::Goto},
        {CXCursor_BlockExpr, Kind::Foreign},
        {CXCursor_DeclRefExpr, Kind::Name},
        {CXCursor_CallExpr, Kind::Call},
        {CXCursor_ArraySubscriptExpr, Kind::Subscript},
        {CXCursor_MemberRefExpr, Kind::Member},
        {CXCursor_UnaryOperator, Kind::Unary},
        {CXCursor_BinaryOperator, Kind::Binary},
        {CXCursor_ConditionalOperator, Kind::Conditional},
        {CXCursor_CStyleCastExpr, Kind::Cast},
        {CXCursor_ParenExpr, Kind::Parentheses},
        {CXCursor_StringLiteral, Kind::String},
        {CXCursor_StmtExpr, Kind::StatementValue}};
    if (cursor.kind() == CXCursor_UnaryOperator) {
        if (cursor.unaryOperator() == CXUnaryOperator_Deref)
            return Kind::Dereference;
        if (cursor.unaryOperator() == CXUnaryOperator_AddrOf)
            return Kind::AddressOf;
    }
    if (cursor.isAssignment())
        return cursor.kind() == CXCursor_UnaryOperator ? Kind::Increment : Kind::Assignment;
    const auto found = kinds.find(cursor.kind());
    return found != kinds.end()    ? found->second
           : cursor.isExpression() ? Kind::Other
                                   : Kind::Foreign;
}

Type::Kind kindOf(CXType type) {
    if (type.kind == CXType_ExtVector || type.kind == CXType_Vector)
        return kindOf(clang_getCanonicalType(clang_getElementType(type)));
    if (isInteger(type))
        return Type::Kind::Integer;
    if (isArray(type))
        return Type::Kind::Array;
    if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW)
        return Type::Kind::Image;
    switch (type.kind) {
    case CXType_Void:
        return Type::Kind::Void;
    case CXType_Half:
    case CXType_Float:
    case CXType_Double:
        return Type::Kind::Real;
    case CXType_Pointer:
        return Type::Kind::Pointer;
    case CXType_Record:
        return Type::Kind::Record;
    case CXType_OCLSampler:
        return Type::Kind::Sampler;
    default:
        return Type::Kind::Other;
    }
}

/// Whether an expression with an array's type is that array, and not a pointer into it.
bool isArrayItself(const Node& node) {
    switch (node.kind) {
    case Kind::Name:
        return node.variable == nullptr || node.variable->type->kind == Type::Kind::Array;
    case Kind::Parentheses:
        return node.children.front().is(Type::Kind::Array);
    case Kind::Subscript:
    case Kind::Member:
    case Kind::Dereference:
    case Kind::String:
    case Kind::Other:
        return true;
    default:
        return false;
    }
}

class Reader {
public:
    explicit Reader(Tree& tree) : m_tree(tree) {}

    void read(const Cursor& root) {
        std::vector<Cursor> declarations = root.children();
        std::erase_if(declarations, [](const Cursor& each) {
            return clang_Location_isFromMainFile(clang_getCursorLocation(each.handle())) == 0;
        });
        for (const Cursor& each : declarations) {
            if (each.kind() == CXCursor_FunctionDecl &&
                clang_isCursorDefinition(each.handle()) != 0)
                m_functions[firstOf(each)] = &m_tree.functions.emplace_back(
                    Function{each.name(), typeOf(clang_getCursorResultType(each.handle()))});
        }
        for (const Cursor& each : declarations) {
            m_function = nullptr;
            m_scopeEnd = static_cast<std::uint32_t>(m_tree.text.size());
            if (each.kind() == CXCursor_VarDecl)
                declaration(each);
            else if (each.kind() == CXCursor_FunctionDecl && m_functions.contains(firstOf(each)))
                function(each);
        }
        for (Variable& variable : m_tree.variables)
            variable.addressTaken = m_addressTaken.contains(&variable);
    }

private:
    static const void* firstOf(const Cursor& declared) {
        return Cursor(clang_getCanonicalCursor(declared.handle())).identity();
    }

    const Type* typeOf(CXType written) {
        const CXType type = clang_getCanonicalType(written);
        const Type*& known = m_types[type.data[0]];
        if (known != nullptr)
            return known;
        Type& made = m_tree.types.emplace_back(
            Type{kindOf(type), spaceOf(type), clang_isConstQualifiedType(type) != 0,
                 static_cast<std::uint64_t>(sizeOf(type)),
                 static_cast<std::uint64_t>(std::max(1LL, clang_Type_getAlignOf(type)))});
        known = &made;
        std::vector<Enumerator> unused;
        if (made.kind == Type::Kind::Pointer) {
            made.inner = typeOf(clang_getPointeeType(type));
        } else if (made.kind == Type::Kind::Array) {
            // A canonical array keeps its elements' qualifiers.
            Type& element = m_tree.types.emplace_back(*typeOf(clang_getElementType(type)));
            element.space = made.space;
            element.isConst = made.isConst;
            made.inner = &element;
            made.count = static_cast<std::uint64_t>(std::max(0LL, clang_getNumElements(type)));
            made.layout = element.layout;
        } else if (made.kind == Type::Kind::Image) {
            made.image = imageKindOf(take(clang_getTypeSpelling(type)));
        } else {
            made.layout = layoutOf(type, unused);
            made.count = static_cast<std::uint64_t>(std::max(1LL, clang_getNumElements(type)));
        }
        return &made;
    }

    /// libclang gives a parameter that is written as an array that type, wherever it is used.
    const Type* decayed(const Type* type) {
        if (type->kind != Type::Kind::Array)
            return type;
        return &m_tree.types.emplace_back(Type{.kind = Type::Kind::Pointer,
                                               .bytes = sizeof(void*),
                                               .alignment = sizeof(void*),
                                               .inner = type->inner});
    }

    void function(const Cursor& cursor) {
        Function& made = *m_functions.at(firstOf(cursor));
        const Node whole = spanning(cursor, Kind::Other);
        const std::string& text = m_tree.text;
        Heading heading{&made, whole.begin, offsetAt(clang_getCursorLocation(cursor.handle())),
                        0,     whole.end,   clang_isCursorDefinition(cursor.handle()) != 0};
        // A declaration's extent leaves out the attributes before it.
        if (const std::size_t before = text.find_last_of(";}#", std::max(whole.begin, 1U) - 1);
            before == std::string::npos || whole.begin == 0)
            heading.begin = 0;
        else
            heading.begin = (text[before] == '#' ? text.find('\n', before) : before) + 1;
        heading.closing = text.find('(', heading.name);
        for (int open = 1; open > 0 && ++heading.closing < text.size();)
            open += text[heading.closing] == '(' ? 1 : text[heading.closing] == ')' ? -1 : 0;
        if (heading.defines) {
            m_function = &made;
            m_scopeEnd = whole.end;
            for (const Cursor& parameter : cursor.arguments())
                made.parameters.push_back(declaration(parameter).variable);
            made.body = statement(cursor.children().back());
            heading.end = made.body.begin;
        }
        m_tree.headings.push_back(heading);
    }

    Node declaration(const Cursor& cursor) {
        Node node = spanning(cursor, Kind::Declaration);
        const Type* type = typeOf(cursor.type());
        Variable& variable = m_tree.variables.emplace_back(
            Variable{cursor.name(), cursor.kind() == CXCursor_ParmDecl ? decayed(type) : type,
                     m_function, node.begin, m_scopeEnd, node.end});
        node.variable = m_variables[firstOf(cursor)] = &variable;
        if (m_function != nullptr)
            m_function->variables.push_back(&variable);
        const Cursor start(clang_Cursor_getVarDeclInitializer(cursor.handle()));
        if (!start.isExpression())
            return node;
        if (type->kind == Type::Kind::Sampler)
            variable.constant = integerIn(start);
        // A table of constants can be long, and has nothing to rewrite.
        if (m_function != nullptr && clang_Cursor_hasVarDeclGlobalStorage(cursor.handle()) == 0 &&
            type->space == AddressSpace::Private)
            node.children.push_back(expression(start));
        return node;
    }

    /// A sampler's flags lie under an implicit cast.
    static std::optional<std::int64_t> integerIn(const Cursor& cursor) {
        const bool sampler =
            cursor.type().kind == CXType_OCLSampler && cursor.operands().size() == 1;
        return (sampler ? cursor.operands().front() : cursor).constantValue();
    }

    Node statement(const Cursor& cursor) {
        if (cursor.isExpression()) {
            Node node = spanning(cursor, Kind::Evaluation);
            node.end = node.children.emplace_back(expression(cursor)).end;
            return node;
        }
        std::vector<Cursor> parts = cursor.children();
        // Attributes on a statement, such as hints to unroll it, change nothing that it does.
        if (cursor.kind() == CXCursor_UnexposedStmt && parts.size() == 1)
            return statement(parts.front());
        Node node = spanning(cursor, kindOf(cursor));
        const std::uint32_t outerEnd = m_scopeEnd;
        m_scopeEnd = node.kind == Kind::Block || node.kind == Kind::For ? node.end : outerEnd;
        descend(cursor);
        if (node.kind == Kind::Label)
            parts = {parts.back()};
        else if (node.kind == Kind::Goto || node.kind == Kind::Foreign)
            parts.clear();
        for (std::size_t index = 0; index < parts.size(); ++index) {
            if (node.kind != Kind::Declarations)
                node.children.push_back(isValue(node.kind, index) ? expression(parts[index])
                                                                  : statement(parts[index]));
            else if (parts[index].kind() == CXCursor_VarDecl)
                node.children.push_back(declaration(parts[index]));
        }
        if (node.kind == Kind::Return)
            close(node);
        if (node.kind == Kind::For)
            sortClauses(node);
        --m_depth;
        m_scopeEnd = outerEnd;
        return node;
    }

    static bool isValue(Kind statement, std::size_t child) {
        if (statement == Kind::Do)
            return child == 1;
        return child == 0 && (statement == Kind::If || statement == Kind::Switch ||
                              statement == Kind::While || statement == Kind::Return);
    }

    /// libclang leaves out a loop's missing clauses, so only the semicolons tell which is which.
    void sortClauses(Node& loop) const {
        std::vector<Node> clauses(4);
        std::size_t position = 0;
        std::uint32_t from = loop.begin;
        for (Node& clause : std::span(loop.children).first(loop.children.size() - 1)) {
            position += std::count(&m_tree.text[from], &m_tree.text[clause.begin], ';');
            from = clause.end - (clause.kind == Kind::Declarations ? 1 : 0);
            clauses.at(position) = std::move(position == 0 ? clause : clause.children.front());
        }
        clauses.back() = std::move(loop.children.back());
        loop.children = std::move(clauses);
    }

    Node expression(const Cursor& cursor) {
        Node node = spanning(cursor, kindOf(cursor));
        node.type = typeOf(cursor.type());
        descend(cursor);
        std::vector<Cursor> parts =
            node.kind == Kind::Call ? cursor.arguments() : cursor.operands();
        if (cursor.kind() == CXCursor_UnaryExpr || node.kind == Kind::Foreign)
            parts.clear(); // The operand of `sizeof` is not evaluated.
        else if (node.kind == Kind::Cast || cursor.kind() == CXCursor_CompoundLiteralExpr)
            parts = {parts.back()}; // Nor is one in the type.
        for (const Cursor& part : parts)
            node.children.push_back(expression(part));
        if (node.kind == Kind::StatementValue)
            node.children.push_back(statement(cursor.children().back()));
        --m_depth;
        close(node);
        describe(cursor, parts, node);
        if (node.is(Type::Kind::Array) && !isArrayItself(node))
            node.type = decayed(node.type);
        return node;
    }

    /// Clang ends `(float4)(x)` before its last parenthesis, and with it whatever ends in that.
    void close(Node& node) const {
        if (node.children.empty())
            return;
        const Node& last = node.children.back();
        node.end = std::max(node.end, last.end);
        if (node.kind != Kind::Cast || last.end != node.end)
            return;
        const auto front = m_tree.textOf(node).substr(0, last.begin - node.begin);
        for (auto open = std::ranges::count(front, '(') - std::ranges::count(front, ')'); open > 0;
             --open)
            node.end = m_tree.text.find(')', node.end) + 1;
    }

    void describe(const Cursor& cursor, std::span<const Cursor> parts, Node& node) {
        if (node.kind == Kind::Name) {
            const auto found = m_variables.find(firstOf(cursor.referenced()));
            node.variable = found != m_variables.end() ? found->second : nullptr;
        } else if (node.kind == Kind::Call) {
            const auto found = m_functions.find(firstOf(cursor.referenced()));
            node.callee = found != m_functions.end() ? found->second : nullptr;
            node.word = cursor.name();
            for (std::size_t index = 0; index < parts.size(); ++index)
                noteConstant(parts[index], node.children[index]);
        } else if (node.kind == Kind::Binary || node.kind == Kind::Assignment) {
            node.word = take(clang_getBinaryOperatorKindSpelling(cursor.binaryOperator()));
            if (node.word[0] == '/' || node.word[0] == '%')
                noteConstant(parts.back(), node.children.back());
        } else if (node.kind == Kind::Unary || node.kind == Kind::Increment) {
            node.word = take(clang_getUnaryOperatorKindSpelling(cursor.unaryOperator()));
        } else if (node.kind == Kind::AddressOf) {
            takeAddress(node.children.front());
        } else if (cursor.kind() == CXCursor_UnexposedExpr && parts.size() == 1 &&
                   node.children.front().begin == node.begin) {
            // libclang has no kind for a swizzle, and none for an implicit cast.
            const std::vector<std::string> rest =
                split(m_tree.textOf(node).substr(node.children.front().end - node.begin), " \n.->");
            node.kind = rest.empty() ? Kind::Cast : Kind::Swizzle;
            node.word = rest.empty() ? "" : rest.front();
        }
    }

    static void noteConstant(const Cursor& cursor, Node& node) {
        const bool pure = !node.contains([](const Node& part) {
            return part.kind == Kind::Call || part.kind == Kind::Assignment ||
                   part.kind == Kind::Increment || part.kind == Kind::Subscript;
        });
        if (pure)
            node.constant = integerIn(cursor);
    }

    void takeAddress(const Node& place) {
        const Node& bare = place.bare();
        if (bare.variable != nullptr)
            m_addressTaken.insert(bare.variable);
        else if (bare.kind == Kind::Member && !bare.children.front().is(Type::Kind::Pointer))
            takeAddress(bare.children.front());
    }

    void descend(const Cursor& cursor) {
        if (++m_depth > deepestNesting)
            throw Refusal{fmt::format("it nests more than {} levels deep", deepestNesting),
                          cursor.location().line};
    }

    Tree& m_tree;
    std::map<const void*, const Type*> m_types;
    std::map<const void*, const Variable*> m_variables;
    std::map<const void*, Function*> m_functions;
    std::set<const Variable*> m_addressTaken;
    Function* m_function = nullptr;
    std::uint32_t m_scopeEnd = 0;
    int m_depth = 0;
};

} // namespace

tl::expected<std::unique_ptr<const Tree>, Refusal>
parse(std::string text, std::span<const std::string> clangArguments) {
    const std::filesystem::path name = "/preprocessed.cl";
    const Unit unit(name, clangArguments, {{name, text}});
    if (unit.get() == nullptr)
        return tl::unexpected(Refusal{"clang could not parse it"});
    for (const Diagnostic& found : unit.diagnostics()) {
        if (found.severity == Severity::Error)
            return tl::unexpected(Refusal{"clang says: " + found.message, found.location.line});
    }
    auto tree = std::make_unique<Tree>(Tree{std::move(text)});
    try {
        Reader(*tree).read(unit.root());
    } catch (const Refusal& refusal) {
        return tl::unexpected(refusal);
    }
    return tree;
}

} // namespace kiln::syntax
