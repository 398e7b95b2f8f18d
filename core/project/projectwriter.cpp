#include "project/projectfile.h"

#include "data/text.h"
#include "project/memoryflags.h"
#include "project/tomledit.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace kiln {
namespace {

/// Builds a table. `set` always writes its key; `add` only where there is something to say.
class Table {
public:
    explicit Table(TomlValue::Kind kind = TomlValue::Kind::InlineTable) : m_value{kind} {}

    Table& set(std::string key, TomlValue value) {
        value.name = std::move(key);
        m_value.members.push_back(std::move(value));
        return *this;
    }
    Table& add(std::string key, TomlValue value) {
        const bool empty = value.kind == TomlValue::Kind::Plain
                               ? value.text == "[]" || value.text == "\"\"" || value.text == "false"
                               : value.members.empty();
        return setIf(!empty, std::move(key), std::move(value));
    }
    Table& setIf(bool wanted, std::string key, TomlValue value) {
        return wanted ? set(std::move(key), std::move(value)) : *this;
    }
    [[nodiscard]] TomlValue value() const { return m_value; }

private:
    TomlValue m_value;
};

TomlValue plain(std::string_view text) {
    return {TomlValue::Kind::Plain, tomlString(text)};
}

TomlValue plain(const Expression& expression) {
    constexpr std::size_t longestNumber = 40;
    static const std::regex number(
        R"([-+]?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d{1,2})?|0x[\da-fA-F]{1,15})");
    const bool bare =
        expression.text.size() <= longestNumber && std::regex_match(expression.text, number);
    return bare ? TomlValue{TomlValue::Kind::Plain, expression.text} : plain(expression.text);
}

TomlValue bitsOf(Width width) {
    return {TomlValue::Kind::Plain, width == Width::Bits32 ? "32" : "64"};
}

TomlValue flag(bool set) {
    return {TomlValue::Kind::Plain, set ? "true" : "false"};
}

template <class Items>
TomlValue list(const Items& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const auto& item : items)
        texts.push_back(plain(item).text);
    return {TomlValue::Kind::Plain, fmt::format("[{}]", fmt::join(texts, ", "))};
}

TomlValue oneOrList(const Expressions& items) {
    return items.size() == 1 ? plain(items.front()) : list(items);
}

void addFill(Table& table, const FillSpec& fill) {
    std::visit(
        Overloaded{
            [](const DefaultFill&) {},
            [&](const ConstantFill& constant) { table.set("value", oneOrList(constant.numbers)); },
            [&](const ValuesFill& values) { table.set("values", list(values.numbers)); },
            [&](const RandomFill& random) {
                table.set("random", list(random.range)).add("seed", plain(random.seed));
            },
            [&](const CodeFill& code) { table.set("expr", plain(code.code)); },
            [&](const FileFill& file) { table.set("file", plain(file.path)); }},
        fill);
}

TomlValue fillValue(const ContentsSpec& contents);

void addContents(Table& table, const ContentsSpec& contents) {
    addFill(table, contents.whole);
    Table fields;
    for (const FieldFill& field : contents.fields)
        fields.set(field.name, fillValue({field.fill}));
    table.add("fields", fields.value());
}

TomlValue fillValue(const ContentsSpec& contents) {
    if (const auto* constant = std::get_if<ConstantFill>(&contents.whole);
        constant != nullptr && contents.fields.empty())
        return oneOrList(constant->numbers);
    Table table;
    addContents(table, contents);
    return table.value();
}

TomlValue bufferValue(const BufferSpec& buffer) {
    const auto word = [](const auto& words, auto choice) {
        return choice == decltype(choice)() ? "" : words.at(static_cast<std::size_t>(choice));
    };
    std::vector<std::string_view> flags{word(accessWords, buffer.memory.access),
                                        word(hostPointerWords, buffer.memory.hostPointer)};
    std::erase(flags, "");
    Table table(TomlValue::Kind::Section);
    table.add("type", plain(buffer.type ? buffer.type->name() : ""))
        .add("image", plain(buffer.image ? buffer.image->name() : ""))
        .add("shape", list(buffer.shape));
    if (buffer.fill != ContentsSpec())
        table.set("fill", fillValue(buffer.fill));
    return table.add("flags", list(flags))
        .add("transfer", plain(word(transferWords, buffer.memory.transfer)))
        .value();
}

void addLaunch(Table& table, const LaunchStep& launch, bool needsKernel = true) {
    const auto structValue = [](const std::vector<MemberSpec>& members) {
        Table fields;
        for (const MemberSpec& member : members)
            fields.set(member.name, oneOrList(member.numbers));
        return fields.value();
    };
    Table arguments;
    for (const ArgumentSpec& argument : launch.arguments) {
        arguments.set(
            argument.name,
            std::visit(Overloaded{[](const Expressions& numbers) { return oneOrList(numbers); },
                                  [](const LocalCount& local) {
                                      return Table().set("local", plain(local.elements)).value();
                                  },
                                  structValue},
                       argument.value));
    }
    (needsKernel ? table.set("kernel", plain(launch.kernel))
                 : table.add("kernel", plain(launch.kernel)))
        .add("global", list(launch.global))
        .add("local", list(launch.local))
        .add("offset", list(launch.offset))
        .add("args", arguments.value());
}

