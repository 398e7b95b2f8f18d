#include "workflow/document.h"

#include "data/text.h"
#include "exchange/scenes.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

void forEachPath(Project& project, const std::function<void(std::string&)>& visit) {
    const auto visitContents = [&](ContentsSpec& contents) {
        if (auto* file = std::get_if<FileFill>(&contents.whole))
            visit(file->path);
        for (FieldFill& field : contents.fields) {
            if (auto* file = std::get_if<FileFill>(&field.fill))
                visit(file->path);
        }
    };
    std::ranges::for_each(project.sources, visit);
    for (Variant& variant : project.variants)
        std::ranges::for_each(variant.sources, visit);
    std::ranges::for_each(project.includeFolders, visit);
    if (!project.binary.empty())
        visit(project.binary);
    for (BufferSpec& buffer : project.buffers)
        visitContents(buffer.fill);
    for (ExpectSpec& expect : project.expectations) {
        if (auto* contents = std::get_if<ContentsSpec>(&expect.source))
            visitContents(*contents);
    }
}

/// Where another file of a draft goes, when its source `from` is saved as `to`.
fs::path homeOf(const fs::path& file, const fs::path& from, const fs::path& to) {
    const std::string name = file.filename();
    const std::string stem = from.stem().string() + ".";
    return to.parent_path() /
           (name.starts_with(stem)
                ? fmt::format("{}.{}", to.stem().string(), name.substr(stem.size()))
                : fmt::format("{}-{}", to.stem().string(), name));
}

/// The project's text for a new home, to which the file `from` goes as `to`.
Result<std::string> relocatedText(const OpenFile& file, const fs::path& from, const fs::path& to) {
    auto project = readProject(file.text);
    if (!project)
        return file.text;
    forEachPath(*project, [&](std::string& path) {
        const fs::path target = (file.path.parent_path() / path).lexically_normal();
        path = pathInProject(target == from ? to
                             : file.isDraft() && target.parent_path() == from.parent_path()
                                 ? homeOf(target, from, to)
                                 : target,
                             to.parent_path());
    });
    return rewriteProject(file.text, *project);
}

/// The text of another file of a draft. Scenes name their files.
std::string relocatedCompanion(const OpenFile& file, const fs::path& from, const fs::path& to) {
    auto scenes =
        file.path.string().ends_with(".scenes.json") ? readScenes(file.text) : failure("");
    if (!scenes)
        return file.text;
    for (Scene& scene : *scenes) {
        const fs::path target = (file.path.parent_path() / scene.file).lexically_normal();
        if (target.parent_path() == from.parent_path())
            scene.file = (target == from ? to : homeOf(target, from, to)).filename();
    }
    return writeScenes(*scenes);
}

} // namespace

Result<std::string> projectTextFor(const Workspace& workspace, const fs::path& projectFile,
                                   const Project& project) {
    const OpenFile* file = workspace.find(projectFile);
    return file == nullptr || file->text.empty() ? writeProject(project)
                                                 : rewriteProject(file->text, project);
}

Result<void> saveFileAs(Workspace& workspace, const fs::path& from, const fs::path& to) {
    if (from == to)
        return workspace.save(from);
    if (const OpenFile* other = workspace.find(to); other != nullptr && !other->text.empty())
        return failure(
            fmt::format("{} is open. Close it before you replace it.", to.filename().string()));
    const OpenFile* project = workspace.find(projectFileFor(from));
    const bool movesProject = project != nullptr && !project->text.empty();
    const fs::path projectTarget = projectFileFor(to);
    std::error_code ignored;
    if (movesProject && !isProjectFile(from) && fs::exists(projectTarget, ignored) &&
        !fs::exists(to, ignored))
        return failure(
            fmt::format("{} exists already, and the set-up would replace it. Choose another name.",
                        projectTarget.string()));
    const auto text = movesProject ? relocatedText(*project, from, to) : "";
    if (!text)
        return failure(text.error());
    if (isProjectFile(from))
        return workspace.saveAs(from, to, *text);
    const fs::path projectSource = projectFileFor(from);
    std::vector<fs::path> others;
    for (const OpenFile* file : workspace.files()) {
        if (!file->isDraft() || file->path.parent_path() != from.parent_path() ||
            file->path == from || file->path == projectSource)
            continue;
        if (const fs::path home = homeOf(others.emplace_back(file->path), from, to);
            fs::exists(home, ignored) && !fs::exists(to, ignored))
            return failure(fmt::format(
                "{} exists already, and would be replaced. Choose another name.", home.string()));
    }
    for (const fs::path& other : others) {
        if (auto saved = workspace.saveAs(other, homeOf(other, from, to),
                                          relocatedCompanion(*workspace.find(other), from, to));
            !saved)
            return saved;
    }
    return workspace.saveAs(from, to, workspace.find(from)->text).and_then([&] {
        return movesProject ? workspace.saveAs(projectSource, projectTarget, *text)
                            : Result<void>();
    });
}

std::string pathInProject(const fs::path& file, const fs::path& folder) {
    const std::string relative = file.lexically_proximate(folder);
    return relative.starts_with("../../") ? file.string() : relative;
}

void useDataFile(Project& project, const std::string& buffer, const std::string& path,
                 const Extent& shape) {
    BufferSpec* spec = findNamed(project.buffers, buffer);
    if (spec == nullptr)
        return;
    spec->fill = {FileFill{path}};
    const Extent sizes = spec->shape.size() == 1 ? Extent{volumeOf(shape)} : shape;
    // A flat list says nothing about rows; the run will tell if its length is wrong.
    if (shape.empty() || (sizes.size() == 1 && spec->shape.size() > 1))
        return;
    const Expressions old = std::exchange(spec->shape, {});
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const Expression size{std::to_string(sizes[axis])};
        Parameter* parameter =
            old.size() == sizes.size() ? findNamed(project.parameters, old[axis].text) : nullptr;
        const bool usable =
            parameter != nullptr &&
            (std::ranges::count(spec->shape, old[axis]) == 0 || parameter->value == size);
        if (usable)
            parameter->value = size;
        spec->shape.push_back(usable ? old[axis] : size);
    }
}

} // namespace kiln
