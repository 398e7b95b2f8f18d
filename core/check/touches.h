#pragma once

#include "check/recording.h"

namespace kiln::check {

/// The elements of one buffer or local array that were read and written, each list ascending.
struct Touched {
    std::vector<std::uint64_t> read;
    std::vector<std::uint64_t> written;
};

/// What the work-items in [first, last) of a recorded group touch. Images are left out.
[[nodiscard]] std::map<const Region*, Touched> touchesOf(const Recording& recording,
                                                         std::uint32_t first, std::uint32_t last);

/// "reads a[0] to a[127] (128), writes a[5]"; `nameOf` names an element.
[[nodiscard]] std::string describe(const Touched& touched,
                                   const std::function<std::string(std::uint64_t)>& nameOf);

/// "global (35, 18) = group (2, 1) × size (16, 16) + local (3, 2)"
[[nodiscard]] std::string explainIds(const Launched& launch, const WorkItem& item);

} // namespace kiln::check
