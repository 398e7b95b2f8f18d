#pragma once

#include "language/cursor.h"

namespace kiln {

/// How the device lays out a scalar, vector, enum or struct; nothing for any other type. Of a union
/// it shows the largest member. The enums that it meets are added to `enumerators`.
[[nodiscard]] std::optional<DataType> layoutOf(CXType type, std::vector<Enumerator>& enumerators);

} // namespace kiln
