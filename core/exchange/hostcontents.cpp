#include "exchange/hostwriter.h"

#include "data/datafile.h"
#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>

// How a host program fills its arrays, and verifies them.
namespace kiln {
namespace {

/// How to reach the numbers of one field: in C by `i` and `k`, in Python as a view.
Phrasebook::Slots slotsFor(HostWriter& out, const HostArray& array, const Field& field) {
    const std::string member = HostWriter::memberName(field);
    const bool vector = field.type.lanes > 1;
    std::string element = array.name;
    if (out.isPython())
        element += (array.type.isStruct() ? fmt::format("[\"{}\"]", member) : "") +
                   (field.type.lanes == 3 ? "[:, :3]" : "");
    else
        element += fmt::format("[i]{}{}", array.type.isStruct() ? "." + member : "",
                               vector ? ".s[k]" : "");
    return {{"count", array.count},
            {"element", element},
            {"scalar", out.typeName(DataType::of({field.type.scalar}))},
            {"eachLane",
             vector ? out.book().say("lanes", {{"lanes", std::to_string(field.type.lanes)}}) : ""},
            {"position", vector ? fmt::format("i * {} + k", field.type.lanes) : "i"}};
}

/// Fills `field` of an array, which is all of it for a plain type.
struct RecipeWriter {
    HostWriter& out;
    const Buffer& buffer;
    const HostArray& target;
    const Field& field;

    void say(std::string_view phrase, Phrasebook::Slots slots) const {
        slots.merge(slotsFor(out, target, field));
        slots["array"] = target.name;
        out.write(phrase, slots);
    }

    void operator()(const Poison& /*poison*/) const {
        say("fill.poison", {{"bytes", HostWriter::escapedBytes(poisonOf(target.type))}});
    }

    /// The pattern is of whole elements of `type`, where the field lies at `offset`.
    void writePattern(ByteView pattern, std::size_t stride, std::size_t offset) const {
        constexpr std::size_t perLine = 12;
        if (std::ranges::count(pattern, 0) == std::ssize(pattern))
            return; // Arrays start as zeros.
        std::vector<std::string> numbers;
        for (std::size_t element = 0; element < pattern.size(); element += stride) {
            for (std::size_t lane = 0; lane < field.type.lanes; ++lane)
                numbers.push_back(out.literal(
                    field.type.scalar,
                    pattern.subspan(element + offset + lane * sizeOf(field.type.scalar))));
        }
        if (std::ranges::count(numbers, numbers.front()) == std::ssize(numbers))
            return say("fill.constant", {{"value", numbers.front()}});
        std::string list;
        for (std::size_t index = 0; index < numbers.size(); ++index)
            list += (index == 0             ? ""
                     : index % perLine == 0 ? ",\n        "
                                            : ", ") +
                    numbers[index];
        say("fill.values", {{"values", list}, {"length", std::to_string(numbers.size())}});
    }

    void operator()(const Pattern& pattern) const {
        writePattern(pattern.bytes, field.type.size(), 0);
    }

    void operator()(const RandomReals& random) const {
        say("fill.reals", {{"name", std::string(nameOf(field.type.scalar))},
                           {"seed", std::to_string(random.seed)},
                           {"low", out.literal(random.low)},
                           {"high", out.literal(random.high)}});
    }

    void operator()(const RandomIntegers& random) const {
        say("fill.integers", {{"seed", std::to_string(random.seed)},
                              {"low", std::to_string(random.low)},
                              {"span", std::to_string(random.count)}});
    }

    /// Every format becomes raw bytes, so that the program needs no decoder.
    void operator()(const DataFile& file) const {
        auto& attachments = out.program().attachments;
        attachments.push_back(
            {fmt::format("{}.{}.bin", buffer.name, attachments.size()),
             [path = file.path, type = target.type, shape = buffer.shape] {
                 std::string bytes(volumeOf(shape) * type.size, '\0');
                 return loadDataFile(path, type, shape,
                                     {reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()})
                     .map([&] { return std::move(bytes); });
             }});
        say("fill.file", {{"file", attachments.back().name}});
    }

