#include "measure/study.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace kiln {
namespace {

BreakEven breakEvenOf(const Study& study, std::span<const Measurement* const> first,
                      std::span<const Measurement* const> other, bool withTransfers) {
    // For each size at which they clearly differ, its logarithm, and that of the other's speed-up.
    std::vector<std::pair<double, double>> leads;
    for (const Measurement* own : other) {
        const auto rival = std::ranges::find(first, own->position, &Measurement::position);
        if (rival == first.end())
            continue;
        const double lead = std::log((1.0 + (*rival)->time(withTransfers).count()) /
                                     (1.0 + own->time(withTransfers).count()));
        const bool kernelsDiffer = !own->relative || own->relative->verdict != Speed::Unclear;
        // Transfers have few samples, so they take a wider gap.
        if (withTransfers
                ? std::abs(lead) > 0.1 && (kernelsDiffer || own->device != (*rival)->device)
                : kernelsDiffer)
            leads.emplace_back(std::log(toDouble(study.axes.front().values[own->position.front()])),
                               lead);
    }
    const bool leadsAtEnd = !leads.empty() && leads.back().second > 0;
    BreakEven found{study.nameOf(*other.front()), withTransfers};
    if (leadsAtEnd)
        found.kind =
            leads.size() == other.size() ? BreakEven::Kind::Always : BreakEven::Kind::WhereClear;
    const auto before = std::ranges::find_if(std::views::reverse(leads), [&](const auto& lead) {
        return (lead.second > 0) != leadsAtEnd;
    });
    if (before != leads.rend()) {
        const auto& after = *before.base();
        found.kind = leadsAtEnd ? BreakEven::Kind::From : BreakEven::Kind::UpTo;
        found.size = std::exp(std::lerp(before->first, after.first,
                                        before->second / (before->second - after.second)));
    }
    return found;
}

/// Least for the series that is fastest at the largest size.
std::pair<std::ptrdiff_t, Nanoseconds> standingOf(const std::vector<const Measurement*>& series) {
    return {-static_cast<std::ptrdiff_t>(series.back()->position.front()),
            series.back()->timing->median};
}

std::vector<std::string> concludeSizes(const Study& study) {
    std::vector<std::string> sentences;
    const auto series = study.series();
    if (series.size() > 2) {
        const Measurement& best = *std::ranges::min(series, {}, standingOf).back();
        sentences.push_back(fmt::format("At {}, {} has the shortest kernel time.",
                                        study.settingsOf(best), study.nameOf(best)));
    }
    for (const BreakEven& even : breakEvensOf(study)) {
        const std::string size = fmt::format("{} ≈ {}", study.axes.front().name, even.roughSize());
        const std::array<std::string, 5> where{"from " + size + " on", "up to " + size,
                                               "at every size", "wherever the gap is clear",
                                               "at no size"};
        sentences.push_back(fmt::format("{}, {} beats {} {}.",
                                        even.withTransfers ? "With transfers" : "By kernel time",
                                        even.name, study.nameOf(*series.front().front()),
                                        where.at(static_cast<std::size_t>(even.kind))));
    }
    return sentences;
}

std::vector<std::string> concludeTuning(const Study& study) {
    std::map<Status, std::size_t> failures;
    for (const Measurement& result : study.results)
        failures[result.status] += result.status != Status::Ok ? 1 : 0;
    std::string tally = fmt::format("Tried {} of {}", formatCount(study.results.size()),
                                    counted(study.planned + study.beyondBudget, "configuration"));
    if (study.resumed > 0)
        tally += fmt::format(", {} of them earlier", formatCount(study.resumed));
    for (const auto& [status, count] : failures)
        tally += count > 0 ? fmt::format("; {} {}", nameOf(status), count) : "";
    if (!study.best)
        return {tally + "."};
    const Measurement& best = study.results[*study.best];
    if (!study.hasGain())
        return {fmt::format("The project as it stands is best. The closest is {}: {}, which is {}.",
                            study.settingsOf(best), describe(*best.timing),
                            describe(*best.relative)),
                tally + "."};
    std::string gain;
    if (best.relative) {
        gain = best.relative->verdict == Speed::Unclear
                   ? ", which is no clear gain on the project as it stands"
                   : fmt::format(", {} than the project as it stands", describe(*best.relative));
        if (study.start && study.start->timing)
            gain += fmt::format(" ({})", formatDuration(study.start->timing->median));
    }
    return {fmt::format("The winner is {}: {}{}.", study.settingsOf(best), describe(*best.timing),
                        gain),
            tally + "."};
}

/// "EPYC" for "pthread-znver3-AMD EPYC 7763 64-Core Processor". What follows `@` or `(recorded`
/// stays.
std::string briefDeviceName(const std::string& name) {
    const std::size_t rest = std::min({name.find(" @ "), name.find(" (recorded "), name.size()});
    const std::string model = name.substr(0, rest);
    std::vector<std::string> words = split(
        model.substr(std::min(model.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), model.size())),
        " ()");
    std::erase_if(words, [](const std::string& word) {
        return containsWord("NVIDIA AMD Intel GeForce Radeon Tesla R TM", word);
    });
    const std::string brief = words.empty()                              ? model
                              : words.size() > 1 && words[0].size() <= 3 ? words[0] + " " + words[1]
                                                                         : words[0];
    return brief +
           (name.substr(rest).starts_with(" (recorded ") ? " (recorded)" : name.substr(rest));
}

} // namespace

