// Compiled walks against the interpreter's, and exact odds against rational arithmetic and closed forms.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "engine/random/odds.hpp"
#include "engine/random/random_walker.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/random_model.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

VariableId add_counter(World& world, Value size, Value start, Role role = Role::counter) {
  world.start.push_back(start);
  return world.variables.add({.role = role, .domain = world.domains.add(Domain(size))});
}

Step adding(VariableId variable, std::int32_t amount, Condition when = {}) {
  return {.kind = Step::Kind::add, .variable = variable, .amount = amount, .when = std::move(when)};
}

Condition being(VariableId variable, Value value) {
  return {clew::Test{.variable = variable, .values = {value}}};
}

Action& add_move(World& world, Condition offered, std::vector<Step> steps, std::uint32_t weight = 1) {
  return world.actions.emplace_back(Action{.offered = std::move(offered),
                                           .cases = {Case{.outcomes = {Outcome{std::move(steps)}}}},
                                           .weight = weight});
}

/// A random model, with all that only a walk reads, and runs of conditional steps on one variable.
struct RandomWalks {
  RandomWalks(std::uint64_t seed, ModelShape shape) : world(random_model(seed, shape)) {
    std::mt19937_64 random(~seed);
    const auto below = [&](std::size_t bound) { return static_cast<std::uint32_t>(random() % bound); };
    const auto any_variable = [&] { return static_cast<VariableId>(below(shape.variables)); };
    const auto any_fact = [&](VariableId variable) {
      return being(variable, below(world.domain(variable).size()));
    };
    const bool is_even = below(4) == 0;
    const bool has_dice = below(4) != 0;
    for (Action& action : world.actions) {
      if (!is_even) action.weight = below(40) == 0 ? 100'000 : below(5);
      if (!is_even && below(6) == 0) action.weight_from = any_variable();
      if (has_dice) action.die = static_cast<std::uint8_t>(below(20) == 0 ? 255 : below(3));
      action.starts_round = below(3) == 0;
      rules.finding_of.push_back(below(3) == 0 ? std::optional(below(4)) : std::nullopt);
      for (Outcome& outcome : action.cases.front().outcomes) {
        outcome.weight *= 1 + below(3);
        const VariableId target = any_variable();
        const VariableId tested = any_variable();
        for (std::uint32_t left = shape.everything && below(4) == 0 ? 1 + below(4) : 0; left > 0; --left) {
          Step step = adding(below(5) == 0 ? tested : target, static_cast<std::int32_t>(below(5)) - 2);
          if (below(4) != 0) step.when = any_fact(tested);
          if (below(5) == 0) step.when.push_back(any_fact(any_variable()).front());
          if (below(5) == 0) step.kind = Step::Kind::set;
          outcome.steps.insert(outcome.steps.begin() + below(outcome.steps.size() + 1), step);
        }
      }
    }
    for (std::uint32_t left = below(3); left > 0; --left) {
      KnownTrap& trap = rules.traps.emplace_back(KnownTrap{any_fact(any_variable()), below(4)});
      for (int more = 0; more < 2; ++more) trap.when.push_back(any_fact(any_variable()).front());
      if (below(5) == 0) trap.when.back().same_as = any_variable();
    }
  }

  World world;
  WalkRules rules{.task = world, .max_moves = 40};
};

std::vector<Walk> walked(const RandomWalker& walker, std::uint64_t seed, std::uint64_t first,
                         std::size_t count) {
  std::vector<Walk> walks(count);
  walker.walk(seed, first, count, [&](std::uint64_t run, const Walk& walk) { walks.at(run - first) = walk; });
  return walks;
}

void expect_same_walks(std::uint64_t models, ModelShape shape) {
  std::map<Walk::End, int> ends;
  for (std::uint64_t seed = 1; seed <= scaled(models); ++seed) {
    const RandomWalks subject(seed, shape);
    const std::vector<Walk> walks = walked(RandomWalker(subject.rules), seed, 5, seed % 20 == 0 ? 150 : 11);
    // Most of these worlds are small enough for a table, which would leave the other way untried.
    const CompiledWalks compiled(subject.rules);
    std::vector<Walk> abreast(walks.size());
    const WalkSink::Take take = [&](std::uint64_t run, const Walk& walk) { abreast.at(run - 5) = walk; };
    WalkSink sink(compiled, take);
    walk_in_batches(compiled, {seed, 5, walks.size()}, sink);
    ASSERT_TRUE(abreast == walks) << "seed " << seed;
    for (std::size_t at = 0; at < walks.size(); ++at) {
      ASSERT_TRUE(walks[at] == walk_plainly(subject.rules, seed, 5 + at))
          << "seed " << seed << ", run " << 5 + at;
      ++ends[walks[at].end];
    }
  }
  EXPECT_EQ(ends.size(), 4U);
}

