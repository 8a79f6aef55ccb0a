// What goes beyond "the win can be reached": forced losses, ruined games and endings that can be missed. Each
// engine is compared with the interpreter, on seeded random models.

#include <gtest/gtest.h>

#include <algorithm>

#include "checker/checker.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/local_job.hpp"
#include "tests/helpers/random_adventure.hpp"
#include "tests/helpers/random_model.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

/// Few actions make few loops, and a broad loss makes many plays end.
World model_with_a_loss(std::uint64_t seed, Requirement requirement) {
  World world =
      seed % 3 == 0
          ? random_adventure(seed)
          : random_model(seed, {.variables = 5, .actions = 6 + 2 * static_cast<unsigned>(seed % 4)});
  const auto variable = static_cast<VariableId>(seed / 3 % world.variables.size());
  const auto other = static_cast<Value>((world.start[variable] + 1) % world.domain(variable).size());
  world.endings.push_back({"fell", false, {{variable, {other}}}});
  world.requirement = requirement;
  return world;
}

/// By the graph, the diagrams, and the lean search: with its rules turned round, without, and on three ranks.
std::vector<Report> reports_of_each_engine(const World& world) {
  Workers workers(1);
  Request request{.engine = EngineChoice::symbolic_only, .reduce = false, .thorough = true};
  std::vector reports{check_compiled(world, request, workers)};
  request.engine = EngineChoice::explicit_only;
  reports.push_back(check_compiled(world, request, workers));
  request.resources.starts_external = true;
  for (const bool undoes_rules : {false, true}) {
    request.resources.undoes_rules = undoes_rules;
    reports.push_back(check_compiled(world, request, workers));
  }
  const LocalJob job(3);
  request.resources.network = job.network();
  request.resources.planned_bytes = 1;
  reports.push_back(check_compiled(world, request, workers));
  return reports;
}

/// Calls `check` for the first `count` winnable models in which a doomed state is not stuck under
/// `requirement`.
void for_ruinable_models(std::uint64_t count, Requirement requirement,
                         const std::function<void(const World&, const Oracle&)>& check) {
  for (std::uint64_t seed = 1, left = scaled(count); left > 0 && !::testing::Test::HasFailure(); ++seed) {
    const World world = model_with_a_loss(seed, requirement);
    const Oracle oracle(world);
    if (!oracle.win_path || oracle.counts.doomed_states == oracle.counts.stuck_states) continue;
    SCOPED_TRACE("seed " + std::to_string(seed));
    --left;
    check(world, oracle);
  }
}

TEST(WinOrLoss, EveryEngineTellsAForcedLossFromAPlayThatNeverEnds) {
  std::set<Verdict> verdicts;
  for_ruinable_models(150, Requirement::win_or_loss, [&](const World& world, const Oracle& oracle) {
    for (const Report& report : reports_of_each_engine(world)) {
      expect_same_figures(report, oracle);
      expect_same_findings(world, report, oracle);
    }
    verdicts.insert(oracle.verdict);
  });
  EXPECT_EQ(verdicts, (std::set{Verdict::proved, Verdict::softlock}));
}

TEST(WinOrLoss, AReductionIsRightOrDeclines) {
  std::size_t answers = 0;
  const auto compare = [&](const World& world, const Oracle& oracle) {
    for (const Method& method : every_reduced_method()) {
      const Report report = check_by(world, method);
      if (report.verdict == Verdict::inconclusive && !report.reductions.empty()) continue;
      answers += report.reductions.empty() ? 0U : 1U;
      EXPECT_EQ(report.verdict, oracle.verdict);
      expect_same_findings(world, report, oracle);
    }
  };
  for_ruinable_models(150, Requirement::win_or_loss, compare);
  EXPECT_GT(answers, 0U);
}

