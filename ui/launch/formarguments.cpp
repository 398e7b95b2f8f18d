#include "launch/formbuilder.h"

#include "data/text.h"

namespace kiln {
namespace {

using Kind = FormRow::Kind;

/// The item with this name, which is added if the list lacks it.
template <class Item>
Lens<Item> namedIn(const Lens<std::vector<Item>>& list, const std::string& name) {
    return [list, name](Project& project) -> Item& {
        Item* found = findNamed(list(project), name);
        return found != nullptr ? *found : list(project).emplace_back(Item{name});
    };
}

/// An argument's value as this case, to which it is turned if it is another.
template <class Case>
Lens<Case> valueAs(const Lens<ArgumentSpec>& argument) {
    return [argument](Project& project) -> Case& {
        auto& value = argument(project).value;
        return std::holds_alternative<Case>(value) ? std::get<Case>(value) : value.emplace<Case>();
    };
}

Lens<std::string> wordOf(const Lens<ArgumentSpec>& argument) {
    return [numbers = valueAs<Expressions>(argument)](Project& project) -> std::string& {
        numbers(project).resize(1);
        return numbers(project).front().text;
    };
}

void addStruct(FormBuilder& form, const Lens<ArgumentSpec>& argument, const KernelArgument& wanted,
               const DataType& type, const FieldPath& path) {
    form.add(Kind::Heading, path, qs(wanted.name)).hint =
        qs(type.name + " · " + counted(type.size, "byte"));
    form.indent(1);
    const auto members = valueAs<std::vector<MemberSpec>>(argument);
    // A member that the file gives as a whole, such as an array, stays one row.
    std::vector<std::string> done;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Field& field = type.fields[index];
        const auto& given = form.read(members);
        const auto whole = std::ranges::find_if(
            given, [&](const MemberSpec& member) { return field.belongsTo(member.name); });
        const std::string name = whole != given.end() ? whole->name : field.name;
        if (std::ranges::count(done, name) == 0) {
            done.push_back(name);
            FormRow& row = form.text(path / name, qs(name),
                                     namedIn(members, name) / &MemberSpec::numbers, "0");
            row.hint = QObject::tr("%1  %2 at byte %3")
                           .arg(row.hint, qs(field.type.name()))
                           .arg(field.offset)
                           .trimmed();
        }
        if (type.paddingAfter(index) > 0)
            form.rows().back().note = QObject::tr("then %1 of padding")
                                          .arg(qs(counted(type.paddingAfter(index), "byte")));
    }
    form.indent(-1);
}

void addSampler(FormBuilder& form, const Lens<ArgumentSpec>& argument, const QString& label,
                const FieldPath& path) {
    const Sampler sampler = parseSampler(joinExpressions(form.read(valueAs<Expressions>(argument))))
                                .value_or(Sampler());
    const auto change = [=](auto Sampler::* member) {
        return [=](Project& project, qsizetype index) {
            Sampler changed = sampler;
            changed.*member = static_cast<std::remove_cvref_t<decltype(sampler.*member)>>(index);
            wordOf(argument)(project) = changed.name();
        };
    };
    QStringList modes;
    for (const std::string_view mode : addressingNames)
        modes.append(qs(mode).replace('_', ' '));
    form.choice(path, label, modes, static_cast<qsizetype>(sampler.addressing),
                change(&Sampler::addressing))
        .tip = QObject::tr("What a read outside the image gives");
    form.indent(1);
    form.choice(path / "filter", QObject::tr("Filter"), {"nearest", "linear"},
                sampler.linear ? 1 : 0, change(&Sampler::linear));
    form.choice(path / "coordinates", QObject::tr("Coordinates"),
                {QObject::tr("in pixels"), QObject::tr("normalized")}, sampler.normalized ? 1 : 0,
                change(&Sampler::normalized));
    form.indent(-1);
}

void addArgument(FormBuilder& form, const Lens<ArgumentSpec>& argument,
                 const KernelArgument& wanted, const FieldPath& path) {
    const QString label = qs(wanted.name);
    const std::size_t first = form.rows().size();
    const bool flatList = std::holds_alternative<Expressions>(form.read(argument).value) &&
                          !std::get<Expressions>(form.read(argument).value).empty();
    if (wanted.takesBuffer()) {
        std::vector<std::string> names = namesOf(form.project().buffers);
        if (wanted.kind == ArgumentKind::Buffer)
            names.emplace_back("null");
        form.pick(path, label, wordOf(argument), names);
    } else if (wanted.kind == ArgumentKind::Local) {
        FormRow& row = form.text(path, label, valueAs<LocalCount>(argument) / &LocalCount::elements,
                                 QObject::tr("elements"));
        row.hint =
            (row.hint + "  local " + qs(wanted.type ? wanted.type->name : "bytes")).trimmed();
    } else if (wanted.kind == ArgumentKind::Sampler) {
        addSampler(form, argument, label, path);
    } else if (wanted.type && wanted.type->isStruct() && !flatList) {
        addStruct(form, argument, wanted, *wanted.type, path);
    } else if (!wanted.enumerators.empty() && wanted.type && wanted.type->plain()) {
        form.pick(path, label, wordOf(argument), namesOf(wanted.enumerators));
    } else {
        FormRow& row = form.text(path, label, valueAs<Expressions>(argument));
        row.hint = (row.hint + "  " + qs(wanted.typeName)).trimmed();
    }
    form.rows()[first].tip = qs(wanted.declaration() + " " + wanted.name);
}

/// A reference kernel's argument is given only where it differs from the step's.
void addOverride(FormBuilder& form, const Lens<std::vector<ArgumentSpec>>& arguments,
                 const KernelArgument& wanted, const FieldPath& path) {
    const auto argument = namedIn(arguments, wanted.name);
    if (wanted.kind == ArgumentKind::Local)
        form.text(path, qs(wanted.name), valueAs<LocalCount>(argument) / &LocalCount::elements,
                  QObject::tr("as in the step"));
    else
        form.text(path, qs(wanted.name), valueAs<Expressions>(argument),
                  QObject::tr("as in the step"));
    form.rows().back().write = [arguments, name = wanted.name, write = form.rows().back().write](
                                   Project& project, const QString& text) {
        if (text.trimmed().isEmpty())
            std::erase_if(arguments(project),
                          [&](const ArgumentSpec& each) { return each.name == name; });
        else
            write(project, text);
    };
}

} // namespace

