#include "data/image.h"

#include "data/text.h"

#include <boost/algorithm/string/erase.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

struct Order {
    std::string name;
    std::uint32_t code;
    std::uint8_t channels;
};

struct Channel {
    std::string name;
    std::uint32_t code;
    Scalar scalar;
    Texel texel;
};

const std::vector<Order>& orders() {
    static const std::vector<Order> all{
        {"RGBA", 0x10B5, 4}, {"R", 0x10B0, 1}, {"RG", 0x10B2, 2},        {"BGRA", 0x10B6, 4},
        {"ARGB", 0x10B7, 4}, {"A", 0x10B1, 1}, {"INTENSITY", 0x10B8, 1}, {"LUMINANCE", 0x10B9, 1}};
    return all;
}

const std::vector<Channel>& channels() {
    static const std::vector<Channel> all{
        {"FLOAT", 0x10DE, Scalar::Float, Texel::Float},
        {"HALF_FLOAT", 0x10DD, Scalar::Half, Texel::Float},
        {"UNORM_INT8", 0x10D2, Scalar::UChar, Texel::Float},
        {"UNORM_INT16", 0x10D3, Scalar::UShort, Texel::Float},
        {"SNORM_INT8", 0x10D0, Scalar::Char, Texel::Float},
        {"SNORM_INT16", 0x10D1, Scalar::Short, Texel::Float},
        {"UNSIGNED_INT8", 0x10DA, Scalar::UChar, Texel::Unsigned},
        {"UNSIGNED_INT16", 0x10DB, Scalar::UShort, Texel::Unsigned},
        {"UNSIGNED_INT32", 0x10DC, Scalar::UInt, Texel::Unsigned},
        {"SIGNED_INT8", 0x10D7, Scalar::Char, Texel::Signed},
        {"SIGNED_INT16", 0x10D8, Scalar::Short, Texel::Signed},
        {"SIGNED_INT32", 0x10D9, Scalar::Int, Texel::Signed}};
    return all;
}

ImageFormat formatOf(const Order& order, const Channel& channel) {
    return {order.name,   channel.name, order.code, channel.code, {channel.scalar, order.channels},
            channel.texel};
}

template <class Item>
Result<Item> lookUp(const std::vector<Item>& items, std::string_view word, std::string_view what) {
    const std::string plain = boost::erase_first_copy(lowerCase(word), "cl_");
    const auto found =
        std::ranges::find(items, plain, [](const Item& item) { return lowerCase(item.name); });
    if (found == items.end())
        return failure(fmt::format("`{}` is not a channel {}.{}", word, what,
                                   suggestName(word, namesOf(items))));
    return *found;
}

} // namespace

std::string_view nameOf(ImageKind kind) {
    constexpr std::array<std::string_view, 5> names{"image1d_t", "image1d_array_t", "image2d_t",
                                                    "image2d_array_t", "image3d_t"};
    return names.at(static_cast<std::size_t>(kind));
}

std::size_t rankOf(ImageKind kind) {
    constexpr std::array<std::size_t, 5> ranks{1, 2, 2, 3, 3};
    return ranks.at(static_cast<std::size_t>(kind));
}

Result<ImageFormat> parseImageFormat(std::string_view text) {
    const std::vector<std::string> words = split(text, " ,|/");
    if (words.size() != 2)
        return failure(
            "an image format is a channel order and a channel type, such as \"RGBA UNORM_INT8\".");
    return lookUp(orders(), words[0], "order").and_then([&](const Order& order) {
        return lookUp(channels(), words[1], "type").map([&](const Channel& channel) {
            return formatOf(order, channel);
        });
    });
}

std::vector<ImageFormat> allImageFormats() {
    std::vector<ImageFormat> formats;
    for (const Order& order : orders()) {
        for (const Channel& channel : channels())
            formats.push_back(formatOf(order, channel));
    }
    return formats;
}

std::string Sampler::name() const {
    return fmt::format("{}{} {}", normalized ? "normalized " : "",
                       addressingNames.at(static_cast<std::size_t>(addressing)),
                       linear ? "linear" : "nearest");
}

Result<Sampler> parseSampler(std::string_view text) {
    Sampler sampler;
    for (std::string word : split(lowerCase(text), " ,|")) {
        for (const char* noise : {"clk_", "address_", "filter_", "_coords_true"})
            boost::erase_first(word, noise);
        if (const auto* mode = std::ranges::find(addressingNames, word);
            mode != addressingNames.end()) {
            sampler.addressing = static_cast<Sampler::Addressing>(mode - addressingNames.begin());
        } else if (word == "linear" || word == "nearest") {
            sampler.linear = word == "linear";
        } else if (word == "normalized" || word == "normalized_coords_false") {
            sampler.normalized = word == "normalized";
        } else {
            std::vector<std::string> known{"normalized", "nearest", "linear"};
            known.insert(known.end(), addressingNames.begin(), addressingNames.end());
            return failure(fmt::format("`{}` says nothing about a sampler.{}", word,
                                       suggestName(word, known)));
        }
    }
    return sampler;
}

} // namespace kiln
