#include "engine/analysis/relaxed_graph.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

/// Takes the rules in turn, and looks at all of them again after each write. `values` grows.
std::vector<std::uint32_t> plain_order(const FlatTask& flat, ValueSets& values, std::optional<Write> banned) {
  std::vector<std::uint32_t> order;
  const auto look = [&] {
    for (std::uint32_t i = 0; i < flat.rules.size(); ++i) {
      const Rule& rule = flat.rules[i];
      if (banned && written(rule, banned->variable) == banned->value) continue;
      if (may_hold(as_condition(rule.guard), values) && std::ranges::count(order, i) == 0) order.push_back(i);
    }
  };
  look();
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Write& one : flat.rules[order[next]].writes) {
      if (!values[one.variable].test_set(one.value)) look();
    }
  }
  return order;
}

TEST(RelaxedGraph, OfAFlatTaskTakesTheRulesAsTheyCome) {
  int banned_rules = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const World world = random_model(seed, {});
    Budget budget;
    Effort effort(budget);
    const FlatTask flat = flatten(world, effort);
    if (flat.rules.empty()) continue;
    const RelaxedGraph graph = relax(flat);
    RelaxedExploration exploration(graph);
    std::vector<std::size_t> counts;
    for (const std::optional<Write>& banned :
         {std::optional<Write>(), std::optional(flat.rules[0].writes[0])}) {
      ValueSets values = sets_of(world, world.start);
      exploration.explore(world.start, banned);
      ASSERT_EQ(exploration.rules(), plain_order(flat, values, banned));
      ASSERT_TRUE(exploration.values(world) == values);
      const auto may_win = [&](const Cube& cube) { return may_hold(as_condition(cube), values); };
      ASSERT_EQ(exploration.is_reached(graph.win), std::ranges::any_of(flat.won, may_win));
      counts.push_back(exploration.rules().size());
    }
    banned_rules += counts[1] < counts[0] ? 1 : 0;
  }
  EXPECT_GT(banned_rules, 20);
}

}  // namespace
}  // namespace clew::testing
