#pragma once

#include "project/project.h"

#include <map>

namespace kiln {

/// Evaluates a project's expressions, and reports against its field each one that fails.
class Scope {
public:
    Scope(const Project& project, Diagnostics& problems)
        : m_project(project), m_problems(problems) {}

    /// Names that hide parameters for a while: repeats' indices, and an argument's enumerators.
    struct Local {
        std::string name;
        Number value;
        bool used = false;
    };
    [[nodiscard]] std::vector<Local>& locals() { return m_locals; }

    [[nodiscard]] std::optional<Number> parameter(const Parameter& parameter);
    [[nodiscard]] std::optional<Number> number(const Expression& expression, const FieldPath& field,
                                               Arithmetic arithmetic = Arithmetic::C);
    /// A whole number that is not negative.
    [[nodiscard]] std::optional<std::uint64_t> size(const Expression& expression,
                                                    const FieldPath& field);
    [[nodiscard]] std::optional<Extent> sizes(const Expressions& expressions,
                                              const FieldPath& field);

    /// Stores one number in every component, or one in each. Offsets count from `target`'s start.
    bool store(std::span<const Expression> numbers, std::span<const Component> components,
               MutableBytes target, const FieldPath& field);

    /// Always gives nothing, so that a function can report and return in one statement.
    std::nullopt_t report(const FieldPath& field, std::string message, Code code = Code::Project,
                          Severity severity = Severity::Error);

private:
    Result<Number> lookUp(const std::string& name);

    const Project& m_project;
    Diagnostics& m_problems;
    std::vector<Local> m_locals;
    std::map<std::string, std::optional<Number>> m_values;
    /// The parameters being evaluated, outermost first.
    std::vector<std::string> m_open;
};

} // namespace kiln
