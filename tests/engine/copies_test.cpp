// What copies.hpp promises, against the interpreter on the world as written.

#include "engine/transform/copies.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "engine/search.hpp"
#include "engine/transform/lifting.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/oracle.hpp"
#include "tests/helpers/random_copies.hpp"
#include "worlds/model/building.hpp"

namespace clew::testing {
namespace {

/// Each trace of a breadth-first tree of `folded` must be one of `world`.
void expect_real_traces(const Task& world, const Task& folded) {
  Search search(folded.start, {.states = 40});
  search.breadth_first([&](const State& state) { return transitions_of(moves_from(folded, state)); },
                       [](const State& /*state*/) { return false; });
  for (std::size_t node = 0; node < search.size(); ++node)
    EXPECT_EQ(lift_from_slice(world, folded, search.trace_to(node)), search.trace_to(node));
}

TEST(FoldingCopies, KeepsVerdictsAndLengthsAndBoundsTheFatalMoves) {
  int smaller = 0;
  int softlocks = 0;
  for (std::uint64_t seed = 1; seed <= scaled(400) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_world_with_copies(seed);
    World folded = world;
    const std::vector<VariableId> things = fold_copies(folded);
    ASSERT_FALSE(things.empty());
    const Oracle whole(world);
    const Oracle least(folded);
    const Oracle most(world.with(with_spare_copies(folded, things)));

    EXPECT_EQ(least.verdict, whole.verdict);
    EXPECT_EQ(least.shortest_softlock, whole.shortest_softlock);
    const std::vector<std::string> none;
    EXPECT_EQ(least.win_path.value_or(none).size(), whole.win_path.value_or(none).size());
    EXPECT_TRUE(std::ranges::includes(whole.fatal, least.fatal));
    EXPECT_TRUE(std::ranges::includes(most.fatal, whole.fatal));
    expect_real_traces(world, folded);
    smaller += least.space.states.size() < whole.space.states.size() ? 1 : 0;
    softlocks += whole.verdict == Verdict::softlock ? 1 : 0;
  }
  EXPECT_GT(smaller, 0);
  EXPECT_GT(softlocks, 0);
}

TEST(FoldingCopies, DeclinesAThingWhoseCopiesMayMatter) {
  // The first thing follows the room, and its floors follow it.
  constexpr VariableId kHand{1};
  constexpr VariableId kFloor{2};
  const auto folds = [&](const std::function<void(Task&)>& change, const std::vector<VariableId>& kept = {}) {
    World world = random_world_with_copies(1);
    change(world);
    return std::ranges::count(fold_copies(world, kept), kHand) > 0;
  };
  const auto with_move = [](const Condition& when, const Step& step) {
    return [=](Task& task) { task.actions.add({.label = "other", .cases = {certain(when, {step}, {})}}); };
  };
  const Step walk = assign(VariableId{0}, 0, {});

  EXPECT_TRUE(folds(with_move({equals(kHand, 1, {})}, walk)));
  EXPECT_FALSE(folds(with_move({equals(kHand, 0, {})}, walk))) << "a move wants it not carried";
  EXPECT_FALSE(folds(with_move({equals(kFloor, 1, {})}, walk))) << "a move looks at a floor";
  EXPECT_FALSE(folds(with_move({}, assign(kHand, 0, {})))) << "a move uses it up";
  EXPECT_FALSE(folds([&](Task& task) { task.start[kHand] = 1; })) << "it starts as two copies";
  EXPECT_FALSE(folds([&](Task& task) { task.endings[0].when.push_back(equals(kHand, 1, {})); }))
      << "an ending asks";
  EXPECT_FALSE(folds([](Task& /*task*/) {}, {kFloor})) << "a floor is kept";
}

}  // namespace
}  // namespace clew::testing
