#include "data/datafile.h"

#include "data/files.h"
#include "data/npy.h"
#include "data/numbers.h"
#include "data/text.h"
#include "data/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largestTable = std::uint64_t{64} << 20;
constexpr std::uint64_t largestPicture = std::uint64_t{1} << 30;

/// A file that is open for reading.
struct Source {
    /// Counts components, as a last dimension or not.
    Numbers numbers;
    /// Set where the rest of `stream` is the buffer's very bytes.
    bool verbatim = false;
    std::shared_ptr<std::ifstream> stream;
};

/// Where Fortran order stores the number that is `index`-th with rows first.
std::uint64_t fortranIndex(std::uint64_t index, const Shape& shape) {
    std::uint64_t stored = 0;
    for (std::size_t axis = shape.size(); axis > 0; --axis) {
        stored = stored * shape[axis - 1] + index % shape[axis - 1];
        index /= shape[axis - 1];
    }
    return stored;
}

Result<Source> openNpy(Source source, std::uint64_t fileBytes, const DataType& type) {
    const auto header = readNpyHeader(*source.stream, type);
    if (!header)
        return failure(header.error());
    const std::uint64_t bytes = fileBytes - static_cast<std::uint64_t>(source.stream->tellg());
    const std::size_t width = header->scalar ? sizeOf(*header->scalar) : type.size;
    if (bytes % width != 0 || bytes / width != volumeOf(header->shape))
        return failure("its length does not match its header");
    source.numbers.shape = header->shape;
    const auto plain = type.plain();
    if (!header->scalar) {
        if (header->fortranOrder)
            return failure("its records are in Fortran order");
        source.numbers.shape.push_back(type.components().size());
        source.verbatim = true;
        return source;
    }
    const Scalar scalar = *header->scalar;
    source.verbatim = plain && plain->scalar == scalar && plain->lanes != 3 && !header->bigEndian &&
                      !header->fortranOrder;
    source.numbers.at = [header = *header, scalar, width, bytes, stream = source.stream,
                         stored = Bytes()](std::uint64_t index) mutable {
        if (stored.empty()) {
            stored.resize(bytes);
            stream->read(reinterpret_cast<char*>(stored.data()), std::ssize(stored));
        }
        std::array<std::uint8_t, sizeof(double)> number{};
        std::copy_n(
            &stored[(header.fortranOrder ? fortranIndex(index, header.shape) : index) * width],
            width, number.begin());
        if (header.bigEndian)
            std::reverse(number.begin(), number.begin() + width);
        return loadNumber(scalar, number);
    };
    source.numbers.placeOf = [](std::uint64_t index) { return fmt::format("index {}", index); };
    if (plain)
        source.numbers.typeHint =
            fmt::format(". The file holds {}; save it with `.astype(numpy.{})`", numpyName(scalar),
                        numpyName(plain->scalar));
    return source;
}

/// `wanted` is empty where the file is to tell the shape.
Result<Source> openSource(const fs::path& file, const DataType& type, const Shape& wanted) {
    const auto format = dataFormatOf(file);
    if (!format)
        return failure(format.error());
    const std::vector<Component> components = type.components();
    const auto wrap = [](Numbers numbers) { return Source{std::move(numbers)}; };
    if (*format == DataFormat::Text) {
        const auto count =
            wanted.empty() ? std::nullopt : std::optional(volumeOf(wanted) * components.size());
        const bool reals = std::ranges::any_of(components, isReal, &Component::scalar);
        return readFile(file, largestTable)
            .and_then([&](const std::string& text) { return readTable(text, count, reals); })
            .map(wrap);
    }
    if (*format == DataFormat::Picture)
        return readFile(file, largestPicture)
            .and_then([&](const std::string& bytes) { return readPicture(bytes, type, wanted); })
            .map(wrap);

    std::error_code error;
    const std::uint64_t bytes = fs::file_size(file, error);
    if (error)
        return failure(error.message());
    Source source{.stream = std::make_shared<std::ifstream>(file, std::ios::binary)};
    if (!*source.stream)
        return failure(std::generic_category().message(errno));
    if (*format == DataFormat::Npy)
        return openNpy(std::move(source), bytes, type);
    if (bytes % type.size != 0)
        return failure(fmt::format("its {} are not whole `{}` elements of {}",
                                   counted(bytes, "byte"), type.name, counted(type.size, "byte")));
    source.numbers.shape = {bytes / type.size * components.size()};
    source.verbatim = true;
    return source;
}

Result<Shape> shapeInElements(const Numbers& numbers, const DataType& type) {
    const std::uint64_t each = type.components().size();
    const std::uint64_t count = volumeOf(numbers.shape);
    if (count == 0 || count % each != 0)
        return failure(fmt::format("its {} do not make whole `{}` elements{}",
                                   counted(count, "number"), type.name, numbers.countHint));
    if (numbers.shape.size() > 1 && numbers.shape.back() == each)
        return Shape(numbers.shape.begin(), numbers.shape.end() - 1);
    return each == 1 && !numbers.shape.empty() ? numbers.shape : Shape{count / each};
}

