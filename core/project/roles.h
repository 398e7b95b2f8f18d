#pragma once

#include "language/signature.h"

namespace kiln {

/// What an integer argument is to a kernel, judged by where it appears and then by its name.
enum class Role : std::uint8_t {
    Size,
    /// A size that nothing in the kernel uses, and so free to size the launch.
    SpareSize,
    /// Counts the elements of a whole matrix that other sizes describe.
    Total,
    /// A row's spacing; it equals another size.
    Pitch,
    /// Tells the kernel its local size.
    GroupSize,
    Offset,
    Increment,
    Radius,
    Window,
    Shift,
    Factor,
    Rounds,
    Flag,
};

/// An integer that the host chooses: an argument, or a number at a fixed place inside one.
struct Setting {
    SymbolId symbol = 0;
    std::string name;
    Scalar scalar = Scalar::Int;
    Role role = Role::Size;
    /// For a pitch, the size's symbol; for a group size, the dimension.
    std::uint32_t related = 0;
};

struct Roles {
    std::vector<Setting> settings;
    /// Whether sizes multiply each other, so that each must be modest.
    bool matrix = false;
};

[[nodiscard]] Roles rolesOf(const Kernel& kernel);

/// Whether an argument is a small buffer that the kernel only reads, and only at fixed places.
[[nodiscard]] bool holdsSettings(const Kernel& kernel, std::uint32_t argument);

/// The value that a role always has, if it has one, and why.
[[nodiscard]] std::optional<std::int64_t> fixedValueOf(Role role);
[[nodiscard]] std::string_view reasonFor(Role role);

} // namespace kiln
