#pragma once

#include "data/basics.h"
#include "data/elementtype.h"

namespace kiln {

/// A scalar or vector inside an element. Nested structs and arrays are flattened: `box.corner[1]`.
struct Field {
    std::string name;
    ElementType type;
    std::size_t offset = 0;

    /// Whether this is `member` or lies inside it.
    [[nodiscard]] bool belongsTo(std::string_view member) const;
    bool operator==(const Field&) const = default;
};

/// One number inside an element.
struct Component {
    std::string name; ///< `position.x`; empty where the element is a scalar.
    Scalar scalar = Scalar::Float;
    std::size_t offset = 0;
};

/// What an element of a buffer or a by-value argument is, laid out as on the device. A scalar or a
/// vector is a single field without a name.
struct DataType {
    std::string name;
    std::size_t size = 0;
    std::vector<Field> fields;
    /// For a struct, OpenCL C that declares one of the same layout: `struct { ... }`.
    std::string declaration;

    [[nodiscard]] static DataType of(ElementType type);
    [[nodiscard]] bool isStruct() const { return !declaration.empty(); }
    /// The scalar or vector that it is, unless it is a struct.
    [[nodiscard]] std::optional<ElementType> plain() const;
    [[nodiscard]] std::vector<Component> components() const;
    /// The bytes between a field's last number and what follows.
    [[nodiscard]] std::size_t paddingAfter(std::size_t field) const;

    bool operator==(const DataType&) const = default;
};

/// One field of every element, packed as a plain array.
[[nodiscard]] Bytes gatherField(const DataType& type, const Field& field, ByteView elements);
void scatterField(const DataType& type, const Field& field, ByteView values, MutableBytes elements);

} // namespace kiln
