#include "project/planning.h"

#include "data/datafile.h"
#include "data/files.h"
#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

/// Turns a fill into a recipe for an array of `type`, which is a buffer or one field of it.
struct RecipePlanner {
    Planning& planning;
    const Buffer& buffer;
    const DataType& type;
    FieldPath path;
    /// Added to the seed, so that the fields of a struct differ.
    std::uint64_t stream = 0;

    std::optional<Recipe> operator()(const DefaultFill& /*fill*/) const { return Pattern{{0}}; }

    std::optional<Recipe> operator()(const ConstantFill& fill) const {
        Bytes element(type.size);
        return planning.scope.store(fill.numbers, type.components(), element, path)
                   ? std::optional(Pattern{element})
                   : std::nullopt;
    }

    std::optional<Recipe> operator()(const ValuesFill& fill) const {
        const std::vector<Component> components = type.components();
        if (fill.numbers.size() != buffer.elements() * components.size()) {
            return planning.scope.report(
                path / "values",
                fmt::format("`{}` holds {} of {}, which is {}, but {} {} given.", buffer.name,
                            counted(buffer.elements(), "element"), type.name,
                            counted(buffer.elements() * components.size(), "number"),
                            formatCount(fill.numbers.size()),
                            fill.numbers.size() == 1 ? "is" : "are"));
        }
        Bytes bytes(buffer.elements() * type.size);
        const FieldPath field = path / "values";
        for (std::size_t element = 0; element < buffer.elements(); ++element) {
            const auto numbers =
                std::span(fill.numbers).subspan(element * components.size(), components.size());
            if (!planning.scope.store(numbers, components,
                                      MutableBytes(bytes).subspan(element * type.size), field))
                return std::nullopt;
        }
        return Pattern{bytes};
    }

    std::optional<Recipe> operator()(const RandomFill& fill) const {
        const FieldPath field = path / "random";
        if (fill.range.size() != 2)
            return planning.scope.report(
                field, "`random` takes the lowest value and the one above the highest: `[0, 1]`.");
        const Scalar scalar = type.fields.front().type.scalar;
        const Arithmetic arithmetic = isReal(scalar) ? Arithmetic::Real : Arithmetic::C;
        const auto low = planning.scope.number(fill.range[0], field, arithmetic);
        const auto high = planning.scope.number(fill.range[1], field, arithmetic);
        const auto seed = fill.seed.text.empty() ? defaultSeed(buffer.name)
                                                 : planning.scope.size(fill.seed, path / "seed");
        if (!low || !high || !seed)
            return std::nullopt;
        const auto first = toInteger(*low);
        const auto end = toInteger(*high);
        if (first && end ? *first >= *end
                         : !(toDouble(*low) < toDouble(*high)) ||
                               !std::isfinite(toDouble(*high) - toDouble(*low)))
            return planning.scope.report(
                field, fmt::format("no number lies from {} up to but not including {}.",
                                   toText(*low), toText(*high)));
        Bytes scratch(sizeOf(scalar));
        const Number highest = isReal(scalar) || !end ? *high : *end - 1;
        if (const auto fits = storeNumber(*low, scalar, scratch).and_then([&] {
                return storeNumber(highest, scalar, scratch);
            });
            !fits)
            return planning.scope.report(field, fits.error());
        if (isReal(scalar) || !first || !end)
            return RandomReals{toDouble(*low), toDouble(*high), *seed + stream};
        return RandomIntegers{static_cast<std::uint64_t>(*first),
                              static_cast<std::uint64_t>(*end - *first), *seed + stream};
    }

    std::optional<Recipe> operator()(const CodeFill& fill) const {
        const auto plain = type.plain();
        if (!plain)
            return planning.scope.report(path / "expr",
                                         "a struct takes an expression per field: `fields = { mass "
                                         "= { expr = \"1 + i\" } }`.");
        return planCode(planning, fill.code, *plain, buffer.elements(),
                        productOf(buffer.shapeSpelling), path / "expr");
    }

