#include "project/knobs.h"

#include "data/text.h"
#include "data/units.h"
#include "project/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

std::vector<Number> groupSizesUpTo(std::uint64_t largest) {
    std::vector<Number> sizes;
    for (const std::uint64_t size :
         {1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024}) {
        if (size <= largest)
            sizes.emplace_back(Integer{size});
    }
    return sizes;
}

/// Mostly smaller ones: the time may grow with the cube of a size.
std::vector<Number> valuesAround(const Number& own) {
    constexpr Integer smallCount = 8;
    std::vector<Number> values;
    const auto* whole = std::get_if<Integer>(&own);
    if (whole != nullptr && *whole >= -smallCount && *whole <= smallCount) {
        for (const Integer value : {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32}) {
            if (value > 0 || *whole <= 0)
                values.emplace_back(value);
        }
        return values;
    }
    for (int shift = whole != nullptr ? -8 : -4; shift <= 2; ++shift) {
        if (whole == nullptr)
            values.emplace_back(std::ldexp(toDouble(own) == 0 ? 1 : toDouble(own), shift));
        else if (const Integer value = *whole * 4 / (Integer{1} << (2 - shift)); value != 0)
            values.emplace_back(value);
    }
    return values;
}

Knob knobAt(Knob knob, const Number& own) {
    knob.values.push_back(own);
    std::ranges::stable_sort(knob.values, {}, toDouble);
    knob.values.erase(std::ranges::unique(knob.values, {}, toDouble).begin(), knob.values.end());
    knob.own = std::ranges::find(knob.values, toDouble(own), toDouble) - knob.values.begin();
    return knob;
}

bool mentions(const Expressions& expressions, const std::string& name) {
    return std::ranges::any_of(expressions, [&](const Expression& each) {
        return std::ranges::count(namesIn(each.text), name) > 0;
    });
}

/// For the dimensions whose size no parameter decides.
void addLaunchKnobs(const LaunchStep& launch, const LaunchShape& shape, const DeviceLimits& limits,
                    std::vector<Knob>& knobs) {
    const auto isFixed = [](const Expressions& sizes, std::size_t dimension) {
        return dimension >= sizes.size() || namesIn(sizes[dimension].text).empty();
    };
    for (std::size_t dimension = 0; dimension < shape.global.size(); ++dimension) {
        if (isFixed(launch.local, dimension))
            knobs.push_back(knobAt({fmt::format("local_{}", "xyz"[dimension]), Knob::Role::Local,
                                    dimension, groupSizesUpTo(limits.groupSize.at(dimension))},
                                   Integer{shape.local.empty() ? 0 : shape.local[dimension]}));
        if (const Number own = Integer{shape.global[dimension]}; isFixed(launch.global, dimension))
            knobs.push_back(knobAt({fmt::format("global_{}", "xyz"[dimension]), Knob::Role::Global,
                                    dimension, valuesAround(own)},
                                   own));
    }
}

} // namespace

std::string Knob::label() const {
    if (role == Role::Other)
        return name;
    const char* size = role == Role::Local ? "Local size"
                       : dimension         ? "Global size"
                                           : "Problem size";
    return dimension ? fmt::format("{} {}", size, name.back()) : fmt::format("{} ({})", size, name);
}

std::string Knob::textOf(std::size_t position) const {
    const auto* whole = std::get_if<Integer>(&values[position]);
    if (whole == nullptr || *whole < 0)
        return fmt::format("{:.4g}", toDouble(values[position]));
    return *whole == 0 && role == Role::Local ? "auto"
                                              : formatCount(static_cast<std::uint64_t>(*whole));
}

std::vector<Knob> knobsOf(const Project& project, const Plan& plan, const DeviceLimits& limits) {
    std::vector<const LaunchStep*> launches;
    forEachLaunch(project.steps,
                  [&](const LaunchStep& launch, const FieldPath&) { launches.push_back(&launch); });
    std::vector<Knob> knobs;
    if (launches.size() == 1 && !plan.steps().empty())
        addLaunchKnobs(*launches.front(), plan.steps().front()->shape, limits, knobs);
    Diagnostics ignored;
    Scope scope(project, ignored);
    for (const Parameter& parameter : project.parameters) {
        const auto own = scope.parameter(parameter);
        if (!own || (parameter.sweep.empty() && !namesIn(parameter.value.text).empty()))
            continue;
        const auto decides = [&](Expressions LaunchStep::* sizes) {
            return std::ranges::any_of(launches, [&](const LaunchStep* launch) {
                return mentions(launch->*sizes, parameter.name);
            });
        };
        const bool sizesBuffers =
            std::ranges::any_of(project.buffers, [&](const BufferSpec& buffer) {
                return std::ranges::count(buffer.shape, Expression{parameter.name}) > 0;
            });
        Knob knob{parameter.name};
        if (decides(&LaunchStep::local) && !sizesBuffers)
            knob.role = Knob::Role::Local;
        else if (decides(&LaunchStep::global) && sizesBuffers)
            knob.role = Knob::Role::Global;
        for (const Expression& each : parameter.sweep)
            knob.values.push_back(scope.number(each, {}).value_or(*own));
        if (knob.values.empty())
            knob.values = knob.role == Knob::Role::Local ? groupSizesUpTo(limits.groupItems)
                                                         : valuesAround(*own);
        knobs.push_back(knobAt(std::move(knob), *own));
    }
    std::ranges::stable_sort(knobs, {}, &Knob::role);
    return knobs;
}

Settings ownSettings(std::span<const Knob> knobs) {
    Settings settings;
    std::ranges::transform(knobs, std::back_inserter(settings), &Knob::own);
    return settings;
}

Project withSettings(Project project, std::span<const Knob> knobs, const Settings& settings) {
    for (std::size_t index = 0; index < knobs.size(); ++index) {
        const Knob& knob = knobs[index];
        if (settings[index] == knob.own)
            continue;
        const Number& number = knob.values[settings[index]];
        Expression value{toText(number)};
        // A whole real must stay a real in C's arithmetic.
        if (std::holds_alternative<double>(number) &&
            value.text.find_first_of(".e") == std::string::npos)
            value.text += ".0";
        if (!knob.dimension) {
            findNamed(project.parameters, knob.name)->value = value;
            continue;
        }
        forEachLaunch(project.steps, [&](LaunchStep& launch, const FieldPath&) {
            Expressions& sizes = knob.role == Knob::Role::Local ? launch.local : launch.global;
            sizes.resize(launch.global.size(), {"1"});
            sizes.at(*knob.dimension) = value;
        });
    }
    return project;
}

} // namespace kiln
