// Rules that move whole cells against the plain interpreter, on seeded random models.

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "engine/explicit/external/cell_expander.hpp"
#include "tests/helpers/agreement.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

/// About a quarter of the bits are set.
Word sparse_bits(std::mt19937_64& random) {
  const Word half = random();
  return half & random();
}

/// Each rule tests what it sets. Every value is possible, since each variable can count up.
World random_pinned_model(std::mt19937_64& random, unsigned variables) {
  World world;
  const auto add_rule = [&](Condition offered, std::vector<Step> steps) {
    world.actions.add(
        {.label = "move", .offered = std::move(offered), .cases = {{.outcomes = {{std::move(steps)}}}}});
  };
  for (unsigned number = 0; number < variables; ++number) {
    const auto size = static_cast<Value>(2 + random() % (number < 2 && random() % 2 == 0 ? 200 : 5));
    const VariableId variable = world.variables.add(
        {"v", "v", number == 0 ? Role::room : Role::counter, world.domains.add(Domain(size))});
    world.start.push_back(0);
    for (Value value = 1; value < size; ++value)
      add_rule({{variable, {value - 1}}}, {{.variable = variable, .value = value}});
  }
  for (unsigned rule = 0; rule < 150; ++rule) {
    Condition offered;
    std::vector<Step> steps;
    for (const VariableId variable : world.variables.ids()) {
      if (random() % (index_of(variable) < 3 ? 3 : variables) != 0) continue;
      const std::size_t size = world.domain(variable).size();
      const auto value = static_cast<Value>(random() % size);
      const bool is_set = random() % 2 == 0;
      offered.push_back({.variable = variable, .values = {value}, .negated = !is_set && random() % 2 == 0});
      if (is_set) steps.push_back({.variable = variable, .value = static_cast<Value>(random() % size)});
    }
    add_rule(std::move(offered), std::move(steps));
  }
  return world;
}

class CellBench {
 public:
  explicit CellBench(const World& world)
      : world_(world), packed_(world), code_(packed_), rules_(world, layout(), code_.low_bits(), effort_) {}

  [[nodiscard]] const KeyLayout& layout() const { return packed_.layout(); }

  [[nodiscard]] bool splits_a_variable() const {
    for (const VariableId variable : world_.variables.ids()) {
      const Field& field = layout().field(variable);
      if (field.word == 0 && field.shift < code_.low_bits() && field.shift + field.bits > code_.low_bits())
        return true;
    }
    return false;
  }

  /// Moves some states of a random cell, and follows them through others of it if `is_open`.
  void compare(std::mt19937_64& random, bool is_open) const {
    std::vector<Word> record = random_cell(random);
    std::vector<Word> open = record;
    record.back() &= sparse_bits(random);
    open.back() &= is_open ? ~record.back() & ~sparse_bits(random) : 0;
    const std::set<State> sources = states_of(record);
    const std::set<State> passable = states_of(open);
    const auto [passed, targets] = follow(sources, passable);

    external::Outbox outbox(1);
    external::CellExpander expander(code_, rules_);
    is_open ? expander.expand(record, outbox, open) : expander.expand(record, outbox);
    EXPECT_EQ(states_of(open), passed);
    // Rules that change nothing may be followed or not. Within an open cell, nothing is sent.
    const auto that_count = [&](std::set<State> states) {
      std::erase_if(states, [&](const State& state) {
        return sources.contains(state) ||
               (is_open && are_equal(record_of(state).data(), record.data(), record.size() - 1));
      });
      return states;
    };
    EXPECT_EQ(that_count(states_of(outbox.bin(0).all())), that_count(targets));
  }

 private:
  [[nodiscard]] std::vector<Word> record_of(const State& state) const {
    std::vector<Word> key(code_.words());
    std::vector<Word> record(code_.stride());
    layout().pack(state, key.data());
    code_.write(key.data(), record.data());
    return record;
  }

  /// With all of its states.
  [[nodiscard]] std::vector<Word> random_cell(std::mt19937_64& random) const {
    State state(world_.variables.size());
    for (const VariableId variable : world_.variables.ids())
      state[variable] = static_cast<Value>(random() % world_.domain(variable).size());
    std::vector<Word> record = record_of(state);
    std::vector<Word> key(code_.words());
    record.back() = ~Word{0} >> (63 - code_.low_mask());
    Word real = 0;
    code_.for_each_state(record.data(), key.data(), [&](const Word* one) {
      for (const VariableId variable : world_.variables.ids()) {
        if (layout().field(variable).code_in(one) >= world_.domain(variable).size()) return;
      }
      real |= Word{1} << (one[0] & code_.low_mask());
    });
    record.back() = real;
    return record;
  }

  [[nodiscard]] std::set<State> states_of(external::RecordView records) const {
    std::set<State> states;
    std::vector<Word> key(code_.words());
    for (std::size_t at = 0; at < records.size(); at += code_.stride())
      code_.for_each_state(&records[at], key.data(),
                           [&](const Word* one) { states.insert(layout().unpack(one)); });
    return states;
  }

  /// Those of `passable` that are reached by way of each other, and all that is reached.
  [[nodiscard]] std::pair<std::set<State>, std::set<State>> follow(const std::set<State>& sources,
                                                                   const std::set<State>& passable) const {
    std::set<State> passed;
    std::set<State> targets;
    std::vector<State> waiting(sources.begin(), sources.end());
    while (!waiting.empty()) {
      const std::vector<Move> moves = moves_from(world_, waiting.back());
      waiting.pop_back();
      for (const Move& move : moves) {
        targets.insert(move.next);
        if (passable.contains(move.next) && passed.insert(move.next).second) waiting.push_back(move.next);
      }
    }
    return {passed, targets};
  }

  const World& world_;
  Budget budget_;
  Effort effort_{budget_};
  SuccessorGenerator packed_;
  external::CellCode code_;
  external::CellRules rules_;
};

TEST(CellRules, MoveEachStateOfACellAsTheInterpreterDoes) {
  std::set<std::pair<bool, bool>> kinds;
  for (std::uint64_t seed = 1; seed <= scaled(60) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937_64 random(seed);
    const World world = random_pinned_model(random, seed % 3 == 0 ? 50 : 6);
    const CellBench bench(world);
    for (unsigned round = 0; round < 40; ++round) bench.compare(random, round % 2 == 0);
    kinds.emplace(bench.splits_a_variable(), bench.layout().words() > 1);
  }
  EXPECT_EQ(kinds.size(), 4U);
}

}  // namespace
}  // namespace clew::testing
