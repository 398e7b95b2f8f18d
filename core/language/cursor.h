#pragma once

#include "language/signature.h"

#include <clang-c/Index.h>

#include <functional>

// libclang's C API in C++ terms, for this layer's sources only.
namespace kiln {

/// The text of a string that libclang handed over, which is then freed.
[[nodiscard]] std::string take(CXString text);

[[nodiscard]] Location locationOf(CXSourceLocation place);

[[nodiscard]] std::string pathOf(CXFile file);

/// Bytes of a file.
struct Span {
    std::string file;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// By default, what a macro's body makes is taken to stand where the macro is used.
[[nodiscard]] Span spanOf(CXSourceRange range,
                          decltype(clang_getFileLocation) resolve = clang_getFileLocation);

/// A type or a declaration without the address space that goes without saying.
[[nodiscard]] std::string withoutPrivate(std::string text);

/// A node of the syntax tree.
class Cursor {
public:
    explicit Cursor(CXCursor cursor) : m_cursor(cursor) {}

    [[nodiscard]] CXCursor handle() const { return m_cursor; }
    [[nodiscard]] CXCursorKind kind() const { return m_cursor.kind; }
    [[nodiscard]] bool isExpression() const { return clang_isExpression(kind()) != 0; }
    [[nodiscard]] std::string name() const { return take(clang_getCursorSpelling(m_cursor)); }
    [[nodiscard]] Location location() const {
        return locationOf(clang_getCursorLocation(m_cursor));
    }
    [[nodiscard]] Span span() const { return spanOf(clang_getCursorExtent(m_cursor)); }
    /// Where its name or its only token is written, be that in a macro's body.
    [[nodiscard]] Span spelling() const;
    [[nodiscard]] bool isInUsersFile() const;
    /// As it would be written, without a body or an initial value.
    [[nodiscard]] std::string declaration() const;
    /// With typedefs resolved.
    [[nodiscard]] CXType type() const {
        return clang_getCanonicalType(clang_getCursorType(m_cursor));
    }
    [[nodiscard]] Cursor referenced() const { return Cursor(clang_getCursorReferenced(m_cursor)); }

    [[nodiscard]] std::vector<Cursor> children() const;
    /// Calls `visit` on all descendants, each before its own.
    void forEachBelow(const std::function<void(const Cursor&)>& visit) const;
    /// Without parentheses and implicit casts.
    [[nodiscard]] Cursor bare() const;
    /// The children that are expressions.
    [[nodiscard]] std::vector<Cursor> operands() const;
    /// Of a call, or the parameters of a function.
    [[nodiscard]] std::vector<Cursor> arguments() const;
    [[nodiscard]] Cursor withoutParentheses() const;
    [[nodiscard]] std::optional<std::int64_t> constantValue() const;

    /// The lane that `v.y` or `v.s3` picks; 0 where that cannot be told.
    [[nodiscard]] std::int64_t swizzledLane() const;

    [[nodiscard]] CXBinaryOperatorKind binaryOperator() const {
        return clang_getCursorBinaryOperatorKind(m_cursor);
    }
    [[nodiscard]] CXUnaryOperatorKind unaryOperator() const {
        return clang_getCursorUnaryOperatorKind(m_cursor);
    }
    /// `=`, a compound assignment, `++` or `--`.
    [[nodiscard]] bool isAssignment() const;

    /// Tells declarations apart.
    [[nodiscard]] const void* identity() const { return m_cursor.data[0]; }

private:
    CXCursor m_cursor;
};

[[nodiscard]] bool isInteger(CXType type);
[[nodiscard]] bool isArray(CXType type);
/// 1 for a type without a size, as pointer arithmetic on `void*` has it.
[[nodiscard]] std::int64_t sizeOf(CXType type);
/// The size of what a pointer points to or an array holds.
[[nodiscard]] std::int64_t strideOf(CXType type);
/// With `uint` for `unsigned int`, and so on.
[[nodiscard]] std::string typeNameOf(CXType type);
/// None unless it is a struct or a union.
[[nodiscard]] std::vector<Cursor> fieldsOf(CXType type);

[[nodiscard]] AddressSpace spaceOf(CXType type);
[[nodiscard]] std::optional<ImageKind> imageKindOf(std::string_view spelling);

[[nodiscard]] bool isKernel(const Cursor& function);
/// The kernel that a function definition is, if it is one.
[[nodiscard]] std::optional<Kernel> readKernel(const Cursor& function);

} // namespace kiln
