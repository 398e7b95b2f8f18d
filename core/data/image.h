#pragma once

#include "data/basics.h"
#include "data/elementtype.h"

#include <array>

namespace kiln {

enum class ImageKind : std::uint8_t { Line, LineArray, Plane, PlaneArray, Volume };

/// `image2d_t`, and so on.
[[nodiscard]] std::string_view nameOf(ImageKind kind);
/// How many sizes its shape has.
[[nodiscard]] std::size_t rankOf(ImageKind kind);

/// Which family of built-ins reads and writes an image: `read_imagef`, `read_imagei`,
/// `read_imageui`.
enum class Texel : std::uint8_t { Float, Signed, Unsigned };

struct ImageFormat {
    /// OpenCL's names without `CL_`, and their numbers in the API.
    std::string order;
    std::string channel;
    std::uint32_t orderCode = 0;
    std::uint32_t channelCode = 0;
    /// A pixel as the host holds it.
    ElementType pixel;
    Texel texel = Texel::Float;

    [[nodiscard]] std::string name() const { return order + " " + channel; }
    bool operator==(const ImageFormat&) const = default;
};

/// Reads "RGBA UNORM_INT8", in any letter case, with or without `CL_`.
[[nodiscard]] Result<ImageFormat> parseImageFormat(std::string_view text);
[[nodiscard]] std::vector<ImageFormat> allImageFormats();

struct Sampler {
    enum class Addressing : std::uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

    bool normalized = false;
    Addressing addressing = Addressing::ClampToEdge;
    bool linear = false;

    /// "clamp_to_edge nearest"
    [[nodiscard]] std::string name() const;
    bool operator==(const Sampler&) const = default;
};

constexpr std::array<std::string_view, 5> addressingNames{"none", "clamp_to_edge", "clamp",
                                                          "repeat", "mirrored_repeat"};

/// Reads words such as "normalized repeat linear", or OpenCL C's `CLK_` constants joined by `|`.
[[nodiscard]] Result<Sampler> parseSampler(std::string_view text);

} // namespace kiln