// Only the bell keeps a player who has jumped from drowning, and nothing reads it, so each slice drops it.
TEST(WinOrLoss, ALoopThatOnlyTheWholeWorldHasStillStrandsThePlayer) {
  constexpr unsigned kBells = 18;
  World world;
  const DomainId two = world.domains.add({{"0", "0"}, {"1", "1"}});
  const VariableId place = world.variables.add(
      {"place", "place", Role::choice,
       world.domains.add({{"0", "ledge"}, {"1", "pit"}, {"2", "out"}, {"3", "drowned"}})});
  const auto add = [&](const char* label, Value from, std::vector<Step> steps) {
    world.actions.add({label, {{place, {from}}}, {Case{{}, {Outcome{std::move(steps)}}}}});
  };
  add("leave", 0, {{.variable = place, .value = 2}});
  add("jump", 0, {{.variable = place, .value = 1}});
  add("drown", 1, {{.variable = place, .value = 3}});
  for (unsigned i = 0; i < kBells; ++i) {
    const VariableId bell = world.variables.add({"bell" + std::to_string(i), "a bell", Role::flag, two});
    for (const Value value : {0U, 1U})
      add("ring", 1, {{.variable = bell, .value = value, .when = {{bell, {1 - value}}}}});
  }
  world.start = State(world.variables.size());
  world.endings = {{"out", true, {{place, {2}}}}, {"drowned", false, {{place, {3}}}}};
  world.requirement = Requirement::win_or_loss;

  Workers workers(1);
  ASSERT_EQ(check_compiled(world, {.requirement = Requirement::win}, workers).reductions,
            std::vector<std::string>{"slicing"});
  const Report report = check_compiled(world, {}, workers);
  EXPECT_EQ(report.verdict, Verdict::softlock);
  EXPECT_EQ(report.counts.stuck_states, 1U << kBells);
}

TEST(Ruins, EachMoveThatLosesTheWinIsAFindingOrARuin) {
  for_ruinable_models(100, Requirement::ending, [&](World world, const Oracle& oracle) {
    const std::vector<Report> reports = reports_of_each_engine(world);
    world.requirement = Requirement::win;
    const Oracle strict(world);
    for (Report report : reports) {
      expect_same_figures(report, oracle);
      EXPECT_TRUE(report.can_be_ruined);
      std::set<std::string> actions;
      for (const auto* list : {&report.findings, &report.ruins.value()}) {
        for (const Finding& finding : *list) {
          for (const Finding::Fatal& move : finding.fatal) actions.insert(move.action);
        }
      }
      for (const auto& [action, room] : strict.fatal) EXPECT_TRUE(actions.contains(action)) << action;
      if (oracle.verdict != Verdict::proved) continue;
      report.findings = *report.ruins;
      expect_same_findings(world, report, strict);
    }
  });
}

void expect_same_misses(const World& world, const Report& report, bool keeps_lengths) {
  for (std::size_t i = 0; i < world.endings.size(); ++i) {
    World alone = world;
    for (Ending& ending : alone.endings) ending.won = &ending == &alone.endings[i];
    const Oracle oracle(alone);
    const EndingRoute& route = report.endings.value().at(i);
    EXPECT_EQ(route.can_be_missed, oracle.verdict != Verdict::proved) << route.id;
    if (oracle.verdict != Verdict::softlock) continue;
    EXPECT_TRUE(route.miss.is_shortest || !keeps_lengths);
    EXPECT_TRUE(!route.miss.is_shortest || route.miss.trace.size() == oracle.shortest_softlock);
    EXPECT_TRUE(!route.miss.is_shortest || oracle.soonest_fatal.contains(route.miss.trace.back()));
  }
}

TEST(Endings, EachIsJudgedAsIfItWereTheOnlyWin) {
  std::set<bool> answers;
  for (std::uint64_t seed = 1; seed <= scaled(200) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = model_with_a_loss(seed, Requirement::win);
    world.endings_are_neutral = true;
    for (Ending& ending : world.endings) {
      ending.won = true;
      for (clew::Test& test : ending.when) test.same_as.reset();
    }
    if (!Oracle(world).win_path || ending_of(world, world.start) != nullptr) continue;
    std::set<std::string> outputs;
    for (Report& report : reports_of_each_engine(world)) {
      expect_same_misses(world, report, true);
      for (const EndingRoute& route : report.endings.value()) answers.insert(route.can_be_missed.value());
      report.engine.reset();
      outputs.insert(bytes_of(report));
    }
    EXPECT_EQ(outputs.size(), 1U) << "the report depends on the engine";
    for (const Method& method : every_reduced_method())
      expect_same_misses(world, check_by(world, method), !method.passes->merge);
  }
  EXPECT_EQ(answers.size(), 2U);
}

}  // namespace
}  // namespace clew::testing
