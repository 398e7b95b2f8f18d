#pragma once

#include "data/datatype.h"
#include "data/image.h"
#include "language/accessmodel.h"
#include "plan/shape.h"

namespace kiln {

enum class AddressSpace : std::uint8_t { Private, Global, Constant, Local, Generic };

[[nodiscard]] std::string_view nameOf(AddressSpace space);

/// What a kernel does through a pointer.
struct Usage {
    bool loads = false;
    bool stores = false;
    /// The pointer goes where the analysis cannot follow, so anything may happen.
    bool escapes = false;
    /// Something is added to an element, by `+=` or an atomic.
    bool accumulates = false;
    /// An element is changed by compare-and-swap, as in a lock or a sum of floats.
    bool exchanges = false;
    /// Of an image: the family of the built-ins that it is passed to.
    std::optional<Texel> texel;
    /// Of an image: whether it is read through a sampler that filters linearly, or through the
    /// sampler arguments at these positions.
    bool filtered = false;
    std::vector<std::uint32_t> samplers;
};

enum class ArgumentKind : std::uint8_t { Value, Buffer, Local, Image, Sampler, Unsupported };

struct Enumerator {
    std::string name;
    std::int64_t value = 0;
};

struct KernelArgument {
    std::string name;
    /// With typedefs and macros resolved: `float4`, `int*`.
    std::string typeName;
    /// Of what it points to; `Private` for a value.
    AddressSpace space = AddressSpace::Private;
    ArgumentKind kind = ArgumentKind::Unsupported;
    /// Of the value, or of the elements pointed to; absent for `void`, images and samplers.
    std::optional<DataType> type;
    ImageKind image = ImageKind::Plane;
    /// Of the enums in its type.
    std::vector<Enumerator> enumerators;
    bool pointsToConst = false;
    Usage usage;

    [[nodiscard]] bool takesBuffer() const {
        return kind == ArgumentKind::Buffer || kind == ArgumentKind::Image;
    }
    [[nodiscard]] bool mayRead() const { return usage.loads || usage.escapes; }
    [[nodiscard]] bool mayWrite() const {
        return usage.stores || (usage.escapes && !pointsToConst);
    }
    /// "__global float*"
    [[nodiscard]] std::string declaration() const;
};

struct LocalVariable {
    std::string name;
    std::uint64_t bytes = 0;
};

struct Kernel {
    std::string name;
    Location location;
    std::vector<KernelArgument> arguments;
    /// From `reqd_work_group_size`; empty without it.
    Extent requiredLocal;
    AccessModel model;
    /// What it declares in local memory.
    std::vector<LocalVariable> localVariables;
};

} // namespace kiln