    /// The launch works on copies, which leaves the buffers of the pass alone.
    void operator()(const Launch& launch) const {
        const HostOrder order{queueName(out.plan(), 0), out.book().say("unordered")};
        const auto wait = [&] { out.write("wait", {{"queue", order.queue}}); };
        std::map<std::string, Buffer> copies;
        const auto copyOf = [&](const std::string& name, Buffer source, const HostArray& array,
                                bool flat) {
            source.memory = {};
            source.image = flat ? std::nullopt : source.image;
            source.type = array.type;
            if (copies.emplace(name, source).second) {
                createMemory(out, name, source, array.count);
                writeTransfer(out, "write", name, source, array, order);
            }
            return name;
        };
        const auto memoryOf = [&](const Argument& argument) {
            if (const auto* own = std::get_if<ResultArgument>(&argument))
                return copyOf("computed", buffer, target, own->flat);
            const Buffer& source = out.plan().buffers[std::get<BufferArgument>(argument).buffer];
            return copyOf(source.name + "_copy", source, arrayOf(source, "host"),
                          std::get<BufferArgument>(argument).flat);
        };
        out.openScope();
        out.create("kernel", "kernel", "computing_kernel",
                   {{"program", programName(launch.program)}, {"function", launch.kernel}});
        writeArguments(out, "computing_kernel", launch, memoryOf);
        if (out.plan().queues.front().outOfOrder)
            wait();
        writeLaunch(out, "computing_kernel", launch, order);
        if (out.plan().queues.front().outOfOrder)
            wait();
        writeTransfer(out, "read", "computed", copies.at("computed"), target, order);
        wait();
        out.closeScope();
    }
};

HostArray expectedArray(const Plan& plan, std::size_t index) {
    const Expectation& expectation = plan.expectations[index];
    const auto earlier = std::ranges::count(std::span(plan.expectations).first(index),
                                            expectation.buffer, &Expectation::buffer);
    HostArray array = arrayOf(plan.buffers[expectation.buffer],
                              earlier == 0 ? "expected" : fmt::format("expected{}", earlier + 1));
    return expectation.sum
               ? HostArray{array.name, array.name + "_count", DataType::of(expectation.sum->type)}
               : array;
}

void declare(HostWriter& out, const HostArray& array) {
    out.create("array", "array", array.name,
               {{"type", out.typeName(array.type)}, {"count", array.count}});
}

} // namespace

HostArray arrayOf(const Buffer& buffer, std::string_view suffix) {
    return {fmt::format("{}_{}", buffer.name, suffix), buffer.name + "_count", buffer.type};
}

HostArray createArray(HostWriter& out, const Buffer& buffer, std::string_view suffix) {
    HostArray array = arrayOf(buffer, suffix);
    declare(out, array);
    return array;
}

void writeContents(HostWriter& out, const Contents& contents, const Buffer& buffer,
                   const HostArray& target) {
    const auto* pattern = std::get_if<Pattern>(&contents.whole);
    if (pattern == nullptr)
        std::visit(RecipeWriter{out, buffer, target, target.type.fields.front()}, contents.whole);
    for (std::size_t index = 0; index < target.type.fields.size() && pattern != nullptr; ++index)
        RecipeWriter{out, buffer, target, target.type.fields[index]}.writePattern(
            pattern->bytes, target.type.size, target.type.fields[index].offset);

    for (const FieldRecipe& part : contents.fields) {
        const Field& field = target.type.fields[part.field];
        if (std::holds_alternative<RandomReals>(part.recipe) ||
            std::holds_alternative<RandomIntegers>(part.recipe)) {
            std::visit(RecipeWriter{out, buffer, target, field}, part.recipe);
            continue;
        }
        const HostArray column{"column", target.count, DataType::of(field.type)};
        out.openScope();
        declare(out, column);
        std::visit(RecipeWriter{out, buffer, column, column.type.fields.front()}, part.recipe);
        out.write("fill.scatter", {{"count", target.count},
                                   {"array", target.name},
                                   {"field", HostWriter::memberName(field)},
                                   {"from", column.name}});
        out.closeScope();
    }
}

void writeExpected(HostWriter& out, std::size_t index) {
    const Expectation& expectation = out.plan().expectations[index];
    const Buffer& buffer = out.plan().buffers[expectation.buffer];
    const HostArray expected = expectedArray(out.plan(), index);
    out.setOrigin(expectation.origin);
    if (expectation.sum)
        out.write("count",
                  {{"name", expected.name}, {"count", out.size(expectation.sum->countSpelling)}});
    declare(out, expected);
    if (const auto* launch = std::get_if<Launch>(&expectation.contents.whole);
        launch != nullptr && launch->program == 0)
        out.write("fill.copy", {{"array", expected.name},
                                {"from", arrayOf(buffer, "host").name},
                                {"count", expected.count}});
    writeContents(out, expectation.contents, buffer, expected);
}

void writeVerification(HostWriter& out, std::size_t index) {
    const Expectation& expectation = out.plan().expectations[index];
    const Buffer& buffer = out.plan().buffers[expectation.buffer];
    const HostArray actual = arrayOf(buffer, buffer.written ? "result" : "host");
    const HostArray expected = expectedArray(out.plan(), index);
    out.setOrigin(expectation.origin);
    for (std::size_t position = 0; position < buffer.type.fields.size(); ++position) {
        const Field& field = buffer.type.fields[position];
        const std::optional<Tolerance>& tolerance = expectation.tolerances[position];
        if (!tolerance)
            continue;
        const std::string member = out.isPython()
                                       ? fmt::format("[\"{}\"]", HostWriter::memberName(field))
                                       : "." + HostWriter::memberName(field);
        out.write(expectation.sum ? "verify.sum" : "verify.elements",
                  {{"label", buffer.name + (field.name.empty() ? "" : "." + field.name)},
                   {"kind", upperCase(nameOf(field.type.scalar))},
                   {"actual", actual.name},
                   {"expected", expected.name},
                   {"field", buffer.type.isStruct() ? member : ""},
                   {"count", actual.count},
                   {"lanes", std::to_string(field.type.lanes)},
                   {"termKind", upperCase(nameOf(expected.type.fields.front().type.scalar))},
                   {"termCount", expected.count},
                   {"rtol", out.literal(tolerance->relative)},
                   {"atol", out.literal(tolerance->absolute)},
                   {"ulp", std::to_string(tolerance->ulp)},
                   {"near", out.literal(tolerance->ofNeighbours)}});
    }
}

} // namespace kiln
