#include "project/guess.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// Whether a value is of the kind that the argument takes. A wrong value of the right kind is the
/// user's to see and mend.
bool suits(const Project& project, const ArgumentSpec& given, const KernelArgument& wanted) {
    const bool buffer = findNamed(project.buffers, given.word()) != nullptr;
    if (std::holds_alternative<LocalCount>(given.value) != (wanted.kind == ArgumentKind::Local))
        return false;
    if (std::holds_alternative<std::vector<MemberSpec>>(given.value))
        return wanted.kind == ArgumentKind::Value && wanted.type && wanted.type->isStruct();
    if (wanted.takesBuffer())
        return buffer || (isIdentifier(given.word()) &&
                          findNamed(project.parameters, given.word()) == nullptr);
    return true;
}

void note(Completed& completed, FieldPath field, std::string message) {
    completed.notes.push_back({Severity::Note, Code::Guess, std::move(message), std::move(field)});
}

/// Follows a change of signature: a renamed argument keeps its value, and a removed one loses it.
void followSignature(const Kernel& kernel, LaunchStep& launch, const FieldPath& path,
                     Completed& completed, std::vector<std::string>& freed) {
    std::vector<ArgumentSpec> kept;
    for (ArgumentSpec given : launch.arguments) {
        const FieldPath field = path / "args" / given.name;
        const KernelArgument* wanted = findNamed(kernel.arguments, given.name);
        const bool isBuffer = findNamed(completed.project.buffers, given.word()) != nullptr;
        const auto heir =
            std::ranges::find_if(kernel.arguments, [&](const KernelArgument& argument) {
                return findNamed(launch.arguments, argument.name) == nullptr &&
                       findNamed(kept, argument.name) == nullptr &&
                       argument.takesBuffer() == isBuffer &&
                       suits(completed.project, given, argument);
            });
        if (wanted != nullptr && suits(completed.project, given, *wanted)) {
            kept.push_back(given);
        } else if (wanted == nullptr && heir != kernel.arguments.end()) {
            note(completed, field,
                 fmt::format("`{}` has no argument `{}`; its value goes to `{}`.", kernel.name,
                             given.name, heir->name));
            given.name = heir->name;
            kept.push_back(given);
        } else {
            note(completed, field,
                 fmt::format("`{}` takes no such value for `{}`, so it is left out.", kernel.name,
                             given.name));
            freed.push_back(given.word());
        }
    }
    launch.arguments = std::move(kept);
}

/// The kernel that a step launches. If its name is gone and one kernel is idle, it was renamed.
const Kernel* kernelOf(LaunchStep& launch, const FieldPath& path, std::span<const Kernel> kernels,
                       Completed& completed) {
    if (const Kernel* kernel = findNamed(kernels, launch.kernel))
        return kernel;
    std::vector<std::string> idle = namesOf(kernels);
    forEachLaunch(completed.project.steps, [&](const LaunchStep& other, const FieldPath&) {
        std::erase(idle, other.kernel);
    });
    for (const ExpectSpec& expect : completed.project.expectations) {
        if (const auto* reference = std::get_if<LaunchStep>(&expect.source))
            std::erase(idle, reference->kernel);
    }
    if (idle.size() != 1)
        return nullptr;
    note(completed, path / "kernel",
         fmt::format("there is no kernel `{}`, so `{}` is launched.", launch.kernel, idle.front()));
    launch.kernel = idle.front();
    return findNamed(kernels, launch.kernel);
}

/// Whether guessing could not bring these contents back.
bool isUsersOwn(const ContentsSpec& contents) {
    return !contents.fields.empty() || std::holds_alternative<FileFill>(contents.whole) ||
           std::holds_alternative<ValuesFill>(contents.whole) ||
           std::holds_alternative<CodeFill>(contents.whole);
}

/// Removes a buffer that nothing mentions any more, unless that would lose the user's data.
void dropIfUnused(Project& project, const std::string& name) {
    Project without = project;
    if (std::erase_if(without.buffers, [&](const BufferSpec& buffer) {
            return buffer.name == name && !isUsersOwn(buffer.fill);
        }) == 0)
        return;
    Project renamed = without;
    rename(renamed, name, name + "_");
    if (renamed == without)
        project = std::move(without);
}

} // namespace

Completed completeProject(Project project, std::span<const Kernel> kernels,
                          const std::string& kernelName) {
    Completed completed{std::move(project)};
    if (!completed.project.guesses)
        return completed;
    if (completed.project.steps.empty() && !kernels.empty())
        completed.project.steps.push_back({LaunchStep{
            findNamed(kernels, kernelName) != nullptr ? kernelName : kernels.front().name}});

    std::vector<std::string> freed;
    forEachLaunch(completed.project.steps, [&](LaunchStep& launch, const FieldPath& path) {
        if (const Kernel* kernel = kernelOf(launch, path, kernels, completed))
            followSignature(*kernel, launch, path, completed, freed);
    });
    for (const std::string& name : freed)
        dropIfUnused(completed.project, name);
    forEachLaunch(completed.project.steps, [&](LaunchStep& launch, const FieldPath& path) {
        const Kernel* kernel = findNamed(kernels, launch.kernel);
        if (kernel != nullptr &&
            (launch.global.empty() || launch.arguments.size() < kernel->arguments.size()))
            guessLaunch(*kernel, launch, path, completed);
    });
    return completed;
}

} // namespace kiln
