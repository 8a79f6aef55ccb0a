// The symbolic engine against the plain interpreter and the explicit engine, on seeded random models.

#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "tests/helpers/agreement.hpp"
#include "tests/helpers/random_adventure.hpp"
#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

using Maker = std::function<World(std::uint64_t seed)>;

Maker shaped(ModelShape shape) {
  return [shape](std::uint64_t seed) { return random_model(seed, shape); };
}

std::set<Verdict> compare_engines(std::uint64_t models, const Maker& make) {
  std::set<Verdict> verdicts;
  for (std::uint64_t seed = 1; seed <= scaled(models) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = make(seed);
    const Oracle oracle(world);
    Report report = check_by(world, {SymbolicOptions{}});
    expect_same_figures(report, oracle);
    expect_same_findings(world, report, oracle);
    expect_same_points_of_no_return(report, oracle);
    EXPECT_EQ(std::exchange(report.engine, "explicit"), "symbolic");
    EXPECT_EQ(bytes_of(report), bytes_of(check_by(world, {})));
    verdicts.insert(report.verdict);
  }
  return verdicts;
}

TEST(Symbolic, ModelsThatUseEveryKindOfStep) { EXPECT_EQ(compare_engines(1500, shaped({})).size(), 3U); }
TEST(Symbolic, Adventures) { EXPECT_EQ(compare_engines(3000, random_adventure).size(), 3U); }
TEST(Symbolic, ManyLevels) {
  compare_engines(30, shaped({.variables = 5, .echoes = 100, .everything = false}));
}
TEST(Symbolic, LargerModels) {
  compare_engines(12, shaped({.variables = 10, .actions = 30, .everything = false}));
}

// Each trace is replayed by the interpreter before it reaches a report.
TEST(Symbolic, WithNoWorkLeftForShortestTracesItGivesOthersAndSaysSo) {
  int longer = 0;
  for (std::uint64_t seed = 1; seed <= scaled(2000) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = seed % 3 == 0 ? random_model(seed, {}) : random_adventure(seed);
    const Oracle oracle(world);
    const Report report = check_by(world, {SymbolicOptions{.always_shortest_up_to = 0, .route_steps = 0}});
    EXPECT_EQ(report.verdict, oracle.verdict);
    EXPECT_EQ(report.counts, oracle.counts);
    expect_same_findings(world, report, oracle);
    EXPECT_EQ(report.shortest_softlock.value_or(0), 0U);
    if (!report.win_path) continue;
    EXPECT_FALSE(report.win_is_shortest);
    longer += report.win_path->size() > oracle.win_path->size() ? 1 : 0;
  }
  EXPECT_GT(longer, 0);
}

}  // namespace
}  // namespace clew::testing
