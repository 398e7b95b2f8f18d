#pragma once

#include "theme/colors.h"

#include <QIcon>

namespace kiln {

/// An icon from resources/icons, drawn in a colour of whichever theme is on.
[[nodiscard]] QIcon icon(const char* name, QColor Colors::* color = &Colors::text);
[[nodiscard]] QIcon iconOf(Severity severity);

} // namespace kiln
