#pragma once

#include "data/files.h"

#include <simdjson.h>

#include <stop_token>

// For this layer's sources only.
namespace kiln {

struct ListDamage {
    std::uint64_t stretches = 0;
    std::uint64_t bytes = 0;
    /// The byte at which the first begins.
    std::uint64_t first = 0;
    /// Whether the file ends inside the list.
    bool unclosed = false;
};

/// Visits the objects of the JSON list whose first item is at `start`, with memory for only a few
/// at a time. It skips those that are not JSON, and ends early once `visit` returns false.
ListDamage forEachObject(MappedFile& file, std::size_t start,
                         const std::function<bool(simdjson::dom::object)>& visit);

} // namespace kiln
