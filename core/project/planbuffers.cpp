#include "project/planning.h"

#include "data/datafile.h"
#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t mostDimensions = 8;

/// For each buffer, the first kernel argument that it is passed as, or that one is passed as with
/// which it is copied or swapped.
std::map<std::string, const KernelArgument*> argumentsByBuffer(const Planning& planning) {
    std::map<std::string, const KernelArgument*> found;
    const auto takeFrom = [&](const LaunchStep& launch, const FieldPath& /*path*/) {
        const Kernel* kernel = findNamed(planning.analysis.kernels, launch.kernel);
        for (const ArgumentSpec& given : launch.arguments) {
            const KernelArgument* argument =
                kernel != nullptr ? findNamed(kernel->arguments, given.name) : nullptr;
            if (argument != nullptr && argument->takesBuffer() &&
                (argument->type || argument->kind == ArgumentKind::Image))
                found.emplace(given.word(), argument);
        }
    };
    forEachLaunch(planning.project.steps, takeFrom);
    for (const ExpectSpec& expect : planning.project.expectations) {
        if (const auto* reference = std::get_if<LaunchStep>(&expect.source))
            takeFrom(*reference, {});
    }
    const auto share = [&](const std::string& one, const std::string& other) {
        if (found.contains(one) || found.contains(other))
            found.emplace(found.contains(one) ? other : one,
                          found[found.contains(one) ? one : other]);
    };
    forEachStep(planning.project.steps, [&](const Step& step, const FieldPath& /*path*/) {
        if (const auto* copy = std::get_if<CopyStep>(&step.action))
            share(copy->from, copy->to);
        else if (const auto* swap = std::get_if<SwapStep>(&step.action))
            share(swap->one, swap->other);
    });
    return found;
}

/// The first format whose pixels are `type` and suit the built-ins that the kernel calls.
std::optional<ImageFormat> formatFor(std::optional<ElementType> type, Texel texel) {
    for (const ImageFormat& format : allImageFormats()) {
        if (format.texel == texel && format.pixel == type.value_or(format.pixel))
            return format;
    }
    return std::nullopt;
}

bool resolveType(Planning& planning, const BufferSpec& spec, const KernelArgument* argument,
                 Buffer& buffer) {
    const bool image = spec.image || (argument != nullptr && argument->kind == ArgumentKind::Image);
    if (!image) {
        const bool inherits = !spec.type && argument != nullptr;
        buffer.type = inherits ? argument->type.value_or(DataType())
                               : DataType::of(spec.type.value_or(ElementType()));
        return true;
    }
    const auto format = spec.image
                            ? spec.image
                            : formatFor(spec.type, argument->usage.texel.value_or(Texel::Float));
    if (!format || format->pixel != spec.type.value_or(format->pixel)) {
        planning.scope.report(buffer.origin / "type",
                              "this type does not suit the image. Leave `type` out and give a "
                              "format, such as `image = \"RGBA UNORM_INT8\"`.");
        buffer.type = DataType::of({});
        return false;
    }
    buffer.type = DataType::of(format->pixel);
    buffer.image = Image{argument != nullptr ? argument->image : ImageKind::Plane, *format};
    return true;
}

std::optional<Extent> resolveShape(Planning& planning, const BufferSpec& spec,
                                   const Buffer& buffer) {
    const FieldPath field = buffer.origin / "shape";
    if (spec.shape.size() > mostDimensions)
        return planning.scope.report(field,
                                     fmt::format("a shape has at most {} sizes.", mostDimensions));
    if (!spec.shape.empty())
        return planning.scope.sizes(spec.shape, field);
    if (const auto* values = std::get_if<ValuesFill>(&spec.fill.whole))
        return Extent{
            std::max<std::size_t>(1, values->numbers.size() / buffer.type.components().size())};
    if (const auto* file = std::get_if<FileFill>(&spec.fill.whole)) {
        const auto shape = shapeOfDataFile(planning.folder / file->path, buffer.type);
        return shape ? std::optional(*shape)
                     : planning.scope.report(buffer.origin / "fill", shape.error(), Code::File);
    }
    return planning.scope.report(
        field, fmt::format("buffer `{}` needs a shape, such as `shape = [1024]`.", spec.name));
}

std::optional<std::string> checkImage(const Buffer& buffer, const Image& image,
                                      const DeviceLimits& limits) {
    if (limits.planeSize[0] == 0)
        return "this device has no images.";
    if (buffer.shape.size() != rankOf(image.kind))
        return fmt::format("an {} has a shape of {}, with the width last.", nameOf(image.kind),
                           counted(rankOf(image.kind), "size"));
    const auto [width, height] = limits.planeSize;
    const std::array<Extent, 5> largestByKind{
        Extent{width},
        {limits.imageLayers, width},
        {height, width},
        {limits.imageLayers, height, width},
        {limits.volumeSize.rbegin(), limits.volumeSize.rend()}};
    const Extent& largest = largestByKind.at(static_cast<std::size_t>(image.kind));
    if (!std::ranges::equal(buffer.shape, largest, std::less_equal()))
        return fmt::format("the image is {}, but the device's largest is {}.",
                           formatExtent(buffer.shape), formatExtent(largest));
    if (buffer.memory.transfer == Transfer::Map)
        return "Kiln transfers images by copy only.";
    return std::nullopt;
}

std::optional<std::string> checkSize(const Buffer& buffer, const DeviceLimits& limits) {
    if (buffer.elements() == 0)
        return fmt::format("buffer `{}` has no elements. Every size must be at least 1.",
                           buffer.name);
    if (buffer.bytes() > limits.bufferBytes) {
        return fmt::format(
            "buffer `{}` needs {}, but the device's largest buffer is {}. Use at most {}.",
            buffer.name, formatBytes(buffer.bytes()), formatBytes(limits.bufferBytes),
            counted(limits.bufferBytes / buffer.type.size, "element"));
    }
    return buffer.image ? checkImage(buffer, *buffer.image, limits) : std::nullopt;
}

} // namespace

void planBuffers(Planning& planning) {
    auto arguments = argumentsByBuffer(planning);
    const DeviceLimits limits = planning.limits();
    std::uint64_t room = limits.globalBytes;
    for (const BufferSpec& spec : planning.project.buffers) {
        Buffer buffer{.name = spec.name, .memory = spec.memory, .origin = {"buffers", spec.name}};
        const auto shape = resolveType(planning, spec, arguments[spec.name], buffer)
                               ? resolveShape(planning, spec, buffer)
                               : std::nullopt;
        buffer.shape = shape.value_or(Extent{0});
        auto problem = shape ? checkSize(buffer, limits) : std::nullopt;
        if (!problem && buffer.bytes() > room)
            problem =
                fmt::format("with `{}`, the buffers need more than the device's {} of memory.",
                            buffer.name, formatBytes(limits.globalBytes));
        if (problem) {
            planning.scope.report(buffer.origin / "shape", *problem);
            buffer.shape = {0};
        }
        buffer.shapeSpelling = spellingOf(spec.shape, buffer.shape);
        room -= buffer.bytes();
        planning.plan.buffers.push_back(std::move(buffer));
    }
}

} // namespace kiln
