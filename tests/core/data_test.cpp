#include "data/compare.h"
#include "data/fill.h"
#include "data/overview.h"
#include "data/summary.h"
#include "data/text.h"
#include "data/units.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <set>

namespace kiln {
namespace {

using namespace testing;

template <class T>
ByteView bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
MutableBytes roomOf(std::vector<T>& values) {
    return {reinterpret_cast<std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::uint64_t countWrong(ElementType type, const std::vector<T>& actual,
                         const std::vector<T>& expected, const Tolerance& tolerance) {
    return Comparer{DataType::of(type), bytesOf(actual), bytesOf(expected), {tolerance}}
        .compareAll()
        .wrongElements;
}

TEST(ElementTypes, ReadNamesAndKnowTheirSize) {
    EXPECT_EQ(parseElementType("Unsigned Int"), (ElementType{Scalar::UInt, 1}));
    EXPECT_EQ(parseElementType("float3")->size(), 16U);
    EXPECT_EQ(parseElementType("half")->size(), 2U);
    EXPECT_EQ(parseElementType("float16")->size(), 64U);
    EXPECT_FALSE(parseElementType("float5"));
}

TEST(Numbers, ThatDoNotFitAreRefused) {
    Bytes room(8);
    EXPECT_THAT(storeNumber(Integer{256}, Scalar::UChar, room).error(), HasSubstr("0 to 255"));
    EXPECT_FALSE(storeNumber(1.5, Scalar::Int, room));
    EXPECT_FALSE(storeNumber(Integer{-1}, Scalar::ULong, room));
    EXPECT_FALSE(storeNumber(70000.0, Scalar::Half, room));
    ASSERT_TRUE(storeNumber(Integer{UINT64_MAX}, Scalar::ULong, room));
    EXPECT_EQ(formatScalar(Scalar::ULong, room), "18446744073709551615");
}

// Stored projects depend on these values. The first are SplitMix64's published outputs for seed 0.
TEST(Random, IsSplitMix64) {
    EXPECT_EQ(randomBits(0, 0), 0xE220A8397B1DCDAF);
    EXPECT_EQ(randomBits(0, 1), 0x6E789E6AA1B965F4);
    EXPECT_EQ(defaultSeed("a"), 0xAF63DC4C8601EC8C);
}

TEST(Random, NeverReachesTheUpperBoundThoughItRoundsToIt) {
    std::vector<float> values(10000);
    fillRandom(roomOf(values), {Scalar::Float}, RandomReals{1, 1.0000005, 7});
    EXPECT_THAT(values, Each(AllOf(Ge(1.0F), Lt(1.0000005))));
}

TEST(Random, SkipsThePaddingOfThreeVectorsAndIsTheSameOnEveryCore) {
    std::vector<int> padded(4 << 19);
    std::vector<int> flat(3 << 19);
    fillRandom(roomOf(padded), {Scalar::Int, 3}, RandomIntegers{1, 1000, 5});
    fillRandom(roomOf(flat), {Scalar::Int}, RandomIntegers{1, 1000, 5});
    std::erase(padded, 0);
    EXPECT_TRUE(padded == flat);
    EXPECT_EQ(std::ranges::max(flat), 1000);
}

TEST(Compare, TreatsNanAndInfinityStrictly) {
    const Tolerance anything{1e30, 1e30};
    EXPECT_EQ(countWrong<float>({}, {NAN, INFINITY}, {-NAN, INFINITY}, {}), 0U);
    EXPECT_EQ(countWrong<float>({}, {NAN, 1, INFINITY, 1}, {1, NAN, 1, INFINITY}, anything), 4U);
}

TEST(Compare, CountsUlpsAcrossZeroAndLongsExactly) {
    const float tiny = std::numeric_limits<float>::denorm_min();
    EXPECT_EQ(countWrong<float>({}, {tiny}, {-tiny}, {.ulp = 2}), 0U);
    EXPECT_EQ(countWrong<float>({}, {tiny}, {-tiny}, {.ulp = 1}), 1U);
    EXPECT_EQ(countWrong<std::int64_t>({Scalar::Long}, {INT64_MAX}, {INT64_MAX - 1}, {}), 1U);
}

TEST(Compare, DoesNotLetLargeValuesHideWrongSmallOnes) {
    std::vector<float> squares(100000);
    for (std::size_t index = 0; index < squares.size(); ++index)
        squares[index] = static_cast<float>(index * index);
    std::vector<float> actual = squares;
    actual[3] = 10;
    EXPECT_EQ(countWrong({}, actual, squares, defaultTolerance(Scalar::Float)), 1U);
}

RC_GTEST_PROP(Compare, FindsExactlyTheElementsThatDiffer, ()) {
    const DataType type = DataType::of({Scalar::Int, *rc::gen::element<std::uint8_t>(1, 2, 3, 8)});
    const auto count = *rc::gen::inRange<std::size_t>(1, 9000);
    const auto drawn = *rc::gen::nonEmpty(
        rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, count)));
    const std::set<std::size_t> wrong(drawn.begin(), drawn.end());
    const Bytes expected(count * type.size);
    Bytes actual = expected;
    for (const std::size_t element : wrong)
        actual[element * type.size + type.components().back().offset] = 1;
    const Tolerances exact{Tolerance()};
    const Comparer comparer{type, actual, expected, exact};
    RC_ASSERT(comparer.compareAll().wrongElements == wrong.size());
    RC_ASSERT(comparer.compareAll().first->element == *wrong.begin());
    RC_ASSERT(comparer.nextWrong(count - 1, false) == *wrong.begin());
    RC_ASSERT(comparer.nextWrong(0, true) == *wrong.rbegin());
}

RC_GTEST_PROP(Summary, AgreesWithAPlainLoop, (const std::vector<int>& values)) {
    RC_PRE(!values.empty());
    const Summary summary =
        summarize(DataType::of({Scalar::Int}), bytesOf(values), Poisoned::No).front();
    RC_ASSERT(formatScalar(Scalar::Int, summary.minimum) ==
              std::to_string(std::ranges::min(values)));
    RC_ASSERT(formatScalar(Scalar::Int, summary.maximum) ==
              std::to_string(std::ranges::max(values)));
}

TEST(Summary, TellsNanFromUnwritten) {
    const DataType type = DataType::of({});
    std::vector<float> values(40);
    fillRepeating(roomOf(values), poisonOf(type));
    values[0] = -2;
    values[17] = NAN;
    values[39] = 5;
    EXPECT_EQ(describe(summarize(type, bytesOf(values), Poisoned::Yes), type),
              "-2 to 5, 1 NaN, 37 never written");
}

TEST(Overview, KeepsASingleSpikeAndCountsEveryValue) {
    std::vector<int> values(3000000, 1);
    values[2500000] = 9;
    const Series series{bytesOf(values), {}, sizeof(int), {"", Scalar::Int, 0}};
    const std::vector<Range> envelope = envelopeOf(series, 0, values.size(), 6);
    EXPECT_EQ(envelope[4].high, 1);
    EXPECT_EQ(envelope[5].high, 9);
    EXPECT_THAT(histogramOf(series, 64).counts, ElementsAre(2999999, 0, 0, 0, 0, 0, 0, 0, 1));
    EXPECT_THAT(sample(series, {1000, 0, 2499, 2, 2, 1}), ElementsAre(1, 1, 9, 1));
}

TEST(Units, AreReadable) {
    EXPECT_EQ(formatBytes(48 << 10), "48 KiB");
    EXPECT_EQ(formatBytes(4000000), "3.81 MiB");
    EXPECT_EQ(formatDuration(Nanoseconds(999700)), "1.00 ms");
    EXPECT_EQ(formatRate(41200, Nanoseconds(1000)), "41.2 GB/s");
    EXPECT_EQ(counted(1048576, "launch"), "1,048,576 launches");
}

TEST(Suggestions, OfferTheNearestNameOrListThemAll) {
    const std::vector<std::string> known{"global", "local"};
    EXPECT_EQ(suggestName("Lokal", known), " Did you mean `local`?");
    EXPECT_EQ(suggestName("size", known), " Use `global` or `local`.");
}

} // namespace
} // namespace kiln
