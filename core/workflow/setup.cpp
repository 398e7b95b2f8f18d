#include "workflow/setup.h"

#include "data/files.h"
#include "data/text.h"
#include "project/guess.h"
#include "project/space.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::pair<std::string, std::string> splitAssignment(const std::string& text,
                                                    const char* byDefault) {
    const std::size_t equals = text.find('=');
    return {std::string(trimmed(text.substr(0, equals))),
            equals == std::string::npos ? byDefault
                                        : std::string(trimmed(text.substr(equals + 1)))};
}

class Loader {
public:
    Loader(const SetupRequest& request, const Target& target, Setup& setup)
        : m_request(request),
          m_target(target),
          m_setup(setup),
          m_folder(setup.projectFile.parent_path()),
          m_unset(request.overrides.values) {}

    void load() {
        if (!readProjectFile())
            return;
        m_setup.readable = true;
        applyOverrides();
        followBlockSizes(m_setup.project);
        if (!analyzeSources() || (supplyBlockSizes() && !analyzeSources()))
            return;
        const bool guessing = chooseSteps();
        if (guessing && m_setup.project.steps.empty() && !m_setup.analysis.kernels.empty() &&
            std::ranges::any_of(m_setup.project.parameters, isBlockSize, &Parameter::name)) {
            const Kernel* chosen = findNamed(m_setup.analysis.kernels, m_request.overrides.kernel);
            m_setup.project.steps = {{LaunchStep{
                (chosen != nullptr ? *chosen : m_setup.analysis.kernels.front()).name}}};
            followBlockSizes(m_setup.project);
        }
        if (guessing) {
            Completed completed = completeProject(
                std::move(m_setup.project), m_setup.analysis.kernels, m_request.overrides.kernel);
            m_setup.project = std::move(completed.project);
            m_setup.guesses = std::move(completed.guesses);
            append(m_setup.problems, completed.notes);
        }
        setValues();
        for (const std::string& assignment : m_unset) {
            const std::string name = splitAssignment(assignment, "").first;
            report(Code::Usage,
                   fmt::format("--set {}: there is no parameter `{}`.{} A macro is set with -D.",
                               assignment, name,
                               suggestName(name, namesOf(m_setup.project.parameters))));
        }
        for (const std::string& assignment : m_request.overrides.sweeps) {
            const auto [name, values] = splitAssignment(assignment, "");
            if (splitExpressions(values).empty())
                report(Code::Usage,
                       fmt::format("--sweep {}: give values, as in TILE=8,16.", assignment));
            else if (Parameter* parameter = findNamed(m_setup.project.parameters, name))
                parameter->sweep = splitExpressions(values);
            else
                report(Code::Usage,
                       fmt::format(
                           "--sweep {}: there is no parameter `{}`.{} A macro becomes one with -D.",
                           assignment, name,
                           suggestName(name, namesOf(m_setup.project.parameters))));
        }
        Planned planned = makePlan(m_setup.project, m_setup.analysis, m_folder, m_target);
        m_setup.plan = std::move(planned.plan);
        m_setup.parameters = std::move(planned.parameters);
        append(m_setup.problems, planned.problems);
    }

private:
    void report(Code code, std::string message, FieldPath field = {}) {
        m_setup.problems.push_back({Severity::Error, code, std::move(message), std::move(field)});
    }

    [[nodiscard]] Result<std::string> textOf(const fs::path& file) const {
        const auto unsaved = m_request.unsaved.find(file);
        return unsaved != m_request.unsaved.end() ? unsaved->second : readFile(file);
    }

    bool readProjectFile() {
        const fs::path& file = m_setup.projectFile;
        std::error_code ignored;
        const bool bare = !isProjectFile(m_request.file);
        const auto text = bare && !m_request.unsaved.contains(file) && !fs::exists(file, ignored)
                              ? ""
                              : textOf(file);
        if (!text) {
            report(Code::File, fmt::format("cannot read {}: {}.", file.string(), text.error()));
            return false;
        }
        m_setup.projectText = *text;
        if (bare && text->empty()) {
            m_setup.project.sources = {m_request.file.filename()};
            return true;
        }
        auto project = readProject(m_setup.projectText);
        if (project)
            m_setup.project = std::move(*project);
        else
            append(m_setup.problems, project.error());
        return project.has_value();
    }

    void applyOverrides() {
        for (const fs::path& folder : m_request.overrides.includeFolders)
            m_setup.project.includeFolders.push_back(
                fs::absolute(folder).lexically_normal().lexically_relative(m_folder));
        for (const std::string& macro : m_request.overrides.macros) {
            const auto [name, value] = splitAssignment(macro, "1");
            defineMacro(m_setup.project, name, value);
        }
        setValues();
    }

