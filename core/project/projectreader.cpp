#include "project/projectfile.h"

#include "data/text.h"
#include "project/memoryflags.h"
#include "project/tablereader.h"

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

/// Of repeats in repeats, and of tables in a struct argument.
constexpr std::size_t deepestNesting = 8;
constexpr std::size_t mostKeys = 1000;

/// Calls `read(table, name)` for each key of the table at `key`.
template <class Read>
void eachKey(TableReader& parent, const std::string& key, Read read) {
    TableReader table = parent.table(key);
    const std::vector<std::string> names = table.keys();
    if (names.size() > mostKeys) {
        parent.report(key, fmt::format("`{}` has {} keys, and the limit is {}.", key, names.size(),
                                       mostKeys));
        table.ignoreRest();
        return;
    }
    for (const std::string& name : names)
        read(table, name);
}

FillSpec readFill(TableReader& table) {
    const std::string kind = table.oneOf({"value", "values", "random", "expr", "file"});
    if (kind == "value")
        return ConstantFill{table.expressions(kind)};
    if (kind == "values")
        return ValuesFill{table.expressions(kind)};
    if (kind == "random")
        return RandomFill{table.expressions(kind), table.expression("seed")};
    if (kind == "expr")
        return CodeFill{table.expression(kind).text};
    return kind == "file" ? FillSpec(FileFill{table.text(kind)}) : DefaultFill{};
}

ContentsSpec readContents(TableReader& table) {
    ContentsSpec contents{readFill(table)};
    eachKey(table, "fields", [&](TableReader& fields, const std::string& name) {
        if (!fields.isTable(name)) {
            contents.fields.push_back({name, ConstantFill{fields.expressions(name)}});
            return;
        }
        TableReader field = fields.table(name);
        contents.fields.push_back({name, readFill(field)});
    });
    return contents;
}

/// Sets `choice` if `word` is one of `words`.
template <class Enum>
bool choose(std::span<const std::string_view> words, std::string_view word, Enum& choice) {
    const auto found = std::ranges::find(words, word);
    if (found != words.end())
        choice = static_cast<Enum>(found - words.begin());
    return found != words.end();
}

MemoryOptions readMemory(TableReader& table) {
    MemoryOptions memory;
    for (const std::string& flag : table.texts("flags")) {
        const MemoryOptions before = memory;
        const std::string word = boost::erase_first_copy(lowerCase(flag), "cl_mem_");
        if (!choose(accessWords, word, memory.access) &&
            !choose(hostPointerWords, word, memory.hostPointer)) {
            std::vector<std::string> known(accessWords.begin(), accessWords.end());
            known.insert(known.end(), hostPointerWords.begin() + 1, hostPointerWords.end());
            table.report("flags", fmt::format("unknown memory flag `{}`.{}", flag,
                                              suggestName(word, known)));
        } else if ((before.access != KernelAccess::ReadWrite && before.access != memory.access) ||
                   (before.hostPointer != HostPointer::None &&
                    before.hostPointer != memory.hostPointer)) {
            table.report("flags", fmt::format("`{}` contradicts a flag before it.", flag));
        }
    }
    if (table.has("transfer") &&
        !choose(transferWords, lowerCase(table.text("transfer")), memory.transfer))
        table.report("transfer", R"(a transfer is by "copy" or by "map".)");
    return memory;
}

BufferSpec readBuffer(TableReader table, const std::string& name) {
    BufferSpec buffer{
        .name = name, .shape = table.expressions("shape"), .memory = readMemory(table)};
    if (table.has("type"))
        buffer.type = parseElementType(table.text("type"));
    if (table.has("type") && !buffer.type) {
        table.report("type", fmt::format("`{}` is not a scalar or vector type such as `float`, "
                                         "`uint` or `uchar4`. For a struct, leave "
                                         "`type` out; the kernel's is used.",
                                         table.text("type")));
    }
    if (table.has("image")) {
        parseImageFormat(table.text("image"))
            .map([&](const ImageFormat& format) { buffer.image = format; })
            .or_else([&](const std::string& reason) { table.report("image", reason); });
    }
    if (table.isTable("fill")) {
        TableReader fill = table.table("fill");
        buffer.fill = readContents(fill);
    } else if (table.has("fill")) {
        buffer.fill.whole = ConstantFill{table.expressions("fill")};
    }
    return buffer;
}