TEST(RandomWalker, MatchesTheInterpreterOnEveryKindOfStep) { expect_same_walks(600, {}); }
TEST(RandomWalker, MatchesTheInterpreterOnPlainMasks) { expect_same_walks(200, {.everything = false}); }
TEST(RandomWalker, MatchesTheInterpreterOnLongKeysAndManyActions) {
  expect_same_walks(50, {.variables = 16, .actions = 100, .echoes = 70});
}

TEST(RandomWalker, MatchesTheInterpreterOnCountersTooWideForATable) {
  World world;
  const VariableId wide = add_counter(world, 20'000, 10'000);
  const VariableId left = add_counter(world, 200, 100);
  const VariableId right = add_counter(world, 200, 100);
  add_move(world, {}, {adding(wide, 77), adding(left, 1)});
  add_move(world, {}, {adding(wide, -50), adding(right, -1)});
  add_move(world, {}, {adding(left, -3, {clew::Test{.variable = left, .same_as = right}})});
  add_move(world, {}, {Step{.kind = Step::Kind::copy, .variable = right, .from = left}});
  const WalkRules rules{.task = world, .max_moves = 5'000};
  EXPECT_TRUE(walked(RandomWalker(rules), 1, 0, 1).front() == walk_plainly(rules, 1, 0));
}

TEST(RandomWalker, IsSafeToShareBetweenThreads) {
  Workers workers(4);
  for (std::uint64_t seed = 1; seed <= scaled(10); ++seed) {
    const RandomWalks subject(seed, {.variables = 14, .actions = 50});
    const RandomWalker walker(subject.rules);
    std::vector<Walk> walks(64);
    workers.for_each(walks.size(), true, [&](std::size_t run, unsigned /*worker*/) {
      walks[run] = walked(walker, 7, run, 1).front();
    });
    EXPECT_TRUE(walks == walked(walker, 7, 0, walks.size())) << "seed " << seed;
  }
}

TEST(Walk, KeepsTheLuckOfOneDieWhenAnotherIsRolledMore) {
  const auto tosses_with = [](Value delay) {
    World world;
    const VariableId wait = add_counter(world, 4, 0);
    const VariableId coin = add_counter(world, 2, 0);
    Action& dawdle =
        add_move(world, {clew::Test{.variable = wait, .values = {0}, .negated = true}}, {adding(wait, -1)});
    dawdle.cases[0].outcomes.resize(delay, dawdle.cases[0].outcomes[0]);
    for (Value side = 0; side < 2; ++side) {
      add_move(world, being(wait, 0), {{.variable = coin, .value = side}, {.variable = wait, .value = delay}})
          .die = 1;
    }
    std::vector<Value> tosses;
    const WalkListener note = [&](ActionId action, const Outcome&, const State&, const State& after) {
      if (world.actions[action].die == 1) tosses.push_back(after[coin]);
    };
    EXPECT_EQ(walk_plainly({.task = world, .max_moves = 50 * (delay + 1)}, 3, 4, note).end,
              Walk::End::unfinished);
    return tosses;
  };
  EXPECT_EQ(tosses_with(1), tosses_with(3));
  EXPECT_THAT(tosses_with(1), ::testing::IsSupersetOf({0U, 1U}));
}

/// A purse that goes up or down by one, until it is empty or holds `goal`.
World gamblers_ruin(Value start, Value goal, std::uint32_t up, std::uint32_t down) {
  World world;
  const VariableId purse = add_counter(world, goal + 1, start);
  add_move(world, {}, {adding(purse, 1)}, up).starts_round = true;
  add_move(world, {}, {adding(purse, -1)}, down);
  world.endings = {{.won = true, .when = being(purse, goal)}, {.when = being(purse, 0)}};
  return world;
}

// The sum of 200 squared scores has a mean of 200 and a deviation of 20, if all the walks are independent.
TEST(Walk, GivesNeighbouringSeedsAndRunsIndependentLuck) {
  const World world = gamblers_ruin(2, 4, 1, 1);
  const WalkRules rules{world};
  const RandomWalker walker(rules);
  std::vector<double> by_seed(200);
  std::vector<double> by_run(200);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    walker.walk(seed + 1, 0, 200, [&](std::uint64_t run, const Walk& walk) {
      by_seed[seed] += walk.end == Walk::End::won ? 1 : -1;
      by_run[run] += walk.end == Walk::End::won ? 1 : -1;
    });
  }
  for (const std::vector<double>& leads : {by_seed, by_run}) {
    double squares = 0;
    for (const double lead : leads) squares += lead * lead / 200;
    EXPECT_NEAR(squares, 200, 60);
  }
}

