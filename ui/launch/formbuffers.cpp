#include "launch/formbuilder.h"

#include "data/text.h"

namespace kiln {
namespace {

using Kind = FormRow::Kind;

/// A fresh fill of each kind, in the order of the variant.
FillSpec freshFill(qsizetype kind) {
    const std::array<FillSpec, 6> fills{DefaultFill{}, ConstantFill{{{"0"}}},
                                        ValuesFill{},  RandomFill{{{"0"}, {"1"}}},
                                        CodeFill{"i"}, FileFill{}};
    return fills.at(kind);
}

QStringList fillNames(const QString& byDefault) {
    return {byDefault,
            QObject::tr("a constant"),
            QObject::tr("a list of values"),
            QObject::tr("random numbers"),
            QObject::tr("an expression"),
            QObject::tr("a file")};
}

/// The rows that say more about a fill of a known kind.
void addFillDetails(FormBuilder& form, const Lens<FillSpec>& fill, const FieldPath& path,
                    bool unfolded, const std::string& buffer = {}) {
    const auto random = [&](const RandomFill& given) {
        form.text(path / "random", QObject::tr("Range"),
                  caseOf<RandomFill>(fill) / &RandomFill::range, "0, 1")
            .tip = QObject::tr("From the first number up to, but not including, the second");
        if (unfolded || !given.seed.text.empty())
            form.text(path / "seed", QObject::tr("Seed"),
                      caseOf<RandomFill>(fill) / &RandomFill::seed,
                      QObject::tr("from the buffer's name"));
    };
    const auto file = [&](const FileFill&) {
        FormRow& row =
            form.text(path / "file", QObject::tr("File"), caseOf<FileFill>(fill) / &FileFill::path,
                      ".npy, .csv, .bin, .png, .jpg");
        row.kind = Kind::File;
        row.buffer = buffer;
    };
    std::visit(
        Overloaded{
            [](const DefaultFill&) {}, random, file,
            [&](const ConstantFill&) {
                form.text(path / "value", QObject::tr("Value"),
                          caseOf<ConstantFill>(fill) / &ConstantFill::numbers);
            },
            [&](const ValuesFill&) {
                form.text(path / "values", QObject::tr("Values"),
                          caseOf<ValuesFill>(fill) / &ValuesFill::numbers, "1, 2, 3");
            },
            [&](const CodeFill&) {
                form.text(path / "expr", QObject::tr("Element i"),
                          caseOf<CodeFill>(fill) / &CodeFill::code, "a[i] + b[i]")
                    .tip = QObject::tr(
                    "OpenCL C over the index i, the parameters and the buffers' starting contents");
            }},
        FillSpec(form.read(fill)));
}

/// A row per field of a struct, with its place and the padding after it.
void addFields(FormBuilder& form, const Lens<ContentsSpec>& contents, const DataType& type,
               const FieldPath& path, const QString& byDefault) {
    constexpr std::size_t mostFields = 64;
    const auto fields = contents / &ContentsSpec::fields;
    form.indent(1);
    for (std::size_t index = 0; index < std::min(type.fields.size(), mostFields); ++index) {
        const Field& field = type.fields[index];
        const auto& given = form.read(fields);
        const auto own = std::ranges::find_if(
            given, [&](const FieldFill& each) { return field.belongsTo(each.name); });
        const bool has = own != given.end();
        const std::string name = has ? own->name : field.name;
        if (index > 0 && type.fields[index - 1].belongsTo(name))
            continue;
        FormRow& row = form.choice(path / "fields" / name, qs(name), fillNames(byDefault),
                                   has ? static_cast<qsizetype>(own->fill.index()) : 0,
                                   [=](Project& project, qsizetype kind) {
                                       std::erase_if(fields(project), [&](const FieldFill& each) {
                                           return each.name == name;
                                       });
                                       if (kind != 0)
                                           fields(project).push_back({name, freshFill(kind)});
                                   });
        row.note = QObject::tr("%1 at byte %2").arg(qs(field.type.name())).arg(field.offset);
        if (type.paddingAfter(index) > 0)
            row.note += QObject::tr(", then %1 of padding")
                            .arg(qs(counted(type.paddingAfter(index), "byte")));
        if (has)
            addFillDetails(form, itemOf(fields, own - given.begin()) / &FieldFill::fill,
                           path / "fields" / name, false);
    }
    form.indent(-1);
}

template <class Enum>
void addOption(FormBuilder& form, const FieldPath& path, const QString& label,
               const QStringList& choices, const Lens<Enum>& lens) {
    form.choice(
        path, label, choices, static_cast<qsizetype>(form.read(lens)),
        [lens](Project& project, qsizetype index) { lens(project) = static_cast<Enum>(index); });
}

/// A choice among values that have names, after one that leaves the matter to the kernel.
template <class Value>
void addInherited(FormBuilder& form, const FieldPath& path, const QString& label,
                  const std::vector<Value>& values, const Lens<std::optional<Value>>& lens) {
    QStringList names{QObject::tr("as the kernel has it")};
    for (const Value& value : values)
        names.append(qs(value.name()));
    const std::optional<Value>& present = form.read(lens);
    form.choice(path, label, names, present ? names.indexOf(qs(present->name())) : 0,
                [=](Project& project, qsizetype index) {
                    lens(project) = index == 0 ? std::nullopt : std::optional(values.at(index - 1));
                });
}

void addBuffer(FormBuilder& form, const Lens<std::vector<BufferSpec>>& list, std::size_t index) {
    const auto lens = itemOf(list, index);
    const BufferSpec spec = form.read(lens);
    const Buffer* planned = findNamed(form.setup().plan.buffers, spec.name);
    const FieldPath path{"buffers", spec.name};
    const std::size_t first = form.rows().size();

    FormRow& heading = form.add(Kind::Heading, path, qs(spec.name));
    heading.actions = {removal(list, index)};
    if (planned != nullptr && planned->elements() > 0)
        heading.hint = qs((planned->image ? planned->type.name + " image" : planned->type.name) +
                          " · " + formatBytes(planned->bytes()));
    const bool unfolded = form.offerMore(QString("buffer %1").arg(index));
    if (unfolded)
        form.name(path / "name", spec.name);
    if (spec.image || (planned != nullptr && planned->image))
        addInherited(form, path / "image", QObject::tr("Format"), allImageFormats(),
                     lens / &BufferSpec::image);
    if (spec.type || (unfolded && !spec.image))
        addInherited(form, path / "type", QObject::tr("Type"), allElementTypes(),
                     lens / &BufferSpec::type);
    form.text(path / "shape", QObject::tr("Shape"), lens / &BufferSpec::shape,
              QObject::tr("from its values or file"))
        .tip = QObject::tr("Elements in each dimension, rows first");

    const auto contents = lens / &BufferSpec::fill;
    const auto whole = contents / &ContentsSpec::whole;
    const bool poisoned = planned != nullptr && planned->written && !planned->read;
    form.choice(path / "fill", QObject::tr("Starts as"),
                fillNames(poisoned ? QObject::tr("unwritten") : QObject::tr("zeros")),
                static_cast<qsizetype>(spec.fill.whole.index()),
                [whole](Project& project, qsizetype kind) { whole(project) = freshFill(kind); });
    addFillDetails(form, whole, path / "fill", unfolded, spec.name);
    if (planned != nullptr && planned->type.isStruct() && (unfolded || !spec.fill.fields.empty()))
        addFields(form, contents, planned->type, path / "fill", QObject::tr("like the rest"));

    const auto memory = lens / &BufferSpec::memory;
    if (unfolded || spec.memory.access != KernelAccess::ReadWrite)
        addOption(
            form, path / "flags", QObject::tr("Kernels may"),
            {QObject::tr("read and write"), QObject::tr("only read"), QObject::tr("only write")},
            memory / &MemoryOptions::access);
    if (unfolded || spec.memory.hostPointer != HostPointer::None)
        addOption(form, path / "flags" / "host", QObject::tr("Memory"),
                  {QObject::tr("the device's"), "CL_MEM_ALLOC_HOST_PTR", "CL_MEM_USE_HOST_PTR"},
                  memory / &MemoryOptions::hostPointer);
    if (unfolded || spec.memory.transfer != Transfer::Copy)
        addOption(form, path / "transfer", QObject::tr("Transfer"),
                  {QObject::tr("by copy"), QObject::tr("by mapping")},
                  memory / &MemoryOptions::transfer);
    for (FormRow& row : std::span(form.rows()).subspan(first))
        row.buffer = row.kind == Kind::File ? row.buffer : spec.name;
}

void addExpectation(FormBuilder& form, const Lens<std::vector<ExpectSpec>>& list,
                    std::size_t index) {
    using Source = decltype(ExpectSpec::source);
    const auto lens = itemOf(list, index);
    const auto source = lens / &ExpectSpec::source;
    const ExpectSpec spec = form.read(lens);
    const FieldPath path{"expect", index};
    form.add(Kind::Heading, path, qs(spec.buffer)).actions = {removal(list, index)};
    const bool unfolded = form.offerMore(QString("expectation %1").arg(index));
    const Buffer* planned = findNamed(form.setup().plan.buffers, spec.buffer);
    if (unfolded || planned == nullptr)
        form.pickBuffer(path / "buffer", QObject::tr("Buffer"), lens / &ExpectSpec::buffer);

    const auto& kernels = form.setup().analysis.kernels;
    const bool structs = planned != nullptr && planned->type.isStruct();
    const std::vector<Source> fresh{ContentsSpec{CodeFill{"0"}},
                                    ContentsSpec{ConstantFill{{{"0"}}}},
                                    ContentsSpec{ValuesFill{}},
                                    ContentsSpec{FileFill{}},
                                    LaunchStep{kernels.empty() ? "" : kernels.back().name},
                                    SumSpec{"0"},
                                    ContentsSpec{}};
    QStringList names{QObject::tr("an expression"),      QObject::tr("a constant"),
                      QObject::tr("a list of values"),   QObject::tr("a file"),
                      QObject::tr("a reference kernel"), QObject::tr("a sum")};
    if (structs)
        names.append(QObject::tr("field by field"));
    const auto kindOf = [](const Source& each) {
        const auto* contents = std::get_if<ContentsSpec>(&each);
        return std::pair(each.index(), contents != nullptr ? contents->whole.index() : 0);
    };
    form.choice(path / "source", QObject::tr("Matches"), names,
                std::ranges::find(fresh, kindOf(spec.source), kindOf) - fresh.begin(),
                [=](Project& project, qsizetype kind) { source(project) = fresh.at(kind); });

    if (const auto* contents = std::get_if<ContentsSpec>(&spec.source)) {
        addFillDetails(form, caseOf<ContentsSpec>(source) / &ContentsSpec::whole, path, false);
        if (structs &&
            (std::holds_alternative<DefaultFill>(contents->whole) || !contents->fields.empty()))
            addFields(form, caseOf<ContentsSpec>(source), planned->type, path,
                      QObject::tr("anything"));
    } else if (std::holds_alternative<LaunchStep>(spec.source)) {
        addLaunch(form, caseOf<LaunchStep>(source), path, true, unfolded);
    } else {
        form.text(path / "sum", QObject::tr("Sum of"), caseOf<SumSpec>(source) / &SumSpec::term)
            .tip = QObject::tr("The total, or a term such as a[i] * b[i]");
        form.text(path / "sum" / "over", QObject::tr("for i below"),
                  caseOf<SumSpec>(source) / &SumSpec::over,
                  QObject::tr("nothing: it is the total"));
    }
    const bool named = !spec.rtol.text.empty() || !spec.atol.text.empty() || !spec.ulp.text.empty();
    for (const auto& [key, member] :
         {std::pair("rtol", &ExpectSpec::rtol), std::pair("atol", &ExpectSpec::atol),
          std::pair("ulp", &ExpectSpec::ulp)}) {
        if (unfolded || named)
            form.text(path / key, key, lens / member,
                      named ? "0" : QObject::tr("the type's default"));
    }
}

} // namespace

void addBuffers(FormBuilder& form) {
    const auto list = FormBuilder::root() / &Project::buffers;
    form.add(Kind::Section, {"buffers"}, QObject::tr("Buffers")).actions = {
        {QObject::tr("Add Buffer"), [](Project& project) {
             project.buffers.push_back({.name = unusedName(project, "buffer"),
                                        .shape = project.buffers.empty()
                                                     ? Expressions{{"1024"}}
                                                     : project.buffers.back().shape});
         }}};
    for (std::size_t index = 0; index < form.project().buffers.size(); ++index)
        addBuffer(form, list, index);
}

void addExpectations(FormBuilder& form) {
    const auto list = FormBuilder::root() / &Project::expectations;
    FormRow& section = form.add(Kind::Section, {"expect"}, QObject::tr("Expected"));
    section.hint = form.project().expectations.empty() ? QObject::tr("nothing yet") : QString();
    for (const BufferSpec& buffer : form.project().buffers) {
        section.actions.push_back({QObject::tr("Say What %1 Should Hold").arg(qs(buffer.name)),
                                   [name = buffer.name](Project& project) {
                                       project.expectations.push_back(
                                           {name, ContentsSpec{CodeFill{"0"}}});
                                   }});
    }
    for (std::size_t index = 0; index < form.project().expectations.size(); ++index)
        addExpectation(form, list, index);
}

} // namespace kiln
