#include "checker/portfolio/limits/refinement.hpp"

#include <gtest/gtest.h>

#include "tests/helpers/oracle.hpp"
#include "worlds/model/building.hpp"

namespace clew::testing {
namespace {

constexpr VariableId kSide{0};
constexpr VariableId kLife{1};

Step add_life(std::int32_t amount) { return {.kind = Step::Kind::add, .variable = kLife, .amount = amount}; }

/// The player paces a cell for ever, and each way across changes life by so much.
World cell(const std::vector<Step>& there, const std::vector<Step>& back) {
  World world;
  world.variables.add({"side", "side", Role::room, world.domains.add(Domain(2))});
  world.variables.add({"life", "life", Role::counter, world.domains.add(Domain(5))});
  world.start = State(2);
  world.start[kLife] = 4;
  for (const Value side : {0U, 1U}) {
    world.actions.add({"pace",
                       {equals(kSide, side, {})},
                       {certain({}, joined({assign(kSide, 1 - side, {})}, side == 0 ? there : back), {})}});
  }
  world.requirement = Requirement::ending;
  return world;
}

Ending limit_at(Value life) { return {.id = "limit", .when = {equals(kLife, life, {})}, .is_limit = true}; }

bool is_worn_down(const World& world, const Ending& limit = limit_at(0)) {
  return Oracle(wearing_down(world, limit).value()).verdict == Verdict::proved;
}

TEST(WearingDown, ALoopThatCostsLifeMustEnd) { EXPECT_TRUE(is_worn_down(cell({add_life(-1)}, {}))); }

TEST(WearingDown, ALoopThatCostsNothingProvesNothing) { EXPECT_FALSE(is_worn_down(cell({}, {}))); }

TEST(WearingDown, ALossThatComesOnlyAfterHealingProvesNothing) {
  EXPECT_FALSE(is_worn_down(cell({add_life(-1)}, {add_life(1)})));
  EXPECT_FALSE(is_worn_down(cell({add_life(-1), assign(kLife, 4, {})}, {})));
}

TEST(WearingDown, ACounterThatRisesToItsLimitWearsTheOtherWay) {
  EXPECT_TRUE(is_worn_down(cell({add_life(1)}, {}), limit_at(4)));
  EXPECT_FALSE(is_worn_down(cell({add_life(-1)}, {}), limit_at(4)));
}

TEST(WearingDown, ALimitThatACounterCouldStepOverIsDeclined) {
  EXPECT_FALSE(wearing_down(cell({add_life(-2)}, {}), limit_at(1)));
}

}  // namespace
}  // namespace clew::testing
