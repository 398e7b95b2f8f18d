#pragma once

#include "common/widgets.h"
#include "launch/form.h"

// The parts of `buildForm`, for its sources only.
namespace kiln {

/// Finds one part in any copy of the project that the form was built from.
template <class Part>
using Lens = std::function<Part&(Project&)>;

template <class Part, class Member>
[[nodiscard]] Lens<Member> operator/(const Lens<Part>& whole, Member Part::* member) {
    return [whole, member](Project& project) -> Member& { return whole(project).*member; };
}

template <class Item>
[[nodiscard]] Lens<Item> itemOf(const Lens<std::vector<Item>>& list, std::size_t index) {
    return [list, index](Project& project) -> Item& { return list(project).at(index); };
}

template <class Case, class Variant>
[[nodiscard]] Lens<Case> caseOf(const Lens<Variant>& variant) {
    return [variant](Project& project) -> Case& { return std::get<Case>(variant(project)); };
}

template <class Item>
[[nodiscard]] FormAction removal(const Lens<std::vector<Item>>& list, std::size_t index) {
    return {QObject::tr("Remove"), [list, index](Project& project) {
                list(project).erase(list(project).begin() + static_cast<std::ptrdiff_t>(index));
            }};
}

class FormBuilder {
public:
    FormBuilder(Project project, const Setup& setup, const std::set<QString>& unfolded)
        : m_project(std::move(project)), m_setup(setup), m_unfolded(unfolded) {}

    [[nodiscard]] static Lens<Project> root() {
        return [](Project& project) -> Project& { return project; };
    }
    template <class Part>
    [[nodiscard]] const Part& read(const Lens<Part>& lens) {
        return lens(m_project);
    }
    [[nodiscard]] const Project& project() const { return m_project; }
    [[nodiscard]] const Setup& setup() const { return m_setup; }
    [[nodiscard]] std::vector<FormRow>& rows() { return m_rows; }
    void indent(int levels) { m_depth += levels; }

    // Each adds a row and returns it, for as long as no other is added.
    FormRow& add(FormRow::Kind kind, FieldPath path, const QString& label);
    FormRow& text(FieldPath path, const QString& label, const Lens<std::string>& lens,
                  const QString& placeholder = {});
    FormRow& text(FieldPath path, const QString& label, const Lens<Expression>& lens,
                  const QString& placeholder = {});
    FormRow& text(FieldPath path, const QString& label, const Lens<Expressions>& lens,
                  const QString& placeholder = {});
    FormRow& text(FieldPath path, const QString& label, const Lens<std::vector<std::string>>& lens,
                  const QString& placeholder = {});
    FormRow& check(FieldPath path, const QString& label, const Lens<bool>& lens);
    FormRow& choice(FieldPath path, const QString& label, const QStringList& choices,
                    qsizetype current, const std::function<void(Project&, qsizetype)>& choose);
    /// A choice among names, and the present one even if it is not among them.
    FormRow& pick(FieldPath path, const QString& label, const Lens<std::string>& lens,
                  const std::vector<std::string>& names, const QString& none = {});
    FormRow& pickBuffer(FieldPath path, const QString& label, const Lens<std::string>& lens);
    /// Renames a parameter or a buffer throughout.
    FormRow& name(FieldPath path, const std::string& present);

    /// Gives the last row a button that folds out more, and returns whether it is folded out.
    bool offerMore(const QString& card);

private:
    [[nodiscard]] QString valuesOf(const Expressions& expressions) const;

    Project m_project;
    const Setup& m_setup;
    const std::set<QString>& m_unfolded;
    std::vector<FormRow> m_rows;
    int m_depth = 0;
};

/// formsteps.cpp
void addSteps(FormBuilder& form);
void addQueues(FormBuilder& form);

/// formarguments.cpp. For a reference kernel, whatever is left empty comes from the step.
void addLaunch(FormBuilder& form, const Lens<LaunchStep>& launch, const FieldPath& path,
               bool reference, bool unfolded);

/// formbuffers.cpp
void addBuffers(FormBuilder& form);
void addExpectations(FormBuilder& form);

} // namespace kiln
