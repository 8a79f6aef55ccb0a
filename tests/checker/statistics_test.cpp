#include "apps/simulate/statistics.hpp"

#include <gmock/gmock.h>

namespace clew::simulation {
namespace {

void expect_range(const Range& range, double low, double high) {
  EXPECT_NEAR(range.low, low, 5e-5);
  EXPECT_NEAR(range.high, high, 5e-5);
}

Moments moments_from(const std::vector<std::int64_t>& numbers) {
  Moments moments;
  for (const std::int64_t number : numbers) moments.add(number);
  return moments;
}

Measure measure_from(const std::vector<std::uint32_t>& won,
                     const std::vector<std::uint32_t>& unfinished = {}) {
  ByResult<Frequencies> frequencies;
  for (const Result result : {Result::won, Result::unfinished}) {
    Lengths lengths;
    for (const std::uint32_t length : result == Result::won ? won : unfinished) lengths.add(length);
    frequencies[result] = lengths.frequencies();
  }
  return measure_of("moves", "moves", frequencies);
}

TEST(Statistics, WilsonsIntervalHasItsKnownValues) {
  expect_range(wilson_interval(81, 263), 0.2553, 0.3662);
  expect_range(wilson_interval(1, 29), 0.0061, 0.1718);
  expect_range(wilson_interval(0, 20), 0, 0.1611);
  EXPECT_EQ(wilson_interval(20, 20).high, 1);
}

TEST(Statistics, NewcombesIntervalHasItsKnownValues) {
  expect_range(newcombe_interval(3, 9, 10), 0.1705, 0.8090);
  expect_range(newcombe_interval(0, 0, 10), -0.2775, 0.2775);
  expect_range(newcombe_interval(0, 10, 10), 0.6075, 1);
}

TEST(Statistics, TangosIntervalHasItsKnownValues) {
  // These two come from maximising the likelihood by search, without the closed form.
  expect_range(tango_interval(4, 16, 86), -0.24422, -0.04127);
  expect_range(tango_interval(86, 150, 1600), -0.05900, -0.02136);
  // With no pair that differs, the limits are z^2 / (n + z^2).
  expect_range(tango_interval(0, 0, 100), -0.036993, 0.036993);
  EXPECT_EQ(tango_interval(10, 0, 10).high, 1);
}

TEST(Statistics, StudentsIntervalHasItsKnownValues) {
  EXPECT_NEAR(student_t(1), 12.7062, 1e-4);
  EXPECT_NEAR(student_t(11), 2.200985, 1e-6);
  EXPECT_NEAR(student_t(100), 1.98397, 1e-5);
  expect_range(*mean_of(moments_from({2, 4, 4, 4, 5, 5, 7, 9})).interval, 3.2125, 6.7875);
  expect_range(*welch_interval(moments_from({1, 2, 3}), moments_from({4, 5, 6})), 0.7330, 5.2670);
  EXPECT_FALSE(mean_of(moments_from({3})).interval);
}

TEST(Statistics, AVarianceSurvivesLargeAndNegativeNumbers) {
  EXPECT_DOUBLE_EQ(*moments_from({4'000'000'001, 4'000'000'002, 4'000'000'003}).variance(), 1);
  EXPECT_DOUBLE_EQ(*moments_from({-1, -2}).variance(), 0.5);
}

TEST(Distribution, AQuantileIsTheLeastNumberThatEnoughRunsDoNotExceed) {
  std::vector<std::uint32_t> lengths;
  for (std::uint32_t length = 200; length > 0; --length) lengths.push_back(length);
  EXPECT_THAT(measure_from(lengths).all.quantiles, ::testing::ElementsAre(1, 10, 50, 100, 150, 190, 200));
}

TEST(Distribution, LongRunsAreRoundedButTheMeanAndTheGreatestAreNot) {
  const Spread spread = measure_from({131'071, 131'072, 1'000'001, 3'000'000'001, UINT32_MAX}).all;
  EXPECT_THAT(spread.quantiles, ::testing::ElementsAre(131'071, 131'071, 131'072, 999'936, 2'999'975'936,
                                                       UINT32_MAX, UINT32_MAX));
  EXPECT_EQ(spread.mean.sampled, 7'296'229'440 / 5.0);
}

TEST(Distribution, UnfinishedRunsGoIntoOneLastBin) {
  const std::vector<Bin> bins = measure_from({3, 4, 4, 6}, {1000, 1000}).histogram;
  ASSERT_EQ(bins.size(), 5U);
  EXPECT_THAT(std::tuple(bins[1].from, bins[1].to, bins[1].runs[Result::won]),
              ::testing::FieldsAre(4, 4, 2U));
  EXPECT_THAT(std::tuple(bins[4].from, bins[4].to, bins[4].runs[Result::unfinished]),
              ::testing::FieldsAre(7, 1000, 2U));
}

}  // namespace
}  // namespace clew::simulation
