#pragma once

#include "data/datafile.h"
#include "data/number.h"

#include <functional>

namespace kiln {

/// The numbers of a data file, whatever its format, in row order.
struct Numbers {
    Shape shape;
    std::function<Number(std::uint64_t)> at;
    /// Where one of them stands in the file: "line 3, column 2".
    std::function<std::string(std::uint64_t)> placeOf;
    /// Whether reals were written as decimals, which stand for the nearest value of any type.
    bool decimal = false;
    /// What to add to a message about the count, or about a number that does not fit.
    std::string countHint;
    std::string typeHint;
};

/// Reads a table as spreadsheets and people save it. `wanted` is the count of numbers that the
/// buffer holds, if that is known; it tells decimal commas from separators.
[[nodiscard]] Result<Numbers> readTable(std::string_view text, std::optional<std::uint64_t> wanted,
                                        bool reals);
void writeTable(std::ostream& stream, const DataType& type, const Shape& shape, ByteView elements,
                char separator);

/// Reads a PNG or JPEG with as many channels as the buffer has. Reals run from 0 to 1.
[[nodiscard]] Result<Numbers> readPicture(std::string_view bytes, const DataType& type,
                                          const Shape& wanted);
[[nodiscard]] Result<std::string> encodePicture(const DataType& type, const Shape& shape,
                                                ByteView elements, bool asJpeg);

} // namespace kiln
