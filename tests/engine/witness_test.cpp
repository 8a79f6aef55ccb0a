// The witness engine may leave things open, but whatever it claims must be so. Each claim is put to the plain
// interpreter, on seeded random models.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>

#include "checker/checker.hpp"
#include "engine/heuristic/dead_ends.hpp"
#include "engine/heuristic/reversibility.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/random_adventure.hpp"
#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

/// Models of both kinds and requirements. Some have answers, and each test of a lone win is a prize.
void for_random_worlds(std::uint64_t count, const std::function<void(const World&, const Oracle&)>& check) {
  for (std::uint64_t seed = 1; seed <= scaled(count) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = seed % 4 == 0 ? random_adventure(seed) : random_model(seed, {});
    const auto win = std::ranges::find(world.endings, true, &Ending::won);
    if (win == world.endings.end()) continue;
    for (Action& action : world.actions) action.is_answer = seed % 3 == 0;
    for (const Test& test :
         std::ranges::count(world.endings, true, &Ending::won) == 1 ? win->when : Condition()) {
      if (!test.negated && !test.same_as)
        world.subgoals.push_back({std::to_string(world.subgoals.size()), "", {test}});
    }
    check(world, Oracle(world));
  }
}

bool is_stuck_in(const Oracle& oracle, const State& state) {
  const auto found = std::ranges::find(oracle.space.states, state);
  return oracle.is_stuck.at(static_cast<std::size_t>(found - oracle.space.states.begin()));
}

bool can_ever_hold(const World& world, const State& from, const Condition& condition) {
  return std::ranges::any_of(plain_search(world, from, SIZE_MAX)->states,
                             [&](const State& state) { return holds(condition, state); });
}

TEST(Witness, TheRelaxationRulesOutNoValueThatAMoveGives) {
  for_random_worlds(400, [](const World& world, const Oracle& oracle) {
    Budget budget;
    const RelaxedTask relaxed = relax(world, budget);
    RelaxedExploration exploration(relaxed);
    const std::vector<State>& states = oracle.space.states;
    for (std::size_t i = 0; i < states.size(); i += 1 + states.size() / 6) {
      exploration.explore(states[i]);
      const auto onward = plain_search(world, states[i], SIZE_MAX);
      for (const State& later : onward->states) {
        for (const VariableId variable : later.ids())
          ASSERT_TRUE(exploration.is_reached(relaxed.fact(variable, later[variable])));
        const Ending* ending = ending_of(world, later);
        ASSERT_TRUE(ending == nullptr ||
                    exploration.is_reached(ending->won ? relaxed.win : relaxed.any_ending));
      }
    }
  });
}

TEST(Witness, ACauseHoldsOnlyInStuckStates) {
  std::size_t causes = 0;
  for_random_worlds(700, [&](World world, const Oracle& /*oracle*/) {
    // A cause says what cannot be reached. That play can go on for ever is shown apart.
    if (world.requirement == Requirement::win_or_loss) world.requirement = Requirement::win;
    const Oracle oracle(world);
    Budget budget;
    const RelaxedTask relaxed = relax(world, budget);
    DeadEndDetector detector(relaxed, world.requirement);
    const std::vector<State>& states = oracle.space.states;
    for (std::size_t i = 0; i < states.size() && !detector.is_dead_end(world.start);
         i += 1 + states.size() / 10) {
      const auto doomed = detector.dead_end_after(world.start, states[i]);
      if (!doomed) continue;
      ++causes;
      ASSERT_TRUE(oracle.is_stuck[i]);
      const Condition cause = detector.cause_of(world.start, *doomed);
      ASSERT_TRUE(holds(cause, *doomed));
      for (std::size_t other = 0; other < states.size(); ++other)
        ASSERT_TRUE(!holds(cause, states[other]) || oracle.is_stuck[other] || oracle.is_ending[other]);
    }
  });
  EXPECT_GT(causes, 0U);
}

