#include "launch/formbuilder.h"

#include "data/text.h"

namespace kiln {

using Kind = FormRow::Kind;

FormRow& FormBuilder::add(Kind kind, FieldPath path, const QString& label) {
    return m_rows.emplace_back(
        FormRow{.kind = kind, .path = std::move(path), .label = label, .depth = m_depth});
}

FormRow& FormBuilder::text(FieldPath path, const QString& label, const Lens<std::string>& lens,
                           const QString& placeholder) {
    FormRow& row = add(Kind::Text, std::move(path), label);
    row.value = qs(read(lens));
    row.placeholder = placeholder;
    row.write = [lens](Project& project, const QString& text) {
        lens(project) = text.trimmed().toStdString();
    };
    return row;
}

FormRow& FormBuilder::text(FieldPath path, const QString& label, const Lens<Expression>& lens,
                           const QString& placeholder) {
    FormRow& row = text(std::move(path), label, lens / &Expression::text, placeholder);
    row.hint = valuesOf({read(lens)});
    return row;
}

FormRow& FormBuilder::text(FieldPath path, const QString& label, const Lens<Expressions>& lens,
                           const QString& placeholder) {
    FormRow& row = add(Kind::Text, std::move(path), label);
    row.value = qs(joinExpressions(read(lens)));
    row.placeholder = placeholder;
    row.hint = valuesOf(read(lens));
    row.write = [lens](Project& project, const QString& text) {
        lens(project) = splitExpressions(text.toStdString());
    };
    return row;
}

FormRow& FormBuilder::text(FieldPath path, const QString& label,
                           const Lens<std::vector<std::string>>& lens, const QString& placeholder) {
    FormRow& row = add(Kind::Text, std::move(path), label);
    for (const std::string& item : read(lens))
        row.value += (row.value.isEmpty() ? "" : ", ") + qs(item);
    row.placeholder = placeholder;
    row.write = [lens](Project& project, const QString& text) {
        lens(project).clear();
        for (const QString& item : text.split(',')) {
            if (!item.trimmed().isEmpty())
                lens(project).push_back(item.trimmed().toStdString());
        }
    };
    return row;
}

FormRow& FormBuilder::check(FieldPath path, const QString& label, const Lens<bool>& lens) {
    FormRow& row = add(Kind::Check, std::move(path), label);
    row.value = read(lens) ? "1" : "";
    row.write = [lens](Project& project, const QString& text) { lens(project) = !text.isEmpty(); };
    return row;
}

FormRow& FormBuilder::choice(FieldPath path, const QString& label, const QStringList& choices,
                             qsizetype current,
                             const std::function<void(Project&, qsizetype)>& choose) {
    FormRow& row = add(Kind::Choice, std::move(path), label);
    row.choices = choices;
    row.value = choices.value(current);
    row.write = [=](Project& project, const QString& text) {
        if (choices.indexOf(text) != current)
            choose(project, choices.indexOf(text));
    };
    return row;
}

FormRow& FormBuilder::pick(FieldPath path, const QString& label, const Lens<std::string>& lens,
                           const std::vector<std::string>& names, const QString& none) {
    std::vector<std::string> values = names;
    if (!none.isEmpty())
        values.insert(values.begin(), "");
    if (std::ranges::count(values, read(lens)) == 0)
        values.push_back(read(lens));
    QStringList choices;
    for (const std::string& value : values)
        choices.append(value.empty() ? none : qs(value));
    return choice(std::move(path), label, choices,
                  std::ranges::find(values, read(lens)) - values.begin(),
                  [=](Project& project, qsizetype index) { lens(project) = values.at(index); });
}

FormRow& FormBuilder::pickBuffer(FieldPath path, const QString& label,
                                 const Lens<std::string>& lens) {
    return pick(std::move(path), label, lens, namesOf(m_project.buffers));
}

FormRow& FormBuilder::name(FieldPath path, const std::string& present) {
    FormRow& row = add(Kind::Name, std::move(path), QObject::tr("Name"));
    row.value = qs(present);
    row.tip = QObject::tr("Letters, digits and _, and not the name of another parameter or buffer. "
                          "Every use is renamed.");
    row.write = [present](Project& project, const QString& text) {
        if (const std::string wanted = text.trimmed().toStdString();
            isIdentifier(wanted) && unusedName(project, wanted) == wanted)
            rename(project, present, wanted);
    };
    return row;
}

bool FormBuilder::offerMore(const QString& card) {
    m_rows.back().more = card;
    return m_unfolded.contains(card);
}

/// Empty where the expressions are plain numbers, or do not all have a value.
QString FormBuilder::valuesOf(const Expressions& expressions) const {
    constexpr std::size_t mostShown = 4;
    const auto lookUp = [this](const std::string& name) -> Result<Number> {
        const auto found = m_setup.parameters.find(name);
        return found != m_setup.parameters.end() ? Result<Number>(found->second) : failure("");
    };
    if (expressions.size() > mostShown ||
        std::ranges::all_of(
            expressions, [](const Expression& each) { return parseNumber(each.text).has_value(); }))
        return {};
    QStringList values;
    for (const Expression& expression : expressions) {
        const auto value = evaluate(expression, Arithmetic::C, lookUp);
        // Whether `1 / N` is 0 depends on what it is for, so it is better left unsaid.
        if (!value || (toDouble(*value) == 0 && expression.text.find('/') != std::string::npos))
            return {};
        values.append(std::holds_alternative<Integer>(*value)
                          ? qs(toText(*value))
                          : QString::number(toDouble(*value), 'g', 5));
    }
    return "= " + values.join(", ");
}

} // namespace kiln
