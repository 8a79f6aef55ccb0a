#include "engine/random/compiled_walks.hpp"
#include "engine/random/dice.hpp"
#include "engine/random/random_walker.hpp"

namespace clew {
namespace {

struct WalkTable {
  /// A move, and what the next one needs to know of the state after it. An action or an outcome of weight w
  /// has w neighbouring slots.
  struct Slot {
    std::uint32_t first = 0;  ///< Of the slots to pick from next.
    std::uint32_t count = 0;  ///< 0 if walks stop here.
    std::uint32_t state = 0;
    std::uint16_t room = 0;  ///< A code.
    std::uint8_t die = 0;
    bool starts_round : 1 = false;
    bool awaits_outcome : 1 = false;  ///< Its slots are outcomes, and it has no state yet.
  };

  std::vector<Slot> slots;        ///< The first leads to the start.
  std::vector<ActionId> actions;  ///< By slot.
  std::vector<Word> keys;         ///< By state, end to end.
  std::vector<WalkEnd> ends;      ///< By state.
};

// Beyond these the slots would leave the cache, and a guard table is as fast.
constexpr std::size_t kMostTabulatedStates = 8192;
constexpr std::size_t kMostSlots = std::size_t{1} << 16;
// With more, the interpreter is slow enough, and even a short search would compile many pages.
constexpr std::size_t kMostTabulatedActions = 256;

/// Throws OutOfBudget if there would be too many slots.
WalkTable table_of(const CompiledWalks& walks, WalkGraph graph) {
  using Slot = WalkTable::Slot;
  WalkTable table{.slots = {Slot{}}, .actions = {ActionId{}}, .keys = std::move(graph.keys)};
  const auto append = [&](Slot slot, const PackedRule& rule, std::size_t weight) {
    if (table.slots.size() + weight > kMostSlots) throw OutOfBudget{};
    slot.starts_round = rule.starts_round;
    table.slots.insert(table.slots.end(), weight, slot);
    table.actions.insert(table.actions.end(), weight, rule.action);
  };
  const auto next_slot = [&] { return static_cast<std::uint32_t>(table.slots.size()); };

  MoveFinder finder(walks);
  std::vector<Slot> arrivals;
  std::vector<Slot> picks;
  auto target = graph.chain.targets.begin();
  for (std::uint32_t state = 0; state < graph.chain.states(); ++state) {
    const Word* const key = &table.keys[state * walks.words];
    const auto [rules, end] = finder.at(key);
    table.ends.push_back(end);
    picks.clear();
    for (const PackedRule* rule : rules) {
      const std::span<const PackedOutcome> outcomes = walks.generator.outcomes_of(*rule, key);
      if (outcomes.size() == 1) {
        picks.push_back({.state = *target++});
        continue;
      }
      const std::uint32_t first = next_slot();
      for (const PackedOutcome& outcome : outcomes) {
        if (outcome.weight.in(key) > 0) append({.state = *target++}, *rule, outcome.weight.in(key));
      }
      picks.push_back({.first = first, .count = next_slot() - first, .awaits_outcome = true});
    }
    const std::uint32_t first = next_slot();
    for (std::size_t at = 0; at < rules.size(); ++at)
      append(picks[at], *rules[at], walks.weight_of(*rules[at], key));
    arrivals.push_back({first, next_slot() - first, state,
                        static_cast<std::uint16_t>(walks.room.code_in(key)),
                        rules.empty() ? std::uint8_t{0} : rules.front()->die});
  }
  for (Slot& slot : table.slots) {
    if (slot.awaits_outcome) continue;
    const bool starts_round = slot.starts_round;
    slot = arrivals[slot.state];
    slot.starts_round = starts_round;
  }
  return table;
}

// With one die, the next number need not wait for the move before it.
template <bool HasOneDie>
void follow_table(const WalkTable& table, const CompiledWalks& walks, Runs runs, WalkSink& sink) {
  PaddedArray<std::uint64_t> memory(walks.dice + sink.tallies());
  std::uint64_t only_counter = 0;
  Dice dice(HasOneDie ? std::span(&only_counter, 1) : std::span(memory.data(), walks.dice));
  MoveTally* const tallies = memory.data() + walks.dice;
  const WalkTable::Slot* const slots = table.slots.data();
  // The sink holds the start until it is told otherwise, and walks in a small world often stop alike.
  std::uint32_t stopped_at = 0;
  for (; runs.count > 0; --runs.count, ++runs.first) {
    dice.start(runs.seed, runs.first);
    const WalkTable::Slot* here = slots;
    for (std::uint32_t left = walks.rules.max_moves; left > 0 && here->count > 0; --left) {
      const Roll roll = dice.roll(HasOneDie ? 0 : here->die);
      const WalkTable::Slot* next = slots + here->first + roll.pick(here->count);
      if (next->awaits_outcome) [[unlikely]] {
        next = slots + next->first + roll.outcome(next->count);
      }
      tallies[here->room] += one_move(next->starts_round);
      here = next;
    }
    if (std::exchange(stopped_at, here->state) != here->state)
      sink.stop_at(&table.keys[here->state * walks.words]);
    sink.give(runs.first, table.ends[here->state],
              here == slots ? nullptr : table.actions.data() + (here - slots), tallies);
  }
}

}  // namespace

std::function<void(Runs, WalkSink&)> tabulate(const CompiledWalks& walks) {
  if (walks.weights.size() > kMostTabulatedActions || walks.room.values.size() > UINT16_MAX) return nullptr;
  Workers one(1);
  Budget budget;
  try {
    return std::bind_front(walks.dice == 1 ? follow_table<true> : follow_table<false>,
                           table_of(walks, walk_graph(walks, kMostTabulatedStates, one, budget)),
                           std::cref(walks));
  } catch (const OutOfBudget&) {
    return nullptr;
  }
}

}  // namespace clew