TEST(Witness, WhatIsSaidToBeUndoableLeadsBack) {
  std::size_t moves_undone = 0;
  for_random_worlds(400, [&](const World& world, const Oracle& oracle) {
    Budget budget;
    Workers workers(1);
    const auto reversibility = reversibility_of_actions(relax(world, budget), workers, budget);
    for (std::size_t i = 0; i < oracle.space.states.size(); i += 1 + oracle.space.states.size() / 12) {
      const State& state = oracle.space.states[i];
      for (const Move& move : moves_from(world, state)) {
        const Outcome& first = case_taken(world.actions[move.action], state)->outcomes.front();
        const bool is_lucky = can_happen(first, state) && state_after(world, first, state) == move.next;
        if (reversibility[move.action] == Reversibility::not_shown ||
            (reversibility[move.action] == Reversibility::unless_unlucky && !is_lucky))
          continue;
        ++moves_undone;
        ASSERT_TRUE(std::ranges::any_of(plain_search(world, move.next, SIZE_MAX)->states,
                                        [&](const State& later) {
                                          const Ending* ending = ending_of(world, later);
                                          return later == state || (ending != nullptr && ending->won);
                                        }))
            << world.actions[move.action].label;
      }
    }
  });
  EXPECT_GT(moves_undone, 0U);
}

void expect_true_traps(const World& world, const Report& report, const Oracle& oracle) {
  for (const Finding& finding : report.findings) {
    Trace trace = finding.choices;
    const State after = replay(world, world.start, trace);
    for (const Loss& loss : finding.lost.value_or(std::vector<Loss>()))
      EXPECT_FALSE(can_ever_hold(world, after, world.subgoals[std::stoul(loss.id)].when));
    if (finding.fatal.empty()) continue;
    EXPECT_TRUE(is_stuck_in(oracle, after));
    trace.pop_back();
    EXPECT_FALSE(is_stuck_in(oracle, replay(world, world.start, trace)));
    for (const Finding::Fatal& move : finding.fatal) {
      for (const std::string& room : move.rooms.empty() ? std::vector<std::string>{""} : move.rooms)
        EXPECT_TRUE(oracle.fatal.contains({move.action, room})) << move.action;
    }
  }
}

TEST(Witness, EveryClaimOfAReportIsTrue) {
  std::map<Verdict, std::size_t> given;
  std::size_t softlocks = 0;
  Workers workers(1);
  for_random_worlds(700, [&](const World& world, const Oracle& oracle) {
    const Report report = check_compiled(world, {.engine = EngineChoice::witness_only}, workers);
    EXPECT_FALSE(has_errors(report.diagnostics));
    ++given[report.verdict];
    softlocks += oracle.verdict == Verdict::softlock ? 1 : 0;
    EXPECT_EQ(report.win_path.has_value(), oracle.win_path.has_value());
    EXPECT_TRUE(report.verdict == oracle.verdict ||
                (report.verdict == Verdict::inconclusive && report.win_path));
    EXPECT_NE(report.verdict, Verdict::proved);
    if (report.shortest_softlock) {
      EXPECT_EQ(report.shortest_softlock, oracle.shortest_softlock);
    }
    EXPECT_EQ(report.unreachable_rooms.value_or(oracle.unreachable_rooms), oracle.unreachable_rooms);
    expect_true_traps(world, report, oracle);
    for (const Subgoal& prize : report.lost ? world.subgoals : std::vector<Subgoal>()) {
      if (std::ranges::count(report.perhaps_lost, prize.id, &Loss::id) > 0) continue;
      EXPECT_NE(std::ranges::count(*report.lost, prize.id, &Loss::id) > 0,
                can_ever_hold(world, world.start, prize.when));
    }
  });
  EXPECT_GT(given[Verdict::unwinnable], 0U);
  EXPECT_GT(2 * given[Verdict::softlock], softlocks) << "it should find most softlocks";
}

}  // namespace
}  // namespace clew::testing
