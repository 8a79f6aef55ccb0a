// The explicit engine against the plain interpreter, on seeded random models. CLEW_TEST_SCALE multiplies how
// many.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "checker/checker.hpp"
#include "engine/analysis/possible_values.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/oracle.hpp"
#include "tests/helpers/random_model.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew::testing {
namespace {

struct Tally {
  std::map<Verdict, int> verdicts;
  std::uint64_t most_states = 0;
};

Tally compare(std::uint64_t models, ModelShape shape, std::initializer_list<unsigned> thread_counts) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= scaled(models) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_model(seed, shape);
    const Oracle oracle(world);
    ++tally.verdicts[oracle.verdict];
    tally.most_states = std::max(tally.most_states, oracle.space.states.size());
    std::set<std::string> outputs;
    for (const unsigned threads : thread_counts) {
      Workers workers(threads);
      const Report report =
          check_compiled(world, {.engine = EngineChoice::explicit_only, .audit_whole = true}, workers);
      expect_same_figures(report, oracle);
      if (outputs.empty()) expect_same_findings(world, report, oracle);
      outputs.insert(bytes_of(report));
    }
    EXPECT_EQ(outputs.size(), 1U) << "the report depends on the thread count";
  }
  return tally;
}

void expect_every_verdict(const Tally& tally) { EXPECT_EQ(tally.verdicts.size(), 3U); }

TEST(Agreement, ModelsThatUseEveryKindOfStep) { expect_every_verdict(compare(3000, {}, {1})); }

TEST(Agreement, ModelsThatCompileWhollyToMasks) {
  expect_every_verdict(compare(3000, {.everything = false}, {1}));
}

TEST(Agreement, TheWitnessEngineOnAnyNumberOfThreads) {
  Workers one(1);
  Workers several(3);
  for (std::uint64_t seed = 1; seed <= scaled(60); ++seed) {
    const World world = random_model(seed, {});
    const Request request{.engine = EngineChoice::witness_only};
    EXPECT_EQ(bytes_of(check_compiled(world, request, one)),
              bytes_of(check_compiled(world, request, several)))
        << seed;
  }
}

TEST(Agreement, KeysOfSeveralWords) {
  for (const unsigned echoes : {40U, 100U, 220U, 400U}) {
    compare(40, {.variables = 5, .echoes = echoes, .everything = false}, {1});
  }
  compare(40, {.variables = 5, .echoes = 100}, {1});
}

TEST(Agreement, MoreActionsThanOnePanelHolds) {
  compare(60, {.variables = 6, .actions = 400, .everything = false}, {1, 2});
}

TEST(Agreement, WorldsLargeEnoughToShareAmongThreadsAndToGrowTheTable) {
  EXPECT_GT(compare(24, {.variables = 12, .actions = 44, .everything = false}, {1, 2, 8}).most_states, 8000U);
  EXPECT_GT(compare(24, {.variables = 11, .actions = 36}, {1, 3}).most_states, 4000U);
}

// The room could take twelve bits, but each cell holds one state of its 4,096.
TEST(Agreement, AWorldWhoseCellsTurnOutTooSparseIsStartedAgain) {
  World world = random_model(1, {.variables = 1, .actions = 0});
  world.variables.front().role = Role::room;
  world.domains.front().resize(4096);
  world.domains.add(Domain(40'000));
  const VariableId clock = world.variables.add({"clock", "clock", Role::counter, DomainId{1}});
  world.start = {0, 0};
  world.features.clear();
  world.endings = {{"win", true, {{clock, {39'999}}}}};
  const Step tick{.kind = Step::Kind::add, .variable = clock, .amount = 1};
  const Step walk{.kind = Step::Kind::add, .variable = VariableId{0}, .amount = 1};
  world.actions.add({.label = "wait", .cases = {{.outcomes = {{{tick, walk}}}}}});
  Workers workers(2);

  const Report report = check_compiled(
      world, {.engine = EngineChoice::explicit_only, .reduce = false, .profile = true}, workers);
  EXPECT_EQ(report.counts, (Counts{40'000U, 39'999U, 1U, 0U, 0U, 0U}));
  EXPECT_LT(report.profile.detail.value().search.cell_bits, 12U);
}

// The key layout and every "can never" rest on this.
TEST(Agreement, PossibleValuesMissNothing) {
  for (std::uint64_t seed = 1; seed <= scaled(2000); ++seed) {
    const World world = random_model(seed, {.actions = 8});
    const ValueSets possible = possible_values(world);
    const PlainSpace space = plain_search(world, world.start, 100'000).value();
    for (const State& state : space.states) {
      for (const VariableId variable : world.variables.ids()) {
        ASSERT_TRUE(possible[variable][state[variable]]) << seed;
      }
    }
  }
}

TEST(Limits, ARunCutShortAnywhereClaimsNothingFalse) {
  int cut_short = 0;
  for (std::uint64_t seed = 1; seed <= scaled(60); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_model(seed, {.variables = 10, .actions = 24});
    const Oracle oracle(world);
    Workers workers(2);
    for (const double seconds : {1e-9, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2}) {
      const EngineChoice engine = seed % 4 == 0 ? EngineChoice::symbolic_only : EngineChoice::automatic;
      const Report report =
          check_compiled(world, {.engine = engine, .limits = {.seconds = seconds}}, workers);
      EXPECT_FALSE(has_errors(report.diagnostics));
      if (report.verdict == Verdict::inconclusive) {
        ++cut_short;
        EXPECT_EQ(report.stopped_by, "time");
      } else {
        EXPECT_EQ(report.verdict, oracle.verdict);
      }
      EXPECT_EQ(report.counts.states.value_or(*oracle.counts.states), oracle.counts.states);
      EXPECT_EQ(report.counts.stuck_states.value_or(*oracle.counts.stuck_states), oracle.counts.stuck_states);
      EXPECT_TRUE(!report.shortest_softlock || report.shortest_softlock == oracle.shortest_softlock);
      EXPECT_TRUE(!report.win_path || !report.win_is_shortest ||
                  report.win_path->size() == oracle.win_path.value().size());
      EXPECT_TRUE(report.findings.empty() || oracle.verdict != Verdict::proved);
    }
  }
  EXPECT_GT(cut_short, 0);
}

}  // namespace
}  // namespace clew::testing
