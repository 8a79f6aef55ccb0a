#include "engine/random/tabulated_walks.hpp"

#include <algorithm>

#include "engine/random/dice.hpp"
#include "engine/random/walk_graph.hpp"

namespace clew {
namespace {

// Beyond these the slots would leave the cache, and a panel is as fast.
constexpr std::size_t kMostChartedStates = 8192;
constexpr std::size_t kMostSlots = std::size_t{1} << 16;
// With more, the interpreter is slow enough, and even a short search would compile many pages.
constexpr std::size_t kMostChartedActions = 256;

std::optional<WalkGraph> small_graph(const PackedRules& packed) {
  if (packed.rules().task.actions.size() > kMostChartedActions) return std::nullopt;
  Workers one(1);
  Budget budget;
  try {
    return walk_graph(packed, kMostChartedStates, one, budget);
  } catch (const OutOfBudget&) {
    return std::nullopt;
  }
}

// With one die, the next number need not wait for the move before it.
template <bool HasOneDie>
void follow_chart(const WalkChart& chart, const PackedRules& packed, Runs runs, WalkSink& sink) {
  Secluded<std::uint64_t> memory(packed.dice() + sink.tallies());
  std::uint64_t only_counter = 0;
  Dice dice(HasOneDie ? std::span(&only_counter, 1) : std::span(memory.data(), packed.dice()));
  MoveTally* const tallies = memory.data() + packed.dice();
  const WalkChart::Slot* const slots = chart.slots.data();
  // The sink holds the start until it is told otherwise, and walks in a small world often stop alike.
  std::uint32_t stopped_at = 0;
  for (; runs.count > 0; --runs.count, ++runs.first) {
    dice.start(runs.seed, runs.first);
    const WalkChart::Slot* here = slots;
    for (std::uint32_t left = packed.rules().max_moves; left > 0 && here->count > 0; --left) {
      const Roll roll = dice.roll(HasOneDie ? 0 : here->die);
      const WalkChart::Slot* next = slots + here->first + roll.pick(here->count);
      if (next->awaits_outcome) [[unlikely]] {
        next = slots + next->first + roll.outcome(next->count);
      }
      tallies[here->room] += one_move(next->starts_round);
      here = next;
    }
    if (std::exchange(stopped_at, here->state) != here->state) {
      sink.stop_at(&chart.keys[here->state * packed.layout().words()]);
    }
    sink.give(runs.first, chart.ends[here->state],
              here == slots ? nullptr : chart.actions.data() + (here - slots), tallies);
  }
}

}  // namespace

std::optional<WalkChart> chart_walks(const PackedRules& packed) {
  using Slot = WalkChart::Slot;
  std::optional<WalkGraph> graph = small_graph(packed);
  if (!graph || packed.room_values().size() > UINT16_MAX) return std::nullopt;
  WalkChart chart{.slots = {Slot{}}, .actions = {ActionId{}}, .keys = std::move(graph->keys)};
  const auto append = [&](const Slot& slot, ActionId action, std::size_t weight) {
    if (chart.slots.size() + weight > kMostSlots) return false;
    chart.slots.insert(chart.slots.end(), weight, slot);
    chart.actions.insert(chart.actions.end(), weight, action);
    return true;
  };
  const auto next_slot = [&] { return static_cast<std::uint32_t>(chart.slots.size()); };

  std::vector<const PackedRules::Choice*> choices(packed.rules().task.actions.size());
  std::vector<Word> spare(packed.layout().words());
  std::vector<Slot> arrivals;
  std::vector<Slot> picks;
  auto target = graph->chain.targets.begin();
  for (std::uint32_t state = 0; state < graph->chain.states(); ++state) {
    const Word* const key = &chart.keys[state * spare.size()];
    const PackedRules::Menu menu = packed.list(packed.page(key), key, choices.data(), spare.data());
    const std::size_t size = chart.ends.emplace_back(packed.end_at(key, menu)).stops() ? 0 : menu.size;
    picks.clear();
    for (std::size_t at = 0; at < size; ++at) {
      const PackedRules::Choice& choice = *choices[at];
      Slot& pick = picks.emplace_back(Slot{.first = next_slot(), .starts_round = choice.starts_round});
      if (choice.outcomes.size() == 1) {
        pick.state = *target++;
        continue;
      }
      for (const PackedOutcome& outcome : choice.outcomes) {
        const std::uint32_t weight = outcome.weight.in(key);
        if (weight > 0 &&
            !append({.state = *target++, .starts_round = choice.starts_round}, choice.action, weight)) {
          return std::nullopt;
        }
      }
      pick.count = next_slot() - pick.first;
      pick.awaits_outcome = true;
    }
    const std::uint32_t first = next_slot();
    for (std::size_t at = 0; at < size; ++at) {
      if (!append(picks[at], choices[at]->action, choices[at]->weight.in(key))) return std::nullopt;
    }
    arrivals.push_back({first, next_slot() - first, state, static_cast<std::uint16_t>(packed.room().in(key)),
                        size == 0 ? std::uint8_t{0} : choices.front()->die});
  }
  for (Slot& slot : chart.slots) {
    if (slot.awaits_outcome) continue;
    const bool starts_round = slot.starts_round;
    slot = arrivals[slot.state];
    slot.starts_round = starts_round;
  }
  return chart;
}

void walk_by_chart(const WalkChart& chart, const PackedRules& packed, Runs runs, WalkSink& sink) {
  (packed.dice() == 1 ? follow_chart<true> : follow_chart<false>)(chart, packed, runs, sink);
}

}  // namespace clew