    std::optional<Recipe> operator()(const FileFill& fill) const {
        const std::filesystem::path file = (planning.folder / fill.path).lexically_normal();
        const auto stamp = dataFormatOf(file).and_then([&](DataFormat) { return stampOf(file); });
        if (!stamp)
            return planning.scope.report(
                path / "file",
                fill.path.empty() ? "choose a data file."
                                  : fmt::format("cannot use {}: {}.", fill.path, stamp.error()),
                Code::File);
        if (planning.target.device == nullptr ||
            !planning.target.device->address.machine.isRemote())
            return DataFile{file, *stamp};
        // Another machine has none of the user's files.
        constexpr std::uint64_t mostSent = std::uint64_t{256} << 20;
        Pattern contents{Bytes(buffer.bytes() <= mostSent ? buffer.bytes() : 0)};
        const auto loaded = contents.bytes.empty()
                                ? failure("a data file for another machine holds at most 256 MiB.")
                                : loadDataFile(file, buffer.type, buffer.shape, contents.bytes);
        return loaded ? std::optional<Recipe>(std::move(contents))
                      : planning.scope.report(path / "file", loaded.error(), Code::File);
    }
};

/// The buffers whose starting contents the fill of `buffer` reads.
std::vector<BufferId> inputsOf(const Buffer& buffer) {
    std::vector<BufferId> inputs;
    for (const Launch* launch : buffer.start.launches()) {
        for (const BufferArgument& use : Command{*launch}.uses())
            inputs.push_back(use.buffer);
    }
    return inputs;
}

void orderFills(Planning& planning) {
    Plan& plan = planning.plan;
    std::vector<bool> done(plan.buffers.size());
    for (bool progress = true; std::exchange(progress, false);) {
        for (BufferId id = 0; id < plan.buffers.size(); ++id) {
            if (!done[id] && std::ranges::all_of(inputsOf(plan.buffers[id]),
                                                 [&](BufferId input) { return done[input]; })) {
                done[id] = progress = true;
                plan.fillOrder.push_back(id);
            }
        }
    }
    if (const auto stuck = std::ranges::find(done, false); stuck != done.end()) {
        const Buffer& buffer = plan.buffers[stuck - done.begin()];
        planning.scope.report(
            buffer.origin / "fill" / "expr",
            fmt::format("the fill of `{}` reads a buffer whose fill leads back to itself.",
                        buffer.name));
    }
}

} // namespace

Contents planContents(Planning& planning, const ContentsSpec& spec, const Buffer& buffer,
                      const FieldPath& path) {
    Contents contents{Pattern{{0}}};
    if (buffer.elements() == 0)
        return contents;
    const bool randomFields =
        buffer.type.isStruct() && std::holds_alternative<RandomFill>(spec.whole);
    if (!randomFields)
        contents.whole = std::visit(RecipePlanner{planning, buffer, buffer.type, path}, spec.whole)
                             .value_or(contents.whole);

    for (const FieldFill& given : spec.fields) {
        if (!buffer.type.isStruct() ||
            std::ranges::none_of(buffer.type.fields,
                                 [&](const Field& field) { return field.belongsTo(given.name); })) {
            planning.scope.report(
                path / "fields" / given.name,
                fmt::format("`{}` has no member `{}`.{}", buffer.type.name, given.name,
                            buffer.type.isStruct()
                                ? suggestName(given.name, namesOf(buffer.type.fields))
                                : ""));
        }
    }
    for (std::uint32_t index = 0; index < buffer.type.fields.size() && buffer.type.isStruct();
         ++index) {
        const Field& field = buffer.type.fields[index];
        const auto given = std::ranges::find_if(
            spec.fields, [&](const FieldFill& each) { return field.belongsTo(each.name); });
        const bool own = given != spec.fields.end();
        if (!own && !randomFields)
            continue;
        const DataType type = DataType::of(field.type);
        if (auto recipe =
                std::visit(RecipePlanner{planning, buffer, type,
                                         own ? path / "fields" / given->name : path, index},
                           own ? given->fill : spec.whole))
            contents.fields.push_back({index, std::move(*recipe)});
    }
    return contents;
}

void planFills(Planning& planning) {
    Plan& plan = planning.plan;
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        Buffer& buffer = plan.buffers[id];
        const ContentsSpec& fill = planning.project.buffers[id].fill;
        buffer.hasFill = fill != ContentsSpec();
        const bool pureOutput = !buffer.hasFill && buffer.written && !buffer.read;
        buffer.start = pureOutput ? Contents{Poison{}}
                                  : planContents(planning, fill, buffer, buffer.origin / "fill");
    }
    orderFills(planning);
}

} // namespace kiln
