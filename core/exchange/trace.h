#pragma once

#include "plan/event.h"

namespace kiln {

/// A timeline as Chrome trace JSON, which Perfetto opens. Device commands are `X` events whose
/// `cat` is their kind.
[[nodiscard]] std::string chromeTrace(const Timeline& timeline, const std::string& device);

} // namespace kiln
