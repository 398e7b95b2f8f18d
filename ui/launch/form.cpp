#include "launch/formbuilder.h"

#include "data/text.h"

namespace kiln {
namespace {

using Kind = FormRow::Kind;

/// Each row is a widget, and thousands of those would hold up the window.
std::vector<FormRow> shortened(std::vector<FormRow> all) {
    constexpr std::size_t mostInSection = 150;
    std::vector<FormRow> kept;
    std::size_t section = 0;
    bool isCut = false;
    for (FormRow& row : all) {
        if (row.kind == Kind::Section) {
            section = kept.size();
            isCut = false;
        } else if (!isCut && kept.size() - section > mostInSection &&
                   (row.kind == Kind::Heading || kept.size() - section > 2 * mostInSection)) {
            isCut = true;
            kept.push_back({.kind = Kind::Heading,
                            .path = {kept[section].label.toStdString()},
                            .label = QObject::tr("And more"),
                            .note = QObject::tr("View > Set-up as Text has them all.")});
        }
        if (!isCut)
            kept.push_back(std::move(row));
    }
    return kept;
}

void addParameters(FormBuilder& form) {
    const auto list = FormBuilder::root() / &Project::parameters;
    form.add(Kind::Section, {"params"}, QObject::tr("Parameters")).actions = {
        {QObject::tr("Add Parameter"), [](Project& project) {
             project.parameters.push_back({unusedName(project, "P"), {"1"}});
         }}};
    for (std::size_t index = 0; index < form.project().parameters.size(); ++index) {
        const auto parameter = itemOf(list, index);
        const std::string name = form.read(parameter).name;
        const FieldPath path{"params", name};
        FormRow& row = form.text(path, qs(name), parameter / &Parameter::value);
        row.actions = {removal(list, index)};
        if (form.read(parameter).define)
            row.hint = (row.hint + "  -D").trimmed();
        if (!form.offerMore(QString("parameter %1").arg(index)))
            continue;
        form.indent(1);
        form.name(path / "name", name);
        form.text(path / "sweep", QObject::tr("Sweep"), parameter / &Parameter::sweep,
                  QObject::tr("other values worth trying"));
        form.check(path / "define", QObject::tr("Define it as a macro too"),
                   parameter / &Parameter::define);
        form.indent(-1);
    }
    if (!form.project().constraints.empty() ||
        std::ranges::any_of(form.project().parameters,
                            [](const Parameter& each) { return !each.sweep.empty(); }))
        form.text({"constraints"}, QObject::tr("Only if"),
                  FormBuilder::root() / &Project::constraints,
                  QObject::tr("conditions on swept values"));
}

void addProgram(FormBuilder& form) {
    const auto project = FormBuilder::root();
    form.add(Kind::Section, {"program"}, QObject::tr("Program"));
    form.text({"options"}, QObject::tr("Options"), project / &Project::options,
              QObject::tr("none, or such as -DTILE=16"));
    form.text({"include_dirs"}, QObject::tr("Includes"), project / &Project::includeFolders,
              QObject::tr("folders to search"));
    form.text({"sources"}, QObject::tr("Sources"), project / &Project::sources).kind = Kind::Name;
    form.text({"binary"}, QObject::tr("Binary"), project / &Project::binary,
              QObject::tr("none: build from source"))
        .kind = Kind::File;
    const auto addWidth = [&](const char* macro, const char* key, Width OpenClLinkWidths::* width) {
        if (const Macro* supplied = findNamed(form.setup().analysis.macros, macro);
            supplied != nullptr && supplied->origin == FieldPath{key})
            form.choice({key}, macro,
                        {QObject::tr("the widest there is"), QObject::tr("32 bits"),
                         QObject::tr("64 bits")},
                        static_cast<qsizetype>(form.project().widths.*width),
                        [width](Project& edited, qsizetype index) {
                            edited.widths.*width = static_cast<Width>(index);
                        })
                .tip = QObject::tr("Kiln defines this type, as Mathematica's OpenCLLink does");
    };
    addWidth("mint", "mint_bits", &OpenClLinkWidths::mint);
    addWidth("Real_t", "real_bits", &OpenClLinkWidths::real);
}

} // namespace

FormRow* rowFor(std::vector<FormRow>& rows, const FieldPath& field) {
    FormRow* best = nullptr;
    for (FormRow& row : rows) {
        if (row.path == field && row.kind != Kind::Choice)
            return &row;
        if (isWithin(field, row.path) && (best == nullptr || row.path.size() > best->path.size()))
            best = &row;
    }
    const auto inner =
        std::ranges::find_if(rows, [&](const FormRow& row) { return isWithin(row.path, field); });
    return inner != rows.end() ? &*inner : best;
}

std::vector<FormRow> buildForm(const Project& project, const Setup& setup,
                               const Diagnostics& problems, const std::set<QString>& unfolded) {
    FormBuilder form(project, setup, unfolded);
    addParameters(form);
    addSteps(form);
    addBuffers(form);
    addExpectations(form);
    addQueues(form);
    addProgram(form);

    std::vector<FormRow> rows = shortened(std::move(form.rows()));
    for (const auto& [field, reason] : setup.guesses) {
        FormRow* row = rowFor(rows, field);
        // An argument that only names a guessed parameter or buffer has its reason there.
        const bool names =
            row != nullptr && field.size() > 3 &&
            unusedName(project, row->value.toStdString()) != row->value.toStdString() &&
            field[field.size() - 2] == FieldKey("args");
        if (row != nullptr && !names) {
            row->guessed = true;
            row->note = sentence("Guessed: " + reason);
        }
    }
    for (const Diagnostic& problem : problems) {
        if (FormRow* row = problem.field.empty() ? nullptr : rowFor(rows, problem.field);
            row != nullptr && !row->problem) {
            row->problem = problem.severity;
            row->note = sentence(problem.message);
        }
    }
    return rows;
}

} // namespace kiln
