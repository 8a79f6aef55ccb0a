#include "engine/analysis/possible_values.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

void widen_by(const std::vector<Step>& steps, ValueSets& sets) {
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::say || !may_hold(step.when, sets)) continue;
    ValueSet& written = sets[step.variable];
    if (step.kind == Step::Kind::set) {
      written.set(step.value);
      continue;
    }
    const bool copies = step.kind == Step::Kind::copy;
    for (const std::int64_t value : values_in(sets[copies ? step.from : step.variable])) {
      written.set(static_cast<std::size_t>(std::clamp<std::int64_t>(
          value + (copies ? 0 : step.amount), 0, static_cast<std::int64_t>(written.size()) - 1)));
    }
  }
}

/// Tries every case again until nothing is new.
ValueSets plain_fixpoint(const World& world, ValueSets sets) {
  for (ValueSets before; before != sets;) {
    before = sets;
    for (const Action& action : world.actions) {
      for (const Case& option : action.cases) {
        if (!may_hold(action.offered, sets) || !may_hold(option.when, sets)) continue;
        for (const Outcome& outcome : option.outcomes) widen_by(outcome.steps, sets);
        widen_by(world.after_move, sets);
      }
    }
  }
  return sets;
}

TEST(PossibleValues, AgreeWithAPlainFixpointAsValuesComeAndGo) {
  int taken_back = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const World world = random_model(seed, {.variables = 12, .actions = 10});
    std::mt19937_64 dice(seed);
    const auto any_value = [&](VariableId variable) {
      return static_cast<Value>(dice() % world.domain(variable).size());
    };
    PossibleValues possible(world);
    for (int round = 0; round < 3; ++round) {
      State state = world.start;
      for (const VariableId variable : state.ids()) state[variable] = any_value(variable);
      ValueSets expected = plain_fixpoint(world, sets_of(world, state));
      ASSERT_TRUE(possible_values(world, sets_of(world, state)) == expected);
      possible.start_from(state);
      possible.spread();

      for (const VariableId variable : state.ids()) {
        ASSERT_TRUE(possible.sets() == expected);
        const PossibleValues::Mark mark = possible.mark();
        const Value value = any_value(variable);
        ValueSets wider = expected;
        wider[variable].set(value);
        wider = plain_fixpoint(world, wider);
        possible.add(variable, value);
        ASSERT_EQ(possible.spread_until(world.requirement), may_meet(world, world.requirement, wider));
        if (dice() % 3 == 0) {
          possible.spread();
          expected = wider;
        } else {
          possible.undo(mark);
          taken_back += wider == expected ? 0 : 1;
        }
      }
    }
  }
  EXPECT_GT(taken_back, 1000);
}

}  // namespace
}  // namespace clew::testing
