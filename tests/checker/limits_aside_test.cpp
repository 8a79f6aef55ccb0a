// Setting limits aside, and the backward search, against the interpreter on the whole world.

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "checker/checker.hpp"
#include "checker/explain/own_findings.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/verdict/decide.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/oracle.hpp"
#include "tests/helpers/random_model.hpp"
#include "tests/helpers/random_scenario.hpp"

namespace clew::testing {
namespace {

Report check_as_if_large(const World& world, const Request& asked = {}) {
  Workers workers(1);
  return decide(asked, {}, &world, claims_with_limits_aside({world, asked, workers}, false));
}

bool is_stuck_after(const World& world, const Oracle& oracle, const Trace& trace) {
  const auto& states = oracle.space.states;
  return oracle.is_stuck.at(static_cast<std::size_t>(
      std::ranges::find(states, replay(world, world.start, trace)) - states.begin()));
}

/// What a report may claim without counts.
void expect_true_claims(const World& world, const Report& report, const Oracle& oracle) {
  EXPECT_FALSE(has_errors(report.diagnostics)) << report.diagnostics.back().message;
  EXPECT_EQ(report.verdict, oracle.verdict);
  EXPECT_EQ(report.counts.stuck_states.value_or(*oracle.counts.stuck_states), oracle.counts.stuck_states);
  EXPECT_EQ(report.counts.loss_states.value_or(*oracle.counts.loss_states), oracle.counts.loss_states);
  if (oracle.verdict == Verdict::proved) {
    EXPECT_EQ(report.counts.stuck_states, 0U);
  }
  EXPECT_EQ(report.root_causes(), oracle.verdict == Verdict::unwinnable ? 1U : 0U);
  if (oracle.verdict == Verdict::softlock) {
    const auto strands = [&](const Finding& finding) {
      return is_stuck_after(world, oracle, finding.choices);
    };
    EXPECT_TRUE(std::ranges::any_of(report.traps(), strands));
  }
  EXPECT_TRUE(!report.shortest_softlock || report.shortest_softlock == oracle.shortest_softlock);
  ASSERT_EQ(report.win_path.has_value(), oracle.win_path.has_value());
  if (!report.win_path) return;
  EXPECT_TRUE(ending_of(world, replay(world, world.start, report.win_choices))->won);
  EXPECT_TRUE(!report.win_is_shortest || report.win_path->size() == oracle.win_path->size());
}

TEST(BackwardSearch, AgreesWithTheInterpreterOnAnyWorld) {
  std::set<Verdict> verdicts;
  for (std::uint64_t seed = 1; seed <= scaled(150) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = random_model(seed, {.variables = 5, .actions = 8});
    // Whatever is taken for a pile, and for a sum of piles, the invariant must hold.
    for (const ActionId id : world.actions.ids()) {
      if ((seed + index_of(id)) % 3 == 0)
        world.actions[id].weight_from = static_cast<VariableId>(index_of(id) % world.variables.size());
    }
    const Oracle oracle(world);
    const Report report = check_by(world, {SymbolicOptions{.by_invariant = true}, std::nullopt});
    expect_true_claims(world, report, oracle);
    EXPECT_EQ(report.shortest_softlock, oracle.shortest_softlock);
    EXPECT_EQ(report.unreachable_rooms, oracle.unreachable_rooms);
    expect_same_findings(world, report, oracle);
    verdicts.insert(report.verdict);
  }
  for (const Verdict verdict : {Verdict::proved, Verdict::softlock, Verdict::unwinnable})
    EXPECT_TRUE(verdicts.contains(verdict)) << name_of(verdict);
}

/// For a player who never meets a limit, and never stops at a stall.
World endless_world_of(const World& world) {
  World free = world;
  std::erase_if(free.endings, [](const Ending& ending) { return ending.id != "victory"; });
  for (const OwnCheck& check : world.own_checks) {
    for (const Stall& stall : check.stalls) free.actions[stall.action].cases.clear();
  }
  return free;
}

/// Whether such a player could be kept from the win, in a state that a real one can reach.
bool can_be_locked(const World& world, const Oracle& oracle) {
  const Oracle endless(endless_world_of(world));
  const std::set<State> real(oracle.space.states.begin(), oracle.space.states.end());
  for (std::size_t i = 0; i < endless.space.states.size(); ++i) {
    const State& state = endless.space.states[i];
    if (endless.is_stuck[i] && real.contains(state) && ending_of(world, state) == nullptr) return true;
  }
  return false;
}

/// A stall strands the player. So does any other finding, or else it is a lock.
void expect_true_findings(const World& world, const Report& report, const Oracle& oracle) {
  for (const Finding& finding : report.traps()) {
    EXPECT_EQ(finding.trace, labels_of(world, finding.choices));
    if (is_stuck_after(world, oracle, finding.choices)) continue;
    EXPECT_EQ(stall_of(world, finding), nullptr);
    World endless = endless_world_of(world);
    endless.start = replay(world, world.start, finding.choices);
    EXPECT_EQ(Oracle(endless).verdict, Verdict::unwinnable) << finding.headline.value_or("");
  }
}

void expect_true_checks(const World& world, const Report& report, const Oracle& oracle) {
  std::set<std::string> moves_made;
  for (const State& state : oracle.space.states) {
    for (const Move& move : moves_from(world, state)) moves_made.insert(world.actions[move.action].label);
  }
  const auto is_met = [&](FeatureId id) {
    if (std::ranges::count(world.own_checks.back().features, id) > 0)
      return moves_made.contains("cast " + world.features[id].id);
    return std::ranges::any_of(oracle.space.states, [&](const State& state) {
      return ending_of(world, state) == nullptr &&
             std::ranges::any_of(world.features[id].ways,
                                 [&](const Condition& way) { return holds(way, state); });
    });
  };
  for (const OwnCheck& check : world.own_checks) {
    const Check& result = *std::ranges::find(report.checks, check.name, &Check::name);
    const bool truth = std::ranges::all_of(check.features, is_met) &&
                       std::ranges::none_of(check.stalls, is_met, &Stall::feature) &&
                       !(check.locks && can_be_locked(world, oracle));
    EXPECT_EQ(result.passed, truth) << check.name << ": " << result.detail;
  }
}

TEST(LimitsAside, EveryClaimIsTrueOfTheWholeScenario) {
  std::map<std::string, int> seen;
  Workers workers(1);
  for (std::uint64_t seed = 1; seed <= scaled(60) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_scenario(seed);
    if (!plain_search(world, world.start, 8'000)) continue;
    const Oracle oracle(world);
    const Report counted = check_compiled(world, {}, workers);
    EXPECT_EQ(counted.counts, oracle.counts);
    for (const Report& report : {counted, check_as_if_large(world)}) {
      expect_true_claims(world, report, oracle);
      expect_true_checks(world, report, oracle);
      EXPECT_EQ(report.unreachable_rooms, oracle.unreachable_rooms);
      ++seen[std::string(name_of(report.verdict))];
      for (const Finding& finding : report.findings) ++seen[finding.code.value_or("")];
      expect_true_findings(world, report, oracle);
      if (report.none_stuck == Proof::wearing_down) ++seen["worn down"];
    }
  }
  for (const char* kind : {"proved", "softlock", "unwinnable", "gate-impassable", "limits-too-tight",
                           "reserve-starves", "tracker-out-of-range", "tracker-sticks", "worn down"}) {
    EXPECT_GT(seen[kind], 0) << kind;
  }
}

TEST(LimitsAside, AStrongerRequirementGetsTheVerdictOfTheWholeScenario) {
  std::map<std::string, int> seen;
  for (std::uint64_t seed = 1; seed <= scaled(60) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = random_scenario(seed);
    if (!plain_search(world, world.start, 3'000)) continue;
    const Requirement asked = seed % 4 == 0 ? Requirement::win : Requirement::win_or_loss;
    const Report report = check_as_if_large(world, {.requirement = asked});
    world.requirement = asked;
    const Oracle oracle(world);
    EXPECT_EQ(report.requirement, name_of(asked));
    expect_true_claims(world, report, oracle);
    expect_true_checks(world, report, oracle);
    expect_true_findings(world, report, oracle);
    const bool has_limits_aside = std::ranges::count(report.reductions, "setting limits aside") > 0;
    ++seen[std::string(name_of(report.verdict)) + (has_limits_aside ? ", limits aside" : "")];
  }
  for (const char* kind : {"proved", "softlock", "proved, limits aside", "softlock, limits aside"})
    EXPECT_GT(seen[kind], 0) << kind;
}

TEST(OwnChecks, ACardThatIsNeitherSeenNorRuledOutLeavesTheRunUndecided) {
  World world = random_scenario(1);
  for (OwnCheck& check : world.own_checks) check.stalls.clear();
  Claims claims{.is_explored = true, .perhaps_met = FeaturesMet(world.features.size(), true)};
  world.waived_checks = {"reachable-map", "determinism", "effects-total"};
  claims.own = {FeaturesMet(world.features.size(), true), false, false, kStoppedByWork};
  const FeatureId card = world.own_checks.back().features.front();
  claims.own->surely_met[card] = false;

  const Report report = decide({}, {}, &world, claims);

  EXPECT_EQ(report.checks.back().detail,
            "not known: whether '" + world.features[card].id +
                "' can be cast; the search came to its work limit, which --time-limit replaces");
  EXPECT_EQ(label_of(report), "undecided");
  EXPECT_EQ(exit_code(report), 3);
}

}  // namespace
}  // namespace clew::testing