void addLaunch(FormBuilder& form, const Lens<LaunchStep>& launch, const FieldPath& path,
               bool reference, bool unfolded) {
    const auto& kernels = form.setup().analysis.kernels;
    const LaunchStep step = form.read(launch);
    if (reference || kernels.size() > 1 || findNamed(kernels, step.kernel) == nullptr)
        form.pick(path / "kernel", QObject::tr("Kernel"), launch / &LaunchStep::kernel,
                  namesOf(kernels));
    const QString inherited = QObject::tr("as in the step");
    form.text(path / "global", QObject::tr("Global size"), launch / &LaunchStep::global,
              reference ? inherited : QString())
        .tip = QObject::tr(
        "Work-items in each of up to three dimensions, dimension 0 first, with commas between");
    if (!reference || unfolded || !step.local.empty()) {
        form.text(path / "local", QObject::tr("Local size"), launch / &LaunchStep::local,
                  QObject::tr("the driver's choice"))
            .tip = QObject::tr(
            "Work-items per group in each dimension. Each must divide the global size.");
    }
    const std::vector<const Launch*> planned = form.setup().plan.steps();
    if (const auto own = std::ranges::find(planned, path, &Launch::origin); own != planned.end())
        form.rows().back().note = qs(describe((*own)->shape));
    if (unfolded || !step.offset.empty())
        form.text(path / "offset", QObject::tr("Offset"), launch / &LaunchStep::offset,
                  QObject::tr("ids start at 0"));

    const Kernel* kernel = findNamed(kernels, step.kernel);
    const auto arguments = launch / &LaunchStep::arguments;
    for (const KernelArgument& wanted :
         kernel != nullptr ? std::span(kernel->arguments) : std::span<const KernelArgument>()) {
        if (!reference)
            addArgument(form, namedIn(arguments, wanted.name), wanted, path / "args" / wanted.name);
        else if (unfolded || findNamed(step.arguments, wanted.name) != nullptr)
            addOverride(form, arguments, wanted, path / "args" / wanted.name);
    }
}

} // namespace kiln
