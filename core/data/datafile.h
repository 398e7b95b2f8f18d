#pragma once

#include "data/datatype.h"

#include <filesystem>

// Buffers on disk. Nothing is cut off or rounded on the way in: what does not fit is refused, with
// its place.
namespace kiln {

enum class DataFormat : std::uint8_t { Npy, Raw, Text, Picture };

/// By the name's ending.
[[nodiscard]] Result<DataFormat> dataFormatOf(const std::filesystem::path& file);

/// An array's sizes, rows first.
using Shape = std::vector<std::uint64_t>;

/// The shape of a buffer of `type` that the file fills exactly.
[[nodiscard]] Result<Shape> shapeOfDataFile(const std::filesystem::path& file,
                                            const DataType& type);

[[nodiscard]] Result<void> loadDataFile(const std::filesystem::path& file, const DataType& type,
                                        const Shape& shape, MutableBytes target);

[[nodiscard]] Result<void> saveDataFile(const std::filesystem::path& file, const DataType& type,
                                        const Shape& shape, ByteView elements);

} // namespace kiln
