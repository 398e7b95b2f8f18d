#include "project/space.h"

#include "data/text.h"
#include "data/units.h"
#include "project/scope.h"
#include "project/sources.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr std::array<std::string_view, 3> blockSizes{"block_size_x", "block_size_y",
                                                     "block_size_z"};

template <class Steps>
auto launchesOf(Steps& steps) {
    std::vector<decltype(std::get_if<LaunchStep>(&steps.front().action))> launches;
    forEachLaunch(steps, [&](auto& launch, const FieldPath&) { launches.push_back(&launch); });
    return launches;
}

/// Powers of two. Dimension 0 is the one that runs along memory, so the others stop sooner.
std::vector<Number> usualSizes(std::size_t dimension, std::size_t rank,
                               const DeviceLimits& limits) {
    constexpr std::array<std::array<std::uint64_t, 3>, 3> largest{{{1024}, {256, 32}, {64, 8, 8}}};
    std::vector<Number> sizes;
    for (std::uint64_t size = dimension == 0 ? 4 : 1;
         size <= std::min(largest.at(rank - 1).at(dimension), limits.groupSize.at(dimension));
         size *= 2)
        sizes.emplace_back(Integer{size});
    return sizes;
}

/// The parameters that are local sizes, so that all that depends on them follows; or else, with one
/// launch, its local size itself.
std::vector<Space::Axis> offerLocalSizes(const Project& project, const Plan& plan,
                                         const DeviceLimits& limits) {
    std::vector<Space::Axis> axes;
    const auto launches = launchesOf(project.steps);
    for (const LaunchStep* launch : launches) {
        for (std::size_t dimension = 0; dimension < launch->local.size(); ++dimension) {
            const std::string name(trimmed(launch->local[dimension].text));
            if (findNamed(project.parameters, name) != nullptr && findNamed(axes, name) == nullptr)
                axes.push_back({name, usualSizes(dimension, launch->local.size(), limits)});
        }
    }
    if (!axes.empty() || launches.size() != 1 || plan.steps().empty())
        return axes;
    const Extent& global = plan.steps().front()->shape.global;
    for (std::size_t dimension = 0; dimension < global.size(); ++dimension) {
        Space::Axis& axis = axes.emplace_back(
            Space::Axis{fmt::format("local_{}", "xyz"[dimension]), {}, dimension});
        // Nothing says that the kernel is guarded, so the global size stays and these must divide
        // it.
        const auto divides = [&](const Number& size) {
            return global[dimension] % std::get<Integer>(size) == 0;
        };
        const std::vector<Number> usual = usualSizes(dimension, global.size(), limits);
        std::ranges::copy_if(usual, std::back_inserter(axis.values), divides);
        if (axis.values.size() >= usual.size() / 2)
            continue;
        axis.values.clear();
        for (Integer size = 1; size <= std::get<Integer>(usual.back()); ++size) {
            if (divides(size))
                axis.values.emplace_back(size);
        }
    }
    return axes;
}

std::vector<Space::Axis> sweptAxes(const Project& project, Diagnostics& problems) {
    Scope scope(project, problems);
    std::vector<Space::Axis> axes;
    for (const Parameter& parameter : project.parameters) {
        std::vector<Number> values;
        for (const Expression& each : parameter.sweep) {
            if (const auto value = scope.number(each, {"params", parameter.name, "sweep"});
                value && std::ranges::count(values, *value) == 0)
                values.push_back(*value);
        }
        if (!values.empty())
            axes.push_back({parameter.name, std::move(values)});
    }
    return axes;
}

/// `project` has the configuration's values.
bool isAllowed(const Project& project, bool offered, const DeviceLimits& limits,
               Diagnostics& problems) {
    Scope scope(project, problems);
    for (std::size_t index = 0; index < project.constraints.size(); ++index) {
        if (toDouble(
                scope.number(project.constraints[index], {"constraints", index}).value_or(0.0)) ==
            0)
            return false;
    }
    return !offered ||
           std::ranges::all_of(launchesOf(project.steps), [&](const LaunchStep* launch) {
               Diagnostics ignored;
               Scope lenient(project, ignored);
               double items = 1;
               for (const Expression& size : launch->local)
                   items *= toDouble(lenient.number(size, {}).value_or(1.0));
               return items <= static_cast<double>(limits.groupItems);
           });
}

} // namespace

Project Space::apply(Project project, std::span<const std::size_t> point) const {
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const Expression value{toText(axes[index].values[point[index]])};
        if (const auto dimension = axes[index].dimension) {
            Expressions& local = launchesOf(project.steps).front()->local;
            local.resize(axes.size());
            local[*dimension] = value;
        } else {
            findNamed(project.parameters, axes[index].name)->value = value;
        }
    }
    return project;
}