Odds odds_of(const WalkRules& rules, unsigned threads = 1) {
  Workers workers(threads);
  Budget budget;
  return exact_odds(rules, 1'000'000, workers, budget);
}

void expect_bounded(Bounded found, long double truth, double most_error) {
  EXPECT_LE(std::abs(found.value - truth), found.error) << found.value << " for " << truth;
  EXPECT_LE(found.error, most_error * std::max(1.0, found.value));
}

/// The odds by the interpreter, and by elimination in whole numbers.
class WholeOdds {
 public:
  using Whole =
      boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

  explicit WholeOdds(const WalkRules& rules) : rules_(rules), task_(rules.task) {}

  /// Returns false if there are too many states.
  bool explore(std::size_t most) {
    number(task_.start);
    for (std::size_t at = 0; at < states_.size(); ++at) {
      if (states_.size() > most) return false;
      add_row(State(states_[at]));
    }
    return true;
  }

  void expect_to_match(const Odds& odds) {
    std::vector<bool> can_end(states_.size());
    for (std::size_t pass = 0; pass < states_.size(); ++pass) {
      for (std::size_t at = 0; at < states_.size(); ++at) {
        can_end[at] = rows_[at].empty() ||
                      std::ranges::any_of(rows_[at], [&](const Arc& arc) { return can_end[arc.to]; });
      }
    }
    for (std::size_t at = 0; at < states_.size(); ++at) {
      if (!can_end[at]) rows_[at].clear();
    }
    const std::vector<long double> visits = solve();

    std::map<const Bounded*, long double> truths;
    std::vector<long double> moves_in(odds.moves_in.size());
    std::vector<long double> rounds_in(odds.moves_in.size());
    std::vector<long double> last(task_.variables.size());
    const auto arrive = [&](std::size_t at, long double chance, std::optional<std::uint32_t> finding) {
      if (!rows_[at].empty()) return;
      for (const VariableId variable : task_.variables.ids())
        last[index_of(variable)] += chance * states_[at][variable];
      if (const Ending* ending = ending_of(task_, states_[at])) {
        truths[&odds.endings.at(static_cast<std::size_t>(ending - task_.endings.data()))] += chance;
        return;
      }
      truths[can_end[at] ? &odds.stuck : &odds.endless] += chance;
      if (!finding) finding = trap_at(states_[at]);
      if (finding) truths[&odds.findings.at(*finding)] += chance;
    };
    arrive(0, 1, std::nullopt);
    for (std::size_t at = 0; at < states_.size(); ++at) {
      for (const Arc& arc : rows_[at]) {
        const long double flow = visits[at] * arc.share / arc.whole;
        const long double rounds = task_.actions[arc.action].starts_round ? flow : 0;
        truths[&odds.moves] += flow;
        truths[&odds.rounds] += rounds;
        if (const auto room = task_.room_variable()) {
          moves_in.at(states_[at][*room]) += flow;
          rounds_in.at(states_[at][*room]) += rounds;
        }
        arrive(arc.to, flow, rules_.finding_of[arc.action]);
      }
    }

    EXPECT_EQ(odds.states, states_.size());
    EXPECT_EQ(odds.edges, edges_);
    std::vector<const Bounded*> figures{&odds.stuck, &odds.endless, &odds.moves, &odds.rounds};
    for (const Bounded& figure : odds.endings) figures.push_back(&figure);
    for (const Bounded& figure : odds.findings) figures.push_back(&figure);
    // Weights of 100,000 make some of these chains very slow, and their bounds wide.
    const double most_error = odds.moves.value < 1000 ? 1e-4 : 1e9;
    for (const Bounded* figure : figures) expect_bounded(*figure, truths[figure], most_error);
    const auto expect_near = [&](const std::vector<double>& found, const std::vector<long double>& truth) {
      for (std::size_t at = 0; at < truth.size(); ++at) {
        EXPECT_LE(std::abs(found.at(at) - truth[at]), most_error * (1 + truth[at]));
      }
    };
    expect_near(odds.moves_in, moves_in);
    expect_near(odds.rounds_in, rounds_in);
    expect_near(odds.last, last);
  }

