#include "measure/sampling.h"

#include <algorithm>
#include <numeric>

namespace kiln {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A turn is about this long: short against drift, and between turns a worker can answer the views.
constexpr Nanoseconds turnLength = 4ms;
constexpr std::int64_t mostPassesInATurn = 16;
constexpr std::size_t mostSamples = 2000;
/// Settled timings say nothing of their ratio until it has been seen this often.
constexpr std::size_t fewestRoundsToRelate = 16;

void addTo(Samples& all, const Samples& more) {
    std::ranges::copy(more.kernelTimes, std::back_inserter(all.kernelTimes));
    std::ranges::copy(more.idleTimes, std::back_inserter(all.idleTimes));
    all.trusted = all.trusted && more.trusted;
}

struct Contender {
    const PassTimer* time = nullptr;
    std::optional<Failure> failure;
    Samples all;
    std::vector<Nanoseconds> rounds;
    Nanoseconds warmUp{};
    std::uint32_t passes = 1;

    void warm() {
        const auto began = Clock::now();
        if (const auto batch = (*time)(1))
            warmUp = batch->kernelTimes.front();
        else
            failure = batch.error();
        passes = std::clamp<std::int64_t>(
            turnLength / std::max<Nanoseconds>(Clock::now() - began, 1ns), 1, mostPassesInATurn);
    }

    void takeTurn(bool afterAnother) {
        // The first pass after another's finds the caches full of that one's data.
        const std::uint32_t spoilt = afterAnother && warmUp < turnLength ? 1 : 0;
        auto batch = (*time)(passes + spoilt);
        if (!batch) {
            failure = batch.error();
            return;
        }
        for (auto* times : {&batch->kernelTimes, &batch->idleTimes})
            times->erase(times->begin(), times->begin() + spoilt);
        rounds.push_back(summarize(*batch).median);
        addTo(all, *batch);
    }

    [[nodiscard]] bool isDone() const {
        return failure || all.kernelTimes.size() >= mostSamples ||
               summarize(all).ending != Ending::OutOfTime;
    }
};

} // namespace

std::vector<Sampled> sampleInTurns(std::span<const PassTimer> contenders,
                                   const SamplingRule& rule) {
    const auto began = Clock::now();
    std::vector<Contender> field;
    for (const PassTimer& time : contenders)
        field.emplace_back(Contender{&time}).warm();
    const bool several = field.size() > 1;
    const auto warmed = Clock::now();
    for (std::size_t round = 1;; ++round) {
        for (std::size_t turn = 0; turn < field.size(); ++turn) {
            Contender& next = field[round % 2 == 1 ? turn : field.size() - 1 - turn];
            if (!next.failure)
                next.takeTurn(several);
        }
        const Nanoseconds foreseen = Clock::now() - began + (Clock::now() - warmed) / round;
        const bool settled = (!several || round >= fewestRoundsToRelate) &&
                             std::ranges::all_of(field, &Contender::isDone);
        const bool late =
            foreseen >
                (round < rule.fewestRounds ? std::max(rule.patience, rule.budget) : rule.budget) &&
            (!several || round >= 3);
        if (settled || late || rule.enough.stop_requested())
            break;
    }

    std::vector<Sampled> results;
    const auto reference =
        std::ranges::find_if(field, [](const Contender& each) { return !each.failure; });
    for (const Contender& each : field) {
        if (each.failure) {
            results.push_back({tl::unexpected(*each.failure)});
            continue;
        }
        results.push_back(
            {summarize(each.all), &each != &*reference
                                      ? std::optional(relate(each.rounds, reference->rounds))
                                      : std::nullopt});
        results.back().timing->warmUp = each.warmUp;
    }
    return results;
}

std::optional<Timing> lossAtFirstPass(Nanoseconds time, Nanoseconds fastest, bool disturbed) {
    // A compiler that shares the cores halves a kernel's speed, and holds it up for a time slice.
    const Nanoseconds atLeast = disturbed ? (time - 10ms) / 2 : time - 100us;
    if (atLeast / 2 <= fastest)
        return std::nullopt;
    Timing timing = summarize(Samples{{time}});
    timing.ending = Ending::ClearlySlower;
    return timing;
}

Outcome<Timing> screen(const PassTimer& time, Nanoseconds fastest) {
    // Noise only adds time, and less of it to a long pass, so the quickest pass decides.
    constexpr Nanoseconds longEnough = 2ms;
    constexpr double lossInOnePass = 1.5;
    constexpr double lossInMore = 1.15;
    constexpr std::size_t fewest = 3;
    constexpr std::size_t most = 8;
    Samples all;
    for (Nanoseconds spent{};;) {
        const auto batch = time(fastest < longEnough / most ? fewest : 1);
        if (!batch)
            return tl::unexpected(batch.error());
        addTo(all, *batch);
        spent = std::reduce(batch->kernelTimes.begin(), batch->kernelTimes.end(), spent);
        const std::size_t count = all.kernelTimes.size();
        const bool loses =
            (spent >= longEnough || count >= fewest) &&
            std::ranges::min(all.kernelTimes) / (count == 1 ? lossInOnePass : lossInMore) > fastest;
        if (loses || count >= most || (count >= fewest && spent >= fewest * longEnough)) {
            Timing timing = summarize(all);
            timing.ending = loses ? Ending::ClearlySlower : Ending::OutOfTime;
            return timing;
        }
    }
}

} // namespace kiln
