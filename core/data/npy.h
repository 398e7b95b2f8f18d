#pragma once

#include "data/datatype.h"

#include <iosfwd>

namespace kiln {

/// The header of a NumPy `.npy` file.
struct NpyHeader {
    /// Absent for records, which are laid out as the struct that they are read into.
    std::optional<Scalar> scalar;
    std::vector<std::uint64_t> shape;
    bool bigEndian = false;
    bool fortranOrder = false;
};

/// Leaves `stream` at the first number.
[[nodiscard]] Result<NpyHeader> readNpyHeader(std::istream& stream, const DataType& wanted);
/// A vector's lanes become the last dimension, and a struct a record type.
[[nodiscard]] std::string writeNpyHeader(const DataType& type, std::vector<std::uint64_t> shape);

/// NumPy's name for the type, such as `float32`.
[[nodiscard]] std::string numpyName(Scalar scalar);

} // namespace kiln
