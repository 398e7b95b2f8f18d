#include "data/npy.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <istream>

namespace kiln {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint32_t longestHeader = 65535;
constexpr std::array<std::string_view, 11> typeCodes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                     "i8", "u8", "f2", "f4", "f8"};

/// The text after `'key':` in the header's dictionary.
std::string_view after(std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.rfind(key));
    return colon == std::string_view::npos ? "" : trimmed(dictionary.substr(colon + 1));
}

/// The type as NumPy writes it in a header.
std::string descriptionOf(const DataType& type) {
    const auto code = [](Scalar scalar) {
        return fmt::format("'{}{}'", sizeOf(scalar) == 1 ? '|' : '<',
                           typeCodes.at(static_cast<std::size_t>(scalar)));
    };
    if (const auto plain = type.plain())
        return code(plain->scalar);
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Field& field = type.fields[index];
        parts.push_back(
            fmt::format("('{}', {}{})", field.name, code(field.type.scalar),
                        field.type.lanes > 1 ? fmt::format(", ({},)", field.type.lanes) : ""));
        if (type.paddingAfter(index) > 0)
            parts.push_back(fmt::format("('', '|V{}')", type.paddingAfter(index)));
    }
    return fmt::format("[{}]", fmt::join(parts, ", "));
}

} // namespace

Result<NpyHeader> readNpyHeader(std::istream& stream, const DataType& wanted) {
    std::array<char, 8> start{};
    stream.read(start.data(), start.size());
    if (std::string_view(start.data(), magic.size()) != magic)
        return failure("it is not a NumPy .npy file");
    std::uint32_t length = 0;
    for (int byte = 0; byte < (start[6] == 1 ? 2 : 4); ++byte)
        length |= static_cast<std::uint32_t>(stream.get() & 0xFF) << (8 * byte);
    std::string dictionary(std::min(length, longestHeader), ' ');
    stream.read(dictionary.data(), std::ssize(dictionary));
    const std::string_view type = after(dictionary, "'descr':");
    const std::string_view shape = after(dictionary, "'shape':");
    if (!stream || length > longestHeader || type.size() < 5 || !shape.starts_with('('))
        return failure("its header is damaged");

    const std::string_view code = type.substr(2, type.find_first_of("'\"", 2) - 2);
    const auto* known = std::ranges::find(typeCodes, code == "b1" ? "u1" : code);
    const bool records = type.starts_with('[');
    if (records && !type.starts_with(descriptionOf(wanted)))
        return failure(fmt::format("its records are not laid out as `{}`, which is {}", wanted.name,
                                   descriptionOf(wanted)));
    if (!records && known == typeCodes.end())
        return failure("it holds neither integers nor reals of up to 64 bits");
    NpyHeader header{.scalar = records
                                   ? std::nullopt
                                   : std::optional(static_cast<Scalar>(known - typeCodes.begin())),
                     .bigEndian = type[1] == '>',
                     .fortranOrder = after(dictionary, "fortran_order").starts_with("True")};
    for (const std::string& size : split(shape.substr(0, shape.find(')')), "(, L")) {
        if (std::from_chars(size.data(), size.data() + size.size(), header.shape.emplace_back())
                .ec != std::errc())
            return failure("its header is damaged");
    }
    return header;
}

std::string writeNpyHeader(const DataType& type, std::vector<std::uint64_t> shape) {
    if (const auto plain = type.plain(); plain && plain->lanes > 1)
        shape.push_back(plain->lanes);
    constexpr std::size_t preamble = 10;
    constexpr std::size_t alignment = 64;
    std::string dictionary =
        fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},), }}",
                    descriptionOf(type), fmt::join(shape, ", "));
    dictionary.resize(roundUp(preamble + dictionary.size() + 1, alignment) - preamble, ' ');
    dictionary.back() = '\n';
    const std::string versionAndLength{1, 0, static_cast<char>(dictionary.size() & 0xFF),
                                       static_cast<char>(dictionary.size() >> 8)};
    return fmt::format("{}{}{}", magic, versionAndLength, dictionary);
}

std::string numpyName(Scalar scalar) {
    const std::string_view integer = nameOf(scalar).starts_with('u') ? "uint" : "int";
    return fmt::format("{}{}", isReal(scalar) ? "float" : integer, sizeOf(scalar) * 8);
}

} // namespace kiln
