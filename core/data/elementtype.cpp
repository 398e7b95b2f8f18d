#include "data/elementtype.h"

#include "data/hosttypes.h"
#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace kiln {
namespace {

constexpr std::array<std::string_view, 11> scalarNames{
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"};

} // namespace

std::string_view nameOf(Scalar scalar) {
    return scalarNames.at(static_cast<std::size_t>(scalar));
}

std::size_t sizeOf(Scalar scalar) {
    return withHostType(scalar, []<class T>(T) { return sizeof(T); });
}

bool isReal(Scalar scalar) {
    return scalar >= Scalar::Half;
}

std::string ElementType::name() const {
    return lanes == 1 ? std::string(nameOf(scalar)) : fmt::format("{}{}", nameOf(scalar), lanes);
}

std::string ElementType::laneName(std::size_t lane) const {
    if (lanes == 1)
        return {};
    return lanes <= 4 ? std::string("xyzw").substr(lane, 1) : fmt::format("s{:X}", lane);
}

std::vector<ElementType> allElementTypes() {
    std::vector<ElementType> types;
    for (const std::uint8_t lanes : {1, 2, 3, 4, 8, 16}) {
        for (std::size_t index = 0; index < scalarNames.size(); ++index)
            types.push_back({static_cast<Scalar>(index), lanes});
    }
    return types;
}

std::optional<ElementType> parseElementType(std::string_view name) {
    std::string wanted = lowerCase(trimmed(name));
    if (constexpr std::string_view prefix = "unsigned "; wanted.starts_with(prefix))
        wanted.erase(1, prefix.size() - 1);
    const std::vector<ElementType> types = allElementTypes();
    const auto found = std::ranges::find(types, wanted, &ElementType::name);
    return found != types.end() ? std::optional(*found) : std::nullopt;
}

} // namespace kiln
