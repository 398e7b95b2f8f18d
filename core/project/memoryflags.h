#pragma once

#include <array>
#include <string_view>

// The words for `MemoryOptions` in a project file, in the order of each enum.
namespace kiln {

constexpr std::array<std::string_view, 3> accessWords{"read_write", "read_only", "write_only"};
constexpr std::array<std::string_view, 3> hostPointerWords{"", "alloc_host_ptr", "use_host_ptr"};
constexpr std::array<std::string_view, 2> transferWords{"copy", "map"};

} // namespace kiln
