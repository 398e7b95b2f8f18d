#include "language/tracer.h"

#include <algorithm>

namespace kiln {
namespace {

std::optional<SymbolKind> operationOf(CXBinaryOperatorKind operation) {
    switch (operation) {
    case CXBinaryOperator_Mul:
        return SymbolKind::Product;
    case CXBinaryOperator_Div:
        return SymbolKind::Quotient;
    case CXBinaryOperator_Rem:
        return SymbolKind::Remainder;
    case CXBinaryOperator_Shl:
        return SymbolKind::ShiftLeft;
    case CXBinaryOperator_Shr:
        return SymbolKind::ShiftRight;
    case CXBinaryOperator_And:
        return SymbolKind::BitAnd;
    case CXBinaryOperator_Or:
    case CXBinaryOperator_Xor:
        return SymbolKind::BitOr;
    default:
        return std::nullopt;
    }
}

/// `+` for `+=` and `++`, and so on.
CXBinaryOperatorKind underlyingOperator(const Cursor& assignment) {
    if (assignment.kind() == CXCursor_UnaryOperator) {
        const auto step = assignment.unaryOperator();
        return step == CXUnaryOperator_PreInc || step == CXUnaryOperator_PostInc
                   ? CXBinaryOperator_Add
                   : CXBinaryOperator_Sub;
    }
    constexpr std::array operators{
        CXBinaryOperator_Assign, CXBinaryOperator_Mul, CXBinaryOperator_Div, CXBinaryOperator_Rem,
        CXBinaryOperator_Add,    CXBinaryOperator_Sub, CXBinaryOperator_Shl, CXBinaryOperator_Shr,
        CXBinaryOperator_And,    CXBinaryOperator_Xor, CXBinaryOperator_Or};
    return operators.at(assignment.binaryOperator() - CXBinaryOperator_Assign);
}

bool isAddress(CXType type) {
    return type.kind == CXType_Pointer || isArray(type);
}

bool isIntegerVector(CXType type) {
    return type.kind == CXType_ExtVector &&
           isInteger(clang_getCanonicalType(clang_getElementType(type)));
}

Facts joined(Facts facts, const Facts& more) {
    facts.insert(facts.end(), more.begin(), more.end());
    return facts;
}

} // namespace

Tracer::Value Tracer::evaluate(const Cursor& expression) {
    const Level level(*this);
    if (level.exhausted())
        return {};
    if (expression.isAssignment())
        return assign(expression);
    switch (expression.kind()) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr: {
        const auto number = expression.constantValue();
        return number && Formula(*number).isModest() ? Value{*number} : unknown();
    }
    case CXCursor_DeclRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
        return read(expression);
    case CXCursor_ParenExpr:
    case CXCursor_UnexposedExpr:
    case CXCursor_CStyleCastExpr:
        return evaluateCast(expression);
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_InitListExpr:
        return isIntegerVector(expression.type()) ? evaluateVector(expression)
                                                  : evaluateOperands(expression);
    case CXCursor_UnaryOperator:
        return evaluateUnary(expression);
    case CXCursor_BinaryOperator:
        return evaluateBinary(expression);
    case CXCursor_CallExpr:
        return call(expression);
    case CXCursor_ConditionalOperator: {
        const std::vector<Cursor> parts = expression.operands();
        return branch(
            evaluate(parts.at(0)), [&] { return evaluate(parts.at(1)); },
            [&] { return evaluate(parts.at(2)); });
    }
    default:
        return evaluateOperands(expression);
    }
}

Tracer::Value Tracer::evaluateOperands(const Cursor& expression) {
    for (const Cursor& part : expression.children()) {
        if (part.isExpression())
            escape(evaluate(part));
        else
            run(part);
    }
    // The value of a statement expression is not followed.
    m_exhausted =
        m_exhausted || (expression.kind() == CXCursor_StmtExpr && isAddress(expression.type()));
    return unknown();
}

Tracer::Value Tracer::evaluateVector(const Cursor& expression) {
    Value vector = unknown();
    for (const Cursor& part : expression.operands()) {
        const Value value = evaluate(part);
        std::ranges::copy(isInteger(part.type()) ? std::vector{value.number} : value.lanes,
                          std::back_inserter(vector.lanes));
    }
    return std::ssize(vector.lanes) == clang_getNumElements(expression.type()) ? vector : unknown();
}

Tracer::Value Tracer::applyToLanes(CXBinaryOperatorKind operation, const Value& left,
                                   const Value& right) {
    Value vector = unknown();
    for (std::size_t lane = 0; lane < std::min(left.lanes.size(), right.lanes.size()); ++lane)
        vector.lanes.push_back(
            apply(operation, {left.lanes[lane]}, {right.lanes[lane]}, {CXType_Int}, {CXType_Int})
                .number);
    return vector;
}

