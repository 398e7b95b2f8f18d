#pragma once

#include "plan/shape.h"

namespace kiln::check {

/// What a work-item printed.
struct Printing {
    std::array<std::uint32_t, 3> id{};
    std::string text;
};

/// Cuts a checked pass's output at the tags that its kernels put in.
[[nodiscard]] std::vector<Printing> splitPrinted(std::string_view tagged);

/// What the work-items printed whose global id begins with `id`.
[[nodiscard]] std::string printedBy(std::span<const Printing> printings, const Extent& id);

} // namespace kiln::check
