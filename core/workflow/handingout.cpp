#include "workflow/handingout.h"

#include "lessons/handout.h"
#include "workflow/marker.h"
#include "workflow/workspace.h"

#include <QTemporaryDir>
#include <fmt/format.h>

namespace kiln {
namespace {

std::string signaturesIn(const Setup& setup, const std::filesystem::path& file) {
    std::string text;
    for (const Kernel& kernel : setup.analysis.kernels) {
        std::vector<std::string> arguments;
        std::ranges::transform(
            kernel.arguments, std::back_inserter(arguments),
            [](const KernelArgument& each) { return each.declaration() + " " + each.name; });
        if (kernel.location.file == file)
            text +=
                fmt::format("__kernel void {}({}) {{}}\n", kernel.name, fmt::join(arguments, ", "));
    }
    return text;
}

Result<LessonFiles> withSignatures(const Lesson& lesson, LessonFiles handed) {
    if (lesson.kind != Lesson::Kind::Kernel || lesson.solution() == nullptr)
        return handed;
    const QTemporaryDir temporary;
    if (!temporary.isValid())
        return failure(temporary.errorString().toStdString());
    const std::filesystem::path folder = toPath(temporary.path());
    const std::filesystem::path solution = folder / "solution.cl";
    const auto setupWith = [&](const std::string& source) {
        return loadSetup({folder / lessonProject, {{solution, source}}}, {});
    };
    const auto standsIn = [&](const std::string& source) {
        const Setup setup = setupWith(source);
        return !hasErrors(setup.analysis.diagnostics) && !hasErrors(setup.problems);
    };
    return writeFiles(folder, lesson.files, false).and_then([&]() -> Result<LessonFiles> {
        if (standsIn(lesson.files.at("start.cl")))
            return handed;
        handed[lessonSignatures] = signaturesIn(setupWith(*lesson.solution()), solution);
        if (standsIn(handed[lessonSignatures]))
            return handed;
        return failure("without the solution, its project cannot be used. Let start.cl build and "
                       "declare the kernels, or hand it out with the solution");
    });
}

} // namespace

Result<std::string> handoutOf(const Lesson& lesson, bool withSolution) {
    if (withSolution)
        return packHandout(lesson.files);
    return withoutSolution(lesson)
        .and_then([&](LessonFiles files) { return withSignatures(lesson, std::move(files)); })
        .and_then(packHandout);
}

} // namespace kiln
