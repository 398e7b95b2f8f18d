#include "project/planning.h"

#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// Resolves the value given for one argument of a kernel.
struct ArgumentPlanner {
    Planning& planning;
    const KernelArgument& wanted;
    const ArgumentSpec& given;
    const DeviceLimits& limits;
    FieldPath field;

    [[nodiscard]] std::optional<Argument> plan() const {
        switch (wanted.kind) {
        case ArgumentKind::Value:
            return value();
        case ArgumentKind::Buffer:
        case ArgumentKind::Image:
            return buffer();
        case ArgumentKind::Local:
            return local();
        case ArgumentKind::Sampler:
            return sampler();
        case ArgumentKind::Unsupported:
            break;
        }
        return refuse(fmt::format("Kiln cannot pass `{}`, whose type is {}. It takes no pipes, and "
                                  "no struct of over 4,096 fields.",
                                  wanted.name, wanted.typeName));
    }

    [[nodiscard]] std::nullopt_t refuse(std::string message) const {
        return planning.scope.report(field, std::move(message));
    }

    [[nodiscard]] std::nullopt_t refuseKind(std::string_view needed) const {
        return refuse(fmt::format("`{}` is a `{}`, so it takes {}.", wanted.name,
                                  wanted.declaration(), needed));
    }

    [[nodiscard]] std::optional<Argument> value() const {
        const DataType type = wanted.type.value_or(DataType());
        auto& locals = planning.scope.locals();
        const std::size_t outer = locals.size();
        for (const Enumerator& enumerator : wanted.enumerators)
            locals.push_back({enumerator.name, Integer{enumerator.value}});
        ValueArgument value{Bytes(type.size), type, Spelling(type.components().size())};
        bool fine = false;
        if (const auto* numbers = std::get_if<Expressions>(&given.value))
            fine = store(*numbers, type, value, field);
        else if (const auto* members = std::get_if<std::vector<MemberSpec>>(&given.value);
                 members != nullptr && type.isStruct())
            fine = storeMembers(*members, value);
        else
            std::ignore = refuseKind("numbers");
        locals.resize(outer);
        return fine ? std::optional(value) : std::nullopt;
    }

    /// Sets the fields of `value` that `part` has.
    [[nodiscard]] bool store(const Expressions& numbers, const DataType& part, ValueArgument& value,
                             const FieldPath& place) const {
        const std::vector<Component> components = part.components();
        if (!planning.scope.store(numbers, components, value.bytes, place))
            return false;
        const std::vector<Component> all = value.type.components();
        for (std::size_t index = 0; index < components.size(); ++index) {
            const std::string& text = numbers[numbers.size() == 1 ? 0 : index].text;
            // A host program does not know the kernel's enumerators.
            if (std::ranges::none_of(namesIn(text), [this](const std::string& name) {
                    return findNamed(wanted.enumerators, name) != nullptr;
                }))
                value
                    .spelling[std::ranges::find(all, components[index].offset, &Component::offset) -
                              all.begin()] = text;
        }
        return true;
    }

    /// Members that are not named stay zero, as in a C initialiser.
    [[nodiscard]] bool storeMembers(const std::vector<MemberSpec>& members,
                                    ValueArgument& value) const {
        const DataType& type = value.type;
        bool fine = true;
        for (const MemberSpec& member : members) {
            DataType part = type;
            std::erase_if(part.fields,
                          [&](const Field& each) { return !each.belongsTo(member.name); });
            if (part.fields.empty())
                planning.scope.report(field / member.name,
                                      fmt::format("`{}` has no member `{}`.{}", type.name,
                                                  member.name,
                                                  suggestName(member.name, namesOf(type.fields))));
            fine = !part.fields.empty() &&
                   store(member.numbers, part, value, field / member.name) && fine;
        }
        return fine;
    }

    [[nodiscard]] std::optional<Argument> local() const {
        const auto* count = std::get_if<LocalCount>(&given.value);
        if (count == nullptr)
            return refuseKind("a number of elements: `{ local = 64 }`");
        const auto elements = planning.scope.size(count->elements, field);
        if (elements == 0)
            return refuse("local memory needs at least one element.");
        const std::uint64_t each = wanted.type ? wanted.type->size : 1;
        return elements ? std::optional(LocalArgument{
                              volumeOf(Extent{*elements, each}),
                              productOf({count->elements.text, std::to_string(each)})})
                        : std::nullopt;
    }

