#include <gtest/gtest.h>

#include <random>

#include "engine/explicit/explorer.hpp"
#include "engine/successor/successor_generator.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

/// Jugs of three and of five litres, a word for each. Four litres in the larger win.
class TwoJugs final : public Successors {
 public:
  [[nodiscard]] std::vector<Word> start() const override { return {0, 0}; }
  [[nodiscard]] unsigned low_bits() const override { return 2; }
  [[nodiscard]] std::size_t action_count() const override { return 6; }

  const Ending* expand_labelled(const Word* key, std::vector<ActionId>& actions,
                                std::vector<Word>& targets) const override {
    actions.clear();
    targets.clear();
    const Word small = key[0];
    const Word large = key[1];
    if (large == 4) return &win_;
    const Word up = std::min(small, 5 - large);
    const Word down = std::min(large, 3 - small);
    const std::vector<std::pair<Word, Word>> results{{3, large},
                                                     {small, 5},
                                                     {0, large},
                                                     {small, 0},
                                                     {small - up, large + up},
                                                     {small + down, large - down}};
    for (std::size_t action = 0; action < results.size(); ++action) {
      if (results[action] == std::pair(small, large)) continue;
      actions.push_back(static_cast<ActionId>(action));
      targets.insert(targets.end(), {results[action].first, results[action].second});
    }
    return nullptr;
  }

 private:
  Ending win_{.won = true};
};

TEST(Successors, AGameThatIsAProgramIsExploredWithoutATask) {
  Workers workers(2);
  Budget budget;
  const auto found = explore(TwoJugs(), {.tally_actions = true}, workers, budget);

  EXPECT_TRUE(found->complete);
  // One jug is always full or empty. Each corner of that frame has 2 or 3 moves, and each other state 4.
  EXPECT_EQ(found->extent.states, 16U);
  EXPECT_EQ(found->extent.edges, 2 * 2 + 2 * 3 + 10 * 4U);
  EXPECT_EQ(found->win_depth, 6U);
  // The smaller can be filled in all but the two wins and the five other states in which it is full.
  EXPECT_EQ(found->tally.actions[ActionId{0}].edges, 9U);
}

/// Follows random moves from the start.
void expect_interpreters_moves(const Task& task, std::uint64_t seed) {
  const SuccessorGenerator generator(task);
  std::mt19937_64 random(seed);
  State state = task.start;
  for (int step = 0; step < 200; ++step) {
    const std::vector<Move> moves = moves_from(task, state);
    ASSERT_TRUE(generator.moves_from(state) == moves) << "seed " << seed;
    ASSERT_EQ(generator.ending_of(generator.layout().key_of(state).data()), ending_of(task, state));
    state = moves.empty() ? task.start : moves[random() % moves.size()].next;
  }
}

TEST(SuccessorGenerator, GivesTheInterpretersMovesAndEndings) {
  for (std::uint64_t seed = 1; seed <= scaled(200); ++seed)
    expect_interpreters_moves(random_model(seed, {}), seed);
}

VariableId add_long_counter(Task& task, Value size, Role role = Role::counter) {
  task.start.push_back(0);
  return task.variables.add({.role = role, .domain = task.domains.add(Domain(size))});
}

Case counting_up(VariableId counter, Condition when = {}) {
  return {.when = std::move(when),
          .outcomes = {{{{.kind = Step::Kind::add, .variable = counter, .amount = 1}}}}};
}

TEST(SuccessorGenerator, FindsAmongMoreCasesAndEndingsThanABankHolds) {
  Task task;
  add_long_counter(task, 1, Role::room);
  const VariableId counter = add_long_counter(task, 200);
  Action action;
  for (Value value = 0; value < 100; ++value)
    action.cases.push_back(counting_up(counter, {{counter, {value}}}));
  task.actions.add(action);
  for (Value value = 199; value >= 90; --value) task.endings.push_back({.when = {{counter, {value}}}});
  task.actions.add({.offered = {{counter, {80}}}, .cases = {counting_up(counter)}});
  task.actions.add({.offered = {{counter, {199}, true}}, .cases = {counting_up(counter)}});
  expect_interpreters_moves(task, 1);
}

// No table could hold it, but its guard keeps it from the end at which adding stops.
TEST(SuccessorGenerator, CountsALongCounterByAConstantRule) {
  Task task;
  add_long_counter(task, 1, Role::room);
  const VariableId counter = add_long_counter(task, 80'000);
  task.actions.add({.offered = {{counter, {79'999}, true}}, .cases = {counting_up(counter)}});
  const SuccessorGenerator generator(task);

  EXPECT_TRUE(generator.page(generator.start().data()).banks.at(0).rules.at(0).is_constant());
  State state = task.start;
  for (const Value value : {0U, 65'535U, 79'998U, 79'999U}) {
    state[counter] = value;
    EXPECT_TRUE(generator.moves_from(state) == moves_from(task, state)) << value;
  }
}

}  // namespace
}  // namespace clew::testing
