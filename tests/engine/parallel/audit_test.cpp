#include "engine/explicit/audit.hpp"

#include <gtest/gtest.h>

#include "tests/helpers/tales.hpp"

namespace clew::testing {
namespace {

// The model is changed after the search, as if `apply` had drifted.
TEST(Audit, NoticesAMoveThatGivesAnotherResultThanItDid) {
  World world = read_tale(
      tale("rooms: { a: { exits: { on: { to: 'b' } } }, b: { exits: { on: { to: 'c' } } }, c: {} }"));
  Workers workers(1);
  Budget budget;
  Sweeper sweeper(workers, budget);
  const SuccessorGenerator packed(world);
  const auto space = explore(packed, {}, workers, budget);

  const Audit honest = audit(packed, *space, false, sweeper);
  EXPECT_TRUE(honest.agreed);
  EXPECT_EQ(honest.states, 3U);
  world.actions[ActionId{1}].cases[0].outcomes[0].steps[0].value = 0;
  EXPECT_FALSE(audit(packed, *space, false, sweeper).agreed);
}

}  // namespace
}  // namespace clew::testing
