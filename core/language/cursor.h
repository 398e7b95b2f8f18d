#pragma once

#include "language/signature.h"

#include <clang-c/Index.h>

// libclang's C API in C++ terms, for this layer's sources only.
namespace kiln {

/// The text of a string that libclang handed over, which is then freed.
[[nodiscard]] std::string take(CXString text);

[[nodiscard]] Location locationOf(CXSourceLocation place);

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
    /// With typedefs resolved.
    [[nodiscard]] CXType type() const {
        return clang_getCanonicalType(clang_getCursorType(m_cursor));
    }
    [[nodiscard]] Cursor referenced() const { return Cursor(clang_getCursorReferenced(m_cursor)); }

    [[nodiscard]] std::vector<Cursor> children() const;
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

[[nodiscard]] AddressSpace spaceOf(CXType type);
[[nodiscard]] std::optional<ImageKind> imageKindOf(std::string_view spelling);

/// The kernel that a function definition is, if it is one.
[[nodiscard]] std::optional<Kernel> readKernel(const Cursor& function);

} // namespace kiln
