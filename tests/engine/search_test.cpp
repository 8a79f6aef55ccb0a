#include "engine/search.hpp"

#include <gmock/gmock.h>

#include <map>

namespace clew::testing {
namespace {

using ::testing::ElementsAre;

/// States are letters, and a move is labelled by the state that it leads to.
auto successors_in(std::map<char, std::string> graph) {
  return [edges = std::move(graph)](char from) {
    std::vector<Transition<char, char>> next;
    for (const char to : edges.contains(from) ? edges.at(from) : "") next.push_back({to, to});
    return next;
  };
}

bool is_capital(char state) { return state < 'a'; }

TEST(Search, BreadthFirstGivesTheNearestGoalsInTurnByTheEarliestMoves) {
  const auto successors = successors_in({{'s', "ab"}, {'a', "csG"}, {'b', "GH"}, {'c', "I"}});
  Search<char, char> search('s');

  EXPECT_THAT(search.trace_to(search.breadth_first(successors, is_capital).value()), ElementsAre('a', 'G'));
  EXPECT_THAT(search.trace_to(search.breadth_first(successors, is_capital).value()), ElementsAre('b', 'H'));
  EXPECT_THAT(search.trace_to(search.breadth_first(successors, is_capital).value()),
              ElementsAre('a', 'c', 'I'));
  EXPECT_EQ(search.breadth_first(successors, is_capital), std::nullopt);
}

TEST(Search, StopsAtEachLimit) {
  const auto finds = [](SearchLimits limits) {
    const auto successors = successors_in({{'s', "ab"}, {'b', "G"}});
    return Search<char, char>('s', limits).breadth_first(successors, is_capital).has_value();
  };
  EXPECT_FALSE(finds({.states = 3}));
  EXPECT_TRUE(finds({.states = 4}));
  EXPECT_FALSE(finds({.expansions = 2}));
  EXPECT_TRUE(finds({.expansions = 3}));
  Budget budget;
  budget.stop(Stop::time);
  EXPECT_THROW((void)finds({.budget = &budget}), OutOfBudget);
}

// The estimate at 'b' is high, so 'm' is first met by the long way.
TEST(Search, BestFirstTakesAShorterWayToAKnownStateOnlyIfItReopens) {
  const auto successors =
      successors_in({{'s', "abx"}, {'a', "c"}, {'c', "m"}, {'b', "m"}, {'m', "n"}, {'n', "G"}, {'x', "G"}});
  const auto rank = [](char state, std::size_t depth) {
    return state == 'x' ? std::nullopt : std::optional(depth + (state == 'b' ? 3 : 0));
  };
  const auto route = [&](bool reopens) {
    Search<char, char> search('s');
    return search.trace_to(search.best_first(successors, is_capital, rank, reopens).value());
  };
  EXPECT_THAT(route(false), ElementsAre('a', 'c', 'm', 'n', 'G'));
  EXPECT_THAT(route(true), ElementsAre('b', 'm', 'n', 'G'));
}

}  // namespace
}  // namespace clew::testing
