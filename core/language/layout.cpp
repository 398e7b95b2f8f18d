#include "language/layout.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t mostFields = 4096;

std::optional<Scalar> scalarOf(CXType type) {
    switch (type.kind) {
    case CXType_Char_S:
    case CXType_SChar:
        return Scalar::Char;
    case CXType_Bool:
    case CXType_Char_U:
    case CXType_UChar:
        return Scalar::UChar;
    case CXType_Short:
        return Scalar::Short;
    case CXType_UShort:
        return Scalar::UShort;
    case CXType_Int:
        return Scalar::Int;
    case CXType_UInt:
        return Scalar::UInt;
    case CXType_Long:
        return Scalar::Long;
    case CXType_Pointer:
    case CXType_ULong:
        return Scalar::ULong;
    case CXType_Half:
        return Scalar::Half;
    case CXType_Float:
        return Scalar::Float;
    case CXType_Double:
        return Scalar::Double;
    case CXType_Enum:
        return Scalar::Int;
    default:
        return std::nullopt;
    }
}

std::optional<ElementType> elementTypeOf(CXType type) {
    const bool vector = type.kind == CXType_ExtVector;
    const auto scalar =
        scalarOf(vector ? clang_getCanonicalType(clang_getElementType(type)) : type);
    if (!scalar)
        return std::nullopt;
    return ElementType{*scalar, static_cast<std::uint8_t>(vector ? clang_getNumElements(type) : 1)};
}

std::vector<Cursor> membersOf(CXType record) {
    std::vector<Cursor> members = fieldsOf(record);
    if (clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl && !members.empty())
        return {*std::ranges::max_element(
            members, {}, [](const Cursor& member) { return sizeOf(member.type()); })};
    return members;
}

std::size_t offsetOf(const Cursor& member) {
    return static_cast<std::size_t>(clang_Cursor_getOffsetOfField(member.handle()) / 8);
}

/// Empty for a member without a name, whose own members count as its parent's.
std::string nameOf(const Cursor& member) {
    const std::string name = member.name();
    return isIdentifier(name) ? name : "";
}

bool flatten(CXType type, const std::string& name, std::size_t offset, std::vector<Field>& fields,
             std::vector<Enumerator>& enumerators) {
    if (type.kind == CXType_Enum) {
        for (const Cursor& constant : Cursor(clang_getTypeDeclaration(type)).children()) {
            if (findNamed(enumerators, constant.name()) == nullptr)
                enumerators.push_back(
                    {constant.name(), clang_getEnumConstantDeclValue(constant.handle())});
        }
    }
    if (const auto plain = elementTypeOf(type)) {
        fields.push_back({name, *plain, offset});
        return fields.size() <= mostFields;
    }
    if (type.kind == CXType_ConstantArray) {
        for (std::int64_t index = 0; index < clang_getNumElements(type); ++index) {
            if (!flatten(clang_getElementType(type), fmt::format("{}[{}]", name, index),
                         offset + index * strideOf(type), fields, enumerators))
                return false;
        }
        return true;
    }
    return type.kind == CXType_Record && clang_Type_getSizeOf(type) > 0 &&
           std::ranges::all_of(membersOf(type), [&](const Cursor& member) {
               const std::string own = nameOf(member);
               return flatten(member.type(), name + (name.empty() || own.empty() ? "" : ".") + own,
                              offset + offsetOf(member), fields, enumerators);
           });
}

/// Declares `name` with explicit padding, which no compiler can lay out otherwise.
std::string declare(CXType type, const std::string& name) {
    if (const auto plain = elementTypeOf(type))
        return fmt::format("{} {}", plain->name(), name);
    if (type.kind == CXType_ConstantArray)
        return declare(clang_getElementType(type),
                       fmt::format("{}[{}]", name, clang_getNumElements(type)));
    std::string members;
    std::size_t end = 0;
    const auto padTo = [&](std::size_t offset) {
        if (offset > end)
            members += fmt::format("char padding_{}_{}[{}]; ", name.size(), end, offset - end);
    };
    for (const Cursor& member : membersOf(type)) {
        padTo(offsetOf(member));
        members += declare(member.type(), nameOf(member)) + "; ";
        end = offsetOf(member) + sizeOf(member.type());
    }
    padTo(sizeOf(type));
    return fmt::format("struct __attribute__((packed)) {{ {}}} {}", members, name);
}

} // namespace

std::optional<DataType> layoutOf(CXType type, std::vector<Enumerator>& enumerators) {
    DataType layout{take(clang_getTypeSpelling(clang_getUnqualifiedType(type))),
                    static_cast<std::size_t>(sizeOf(type))};
    if (!flatten(type, "", 0, layout.fields, enumerators) || layout.fields.empty())
        return std::nullopt;
    if (const auto plain = elementTypeOf(type))
        return DataType::of(*plain);
    layout.declaration = declare(type, "");
    return layout;
}

} // namespace kiln