Tracer::Value Tracer::evaluateCast(const Cursor& expression) {
    const std::vector<Cursor> operands = expression.operands();
    if (operands.empty() || (operands.size() > 1 && expression.kind() != CXCursor_CStyleCastExpr))
        return evaluateOperands(expression);
    const CXType type = expression.type();
    const CXType from = operands.back().type();
    Value value = evaluate(operands.back());
    if (const auto lane =
            static_cast<std::size_t>(value.lanes.empty() ? 0 : expression.swizzledLane());
        isInteger(type) && lane < value.lanes.size())
        return {value.lanes[lane]};
    if (isIntegerVector(type) && isInteger(from))
        return {m_model.fresh(), {}, {}, {}, std::vector(clang_getNumElements(type), value.number)};
    if (isIntegerVector(type) && std::ssize(value.lanes) == clang_getNumElements(type))
        return value;
    if (isAddress(type) || type.kind == CXType_OCLSampler ||
        (type.kind == from.kind && sizeOf(type) == sizeOf(from)) ||
        (isInteger(type) && isInteger(from)))
        return isInteger(type) || value.region || isAddress(type) || type.kind == CXType_OCLSampler
                   ? value
                   : unknown();
    if (type.kind != CXType_Bool && type.kind != CXType_Void)
        escape(value);
    return unknown();
}

Tracer::Value Tracer::evaluateUnary(const Cursor& expression) {
    const Cursor operand = expression.operands().at(0);
    switch (expression.unaryOperator()) {
    case CXUnaryOperator_Deref:
        return read(expression);
    case CXUnaryOperator_AddrOf: {
        const Place place = placeOf(operand);
        if (const auto known = m_state.variables.find(place.variable);
            known != m_state.variables.end()) {
            escape(known->second);
            known->second = unknown();
        }
        return place.address ? *place.address : unknown();
    }
    case CXUnaryOperator_Minus:
        return {evaluate(operand).number * -1};
    case CXUnaryOperator_Not:
        return {Formula(-1) - evaluate(operand).number};
    case CXUnaryOperator_LNot: {
        const Value value = evaluate(operand);
        return {m_model.fresh({.kind = SymbolKind::Between, .right = 1}), std::nullopt,
                value.ifFalse, value.ifTrue};
    }
    default:
        return evaluate(operand);
    }
}

Tracer::Value Tracer::evaluateBinary(const Cursor& expression) {
    const CXBinaryOperatorKind operation = expression.binaryOperator();
    if (operation == CXBinaryOperator_LAnd || operation == CXBinaryOperator_LOr)
        return evaluateLogical(expression);
    const std::vector<Cursor> sides = expression.operands();
    const Value left = evaluate(sides.at(0));
    Value right = evaluate(sides.at(1));
    return operation == CXBinaryOperator_Comma
               ? right
               : apply(operation, left, right, sides[0].type(), sides[1].type());
}

Tracer::Value Tracer::evaluateLogical(const Cursor& expression) {
    const bool both = expression.binaryOperator() == CXBinaryOperator_LAnd;
    const std::vector<Cursor> sides = expression.operands();
    const Value left = evaluate(sides.at(0));
    const Facts before = m_state.facts;
    assume(both ? left.ifTrue : left.ifFalse);
    const Value right = evaluate(sides.at(1));
    m_state.facts = before;
    Value result{m_model.fresh({.kind = SymbolKind::Between, .right = 1})};
    if (both)
        result.ifTrue = joined(left.ifTrue, right.ifTrue);
    else
        result.ifFalse = joined(left.ifFalse, right.ifFalse);
    return result;
}

Tracer::Value Tracer::apply(CXBinaryOperatorKind operation, const Value& left, const Value& right,
                            CXType leftType, CXType rightType) {
    if (!left.lanes.empty() && !right.lanes.empty())
        return applyToLanes(operation, left, right);
    const bool adds = operation == CXBinaryOperator_Add || operation == CXBinaryOperator_Sub;
    const Formula sign = operation == CXBinaryOperator_Sub ? -1 : 1;
    if (adds && isAddress(leftType) != isAddress(rightType)) {
        const bool pointerFirst = isAddress(leftType);
        const Value& pointer = pointerFirst ? left : right;
        const Formula stride = sign * strideOf(pointerFirst ? leftType : rightType);
        return {pointer.number + m_model.combine(SymbolKind::Product,
                                                 (pointerFirst ? right : left).number, stride),
                pointer.region};
    }
    const bool compares = operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_NE;
    if (compares && (isInteger(leftType) || (left.region && left.region == right.region)))
        return compare(operation, left.number - right.number);
    if (!isInteger(leftType) || !isInteger(rightType) || !left.number.isModest() ||
        !right.number.isModest())
        return unknown();
    if (adds)
        return {left.number + sign * right.number};
    const auto kind = operationOf(operation);
    Value result = kind ? Value{m_model.combine(*kind, left.number, right.number)} : unknown();
    // Conditions are also joined with `&` and `|`.
    if (operation == CXBinaryOperator_And)
        result.ifTrue = joined(left.ifTrue, right.ifTrue);
    if (operation == CXBinaryOperator_Or)
        result.ifFalse = joined(left.ifFalse, right.ifFalse);
    return result;
}