 private:
  struct Arc {
    std::size_t to;
    ActionId action;
    std::uint64_t share;
    std::uint64_t whole;
  };

  std::size_t number(const State& state) {
    const auto at = static_cast<std::size_t>(std::ranges::find(states_, state) - states_.begin());
    if (at == states_.size()) states_.push_back(state);
    return at;
  }

  [[nodiscard]] std::optional<std::uint32_t> trap_at(const State& state) const {
    for (const KnownTrap& trap : rules_.traps) {
      if (holds(trap.when, state)) return trap.finding;
    }
    return std::nullopt;
  }

  void add_row(const State& state) {
    std::vector<Arc>& row = rows_.emplace_back();
    if (trap_at(state)) return;
    const auto weight_of = [&](const auto& option) -> std::uint64_t {
      return option.weight_from ? state[*option.weight_from] : option.weight;
    };
    std::map<ActionId, std::uint64_t> weights;
    for (const Move& move : moves_from(task_, state)) {
      if (weight_of(task_.actions[move.action]) == 0) continue;
      weights[move.action] = weight_of(task_.actions[move.action]);
      ++edges_;
    }
    std::uint64_t total = 0;
    for (const auto& [action, weight] : weights) total += weight;
    for (const auto& [action, weight] : weights) {
      const std::vector<Outcome>& outcomes = case_taken(task_.actions[action], state)->outcomes;
      std::uint64_t faces = 0;
      for (const Outcome& outcome : outcomes) faces += weight_of(outcome);
      for (const Outcome& outcome : outcomes) {
        if (weight_of(outcome) == 0) continue;
        row.push_back(
            {number(state_after(task_, outcome, state)), action, weight * weight_of(outcome), total * faces});
      }
    }
  }

  // Bareiss's elimination. A state's unknown is its visits over the common denominator of its row.
  [[nodiscard]] std::vector<long double> solve() const {
    const std::size_t size = states_.size();
    std::vector matrix(size, std::vector<Whole>(size + 1));
    std::vector<std::uint64_t> scales(size, 1);
    matrix[0][size] = 1;
    for (std::size_t at = 0; at < size; ++at) {
      for (const Arc& arc : rows_[at]) scales[at] = std::lcm(scales[at], arc.whole);
      matrix[at][at] += scales[at];
      for (const Arc& arc : rows_[at]) matrix[arc.to][at] -= scales[at] / arc.whole * arc.share;
    }
    Whole divisor = 1;
    for (std::size_t pivot = 0; pivot < size; divisor = matrix[pivot][pivot], ++pivot) {
      for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t column = pivot + 1; row != pivot && column <= size; ++column) {
          matrix[row][column] =
              (matrix[row][column] * matrix[pivot][pivot] - matrix[row][pivot] * matrix[pivot][column]) /
              divisor;
        }
      }
    }
    std::vector<long double> visits;
    for (std::size_t at = 0; at < size; ++at) {
      visits.push_back(static_cast<long double>(matrix[at][size] * scales[at]) /
                       static_cast<long double>(divisor));
    }
    return visits;
  }

  const WalkRules& rules_;
  const Task& task_;
  std::vector<State> states_;
  std::vector<std::vector<Arc>> rows_;
  std::uint64_t edges_ = 0;
};

TEST(Odds, AreWithinTheirBoundsOfTheExactOnes) {
  int cyclic = 0;
  int endless = 0;
  for (std::uint64_t seed = 1; seed <= scaled(300) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const RandomWalks subject(seed, {.variables = 5, .actions = 10});
    WholeOdds truth(subject.rules);
    if (!truth.explore(seed % 10 == 0 ? 70 : 30)) continue;
    const Odds odds = odds_of(subject.rules);
    truth.expect_to_match(odds);
    if (odds.moves.value > static_cast<double>(odds.states)) ++cyclic;
    if (odds.endless.value > 0) ++endless;
  }
  EXPECT_GT(cyclic, static_cast<int>(scaled(5)));
  EXPECT_GT(endless, static_cast<int>(scaled(5)));
}

