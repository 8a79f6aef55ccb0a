#include <gtest/gtest.h>

#include "engine/explicit/explicit_search.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "tests/helpers/tales.hpp"

namespace clew::testing {
namespace {

// The world is changed after the search, as if `apply` had drifted.
TEST(Audit, EachEngineNoticesAMoveThatGivesAnotherResultThanItDid) {
  for (const std::string_view engine : {"in memory", "external", "symbolic"}) {
    SCOPED_TRACE(engine);
    World world = read_tale(
        tale("rooms: { a: { exits: { on: { to: 'b' } } }, b: { exits: { on: { to: 'c' } } }, c: {} }"));
    Workers workers(1);
    Budget budget;
    Effort effort(budget);
    ExplicitSearch search(world, {}, {.starts_external = engine == "external"}, workers, budget);
    while (!search.is_over()) search.advance();
    const auto space = engine == "symbolic" ? solve_symbolically(world, {}, effort) : search.finish();

    const Audit honest = space->audit(false);
    EXPECT_TRUE(honest.agreed);
    EXPECT_EQ(honest.states, 3U);
    world.actions[ActionId{1}].cases[0].outcomes[0].steps[0].value = 0;
    EXPECT_FALSE(space->audit(false).agreed);
  }
}

}  // namespace
}  // namespace clew::testing
