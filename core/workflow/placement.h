#pragma once

#include "workflow/setup.h"

namespace kiln {

/// Something of a kernel's that takes memory.
struct Resident {
    std::string name;
    AddressSpace space = AddressSpace::Private;
    /// For each group in local memory, and for each work-item in private memory.
    std::uint64_t bytes = 0;
    bool operator==(const Resident&) const = default;
};

/// Where a launch's arguments live, and the arrays that its kernel declares in local memory.
[[nodiscard]] std::vector<Resident> residentsOf(const Setup& setup, const Launch& launch);

} // namespace kiln