bool Study::variesIn(std::string Measurement::* part) const {
    return std::ranges::adjacent_find(results, std::not_equal_to(), part) != results.end();
}

std::string Study::deviceNameOf(const Measurement& result) const {
    const bool ambiguous = std::ranges::any_of(results, [&](const Measurement& other) {
        return other.device != result.device &&
               briefDeviceName(other.device) == briefDeviceName(result.device);
    });
    // PoCL's devices differ in the driver's name, which comes first.
    const std::string driver = result.device.substr(0, result.device.find('-'));
    const bool driverTells = std::ranges::none_of(results, [&](const Measurement& other) {
        return other.device != result.device && other.device.starts_with(driver);
    });
    return !ambiguous ? briefDeviceName(result.device) : driverTells ? driver : result.device;
}

std::string Study::nameOf(const Measurement& result) const {
    if (!variesIn(&Measurement::variant))
        return result.device;
    return variesIn(&Measurement::device)
               ? fmt::format("{} on {}", result.variant, deviceNameOf(result))
               : result.variant;
}

std::string Study::settingsOf(const Measurement& result) const {
    std::vector<std::string> settings;
    settings.reserve(result.position.size());
    for (std::size_t axis = 0; axis < result.position.size(); ++axis)
        settings.push_back(fmt::format("{} = {}", axes[axis].name,
                                       toText(axes[axis].values[result.position[axis]])));
    return fmt::format("{}", fmt::join(settings, ", "));
}

std::vector<std::vector<const Measurement*>> Study::series() const {
    std::vector<std::vector<const Measurement*>> all;
    for (const Measurement& result : results) {
        if (!result.timing)
            continue;
        const auto own = std::ranges::find_if(all, [&](const auto& known) {
            return known.front()->variant == result.variant &&
                   known.front()->device == result.device;
        });
        (own != all.end() ? *own : all.emplace_back()).push_back(&result);
    }
    return all;
}

bool Study::hasGain() const {
    return best && results[*best].relative.value_or(Relative()).verdict != Speed::Slower;
}

std::vector<std::size_t> Study::ranking() const {
    std::vector<std::size_t> order(results.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [this](std::size_t index) {
        const Measurement& result = results[index];
        return std::pair(index != best, result.status == Status::Ok && result.timing
                                            ? result.timing->median
                                            : Nanoseconds::max());
    });
    return order;
}

std::string BreakEven::roughSize() const {
    const double least = std::max(1.0, size);
    const double unit = std::max(1.0, std::pow(10, std::floor(std::log10(least)) - 1));
    return formatCount(static_cast<std::uint64_t>(std::round(least / unit) * unit));
}

std::vector<BreakEven> breakEvensOf(const Study& study) {
    std::vector<BreakEven> evens;
    auto series = study.series();
    if (study.kind != Study::Kind::Sizes || series.empty())
        return evens;
    std::ranges::stable_sort(series.begin() + 1, series.end(), {}, standingOf);
    for (std::size_t other = 1; other < series.size(); ++other) {
        for (const bool withTransfers : {false, true})
            evens.push_back(breakEvenOf(study, series.front(), series[other], withTransfers));
    }
    return evens;
}

std::vector<std::string> conclusionsOf(const Study& study) {
    if (study.kind == Study::Kind::Sizes)
        return concludeSizes(study);
    if (study.kind == Study::Kind::Tuning)
        return concludeTuning(study);
    std::vector<std::string> sentences;
    const auto first = std::ranges::find_if(
        study.results, [](const Measurement& result) { return result.timing.has_value(); });
    for (const std::size_t index : study.ranking()) {
        const Measurement& result = study.results[index];
        if (!result.relative ||
            (study.kind == Study::Kind::Cores && &result != &study.results.back()))
            continue;
        const bool unclear = result.relative->verdict == Speed::Unclear;
        const bool cores = study.kind == Study::Kind::Cores;
        const std::string name =
            cores ? "With " + study.settingsOf(result) + " it" : study.nameOf(result);
        const std::string rival = cores ? "with " + study.settingsOf(*first) : study.nameOf(*first);
        const double whole = result.speedUpWithTransfers(*first);
        std::string sentence =
            unclear ? fmt::format("{} is not clearly faster or slower than {}", name, rival)
                    : fmt::format("{} is {} than {}", name, describe(*result.relative), rival);
        const bool turns =
            !unclear && (result.relative->verdict == Speed::Faster ? whole < 0.75 : whole > 1.33);
        if ((result.device != first->device || turns) && !cores && std::max(whole, 1 / whole) > 1.1)
            sentence += "; with transfers, " + describeSpeedUp(whole);
        sentences.push_back((sentences.empty() && !cores ? "By kernel time, " : "") + sentence +
                            ".");
    }
    return sentences;
}

} // namespace kiln