TomlValue stepsValue(const std::vector<Step>& steps) {
    Table all(TomlValue::Kind::Sections);
    for (const Step& step : steps) {
        Table table(TomlValue::Kind::Section);
        const auto addRepeat = [&](const RepeatStep& repeat) {
            table.set("repeat", plain(repeat.count)).add("index", plain(repeat.index));
            if (!repeat.until.empty())
                table.set("until", Table()
                                       .set("buffer", plain(repeat.until))
                                       .set("equals", plain(repeat.equals))
                                       .value());
            table.add("steps", stepsValue(repeat.steps));
        };
        std::visit(
            Overloaded{
                [&](const LaunchStep& launch) { addLaunch(table, launch); },
                [&](const CopyStep& copy) {
                    table.set("copy", plain(copy.from)).set("to", plain(copy.to));
                },
                [&](const FillStep& fill) {
                    table.set("fill", plain(fill.buffer)).add("value", oneOrList(fill.value));
                },
                [&](const SwapStep& swap) {
                    table.set("swap", list(std::array{swap.one, swap.other}));
                },
                [&](const WriteStep& write) { table.set("write", plain(write.buffer)); },
                [&](const ReadStep& read) { table.set("read", plain(read.buffer)); }, addRepeat},
            step.action);
        all.set("", table.add("queue", plain(step.queue))
                        .add("name", plain(step.name))
                        .add("after", list(step.after))
                        .value());
    }
    return all.value();
}

TomlValue expectationValue(const ExpectSpec& expect) {
    Table table(TomlValue::Kind::Section);
    table.set("buffer", plain(expect.buffer));
    std::visit(Overloaded{[&](const ContentsSpec& contents) { addContents(table, contents); },
                          [&](const LaunchStep& launch) { addLaunch(table, launch); },
                          [&](const SumSpec& sum) {
                              table.set("sum", sum.over.text.empty()
                                                   ? plain(Expression{sum.term})
                                                   : Table()
                                                         .set("expr", plain(sum.term))
                                                         .set("over", plain(sum.over))
                                                         .value());
                          }},
               expect.source);
    return table.add("rtol", plain(expect.rtol))
        .add("atol", plain(expect.atol))
        .add("ulp", plain(expect.ulp))
        .value();
}

TomlValue parametersValue(const std::vector<Parameter>& all, Table parameters) {
    for (const auto& [name, value, sweep, define] : all)
        parameters.set(name, sweep.empty() && !define ? plain(value)
                                                      : Table()
                                                            .set("value", plain(value))
                                                            .add("sweep", list(sweep))
                                                            .add("define", flag(define))
                                                            .value());
    return parameters.value();
}

TomlValue variantValue(const Variant& variant) {
    Table table(TomlValue::Kind::Section);
    table.add("sources", list(variant.sources))
        .add("options", plain(variant.options))
        .add("params", parametersValue(variant.parameters, Table()));
    addLaunch(table, variant.launch, false);
    return table.value();
}

TomlValue projectValue(const Project& project) {
    Table variants(TomlValue::Kind::Section);
    for (const Variant& variant : project.variants)
        variants.set(variant.name, variantValue(variant));
    Table buffers(TomlValue::Kind::Section);
    for (const BufferSpec& buffer : project.buffers)
        buffers.set(buffer.name, bufferValue(buffer));
    Table queues(TomlValue::Kind::Section);
    for (const QueueSpec& queue : project.queues)
        queues.set(queue.name, Table(TomlValue::Kind::Section)
                                   .add("out_of_order", flag(queue.outOfOrder))
                                   .add("device", plain(queue.device))
                                   .value());
    Table expectations(TomlValue::Kind::Sections);
    for (const ExpectSpec& expect : project.expectations)
        expectations.set("", expectationValue(expect));
    return Table(TomlValue::Kind::Section)
        .set("format", {TomlValue::Kind::Plain, std::to_string(projectFormat)})
        .set("sources", list(project.sources))
        .add("include_dirs", list(project.includeFolders))
        .add("options", plain(project.options))
        .add("binary", plain(project.binary))
        .setIf(!project.guesses, "guess", {TomlValue::Kind::Plain, "false"})
        .setIf(project.widths.mint != Width::Widest, "mint_bits", bitsOf(project.widths.mint))
        .setIf(project.widths.real != Width::Widest, "real_bits", bitsOf(project.widths.real))
        .add("constraints", list(project.constraints))
        .add("params", parametersValue(project.parameters, Table(TomlValue::Kind::Section)))
        .add("buffers", buffers.value())
        .add("queues", queues.value())
        .add("steps", stepsValue(project.steps))
        .add("expect", expectations.value())
        .add("variants", variants.value())
        .value();
}

/// Tables are equal whatever the order of their keys.
TomlValue sorted(TomlValue value) {
    for (TomlValue& member : value.members)
        member = sorted(std::move(member));
    std::ranges::stable_sort(value.members, {}, &TomlValue::name);
    return value;
}

} // namespace

std::string writeProject(const Project& project, const Remarks& remarks) {
    return sectionText(projectValue(project), {}, [&](const FieldPath& path) {
        const auto found = std::ranges::find(remarks, path, &Remarks::value_type::first);
        return found != remarks.end() ? found->second : "";
    });
}

Result<std::string> rewriteProject(std::string text, const Project& project) {
    const TomlValue wanted = projectValue(project);
    if (const auto before = readProject(text)) {
        text = editToml(std::move(text), projectValue(*before), wanted);
        if (const auto after = readProject(text);
            after && sorted(projectValue(*after)) == sorted(wanted))
            return text;
    }
    return failure("this change does not fit the way the project file is written. Make it in the "
                   "file itself.");
}

} // namespace kiln