/// A flat list fills any shape of its length. Two shapes with rows must agree, or rows would wrap.
Result<void> checkFit(const Numbers& numbers, const DataType& type, const Shape& wanted) {
    return shapeInElements(numbers, type).and_then([&](const Shape& shape) -> Result<void> {
        if (volumeOf(shape) == volumeOf(wanted) &&
            (shape.size() < 2 || wanted.size() != shape.size() || shape == wanted))
            return {};
        return failure(fmt::format("it holds {} elements, but the buffer has {}{}",
                                   formatExtent(shape), formatExtent(wanted), numbers.countHint));
    });
}

Result<void> convert(const Numbers& numbers, const DataType& type, MutableBytes target) {
    const std::vector<Component> components = type.components();
    std::ranges::fill(target, 0);
    for (std::uint64_t index = 0; index < volumeOf(numbers.shape); ++index) {
        const Component& component = components[index % components.size()];
        const MutableBytes slot =
            target.subspan(index / components.size() * type.size + component.offset);
        const Number value = numbers.at(index);
        if (const auto stored = storeNumber(value, component.scalar, slot); !stored)
            return failure(fmt::format("at {}, {}{}", numbers.placeOf(index), stored.error(),
                                       numbers.typeHint));
        const Number kept = loadNumber(component.scalar, slot);
        const bool nearest = numbers.decimal && std::holds_alternative<double>(value) &&
                             (toDouble(kept) != 0 || toDouble(value) == 0);
        if (!nearest && !std::isnan(toDouble(value)) &&
            (toDouble(kept) != toDouble(value) || toInteger(kept) != toInteger(value))) {
            return failure(fmt::format("at {}, {} would become {} as a {}{}",
                                       numbers.placeOf(index), toText(value), toText(kept),
                                       nameOf(component.scalar), numbers.typeHint));
        }
    }
    return {};
}

void writeBytes(std::ostream& stream, ByteView bytes) {
    stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void writeNpy(std::ostream& stream, const DataType& type, const Shape& shape, ByteView elements) {
    stream << writeNpyHeader(type, shape);
    const std::size_t padding = type.isStruct() ? 0 : type.paddingAfter(0);
    const std::size_t run = padding == 0 ? elements.size() : type.size;
    for (std::size_t at = 0; at < elements.size(); at += run)
        writeBytes(stream, elements.subspan(at, run - padding));
}

auto explaining(std::string_view verb, const fs::path& file) {
    return [verb, &file](const std::string& reason) {
        return fmt::format("cannot {} {}: {}.", verb,
                           (verb == "save" ? file : file.filename()).string(), reason);
    };
}

} // namespace

Result<DataFormat> dataFormatOf(const fs::path& file) {
    using enum DataFormat;
    static const std::map<std::string, DataFormat> formats{
        {".npy", Npy},  {".bin", Raw},     {".raw", Raw},     {".csv", Text},    {".tsv", Text},
        {".txt", Text}, {".png", Picture}, {".jpg", Picture}, {".jpeg", Picture}};
    const auto known = formats.find(lowerCase(file.extension().string()));
    if (known == formats.end())
        return failure(
            "a data file's name ends in .npy, .csv, .tsv, .txt, .bin, .raw, .png or .jpg");
    return known->second;
}

Result<Shape> shapeOfDataFile(const fs::path& file, const DataType& type) {
    return openSource(file, type, {})
        .and_then([&](const Source& source) { return shapeInElements(source.numbers, type); })
        .map_error(explaining("use", file));
}

Result<void> loadDataFile(const fs::path& file, const DataType& type, const Shape& shape,
                          MutableBytes target) {
    const auto load = [&](const Source& source) -> Result<void> {
        if (auto fit = checkFit(source.numbers, type, shape); !fit)
            return fit;
        if (!source.verbatim)
            return convert(source.numbers, type, target);
        if (!source.stream->read(reinterpret_cast<char*>(target.data()), std::ssize(target)))
            return failure("it could not be read to its end");
        return {};
    };
    return openSource(file, type, shape).and_then(load).map_error(explaining("use", file));
}

Result<void> saveDataFile(const fs::path& file, const DataType& type, const Shape& shape,
                          ByteView elements) {
    const std::string ending = lowerCase(file.extension().string());
    const auto save = [&](DataFormat format) {
        if (format == DataFormat::Picture)
            return encodePicture(type, shape, elements, ending != ".png")
                .and_then([&](const std::string& bytes) { return writeFile(file, bytes); });
        return writeFile(file, [&](std::ostream& stream) {
            if (format == DataFormat::Npy)
                writeNpy(stream, type, shape, elements);
            else if (format == DataFormat::Text)
                writeTable(stream, type, shape, elements, ending == ".csv" ? ',' : '\t');
            else
                writeBytes(stream, elements);
        });
    };
    return dataFormatOf(file).and_then(save).map_error(explaining("save", file));
}

} // namespace kiln