    /// Takes from `m_unset` what names a parameter or else an argument.
    void setValues() {
        std::erase_if(m_unset, [this](const std::string& assignment) {
            const auto pair = splitAssignment(assignment, "");
            if (Parameter* parameter = findNamed(m_setup.project.parameters, pair.first)) {
                parameter->value = {pair.second};
                return true;
            }
            bool found = false;
            forEachLaunch(m_setup.project.steps, [&](LaunchStep& launch, const FieldPath&) {
                if (ArgumentSpec* argument = findNamed(launch.arguments, pair.first)) {
                    argument->value = splitExpressions(pair.second);
                    found = true;
                }
            });
            return found;
        });
    }

    bool analyzeSources() {
        const SourceSet& sources = m_setup.sources =
            sourcesOf(m_setup.project, m_folder, m_setup.problems);
        for (const fs::path& source : sources.sources) {
            const FieldPath field =
                m_setup.projectText.empty() ? FieldPath() : FieldPath{"sources"};
            const auto text = textOf(source);
            if (!text)
                report(Code::File,
                       fmt::format("cannot read {}: {}.", source.string(), text.error()), field);
            else if (text->find('\0') != std::string::npos)
                report(Code::File,
                       fmt::format("{} is not UTF-8 text. Save it as UTF-8.",
                                   source.filename().string()),
                       field);
        }
        if (hasErrors(m_setup.problems))
            return false;
        m_setup.dialect = m_target.device != nullptr ? m_target.device->dialect : Dialect();
        Analysis& analysis = m_setup.analysis =
            analyze(sources, m_request.unsaved, m_setup.dialect);
        m_setup.texts = m_request.unsaved;
        std::erase_if(m_setup.texts, [](const auto& file) { return isProjectFile(file.first); });
        for (const fs::path& file : analysis.files)
            m_setup.texts[file] = textOf(file).value_or("");
        m_setup.offers = offerMacros(analysis.diagnostics);
        if (hasErrors(analysis.diagnostics) && !m_request.lastGoodKernels.empty())
            analysis.kernels = m_request.lastGoodKernels;
        if (analysis.files.empty())
            append(m_setup.problems, analysis.diagnostics);
        return !analysis.files.empty();
    }

    /// Gives a bare source the block sizes that it uses. Returns whether there were any.
    bool supplyBlockSizes() {
        Project& project = m_setup.project;
        if (!m_setup.projectText.empty())
            return false;
        const std::size_t before = project.parameters.size();
        for (const MacroOffer& offer : m_setup.offers) {
            if (isBlockSize(offer.name))
                project.parameters.push_back(
                    {offer.name, {offer.name.ends_with('x') ? "32" : "4"}, {}, true});
        }
        return project.parameters.size() > before;
    }

    /// Returns whether gaps are to be guessed.
    bool chooseSteps() {
        const std::string& kernel = m_request.overrides.kernel;
        const bool stepless = m_setup.project.steps.empty();
        if (kernel.empty() || m_request.adapt)
            return stepless || m_request.adapt;
        const std::vector<Step> before = m_setup.project.steps;
        if (findNamed(m_setup.analysis.kernels, kernel) == nullptr)
            report(Code::Usage,
                   fmt::format("the sources have no kernel `{}`.{}", kernel,
                               suggestName(kernel, namesOf(m_setup.analysis.kernels))));
        else if (const auto chosen =
                     stepless ? Result<void>() : chooseKernel(m_setup.project, kernel);
                 !chosen)
            report(Code::Usage, chosen.error());
        else if (before.size() > m_setup.project.steps.size())
            m_setup.problems.push_back(
                {Severity::Note, Code::Usage,
                 fmt::format("only `{}` runs, so nothing is expected of the result.", kernel)});
        return stepless || before != m_setup.project.steps;
    }

    const SetupRequest& m_request;
    const Target& m_target;
    Setup& m_setup;
    fs::path m_folder;
    std::vector<std::string> m_unset;
};

} // namespace

SourceSet Setup::sourcesWith(const fs::path& file) const {
    for (const Variant& variant : reads(file) ? std::span<const Variant>() : project.variants) {
        Diagnostics ignored;
        if (SourceSet own = sourcesOf(withVariant(project, variant).value_or(project),
                                      projectFile.parent_path(), ignored);
            std::ranges::count(own.sources, file) > 0)
            return own;
    }
    return sources;
}

