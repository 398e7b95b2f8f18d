#include "project/planning.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// The reference kernel's launch. What it leaves out comes from the last step that is passed the
/// buffer; an argument that has no namesake there takes the one at its position.
LaunchStep completeReference(const Planning& planning, LaunchStep reference,
                             const std::string& buffer) {
    LaunchStep model;
    forEachLaunch(planning.project.steps, [&](const LaunchStep& step, const FieldPath& /*path*/) {
        if (std::ranges::count(step.arguments, buffer, &ArgumentSpec::word) > 0)
            model = step;
    });
    const Kernel* kernel = findNamed(planning.analysis.kernels, reference.kernel);
    const Kernel* tested = findNamed(planning.analysis.kernels, model.kernel);
    if (kernel == nullptr || tested == nullptr)
        return reference;
    if (reference.global.empty()) {
        reference.global = model.global;
        reference.offset = reference.offset.empty() ? model.offset : reference.offset;
        reference.local = reference.local.empty() && kernel->requiredLocal.empty()
                              ? model.local
                              : reference.local;
    }
    for (std::size_t index = 0; index < kernel->arguments.size(); ++index) {
        const KernelArgument& wanted = kernel->arguments[index];
        const ArgumentSpec* given = findNamed(model.arguments, wanted.name);
        if (given == nullptr && index < tested->arguments.size() &&
            tested->arguments[index].typeName == wanted.typeName)
            given = findNamed(model.arguments, tested->arguments[index].name);
        if (given != nullptr && findNamed(reference.arguments, wanted.name) == nullptr)
            reference.arguments.push_back({wanted.name, given->value});
    }
    return reference;
}

void planReference(Planning& planning, const LaunchStep& reference, Expectation& expectation) {
    const std::string& name = planning.plan.buffers[expectation.buffer].name;
    auto launch = planLaunch(planning, completeReference(planning, reference, name),
                             expectation.origin, planning.limits());
    if (!launch)
        return;
    bool receives = false;
    for (Argument& argument : launch->arguments) {
        if (const auto* use = std::get_if<BufferArgument>(&argument);
            use != nullptr && use->buffer == expectation.buffer) {
            receives = receives || use->written;
            argument = ResultArgument{};
        }
    }
    if (!receives)
        planning.scope.report(expectation.origin / "kernel",
                              fmt::format("the reference kernel `{}` does not write to `{}`.",
                                          reference.kernel, name));
    expectation.contents.whole = std::move(*launch);
}

void planSum(Planning& planning, const SumSpec& sum, Expectation& expectation) {
    const FieldPath field = expectation.origin / "sum";
    const auto plain = planning.plan.buffers[expectation.buffer].type.plain();
    if (!plain) {
        planning.scope.report(field, "structs have no sum.");
        return;
    }
    Scalar wide = nameOf(plain->scalar).starts_with('u') ? Scalar::ULong : Scalar::Long;
    if (isReal(plain->scalar))
        wide = plain->scalar == Scalar::Double || sum.over.text.empty() ? Scalar::Double
                                                                        : Scalar::Float;
    SumTerms terms{{wide}, 1, "1"};
    if (sum.over.text.empty()) {
        Bytes total(sizeOf(wide));
        planning.scope.store(Expressions{{sum.term}}, DataType::of(terms.type).components(), total,
                             field);
        expectation.contents.whole = Pattern{total};
    } else if (const auto count = planning.scope.size(sum.over, field / "over")) {
        terms.count = *count;
        terms.countSpelling = sum.over.text;
        if (*count == 0 || *count > planning.limits().bufferBytes / sizeOf(wide))
            planning.scope.report(
                field / "over",
                "the terms must be at least one, and must fit one buffer of the device.");
        else if (auto launch = planCode(planning, sum.term, terms.type, *count, sum.over.text,
                                        field / "expr"))
            expectation.contents.whole = std::move(*launch);
    }
    expectation.sum = terms;
}

/// Nothing where the expectation names no tolerance.
std::optional<Tolerance> toleranceOf(Scope& scope, const ExpectSpec& spec, const FieldPath& path) {
    if (spec.rtol.text.empty() && spec.atol.text.empty() && spec.ulp.text.empty())
        return std::nullopt;
    const auto amount = [&](const Expression& given, const char* key) {
        const double value =
            given.text.empty()
                ? 0
                : toDouble(scope.number(given, path / key, Arithmetic::Real).value_or(0.0));
        if (!(value >= 0))
            scope.report(path / key, "a tolerance is 0 or more.");
        return value;
    };
    return Tolerance{amount(spec.rtol, "rtol"), amount(spec.atol, "atol"),
                     spec.ulp.text.empty() ? 0 : scope.size(spec.ulp, path / "ulp").value_or(0)};
}

} // namespace

void planExpectations(Planning& planning) {
    for (std::size_t index = 0; index < planning.project.expectations.size(); ++index) {
        const ExpectSpec& spec = planning.project.expectations[index];
        const FieldPath path{"expect", index};
        const auto id = planning.findBuffer(spec.buffer, path / "buffer");
        if (!id || planning.plan.buffers[*id].elements() == 0)
            continue;
        const Buffer& buffer = planning.plan.buffers[*id];
        Expectation expectation{.buffer = *id, .origin = path};
        bool onlyNamedFields = false;
        std::visit(
            Overloaded{[&](const LaunchStep& reference) {
                           planReference(planning, reference, expectation);
                       },
                       [&](const SumSpec& sum) { planSum(planning, sum, expectation); },
                       [&](const ContentsSpec& contents) {
                           if (contents == ContentsSpec())
                               planning.scope.report(path,
                                                     "say what is expected, with `expr`, `value`, "
                                                     "`values`, `file`, `kernel` or `sum`.");
                           expectation.contents = planContents(planning, contents, buffer, path);
                           onlyNamedFields = std::holds_alternative<DefaultFill>(contents.whole);
                       }},
            spec.source);

        const auto given = toleranceOf(planning.scope, spec, path);
        for (std::uint32_t field = 0; field < buffer.type.fields.size(); ++field) {
            const bool compared =
                !onlyNamedFields ||
                std::ranges::count(expectation.contents.fields, field, &FieldRecipe::field) > 0;
            expectation.tolerances.push_back(compared
                                                 ? std::optional(given.value_or(defaultTolerance(
                                                       buffer.type.fields[field].type.scalar)))
                                                 : std::nullopt);
        }
        planning.plan.expectations.push_back(std::move(expectation));
    }
}

} // namespace kiln
