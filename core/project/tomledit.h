#pragma once

#include "project/tomltext.h"

namespace kiln {

/// Edits `text`, which holds `before`, until it holds `after`, touching only what differs.
[[nodiscard]] std::string editToml(std::string text, const TomlValue& before,
                                   const TomlValue& after);

} // namespace kiln
