// Slicing and folding copies, against the interpreter on the world as written.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "checker/portfolio/portfolio.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/transform/copies.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/oracle.hpp"
#include "tests/helpers/random_copies.hpp"
#include "worlds/model/building.hpp"

namespace clew::testing {
namespace {

std::optional<Report> check_by_slices(const World& world, const Request& request) {
  Workers workers(1);
  std::optional<Claims> claims = claims_by_slices({world, request, workers});
  return claims ? std::optional(decide(request, {}, &world, std::move(*claims))) : std::nullopt;
}

/// The player can always give up, so what was fatal only ruins the game.
World with_a_way_to_lose(World world) {
  const VariableId lost = world.variables.add({"lost", "lost", Role::flag, world.variables.back().domain});
  world.start.push_back(0);
  world.actions.add({.label = "give up", .cases = {certain({}, {assign(lost, 1, {})}, {})}});
  world.endings.push_back({"lost", false, {equals(lost, 1, {})}});
  world.requirement = Requirement::ending;
  return world;
}

std::set<std::pair<std::string, std::string>> fatal_moves_of(const std::vector<Finding>& findings) {
  std::set<std::pair<std::string, std::string>> moves;
  for (const Finding& finding : findings) {
    for (const Finding::Fatal& move : finding.fatal) {
      for (const std::string& room : move.rooms) moves.emplace(move.action, room);
    }
  }
  return moves;
}

TEST(Slices, KeepTheVerdictTheFatalMovesAndTheLengths) {
  std::map<std::string, int> seen;
  for (std::uint64_t seed = 1; seed <= scaled(600) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_world_with_copies(seed);
    const Request request{.engine = EngineChoice::explicit_only, .no_return = seed % 4 == 0};
    const std::optional<Report> report = check_by_slices(world, request);
    if (!report) continue;
    const Oracle oracle(world);
    EXPECT_EQ(report->verdict, oracle.verdict);
    EXPECT_EQ(report->shortest_softlock, oracle.shortest_softlock);
    EXPECT_EQ(report->win_path.value_or(std::vector<std::string>()).size(),
              oracle.win_path.value_or(std::vector<std::string>()).size());
    EXPECT_EQ(fatal_moves_of(report->findings), oracle.fatal);
    for (const Finding& finding : report->traps()) {
      EXPECT_TRUE(!finding.trace_is_shortest ||
                  finding.trace.size() == oracle.soonest_fatal.at(finding.trace.back()));
    }
    if (request.no_return) expect_same_points_of_no_return(*report, oracle);

    ++seen[std::string(name_of(report->verdict))];
    if (!oracle.fatal.empty() && std::ranges::count(report->reductions, "folding copies") > 0)
      ++seen["folded"];
    if (std::ranges::any_of(oracle.fatal, [](const auto& move) { return move.first.starts_with("flee"); }))
      ++seen["a fatal retreat"];
    World folded = world;
    (void)fold_copies(folded);
    if (Oracle(folded).fatal != oracle.fatal) ++seen["hidden by folding"];
  }
  for (const char* kind :
       {"proved", "softlock", "unwinnable", "folded", "a fatal retreat", "hidden by folding"})
    EXPECT_GT(seen[kind], 0) << kind;
}

TEST(Slices, KeepTheRuins) {
  int hidden = 0;
  for (std::uint64_t seed = 1; seed <= scaled(300) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = random_world_with_copies(seed);
    const Oracle oracle(world);
    const Request request{.engine = EngineChoice::explicit_only, .thorough = true};
    const std::optional<Report> report = check_by_slices(with_a_way_to_lose(world), request);
    if (!report || !oracle.win_path) continue;
    EXPECT_EQ(fatal_moves_of(report->ruins.value()), oracle.fatal);
    for (const Finding& ruin : *report->ruins)
      EXPECT_TRUE(!ruin.trace_is_shortest || ruin.trace.size() == oracle.soonest_fatal.at(ruin.trace.back()));
    (void)fold_copies(world);
    hidden += Oracle(world).fatal != oracle.fatal ? 1 : 0;
  }
  EXPECT_GT(hidden, 0);
}

}  // namespace
}  // namespace clew::testing