    [[nodiscard]] std::optional<Argument> sampler() const {
        const auto* words = std::get_if<Expressions>(&given.value);
        if (words == nullptr)
            return refuseKind("words such as \"clamp_to_edge nearest\"");
        const auto parsed = parseSampler(joinExpressions(*words));
        if (!parsed)
            return refuse(parsed.error());
        if (parsed->addressing >= Sampler::Addressing::Repeat && !parsed->normalized)
            return refuse("a sampler that repeats needs normalized coordinates.");
        return *parsed;
    }

    [[nodiscard]] std::optional<Argument> buffer() const {
        const std::string name = given.word();
        if (name == "null" && wanted.kind == ArgumentKind::Buffer)
            return NullArgument{};
        if (!isIdentifier(name) || findNamed(planning.project.parameters, name) != nullptr)
            return refuseKind("the name of a buffer");
        const auto id = planning.findBuffer(name, field);
        if (!id || planning.plan.buffers[*id].elements() == 0)
            return std::nullopt;
        if (const auto problem = mismatch(planning.plan.buffers[*id]))
            return refuse(*problem);
        return BufferArgument{*id, wanted.mayRead(), wanted.mayWrite()};
    }

    [[nodiscard]] std::optional<std::string> mismatch(const Buffer& buffer) const {
        if (buffer.image.has_value() != (wanted.kind == ArgumentKind::Image) ||
            (buffer.image && buffer.image->kind != wanted.image)) {
            return fmt::format(
                "`{}` is a `{}`, but `{}` is {}.", wanted.name, wanted.declaration(), buffer.name,
                buffer.image ? fmt::format("an {}", nameOf(buffer.image->kind)) : "a plain buffer");
        }
        if (buffer.image &&
            wanted.usage.texel.value_or(buffer.image->format.texel) != buffer.image->format.texel) {
            constexpr std::array endings{"f", "i", "ui"};
            return fmt::format("an image of {} is used through read_image{} and write_image{}, "
                               "which the kernel does not call.",
                               buffer.image->format.channel,
                               endings.at(static_cast<std::size_t>(buffer.image->format.texel)),
                               endings.at(static_cast<std::size_t>(buffer.image->format.texel)));
        }
        if (wanted.space == AddressSpace::Constant && buffer.bytes() > limits.constantBytes) {
            return fmt::format("`{}` has {}, but a `__constant` buffer holds at most {} on this "
                               "device. Make it smaller, or declare it `__global const`.",
                               buffer.name, formatBytes(buffer.bytes()),
                               formatBytes(limits.constantBytes));
        }
        if (buffer.memory.access == KernelAccess::ReadOnly && wanted.usage.stores)
            return fmt::format("`{}` is read_only, but the kernel writes to it.", buffer.name);
        if (buffer.memory.access == KernelAccess::WriteOnly && wanted.usage.loads)
            return fmt::format("`{}` is write_only, but the kernel reads it.", buffer.name);
        warnOfOtherType(buffer);
        return std::nullopt;
    }

    /// Floats passed as `float4` are usual; floats passed as integers seldom are.
    void warnOfOtherType(const Buffer& buffer) const {
        const auto held = buffer.type.plain();
        const auto taken = wanted.type ? wanted.type->plain() : std::nullopt;
        if (held && taken && held->scalar != taken->scalar &&
            (isReal(held->scalar) || isReal(taken->scalar))) {
            planning.scope.report(
                field,
                fmt::format("`{}` holds {}, but the kernel takes its bytes for {}.", buffer.name,
                            held->name(), taken->name()),
                Code::Project, Severity::Warning);
        }
    }
};

