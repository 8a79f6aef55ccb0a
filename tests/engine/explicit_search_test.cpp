#include "engine/explicit/explicit_search.hpp"

#include <gmock/gmock.h>

#include "tests/helpers/tales.hpp"

namespace clew::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The start leads to two rooms, the first of which is the win if `is_won_early`. The other leads to a
/// fourth.
World four_rooms(bool is_won_early) {
  World world = read_tale(tale(R"(rooms: { a: { exits: { on: { to: 'b' }, round: { to: 'c' } } }, b: {},
                                           c: { exits: { on: { to: 'd' } } }, d: {} })"));
  world.endings.clear();
  if (is_won_early) world.endings.push_back({.won = true, .when = {{world.room_variable().value(), {1}}}});
  return world;
}

TEST(ExplicitSearch, PausesBeforeEachLayerInMemoryOrNot) {
  const World world = four_rooms(false);
  for (const bool is_external : {false, true}) {
    Workers workers(1);
    Budget budget;
    ExplicitSearch search(world, {}, {.starts_external = is_external}, workers, budget);
    std::vector<std::uint64_t> states;
    for (; !search.is_over(); search.advance()) states.push_back(search.extent().states);

    EXPECT_THAT(states, ElementsAre(1, 3, 4));
    EXPECT_EQ(search.finish()->counts().edges, 3U);
  }
}

TEST(ExplicitSearch, StopsAtTheLayerOfTheFirstWin) {
  const World world = four_rooms(true);
  for (const bool is_external : {false, true}) {
    Workers workers(1);
    Budget budget;
    ExplicitSearch search(world, {Until::first_win}, {.starts_external = is_external}, workers, budget);
    while (!search.is_over()) search.advance();

    const auto space = search.finish();
    EXPECT_FALSE(space->is_complete());
    EXPECT_EQ(space->shortest_win().value().trace.size(), 1U);
  }
}

TEST(ExplicitSearch, PausesAtAStepDownAndThenSpillsUnlessThatIsHopeless) {
  const World world = four_rooms(false);
  for (const double least_states : {4.0, 1e30}) {
    Workers workers(1);
    Budget budget;
    std::vector<std::string> told;
    ExplicitSearch search(
        world, {.least_states = [&](const Task&, const Budget&) { return least_states; }},
        {.steps_down = true, .tell = [&](const std::string& note) { told.push_back(note); }}, workers,
        budget);
    budget.stop(Stop::memory);
    search.advance();
    ASSERT_TRUE(search.is_stepping_down());
    while (!search.is_over()) search.advance();

    const auto space = search.finish();
    EXPECT_EQ(space->counts().states, 4U);
    EXPECT_EQ(space->cost(false).external.has_value(), least_states == 4);
    EXPECT_THAT(told, ElementsAre(HasSubstr(least_states == 4 ? "regenerated" : "none are spilled")));
  }
}

}  // namespace
}  // namespace clew::testing