Tracer::Value Tracer::compare(CXBinaryOperatorKind operation, const Formula& difference) {
    const Formula opposite = difference * -1;
    Value result{m_model.fresh({.kind = SymbolKind::Between, .right = 1})};
    if (operation == CXBinaryOperator_EQ || operation == CXBinaryOperator_NE) {
        result.ifTrue = {difference, opposite};
        // `x != 0` and `x != n - 1` test for an edge, which x can only lie inside of.
        const Formula edge = m_model.uniformPart(difference);
        if (edge == 0)
            result.ifFalse = {difference - 1};
        else if (!edge.asInteger() && m_model.varies(difference))
            result.ifFalse = {opposite - 1};
    } else if (operation == CXBinaryOperator_LT || operation == CXBinaryOperator_GE) {
        result.ifTrue = {opposite - 1};
        result.ifFalse = {difference};
    } else {
        result.ifTrue = {difference - 1};
        result.ifFalse = {opposite};
    }
    if (operation == CXBinaryOperator_NE || operation == CXBinaryOperator_GE ||
        operation == CXBinaryOperator_LE)
        std::swap(result.ifTrue, result.ifFalse);
    return result;
}

Tracer::Value Tracer::assign(const Cursor& expression) {
    const std::vector<Cursor> sides = expression.operands();
    const CXBinaryOperatorKind operation = underlyingOperator(expression);
    const bool plain = operation == CXBinaryOperator_Assign;
    const CXType type = sides.at(0).type();
    Value operand = sides.size() > 1 ? evaluate(sides[1]) : Value{1};
    const Place place = placeOf(sides[0]);

    const auto known = m_state.variables.find(place.variable);
    if (known == m_state.variables.end()) {
        escape(operand);
        if (place.lanes != nullptr)
            assignLane(*place.lanes, sides[0],
                       plain && isInteger(type) ? operand.number : m_model.fresh());
        if (place.address)
            record(*place.address, place.bytes,
                   {.loads = !plain,
                    .stores = true,
                    .accumulates =
                        operation == CXBinaryOperator_Add || operation == CXBinaryOperator_Sub});
        if (plain)
            return operand;
        return place.address ? loadedFrom(*place.address, type) : unknown();
    }
    const Value old = known->second;
    const CXType operandType = sides.size() > 1 ? sides[1].type() : CXType{CXType_Int};
    Value next = plain ? operand : apply(operation, old, operand, type, operandType);
    // Loops and branches are followed once, so a pointer that changes its target is lost.
    if (next.region != old.region) {
        escape(old);
        escape(next);
    }
    known->second = next;
    const bool postfix = expression.unaryOperator() == CXUnaryOperator_PostInc ||
                         expression.unaryOperator() == CXUnaryOperator_PostDec;
    return postfix ? old : next;
}

/// Vectors are often built lane by lane, so one that was unknown gets unknown lanes first.
void Tracer::assignLane(std::vector<Formula>& lanes, const Cursor& swizzle, const Formula& number) {
    const Cursor node = swizzle.withoutParentheses();
    const CXType vector = node.operands().front().type();
    if (!isInteger(node.type()) || !isIntegerVector(vector))
        return lanes.clear();
    while (std::ssize(lanes) < clang_getNumElements(vector))
        lanes.push_back(m_model.fresh());
    lanes[static_cast<std::size_t>(node.swizzledLane()) % lanes.size()] = number;
}

