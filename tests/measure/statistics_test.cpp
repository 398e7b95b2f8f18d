#include "data/files.h"
#include "data/text.h"
#include "measure/sampling.h"
#include "measure/search.h"
#include "measure/study.h"

#include <gmock/gmock.h>

#include <random>

namespace kiln::test {
namespace {

using namespace testing;
using namespace std::chrono_literals;

/// Two things that take turns on a machine that drifts, jitters and sometimes stalls.
Speed verdictOnGap(double gap, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::lognormal_distribution<double> jitter(0, 0.1);
    std::array<std::vector<Nanoseconds>, 2> rounds;
    double level = 1e6;
    for (int round = 0; round < 60; ++round) {
        level *= jitter(random);
        for (std::size_t which = 0; which < 2; ++which)
            rounds.at(which).emplace_back(std::llround(
                level * jitter(random) * (which == 1 ? gap : 1) * (random() % 20 == 0 ? 3 : 1)));
    }
    return relate(rounds[1], rounds[0]).verdict;
}

TEST(Verdicts, RarelySeeAGapThatIsNotThereAndFindOneThatIs) {
    int invented = 0;
    int found = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        invented += verdictOnGap(1, seed) != Speed::Unclear ? 1 : 0;
        found += verdictOnGap(1.2, seed) == Speed::Slower ? 1 : 0;
    }
    EXPECT_LE(invented, 20);
    EXPECT_GE(found, 360);
}

PassTimer timerOf(const std::function<Nanoseconds()>& next) {
    return [next](std::uint32_t passes) -> Outcome<Samples> {
        Samples samples;
        std::generate_n(std::back_inserter(samples.kernelTimes), passes, next);
        samples.idleTimes.resize(passes);
        return samples;
    };
}

TEST(Sampling, KeepsTheWarmUpApartAndSaysWhyItEnded) {
    int calls = 0;
    const std::array steady{timerOf([&] { return calls++ == 0 ? 9ms : 1ms + calls * 10ns; })};
    const Timing timing = sampleInTurns(steady, {}).front().timing.value();
    EXPECT_EQ(timing.warmUp, 9ms);
    EXPECT_LT(timing.samples.back(), 2ms);
    EXPECT_EQ(timing.ending, Ending::Settled);

    const std::array wild{timerOf([&] { return 1ms * (1 + (++calls * 7919) % 1000); })};
    EXPECT_EQ(sampleInTurns(wild, {.budget = 0s, .patience = 0s}).front().timing->ending,
              Ending::OutOfTime);
    const std::array unseen{timerOf([] { return 0ns; })};
    EXPECT_EQ(sampleInTurns(unseen, {}).front().timing->ending, Ending::TimerTooCoarse);
}

TEST(Sampling, TakesTurnsAndGoesOnWithoutOneThatFails) {
    std::string order;
    const auto noting = [&](char name, Nanoseconds time) {
        return timerOf([&order, name, time] {
            order += order.ends_with(name) ? "" : std::string(1, name);
            return time;
        });
    };
    const std::array<PassTimer, 3> timers{
        [](std::uint32_t) { return tl::unexpected(Failure{Status::Crash}); }, noting('a', 2ms),
        noting('b', 1ms)};
    const auto sampled = sampleInTurns(timers, {});
    EXPECT_FALSE(sampled[0].timing);
    EXPECT_FALSE(sampled[1].relative);
    EXPECT_EQ(describe(sampled[2].relative.value()), "2.0× faster");
    EXPECT_THAT(order, StartsWith("abababab"));
}

TEST(BreakEven, LiesWhereTheCurvesCrossAndLaterWithTransfers) {
    Study study{.kind = Study::Kind::Sizes, .axes = {{"N"}}};
    for (std::size_t index = 0; index < 8; ++index) {
        const std::int64_t size = 16 << (2 * index);
        study.axes[0].values.emplace_back(Integer{size});
        study.results.push_back(
            {.device = "cpu", .position = {index}, .timing = Timing{.median = size * 10ns}});
        study.results.push_back({.device = "gpu",
                                 .position = {index},
                                 .timing = Timing{.median = 5us},
                                 .upload = 45us});
    }
    const auto from = [](bool withTransfers, double size) {
        return FieldsAre("gpu", withTransfers, BreakEven::Kind::From, DoubleNear(size, size / 50));
    };
    EXPECT_THAT(breakEvensOf(study), UnorderedElementsAre(from(false, 500), from(true, 5000)));
    for (Measurement& result : study.results)
        result.relative = Relative{.verdict = Speed::Unclear};
    EXPECT_EQ(breakEvensOf(study).front().kind, BreakEven::Kind::Never);
}

/// A file of `spaces/`: for each configuration, the positions of its values and its nanoseconds.
struct RecordedSpace {
    std::vector<Search::Point> points;
    std::vector<double> times;

    explicit RecordedSpace(const std::filesystem::path& file) {
        for (const std::string& line : split(readFile(file).value(), "\n")) {
            if (line.starts_with('#'))
                continue;
            Search::Point& numbers = points.emplace_back();
            for (const std::string& word : split(line, " "))
                numbers.push_back(std::stoul(word));
            times.push_back(static_cast<double>(numbers.back()));
            numbers.pop_back();
        }
    }

    /// How many times slower than the best of all the best is that a search finds. One that is told
    /// nothing samples at random.
    [[nodiscard]] double regret(std::size_t budget, std::uint64_t seed, bool learns) const {
        Search search(points, budget, seed);
        double best = INFINITY;
        for (std::vector<std::size_t> batch; !(batch = search.next(2)).empty();) {
            for (const std::size_t point : batch) {
                best = std::min(best, times[point]);
                if (learns)
                    search.learn(point, times[point]);
            }
        }
        return best / std::ranges::min(times);
    }
};

TEST(Searching, BeatsRandomSamplingOnRecordedSpaces) {
    constexpr std::uint64_t seeds = 40;
    int spaces = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(KILN_SOURCE_DIR "/tests/measure/spaces")) {
        const RecordedSpace space(file);
        double guided = 0;
        double blind = 0;
        for (std::uint64_t seed = 0; seed < seeds; ++seed) {
            guided += (space.regret(40, seed, true) - 1) / seeds;
            blind += (space.regret(40, seed, false) - 1) / seeds;
        }
        EXPECT_LT(guided, blind) << file;
        RecordProperty(file.path().stem(), PrintToString(std::pair(guided, blind)));
        ++spaces;
    }
    EXPECT_GE(spaces, 3);
}

} // namespace
} // namespace kiln::test