tl::expected<Space, Diagnostics> spaceOf(const Project& project, const Plan& plan,
                                         const DeviceLimits& limits) {
    Diagnostics problems;
    const auto refuse = [](std::string message, FieldPath field) {
        return tl::unexpected(
            Diagnostics{{Severity::Error, Code::Project, std::move(message), std::move(field)}});
    };
    Space space{sweptAxes(project, problems)};
    space.offered = space.axes.empty();
    if (space.offered)
        space.axes = offerLocalSizes(project, plan, limits);
    Extent lengths;
    for (const Space::Axis& axis : space.axes)
        lengths.push_back(axis.values.size());
    if (problems.empty() && space.axes.empty())
        return refuse("there is nothing to tune. Give a parameter a `sweep`, or make the local "
                      "sizes parameters.",
                      {"params"});
    if (volumeOf(lengths) > mostConfigurations)
        return refuse(fmt::format("the sweeps give {} combinations, and the most is {}.",
                                  formatCount(volumeOf(lengths)), formatCount(mostConfigurations)),
                      {"params"});

    Project trial{.constraints = project.constraints, .parameters = project.parameters};
    trial.steps = space.offered ? project.steps : std::vector<Step>();
    for (std::uint64_t number = 0; number < volumeOf(lengths) && problems.empty(); ++number) {
        // The last axis runs fastest.
        Extent point = unravel(number, {lengths.rbegin(), lengths.rend()});
        std::ranges::reverse(point);
        trial = space.apply(std::move(trial), point);
        if (isAllowed(trial, space.offered, limits, problems))
            space.points.push_back(std::move(point));
    }
    if (!problems.empty())
        return tl::unexpected(problems);
    if (space.points.empty())
        return refuse("no combination of the swept values meets the constraints.", {"constraints"});
    return space;
}

Result<Project> withVariant(Project project, const Variant& variant) {
    if (!variant.sources.empty())
        project.sources = variant.sources;
    project.options = trimmed(project.options + " " + variant.options);
    for (const Parameter& given : variant.parameters) {
        if (Parameter* known = findNamed(project.parameters, given.name))
            known->value = given.value;
        else if (given.define || isBlockSize(given.name))
            project.parameters.push_back(given);
        else
            return failure(fmt::format("the project has no parameter `{}`.{}", given.name,
                                       suggestName(given.name, namesOf(project.parameters))));
    }
    for (const std::string& word : split(variant.options, " =")) {
        if (const Parameter* macro =
                findNamed(project.parameters, word.substr(word.starts_with("-D") ? 2 : 0));
            macro != nullptr && macro->define && word.starts_with("-D"))
            return failure(fmt::format("`{}` is a parameter, so set it in the variant's `params`.",
                                       macro->name));
    }
    const LaunchStep& change = variant.launch;
    if (change == LaunchStep())
        return project;
    const auto launches = launchesOf(project.steps);
    if (launches.size() != 1)
        return failure("a variant can change the launch only in a project that has just one.");
    LaunchStep& launch = *launches.front();
    launch.kernel = change.kernel.empty() ? launch.kernel : change.kernel;
    for (const auto part : {&LaunchStep::global, &LaunchStep::local, &LaunchStep::offset})
        launch.*part = (change.*part).empty() ? launch.*part : change.*part;
    for (const ArgumentSpec& argument : change.arguments) {
        std::erase_if(launch.arguments,
                      [&](const ArgumentSpec& old) { return old.name == argument.name; });
        launch.arguments.push_back(argument);
    }
    return project;
}

bool isBlockSize(std::string_view name) {
    return std::ranges::count(blockSizes, name) > 0;
}

void followBlockSizes(Project& project) {
    Expressions local;
    for (std::size_t dimension = 0; dimension < blockSizes.size(); ++dimension) {
        if (Parameter* size = findNamed(project.parameters, blockSizes.at(dimension))) {
            size->define = true;
            local.resize(dimension, {"1"});
            local.push_back({size->name});
        }
    }
    for (LaunchStep* launch : launchesOf(project.steps)) {
        if (local.empty() || !launch->local.empty())
            continue;
        launch->local = local;
        if (!launch->global.empty())
            launch->local.resize(launch->global.size(), {"1"});
        for (std::size_t dimension = 0; dimension < std::min(local.size(), launch->global.size());
             ++dimension)
            launch->global[dimension].text = fmt::format(
                "round_up({}, {})", launch->global[dimension].text, local[dimension].text);
    }
}

} // namespace kiln