std::optional<LaunchShape> planShape(Planning& planning, const LaunchStep& step,
                                     const FieldPath& path, const KernelLimits& limits) {
    if (step.global.empty())
        return planning.scope.report(path / "global",
                                     "the launch needs a global size, such as `global = [1024]`.");
    const auto global = planning.scope.sizes(step.global, path / "global");
    const auto local = planning.scope.sizes(step.local, path / "local");
    const auto offset = planning.scope.sizes(step.offset, path / "offset");
    if (!global || !local || !offset)
        return std::nullopt;
    LaunchShape shape{*global, *local, *offset};
    // A kernel that requires a local size leaves the driver no choice.
    if (shape.local.empty() && !limits.requiredLocal.empty() && shape.global.size() <= 3)
        shape.local.assign(limits.requiredLocal.begin(),
                           limits.requiredLocal.begin() + std::ssize(shape.global));
    const std::vector<LaunchProblem> problems = checkShape(shape, limits);
    for (const LaunchProblem& problem : problems) {
        constexpr std::array keys{"global", "local", "offset"};
        planning.scope.report(path / keys.at(static_cast<std::size_t>(problem.field)),
                              problem.message, Code::Launch);
    }
    return problems.empty() ? std::optional(shape) : std::nullopt;
}

/// The rules that concern several arguments.
bool checkTogether(Planning& planning, const Kernel& kernel, const Launch& launch,
                   const DeviceLimits& limits) {
    std::uint64_t localBytes = 0;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const KernelArgument& argument = kernel.arguments[index];
        if (const auto* local = std::get_if<LocalArgument>(&launch.arguments[index]))
            localBytes += std::min(local->bytes, UINT64_MAX / 2 - localBytes);
        const bool filtered =
            argument.usage.filtered ||
            std::ranges::any_of(argument.usage.samplers, [&](std::uint32_t position) {
                const auto* sampler = position < launch.arguments.size()
                                          ? std::get_if<Sampler>(&launch.arguments[position])
                                          : nullptr;
                return sampler != nullptr && sampler->linear;
            });
        std::optional<std::string> problem = checkLocalMemory(localBytes, limits);
        if (filtered && argument.usage.texel.value_or(Texel::Float) != Texel::Float)
            problem = fmt::format("`{}` is an integer image, and only images of reals can be "
                                  "filtered. Use a nearest sampler.",
                                  argument.name);
        if (problem) {
            planning.scope.report(launch.origin / "args" / argument.name, *problem, Code::Launch);
            return false;
        }
    }
    return true;
}

} // namespace

std::optional<Launch> planLaunch(Planning& planning, const LaunchStep& step, const FieldPath& path,
                                 const DeviceLimits& limits) {
    const Kernel* kernel = findNamed(planning.analysis.kernels, step.kernel);
    if (kernel == nullptr)
        return planning.scope.report(
            path / "kernel",
            fmt::format("the sources have no kernel `{}`.{}", step.kernel,
                        suggestName(step.kernel, namesOf(planning.analysis.kernels))));
    const auto shape = planShape(planning, step, path, {limits, kernel->requiredLocal});

    bool misspelt = false;
    for (const ArgumentSpec& given : step.arguments) {
        if (findNamed(kernel->arguments, given.name) == nullptr) {
            misspelt = true;
            planning.scope.report(path / "args" / given.name,
                                  fmt::format("`{}` has no argument `{}`.{}", kernel->name,
                                              given.name,
                                              suggestName(given.name, namesOf(kernel->arguments))));
        }
    }
    Launch launch{.kernel = step.kernel, .origin = path};
    for (const KernelArgument& wanted : kernel->arguments) {
        const FieldPath field = path / "args" / wanted.name;
        const ArgumentSpec* given = findNamed(step.arguments, wanted.name);
        const ArgumentSpec none;
        if (given == nullptr && wanted.kind != ArgumentKind::Unsupported) {
            if (!misspelt)
                planning.scope.report(field, fmt::format("`args` has no value for `{} {}`.",
                                                         wanted.declaration(), wanted.name));
        } else if (auto argument = ArgumentPlanner{planning, wanted,
                                                   given != nullptr ? *given : none, limits, field}
                                       .plan()) {
            launch.arguments.push_back(std::move(*argument));
        }
    }
    if (!shape || misspelt || launch.arguments.size() != kernel->arguments.size() ||
        !checkTogether(planning, *kernel, launch, limits))
        return std::nullopt;
    launch.shape = *shape;
    launch.argumentNames = namesOf(kernel->arguments);
    launch.globalSpelling = spellingOf(step.global, shape->global);
    launch.localSpelling = spellingOf(step.local, shape->local);
    launch.offsetSpelling = spellingOf(step.offset, shape->offset);
    return launch;
}

} // namespace kiln