void Setup::locate(std::span<Diagnostic> diagnostics) const {
    if (!projectText.empty() || !readable) {
        locateFields(diagnostics, projectText, projectFile);
        return;
    }
    // A guess has no file, so its problems stand at the kernel that it was made for.
    const auto* launch =
        project.steps.empty() ? nullptr : std::get_if<LaunchStep>(&project.steps.front().action);
    const Kernel* kernel =
        launch != nullptr ? findNamed(analysis.kernels, launch->kernel) : nullptr;
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.location.file.empty() && !diagnostic.field.empty() &&
            !analysis.files.empty())
            diagnostic.location =
                kernel != nullptr ? kernel->location : Location{analysis.files.front()};
    }
}

bool isProjectFile(const fs::path& file) {
    return lowerCase(file.extension().string()) == ".toml";
}

fs::path projectFileFor(const fs::path& file) {
    return isProjectFile(file) ? file : fs::path(file).replace_extension(projectEnding);
}

Setup loadSetup(const SetupRequest& request, const Target& target) {
    Setup setup{projectFileFor(request.file)};
    Loader(request, target, setup).load();
    setup.locate(setup.problems);
    return setup;
}

Setup deriveSetup(const Setup& base, Project project, const Target& target, UnsavedFiles texts) {
    const fs::path folder = base.projectFile.parent_path();
    Setup setup{base.projectFile, base.projectText, true};
    setup.sources = sourcesOf(project, folder, setup.problems);
    const bool sameText = texts.empty();
    texts.insert(base.texts.begin(), base.texts.end());
    setup.texts = std::move(texts);
    for (const fs::path& source : setup.sources.sources) {
        if (const auto text =
                setup.texts.contains(source) ? setup.texts.at(source) : readFile(source))
            setup.texts[source] = *text;
        else
            setup.problems.push_back(
                {Severity::Error, Code::File,
                 fmt::format("cannot read {}: {}.", source.string(), text.error())});
    }
    if (hasErrors(setup.problems))
        return setup;
    setup.analysis =
        sameText && setup.sources == base.sources && base.dialect == target.device->dialect
            ? base.analysis
            : analyze(setup.sources, setup.texts, target.device->dialect);
    setup.dialect = target.device->dialect;
    std::vector<std::string> launched;
    forEachLaunch(project.steps, [&](const LaunchStep& launch, const FieldPath&) {
        launched.push_back(launch.kernel);
    });
    const bool allKnown = std::ranges::all_of(launched, [&](const std::string& name) {
        return findNamed(setup.analysis.kernels, name) != nullptr;
    });
    setup.project = allKnown
                        ? completeProject(std::move(project), setup.analysis.kernels, "").project
                        : std::move(project);
    Planned planned = makePlan(setup.project, setup.analysis, folder, target);
    setup.plan = std::move(planned.plan);
    setup.parameters = std::move(planned.parameters);
    append(setup.problems, planned.problems);
    return setup;
}

std::optional<Failure> obstacleTo(const Setup& setup) {
    if (setup.hasProgram() && !hasErrors(setup.problems))
        return std::nullopt;
    // A broken signature makes the project look wrong too, so the compiler speaks first.
    if (setup.hasProgram() && hasErrors(setup.analysis.diagnostics))
        return Failure{Status::BuildError, setup.analysis.diagnostics};
    return Failure{Status::Invalid, setup.problems};
}

Result<void> chooseKernel(Project& project, const std::string& kernel) {
    std::vector<LaunchStep*> launches;
    forEachLaunch(project.steps,
                  [&](LaunchStep& launch, const FieldPath&) { launches.push_back(&launch); });
    if (launches.size() == 1)
        launches.front()->kernel = kernel;
    const auto chosen =
        static_cast<std::size_t>(std::ranges::count(launches, kernel, &LaunchStep::kernel));
    if (chosen == 0)
        return failure(fmt::format("no step of the project launches `{}`.", kernel));
    if (chosen == launches.size())
        return {};
    const std::function<void(std::vector<Step>&)> prune = [&](std::vector<Step>& steps) {
        for (Step& step : steps) {
            step.after.clear();
            if (auto* repeat = std::get_if<RepeatStep>(&step.action))
                prune(repeat->steps);
        }
        std::erase_if(steps, [&](const Step& step) {
            const auto* launch = std::get_if<LaunchStep>(&step.action);
            const auto* repeat = std::get_if<RepeatStep>(&step.action);
            return (launch != nullptr && launch->kernel != kernel) ||
                   (repeat != nullptr && repeat->steps.empty());
        });
    };
    prune(project.steps);
    project.expectations.clear();
    return {};
}

} // namespace kiln
