#include "data/numbers.h"

#include "data/units.h"

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cmath>
#include <memory>

namespace kiln {
namespace {

constexpr std::uint64_t mostPixels = std::uint64_t{1} << 28;

/// A pixel is an element's lanes, or else the last of three dimensions.
std::uint64_t channelsOf(ElementType type, const Shape& shape) {
    return type.lanes == 1 && shape.size() == 3 ? shape.back() : type.lanes;
}

/// What a picture would lose with fewer than its four channels.
std::string_view lostChannels(std::span<const std::uint16_t> pixels, std::uint64_t channels) {
    for (std::size_t at = 0; at < pixels.size() && channels < 4; at += 4) {
        if (channels < 3 && (pixels[at] != pixels[at + 1] || pixels[at] != pixels[at + 2]))
            return "colour";
        if (channels != 2 && pixels[at + 3] != 0xFFFF)
            return "transparency";
    }
    return {};
}

} // namespace

Result<Numbers> readPicture(std::string_view bytes, const DataType& type, const Shape& wanted) {
    const auto plain = type.plain();
    if (!plain || channelsOf(*plain, wanted) > 4)
        return failure(fmt::format("a pixel has 1 to 4 channels, which `{}` does not", type.name));
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(data, size, &width, &height, nullptr) != 0 &&
        static_cast<std::uint64_t>(width) * height > mostPixels)
        return failure(fmt::format("it has more than {} pixels", formatCount(mostPixels)));
    const std::shared_ptr<std::uint16_t> pixels(
        stbi_load_16_from_memory(data, size, &width, &height, nullptr, 4), stbi_image_free);
    if (!pixels)
        return failure("it is not a whole PNG or JPEG picture");

    const std::uint64_t channels = channelsOf(*plain, wanted);
    const std::span all(pixels.get(), std::size_t{4} * width * height);
    if (const std::string_view lost = lostChannels(all, channels); !lost.empty())
        return failure(fmt::format("it has {}, which {} cannot hold. End the shape in the number "
                                   "of channels, as in [height, width, 4], or use a vector type",
                                   lost, counted(channels, "channel")));

    const bool deep = stbi_is_16_bit_from_memory(data, size) != 0;
    Numbers numbers{
        .shape = {static_cast<std::uint64_t>(height), static_cast<std::uint64_t>(width)},
        .decimal = true};
    if (channels > 1)
        numbers.shape.push_back(channels);
    numbers.at = [pixels, all, channels, deep,
                  real = isReal(plain->scalar)](std::uint64_t index) -> Number {
        const std::uint64_t channel = channels == 2 && index % 2 == 1 ? 3 : index % channels;
        const std::uint16_t value = all[index / channels * 4 + channel];
        return real ? Number(value / 65535.0) : Number(Integer{deep ? value : value >> 8});
    };
    numbers.placeOf = [width, channels](std::uint64_t index) {
        return fmt::format("pixel ({}, {})", index / channels % width, index / channels / width);
    };
    return numbers;
}

Result<std::string> encodePicture(const DataType& type, const Shape& shape, ByteView elements,
                                  bool asJpeg) {
    const auto plain = type.plain();
    const std::uint64_t channels = plain ? channelsOf(*plain, shape) : 0;
    if (!plain || shape.size() < 2 || channels > 4 ||
        volumeOf(shape) * plain->lanes != shape[0] * shape[1] * channels ||
        shape[0] * shape[1] > mostPixels)
        return failure("a picture needs a buffer with rows, columns and 1 to 4 channels");
    const std::vector<Component> components = type.components();
    const double scale = isReal(plain->scalar) ? 255 : 1;
    Bytes pixels(shape[0] * shape[1] * channels);
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        const Number value =
            loadNumber(plain->scalar, elements.subspan(index / plain->lanes * type.size +
                                                       components[index % plain->lanes].offset));
        const double level = std::round(toDouble(value) * scale);
        if (std::isnan(level) || level < 0 || level > 255) {
            return failure(
                fmt::format("pixel ({}, {}) holds {}, outside a picture's range of 0 to {}",
                            index / channels % shape[1], index / channels / shape[1], toText(value),
                            255 / scale));
        }
        pixels[index] = static_cast<std::uint8_t>(level);
    }

    constexpr int jpegQuality = 95;
    std::string encoded;
    const auto append = [](void* text, void* bytes, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes),
                                                static_cast<std::size_t>(size));
    };
    const auto write = asJpeg ? stbi_write_jpg_to_func : stbi_write_png_to_func;
    if (write(append, &encoded, static_cast<int>(shape[1]), static_cast<int>(shape[0]),
              static_cast<int>(channels), pixels.data(), asJpeg ? jpegQuality : 0) == 0)
        return failure("the picture is too large to encode");
    return encoded;
}

} // namespace kiln