Tracer::Place Tracer::placeOf(const Cursor& expression) {
    const Level level(*this);
    const Cursor node = expression.withoutParentheses();
    const std::vector<Cursor> parts = node.operands();
    if (node.kind() == CXCursor_DeclRefExpr) {
        const void* variable = node.referenced().identity();
        const auto known = m_state.variables.find(variable);
        const bool array = isArray(node.type()) && node.referenced().kind() == CXCursor_VarDecl;
        if (known != m_state.variables.end() &&
            (array || (isByValue(known->second) && !isAddress(node.type()))))
            return {nullptr, known->second, sizeOf(node.type())};
        return {variable};
    }
    if (level.exhausted() || parts.empty())
        return {};
    const std::int64_t bytes = sizeOf(node.type());
    const bool throughPointer = std::ranges::any_of(parts, isAddress, &Cursor::type);
    if (node.kind() == CXCursor_ArraySubscriptExpr && throughPointer) {
        const Value base = evaluate(parts.at(0));
        const Value index = evaluate(parts.at(1));
        return {nullptr, apply(CXBinaryOperator_Add, base, index, parts[0].type(), parts[1].type()),
                bytes};
    }
    if (node.unaryOperator() == CXUnaryOperator_Deref)
        return {nullptr, evaluate(parts[0]), bytes};
    // A field, a swizzle, or a vector's subscript: part of something larger.
    if (node.kind() == CXCursor_MemberRefExpr || node.kind() == CXCursor_UnexposedExpr ||
        node.kind() == CXCursor_ArraySubscriptExpr) {
        Place whole = throughPointer ? Place{nullptr, evaluate(parts[0]), strideOf(parts[0].type())}
                                     : placeOf(parts[0]);
        std::for_each(parts.begin() + 1, parts.end(),
                      [this](const Cursor& part) { evaluate(part); });
        if (const auto vector = m_state.variables.find(std::exchange(whole.variable, nullptr));
            vector != m_state.variables.end() && node.kind() == CXCursor_UnexposedExpr)
            whole.lanes = &vector->second.lanes;
        if (whole.address && node.kind() == CXCursor_MemberRefExpr) {
            whole.address->number += std::max<std::int64_t>(
                0, clang_Cursor_getOffsetOfField(node.referenced().handle()) / 8);
            whole.bytes = bytes;
        }
        return whole;
    }
    escape(evaluate(node));
    return {};
}

Tracer::Value Tracer::read(const Cursor& expression) {
    const Place place = placeOf(expression);
    if (place.address) {
        if (isArray(expression.type()) ||
            (isByValue(*place.address) && (expression.type().kind == CXType_Record ||
                                           expression.type().kind == CXType_ExtVector)))
            return *place.address;
        record(*place.address, place.bytes, {.loads = true});
        return loadedFrom(*place.address, expression.type());
    }
    if (const auto known = m_state.variables.find(place.variable); known != m_state.variables.end())
        return known->second;
    if (const Cursor start(clang_Cursor_getVarDeclInitializer(expression.referenced().handle()));
        expression.type().kind == CXType_OCLSampler && start.isExpression())
        return evaluate(start);
    const auto constant = place.variable != nullptr && isInteger(expression.type())
                              ? expression.constantValue()
                              : std::nullopt;
    return constant && Formula(*constant).isModest() ? Value{*constant} : unknown();
}

bool Tracer::isByValue(const Value& value) const {
    return value.region && *value.region < m_kernel.arguments.size() &&
           m_kernel.arguments[*value.region].kind == ArgumentKind::Value;
}

Tracer::Value Tracer::loadedFrom(const Value& address, CXType type) {
    if (!address.region || *address.region >= m_kernel.arguments.size() || !isInteger(type))
        return unknown();
    if (address.number.asInteger())
        return {m_model.named(SymbolKind::HostValue, *address.region, address.number)};
    return {m_model.fresh({.kind = SymbolKind::Loaded, .index = *address.region})};
}

void Tracer::record(const Value& address, const Formula& bytes, const Usage& usage) {
    if (!address.region || isByValue(address))
        return;
    const bool repeated =
        !m_model.accesses.empty() && m_model.accesses.back().region == *address.region &&
        m_model.accesses.back().offset == address.number &&
        m_model.accesses.back().bytes == bytes && m_model.accesses.back().facts == m_state.facts;
    if (!repeated)
        m_model.accesses.push_back({*address.region,
                                    address.number.isModest() ? address.number : m_model.fresh(),
                                    bytes, false, false, m_state.facts});
    m_model.accesses.back().loads |= usage.loads;
    m_model.accesses.back().stores |= usage.stores;
    if (*address.region < m_kernel.arguments.size()) {
        Usage& all = m_kernel.arguments[*address.region].usage;
        all.loads |= usage.loads;
        all.stores |= usage.stores;
        all.accumulates |= usage.accumulates;
        all.exchanges |= usage.exchanges;
    }
}

void Tracer::escape(const Value& pointer) {
    // An image's access qualifier already says what can happen to it.
    if (pointer.region && *pointer.region < m_kernel.arguments.size() &&
        m_kernel.arguments[*pointer.region].kind != ArgumentKind::Image)
        m_kernel.arguments[*pointer.region].usage.escapes = true;
}

} // namespace kiln