void readMembers(TableReader& parent, const std::string& key, const std::string& prefix,
                 std::vector<MemberSpec>& members) {
    eachKey(parent, key, [&](TableReader& table, const std::string& name) {
        if (table.isTable(name) && std::ranges::count(prefix, '.') < std::ptrdiff_t{deepestNesting})
            readMembers(table, name, prefix + name + ".", members);
        else
            members.push_back({prefix + name, table.expressions(name)});
    });
}

LaunchStep readLaunch(TableReader& table) {
    LaunchStep launch{table.text("kernel"), table.expressions("global"), table.expressions("local"),
                      table.expressions("offset")};
    eachKey(table, "args", [&](TableReader& arguments, const std::string& name) {
        if (!arguments.isTable(name)) {
            launch.arguments.push_back({name, arguments.expressions(name)});
        } else if (arguments.find(name)->as_table()->contains("local")) {
            // `local` is a keyword of OpenCL C, so no struct has such a member.
            launch.arguments.push_back(
                {name, LocalCount{arguments.table(name).expression("local")}});
        } else {
            std::vector<MemberSpec> members;
            readMembers(arguments, name, "", members);
            launch.arguments.push_back({name, std::move(members)});
        }
    });
    return launch;
}

std::vector<Step> readSteps(TableReader& parent);

RepeatStep readRepeat(TableReader& table) {
    RepeatStep repeat{table.expression("repeat"), table.text("index")};
    if (table.has("until")) {
        TableReader until = table.table("until");
        until.require("buffer");
        until.require("equals");
        repeat.until = until.text("buffer");
        repeat.equals = until.expression("equals");
    }
    if (table.has("steps") && table.depth() > 2 * deepestNesting)
        table.report("repeat", fmt::format("repeats nest at most {} deep.", deepestNesting));
    else
        repeat.steps = readSteps(table);
    return repeat;
}

Step readStep(TableReader& table) {
    const std::string kinds = "kernel copy fill swap write read repeat";
    table.require(kinds);
    const std::string kind = table.oneOf(split(kinds, " "));
    Step step{
        .queue = table.text("queue"), .name = table.text("name"), .after = table.texts("after")};
    if (kind == "copy") {
        table.require("to");
        step.action = CopyStep{table.text(kind), table.text("to")};
    } else if (kind == "fill") {
        step.action = FillStep{table.text(kind), table.expressions("value")};
    } else if (kind == "swap") {
        const std::vector<std::string> pair = table.texts(kind);
        if (pair.size() == 2)
            step.action = SwapStep{pair[0], pair[1]};
        else
            table.report(kind, R"(a swap names two buffers: `swap = ["A", "B"]`.)");
    } else if (kind == "write") {
        step.action = WriteStep{table.text(kind)};
    } else if (kind == "read") {
        step.action = ReadStep{table.text(kind)};
    } else if (kind == "repeat") {
        step.action = readRepeat(table);
    } else {
        step.action = readLaunch(table);
    }
    return step;
}

std::vector<Step> readSteps(TableReader& parent) {
    std::vector<Step> steps;
    parent.eachTable("steps", [&](TableReader& table) { steps.push_back(readStep(table)); });
    return steps;
}

ExpectSpec readExpectation(TableReader& table) {
    table.require("buffer");
    ExpectSpec expect{table.text("buffer"),
                      {},
                      table.expression("rtol"),
                      table.expression("atol"),
                      table.expression("ulp")};
    const std::string kind = table.oneOf({"kernel", "sum", "value", "values", "expr", "file"});
    if (kind == "kernel") {
        expect.source = readLaunch(table);
    } else if (kind == "sum" && table.isTable(kind)) {
        TableReader sum = table.table(kind);
        sum.require("expr");
        sum.require("over");
        expect.source = SumSpec{sum.expression("expr").text, sum.expression("over")};
    } else if (kind == "sum") {
        expect.source = SumSpec{table.expression(kind).text};
    } else {
        expect.source = readContents(table);
    }
    return expect;
}

