// Every set of reductions, on both engines, against the plain interpreter.

#include <gtest/gtest.h>

#include <map>

#include "engine/explicit/explorer.hpp"
#include "engine/transform/slicing.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/random_adventure.hpp"
#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

void expect_same_answers(const World& world, const Report& report, const Oracle& oracle) {
  EXPECT_EQ(report.verdict, oracle.verdict);
  EXPECT_EQ(report.win_path.value_or(std::vector<std::string>()).size(),
            oracle.win_path.value_or(std::vector<std::string>()).size());
  EXPECT_TRUE(report.win_is_shortest);
  EXPECT_EQ(report.shortest_softlock, oracle.shortest_softlock);
  EXPECT_EQ(report.unreachable_rooms, oracle.unreachable_rooms);
  EXPECT_LE(report.diagnostics.size(), oracle.unmet_features);
  EXPECT_EQ(report.counts.states, std::nullopt);
  EXPECT_EQ(report.counts.stuck_states == 0U, oracle.counts.stuck_states == 0U);
  expect_same_findings(world, report, oracle);
  expect_same_points_of_no_return(report, oracle);
}

/// Returns in how many softlocked models each pass found something to do.
std::map<std::string, int> compare_reductions(std::uint64_t models,
                                              const std::function<World(std::uint64_t)>& make) {
  std::map<std::string, int> uses;
  for (std::uint64_t seed = 1; seed <= scaled(models) && !::testing::Test::HasFailure(); ++seed) {
    const World world = make(seed);
    const Oracle oracle(world);
    Report report;
    int number = 0;
    for (const Method& method : every_reduced_method()) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", method " + std::to_string(number++));
      report = check_by(world, method);
      // A reduction declines if what it left out may let a doomed player put off the loss for ever.
      if (report.stopped_by && world.requirement == Requirement::win_or_loss &&
          oracle.counts.doomed_states != 0U && oracle.counts.loss_states != 0U &&
          !report.reductions.empty()) {
        EXPECT_EQ(report.counts.stuck_states, std::nullopt);
        EXPECT_TRUE(report.verdict == Verdict::inconclusive || report.verdict == oracle.verdict);
        continue;
      }
      expect_same_answers(world, report, oracle);
    }
    for (const std::string& pass : report.reductions)
      uses[pass] += oracle.verdict == Verdict::softlock ? 1 : 0;
  }
  return uses;
}

TEST(Reductions, Adventures) {
  auto uses = compare_reductions(2500, random_adventure);
  for (const char* pass : {"slicing", "dead variables", "merging"}) EXPECT_GT(uses[pass], scaled(20)) << pass;
}

TEST(Reductions, ModelsThatUseEveryKindOfStep) {
  auto uses = compare_reductions(
      600, [](std::uint64_t seed) { return random_model(seed, {.variables = 5, .actions = 8}); });
  EXPECT_GT(uses["slicing"] + uses["merging"], 0);
}

TEST(Reductions, SlicingTheStepsOfAModelKeepsItsAnswers) {
  std::uint64_t sliced_softlocks = 0;
  for (std::uint64_t seed = 1; seed <= scaled(1500); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = random_model(seed, {.variables = 6, .actions = 5, .echoes = 1});
    // A slice keeps no loops. requirements_test.cpp tests what the checker does about that.
    if (world.requirement == Requirement::win_or_loss) world.requirement = Requirement::win;
    const std::optional<Task> sliced = slice_steps(world);
    if (!sliced) continue;
    const Oracle whole(world);
    const World slice = world.with(*sliced);
    const Oracle part(slice);
    ASSERT_EQ(part.verdict, whole.verdict);
    ASSERT_EQ(part.shortest_softlock, whole.shortest_softlock);
    ASSERT_EQ(part.win_path, whole.win_path);
    ASSERT_EQ(part.fatal, whole.fatal);
    sliced_softlocks += whole.verdict == Verdict::softlock ? 1 : 0;
  }
  EXPECT_GT(sliced_softlocks, 0U);
}

TEST(Reductions, UndoingRulesFindsTheStatesThatCanWin) {
  Workers workers(1);
  for (std::uint64_t seed = 1; seed <= scaled(500); ++seed) {
    const World world = random_model(seed, {.variables = 5, .actions = 8});
    const Oracle oracle(world);
    Budget budget;
    const SuccessorGenerator packed(world);
    const auto space = explore(packed, {}, workers, budget);
    StateSet can_win(space->graph.id_limit());
    can_win.insert_all(space->won);
    ASSERT_TRUE(search_backward(packed, *space, can_win, 1'000'000, budget));
    ASSERT_EQ(can_win.size(), oracle.space.states.size() - oracle.counts.doomed_states->at_most() -
                                  oracle.counts.loss_states->at_most())
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace clew::testing