TEST(Odds, MatchTheGamblersRuin) {
  for (const Value goal : {10U, 300U}) {
    const World world = gamblers_ruin(4, goal, 10, 9);
    const Odds odds = odds_of({world});
    const long double win = (1 - std::pow(0.9L, 4)) / (1 - std::pow(0.9L, goal));
    const long double length = 19 * (goal * win - 4);
    expect_bounded(odds.endings[0], win, 1e-10);
    expect_bounded(odds.endings[1], 1 - win, 1e-10);
    expect_bounded(odds.moves, length, 1e-10);
    expect_bounded(odds.rounds, length * 10 / 19, 1e-10);
  }
}

TEST(Odds, MatchAFairGameOfSixteenMillionMoves) {
  const World world = gamblers_ruin(4'000, 8'000, 1, 1);
  const Odds odds = odds_of({world});
  expect_bounded(odds.endings[0], 0.5, 1e-7);
  expect_bounded(odds.moves, 16e6, 1e-7);
}

TEST(Odds, MatchARingThatIsSeldomLeft) {
  constexpr Value kRing = 2'000;
  World world;
  const VariableId place = add_counter(world, kRing + 1, 0);
  add_move(world, {clew::Test{.variable = place, .values = {kRing - 1}, .negated = true}},
           {adding(place, 1)});
  add_move(world, being(place, kRing - 1), {{.variable = place, .value = 0}}, 999);
  add_move(world, being(place, kRing - 1), {adding(place, 1)});
  world.endings = {{.won = true, .when = being(place, kRing)}};
  const Odds odds = odds_of({world});
  expect_bounded(odds.endings[0], 1, 1e-7);
  expect_bounded(odds.moves, 1000 * kRing, 1e-7);
}

/// A fair game beside two dials that turn at random: one component, which is no tree.
World ruin_with_dials(Value goal, Value dial_size) {
  World world = gamblers_ruin(goal / 4, goal, 1, 1);
  for (int dials = 0; dials < 2; ++dials) {
    const VariableId dial = add_counter(world, dial_size, 0);
    add_move(world, {}, {adding(dial, 1)}).cases.front().when = {
        clew::Test{.variable = dial, .values = {dial_size - 1}, .negated = true}};
    world.actions.back().cases.push_back({.outcomes = {Outcome{{Step{.variable = dial, .value = 0}}}}});
  }
  return world;
}

TEST(Odds, HaveTheSameBitsAtAnyThreadCount) {
  const World world = ruin_with_dials(8, 24);
  const auto bits_at = [&](unsigned threads) {
    const Odds odds = odds_of({world}, threads);
    expect_bounded(odds.endings[0], 0.25, 1e-9);
    expect_bounded(odds.moves, 2 * 2 * 6, 1e-9);
    std::vector<double> figures = odds.last;
    for (const Bounded figure : {odds.endings[0], odds.endings[1], odds.moves, odds.rounds}) {
      figures.insert(figures.end(), {figure.value, figure.error});
    }
    return figures;
  };
  EXPECT_EQ(bits_at(1), bits_at(2));
  EXPECT_EQ(bits_at(1), bits_at(8));
}

TEST(Odds, HaveTheSameBitsWhenWideLayersAreShared) {
  World world;
  for (std::uint32_t flags = 0; flags < 14; ++flags)
    add_move(world, {}, {adding(add_counter(world, 2, 0), 1)}, 1 + flags);
  world.endings = {{.won = true, .when = {being(VariableId{0}, 1)[0], being(VariableId{1}, 1)[0]}}};
  const Odds alone = odds_of({world});
  for (const unsigned threads : {2U, 8U}) {
    const Odds shared = odds_of({world}, threads);
    EXPECT_EQ(shared.last, alone.last);
    EXPECT_EQ(shared.moves.value, alone.moves.value);
    EXPECT_EQ(shared.moves.error, alone.moves.error);
  }
}

TEST(Odds, StopAtTheLimitOnStatesAndAtAnInterrupt) {
  const World world = gamblers_ruin(5, 10, 1, 1);
  Workers workers(1);
  Budget roomy;
  EXPECT_EQ(exact_odds({world}, 11, workers, roomy).states, 11U);
  EXPECT_THROW(std::ignore = exact_odds({world}, 10, workers, roomy), OutOfBudget);
  EXPECT_EQ(roomy.reason(), Stop::capacity);

  const std::atomic<int> interrupts = 1;
  Budget interrupted({.interrupts = &interrupts});
  EXPECT_THROW(std::ignore = exact_odds({world}, 11, workers, interrupted), OutOfBudget);
  EXPECT_EQ(interrupted.reason(), Stop::interrupt);
}

}  // namespace
}  // namespace clew::testing