Parameter readParameter(TableReader& parameters, const std::string& name) {
    if (!parameters.isTable(name))
        return {name, parameters.expression(name)};
    TableReader table = parameters.table(name);
    table.require("value sweep");
    Parameter parameter{name, table.expression("value"), table.expressions("sweep"),
                        table.flag("define")};
    if (!table.has("value") && !parameter.sweep.empty())
        parameter.value = parameter.sweep.front();
    return parameter;
}

Variant readVariant(TableReader table, const std::string& name) {
    Variant variant{name, table.texts("sources"),
                    fmt::format("{}", fmt::join(table.texts("options"), " "))};
    eachKey(table, "params", [&](TableReader& parameters, const std::string& each) {
        variant.parameters.push_back(readParameter(parameters, each));
    });
    variant.launch = readLaunch(table);
    return variant;
}

Width readWidth(TableReader& table, const std::string& key) {
    const std::string bits = table.expression(key).text;
    if (table.has(key) && bits != "32" && bits != "64")
        table.report(key, fmt::format("`{}` is 32 or 64.", key));
    return bits == "32" ? Width::Bits32 : bits == "64" ? Width::Bits64 : Width::Widest;
}

Project readRoot(TableReader root) {
    if (const Expression format = root.expression("format");
        root.has("format") && format.text != std::to_string(projectFormat)) {
        root.report("format", fmt::format("this project has format {}, and this version of Kiln "
                                          "reads format {}. Open it with a newer Kiln; "
                                          "the file is left as it is.",
                                          format.text, projectFormat));
        root.ignoreRest();
        return {};
    }
    root.require("sources");
    Project project{root.texts("sources"), root.texts("include_dirs"),
                    fmt::format("{}", fmt::join(root.texts("options"), " ")), root.text("binary"),
                    root.expressions("constraints")};
    eachKey(root, "params", [&](TableReader& table, const std::string& name) {
        project.parameters.push_back(readParameter(table, name));
    });
    eachKey(root, "buffers", [&](TableReader& table, const std::string& name) {
        project.buffers.push_back(readBuffer(table.table(name), name));
    });
    eachKey(root, "queues", [&](TableReader& table, const std::string& name) {
        TableReader queue = table.table(name);
        project.queues.push_back({name, queue.flag("out_of_order"), queue.text("device")});
    });
    project.guesses = !root.has("guess") || root.flag("guess");
    project.widths = {readWidth(root, "mint_bits"), readWidth(root, "real_bits")};
    root.find("lesson"); // See exercise.h.
    project.steps = readSteps(root);
    root.eachTable("expect", [&](TableReader& table) {
        project.expectations.push_back(readExpectation(table));
    });
    eachKey(root, "variants", [&](TableReader& table, const std::string& name) {
        project.variants.push_back(readVariant(table.table(name), name));
    });
    return project;
}

} // namespace

tl::expected<Project, Diagnostics> readProject(std::string_view text) {
    const auto toml = TomlText::parse(text);
    if (!toml)
        return tl::unexpected(Diagnostics{toml.error()});
    Diagnostics problems;
    Project project = readRoot({*toml, toml->root(), {}, problems});
    if (!problems.empty())
        return tl::unexpected(std::move(problems));
    return project;
}

void locateFields(std::span<Diagnostic> diagnostics, std::string_view text,
                  const std::string& file) {
    const auto unplaced = [](const Diagnostic& diagnostic) {
        return diagnostic.location.file.empty() &&
               (diagnostic.code == Code::Project || !diagnostic.field.empty());
    };
    if (std::ranges::none_of(diagnostics, unplaced))
        return;
    const auto toml = TomlText::parse(text);
    for (Diagnostic& diagnostic : diagnostics) {
        if (!unplaced(diagnostic))
            continue;
        diagnostic.location.file = file;
        if (toml && !text.empty()) {
            const toml::source_position place =
                toml->follow(diagnostic.field).back()->source().begin;
            diagnostic.location = {file, place.line, place.column};
        }
    }
}

} // namespace kiln
