#include <gmock/gmock.h>

#include "tests/helpers/tales.hpp"
#include "worlds/goals.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/fingerprint.hpp"
#include "worlds/phrasing.hpp"

namespace clew::testing {
namespace {

using ::testing::ElementsAre;

constexpr VariableId kRoom{0};
constexpr VariableId kKey{1};
constexpr Value kCarried = 2;

World with_key(const std::string& name = "the key", const std::string& home = "a") {
  return read_tale(
      tale("rooms: { a: {}, b: {} }, things: { key: { name: '" + name + "', at: '" + home + "' } }"));
}

std::string refusal_of(World world, const std::string& goal) {
  Diagnostics diagnostics;
  if (set_goals(world, {goal}, {}, diagnostics)) return "";
  return diagnostics.front().message + "; " + diagnostics.front().hint;
}

TEST(Goals, AWinThatIsAskedForMakesTheOwnWinALoss) {
  World world = with_key();
  Diagnostics diagnostics;
  ASSERT_TRUE(set_goals(world, {"at:b, has:key"}, {}, diagnostics));
  ASSERT_EQ(world.endings.size(), 2U);
  EXPECT_TRUE(world.endings[0].won);
  EXPECT_EQ(phrase(world, world.endings[0].when), "you are in b, and you have the key");
  EXPECT_FALSE(world.endings[1].won);
}

TEST(Goals, ASubgoalIsNamedInItsFormatsWords) {
  World world = with_key();
  world.subgoals = {{"KEY", "the key", {equals(kKey, 1, {})}}};
  world.glossary = {.subgoal = "parcel", .achieved = "sent"};
  EXPECT_EQ(refusal_of(world, "sent:key"), "");
  EXPECT_EQ(refusal_of(world, "sent:piano"),
            "--win 'sent:piano': there is no parcel 'piano'; the parcels are KEY");
  EXPECT_THAT(refusal_of(world, "delivered:key"), ::testing::HasSubstr("write sent:PARCEL, at:ROOM"));
}

TEST(Phrasing, NobodyIsSaidToBeInAStandInForARoom) {
  World world = with_key();
  EXPECT_EQ(phrase(world, kRoom, {1}), "you are in b");
  world.variables[kRoom].is_stand_in = true;
  EXPECT_EQ(phrase(world, kRoom, {1}), "b holds");
  EXPECT_EQ(world.own_room(), std::nullopt);
}

TEST(Phrasing, APluralThingTakesAre) {
  EXPECT_EQ(phrase(with_key("the coins"), kKey, {0, kCarried}), "the coins are carried or in a");
  EXPECT_EQ(phrase(with_key("the glass"), kKey, {0}, true), "the glass is not in a");
}

TEST(Fingerprint, FollowsTheRulesAndNotTheNames) {
  EXPECT_EQ(fingerprint_of(with_key("a brass key")), fingerprint_of(with_key()));
  EXPECT_NE(fingerprint_of(with_key("the key", "b")), fingerprint_of(with_key()));
}

TEST(Building, BothNarrowsEachVariableOrFails) {
  const auto joint = both(Condition{among(kKey, {0, 1}, {})}, Condition{among(kKey, {1, 2}, {})});
  ASSERT_TRUE(joint.has_value());
  ASSERT_EQ(joint->size(), 1U);
  EXPECT_THAT(joint->front().values, ElementsAre(1U));
  EXPECT_FALSE(both(*joint, {equals(kKey, 0, {})}).has_value());
}

}  // namespace
}  // namespace clew::testing
