#include "language/cursor.h"

#include "data/text.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <filesystem>

namespace kiln {

std::string take(CXString text) {
    const char* letters = clang_getCString(text);
    std::string copy = letters != nullptr ? letters : "";
    clang_disposeString(text);
    return copy;
}

std::string pathOf(CXFile file) {
    return std::filesystem::path(take(clang_getFileName(file))).lexically_normal();
}

Span spanOf(CXSourceRange range, decltype(clang_getFileLocation) resolve) {
    CXFile file = nullptr;
    unsigned begin = 0;
    unsigned end = 0;
    resolve(clang_getRangeStart(range), &file, nullptr, nullptr, &begin);
    resolve(clang_getRangeEnd(range), nullptr, nullptr, nullptr, &end);
    return {file != nullptr ? pathOf(file) : "", begin, std::max(begin, end)};
}

std::string withoutPrivate(std::string text) {
    for (const char* form : {"__private ", " __private", "__private"})
        boost::erase_all(text, form);
    return text;
}

Location locationOf(CXSourceLocation place) {
    CXFile file = nullptr;
    Location location;
    clang_getFileLocation(place, &file, &location.line, &location.column, nullptr);
    if (file == nullptr)
        return {};
    location.file = pathOf(file);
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

Span Cursor::spelling() const {
    const CXSourceLocation place = clang_getCursorLocation(m_cursor);
    CXFile file = nullptr;
    unsigned begin = 0;
    clang_getSpellingLocation(place, &file, nullptr, nullptr, &begin);
    std::size_t size = 0;
    const char* text =
        file != nullptr
            ? clang_getFileContents(clang_Cursor_getTranslationUnit(m_cursor), file, &size)
            : nullptr;
    std::size_t end = begin;
    while (end < size &&
           (isIdentifierLetter(text[end]) ||
            (kind() == CXCursor_FloatingLiteral &&
             (text[end] == '.' || (end > begin && std::tolower(text[end - 1]) == 'e')))))
        ++end;
    return {file != nullptr ? pathOf(file) : "", begin, end};
}

bool Cursor::isInUsersFile() const {
    const CXSourceLocation place = clang_getCursorLocation(m_cursor);
    CXFile file = nullptr;
    if (clang_Location_isInSystemHeader(place) == 0)
        clang_getExpansionLocation(place, &file, nullptr, nullptr, nullptr);
    return file != nullptr;
}

std::string Cursor::declaration() const {
    const std::unique_ptr<void, decltype(&clang_PrintingPolicy_dispose)> policy(
        clang_getCursorPrintingPolicy(m_cursor), clang_PrintingPolicy_dispose);
    for (const auto property : {CXPrintingPolicy_TerseOutput, CXPrintingPolicy_SuppressInitializers,
                                CXPrintingPolicy_PolishForDeclaration})
        clang_PrintingPolicy_setProperty(policy.get(), property, 1);
    return withoutPrivate(take(clang_getCursorPrettyPrinted(m_cursor, policy.get())));
}

void Cursor::forEachBelow(const std::function<void(const Cursor&)>& visit) const {
    auto target = std::cref(visit);
    clang_visitChildren(
        m_cursor,
        [](CXCursor child, CXCursor, CXClientData data) {
            (*static_cast<decltype(target)*>(data))(Cursor(child));
            return CXChildVisit_Recurse;
        },
        &target);
}

Cursor Cursor::bare() const {
    if (kind() != CXCursor_ParenExpr && kind() != CXCursor_UnexposedExpr)
        return *this;
    // A swizzle is not exposed either, but is longer than its operand.
    const std::vector<Cursor> inner = operands();
    return inner.size() == 1 &&
                   (kind() == CXCursor_ParenExpr ||
                    clang_equalRanges(clang_getCursorExtent(m_cursor),
                                      clang_getCursorExtent(inner.front().handle())) != 0)
               ? inner.front().bare()
               : *this;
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

std::string typeNameOf(CXType type) {
    return boost::replace_first_copy(take(clang_getTypeSpelling(type)), "unsigned ", "u");
}

std::vector<Cursor> fieldsOf(CXType type) {
    std::vector<Cursor> fields;
    clang_Type_visitFields(
        type,
        [](CXCursor field, CXClientData list) {
            static_cast<std::vector<Cursor>*>(list)->emplace_back(field);
            return CXVisit_Continue;
        },
        &fields);
    return fields;
}

std::int64_t strideOf(CXType type) {
    return sizeOf(isArray(type) ? clang_getElementType(type) : clang_getPointeeType(type));
}

} // namespace kiln
