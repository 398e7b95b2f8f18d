#include "language/cursor.h"

#include <algorithm>
#include <filesystem>

namespace kiln {

std::string take(CXString text) {
    const char* letters = clang_getCString(text);
    std::string copy = letters != nullptr ? letters : "";
    clang_disposeString(text);
    return copy;
}

Location locationOf(CXSourceLocation place) {
    CXFile file = nullptr;
    Location location;
    clang_getFileLocation(place, &file, &location.line, &location.column, nullptr);
    if (file == nullptr)
        return {};
    location.file = std::filesystem::path(take(clang_getFileName(file))).lexically_normal();
    return location;
}

std::vector<Cursor> Cursor::children() const {
    std::vector<Cursor> found;
    clang_visitChildren(
        m_cursor,
        [](CXCursor child, CXCursor, CXClientData list) {
            static_cast<std::vector<Cursor>*>(list)->emplace_back(child);
            return CXChildVisit_Continue;
        },
        &found);
    return found;
}

std::vector<Cursor> Cursor::operands() const {
    std::vector<Cursor> found = children();
    std::erase_if(found, [](const Cursor& child) { return !child.isExpression(); });
    return found;
}

std::vector<Cursor> Cursor::arguments() const {
    std::vector<Cursor> found;
    const int count = clang_Cursor_getNumArguments(m_cursor);
    found.reserve(static_cast<std::size_t>(std::max(count, 0)));
    for (int index = 0; index < count; ++index)
        found.emplace_back(clang_Cursor_getArgument(m_cursor, static_cast<unsigned>(index)));
    return found;
}

Cursor Cursor::withoutParentheses() const {
    Cursor inner = *this;
    while (inner.kind() == CXCursor_ParenExpr && !inner.operands().empty())
        inner = inner.operands().front();
    return inner;
}

std::optional<std::int64_t> Cursor::constantValue() const {
    CXEvalResult result = clang_Cursor_Evaluate(m_cursor);
    std::optional<std::int64_t> value;
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return value;
}

std::int64_t Cursor::swizzledLane() const {
    // The C API does not expose swizzles, so this reads the expression's last letter.
    CXFile file = nullptr;
    unsigned end = 0;
    clang_getFileLocation(clang_getRangeEnd(clang_getCursorExtent(m_cursor)), &file, nullptr,
                          nullptr, &end);
    std::size_t size = 0;
    const char* text =
        file != nullptr
            ? clang_getFileContents(clang_Cursor_getTranslationUnit(m_cursor), file, &size)
            : nullptr;
    const std::size_t found = end > 0 && end <= size
                                  ? std::string_view("01234567xyzw").find(text[end - 1])
                                  : std::string_view::npos;
    return found == std::string_view::npos ? 0 : static_cast<std::int64_t>(found % 8);
}

bool Cursor::isAssignment() const {
    if (kind() == CXCursor_UnaryOperator)
        return unaryOperator() >= CXUnaryOperator_PostInc &&
               unaryOperator() <= CXUnaryOperator_PreDec;
    return kind() == CXCursor_CompoundAssignOperator || binaryOperator() == CXBinaryOperator_Assign;
}

bool isInteger(CXType type) {
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool isArray(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

std::int64_t sizeOf(CXType type) {
    return std::max<std::int64_t>(1, clang_Type_getSizeOf(type));
}

AddressSpace spaceOf(CXType type) {
    // The values of clang's LangAS.
    switch (clang_getAddressSpace(type)) {
    case 1:
        return AddressSpace::Global;
    case 2:
        return AddressSpace::Local;
    case 3:
        return AddressSpace::Constant;
    case 5:
        return AddressSpace::Generic;
    default:
        return AddressSpace::Private;
    }
}

std::optional<ImageKind> imageKindOf(std::string_view spelling) {
    for (const ImageKind kind : {ImageKind::Line, ImageKind::LineArray, ImageKind::Plane,
                                 ImageKind::PlaneArray, ImageKind::Volume}) {
        if (spelling.ends_with(nameOf(kind)))
            return kind;
    }
    return std::nullopt;
}

std::int64_t strideOf(CXType type) {
    return sizeOf(isArray(type) ? clang_getElementType(type) : clang_getPointeeType(type));
}

} // namespace kiln
