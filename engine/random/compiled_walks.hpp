#pragma once

// What the fast ways to walk, and the graph of all walks, share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "engine/random/walk.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/markov.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

/// Safe from any thread.
struct CompiledWalks {
  /// `walk_rules` must outlive this.
  explicit CompiledWalks(const WalkRules& walk_rules);

  [[nodiscard]] std::uint32_t weight_of(const PackedRule& rule, const Word* key) const {
    return weights[rule.action].in(key);
  }

  const WalkRules& rules;
  SuccessorGenerator generator;
  std::vector<Word> start = generator.start();
  std::size_t words = start.size();
  std::size_t dice = dice_of(rules.task);
  Field room;  ///< Without rooms it reads as 0, and has no values.
  IdVector<ActionId, PackedValue> weights;
  std::vector<std::pair<VariableId, PackedValue>> changing;  ///< The variables that can.
};

/// An array of words that shares no cache line with other memory, such as a page that every thread reads.
template <class T>
class PaddedArray {
 public:
  explicit PaddedArray(std::size_t size) : items_(size + 2 * kMargin) {}
  [[nodiscard]] T* data() { return items_.data() + kMargin; }

 private:
  static constexpr std::size_t kMargin = kThreadAlignment / sizeof(std::uint64_t);
  std::vector<T> items_;
};

/// Finds the rules that have an edge, in the order of their actions. For one thread.
class MoveFinder {
 public:
  /// Valid until the next call.
  using Rules = std::span<const PackedRule* const>;

  explicit MoveFinder(const CompiledWalks& walks)
      : walks_(walks), listed_(walks.weights.size()), spare_(walks.words) {}

  /// Those of the rules that are `taken` at `key`.
  [[nodiscard]] std::uint64_t with_edges(const RuleBank& bank, std::uint64_t taken, const Word* key);
  /// The rules, and whether a walk may stop here. If not, no ending or trap holds.
  [[nodiscard]] std::pair<Rules, bool> on_page(const RulePage& page, const Word* key);
  /// No rules, if a walk stops here.
  [[nodiscard]] std::pair<Rules, WalkEnd> at(const Word* key);

 private:
  const CompiledWalks& walks_;
  PaddedArray<const PackedRule*> listed_;
  PaddedArray<Word> spare_;
};

/// Every state that a walk can come to, numbered breadth-first, and the chance of each move.
struct WalkGraph {
  struct Blame {
    std::uint32_t finding;
    std::uint64_t move;  ///< Its position in the chain.
  };

  MarkovChain chain;
  std::vector<Word> keys;            ///< By state, end to end.
  std::vector<double> round_chance;  ///< By state: that its move starts a round.
  std::vector<Blame> blames;         ///< The moves whose action is in a finding, in order.
  std::uint64_t edges = 0;           ///< As the checker counts them.
};

/// The same for any thread count. Throws OutOfBudget; past `max_states`, with Stop::capacity.
[[nodiscard]] WalkGraph walk_graph(const CompiledWalks& walks, std::uint64_t max_states, Workers& workers,
                                   Budget& budget);

/// The runs that are still to be walked.
struct Runs {
  std::uint64_t seed;
  std::uint64_t first;
  std::uint64_t count;
};

/// Moves in its low half, and rounds in its high half.
using MoveTally = std::uint64_t;
[[nodiscard]] inline MoveTally one_move(bool starts_round) { return 1 + (MoveTally{starts_round} << 32); }

/// Hands finished walks to the caller.
class WalkSink {
 public:
  using Take = std::function<void(std::uint64_t run, const Walk& walk)>;

  WalkSink(const CompiledWalks& walks, const Take& take)
      : walks_(walks), take_(take), walk_(walk_at_start(walks.rules.task)) {}

  /// How many tallies a walk needs: one for each code of the room.
  [[nodiscard]] std::size_t tallies() const { return std::max<std::size_t>(walks_.room.values.size(), 1); }

  /// Sets the last state of the next walk to be given.
  const State& stop_at(const Word* key) {
    for (const auto& [variable, value] : walks_.changing) walk_.last[variable] = value.in(key);
    return walk_.last;
  }

  /// Clears `tallies`. `last_move` is null if there was none.
  void give(std::uint64_t run, const WalkEnd& end, const ActionId* last_move, MoveTally* tallies) {
    end.record(walks_.rules, last_move, walk_);
    const std::vector<Value>& rooms = walks_.room.values;
    MoveTally total = rooms.empty() ? std::exchange(tallies[0], 0) : 0;
    for (std::size_t code = 0; code < rooms.size(); ++code) {
      const MoveTally tally = std::exchange(tallies[code], 0);
      walk_.moves_in[rooms[code]] = static_cast<std::uint32_t>(tally);
      walk_.rounds_in[rooms[code]] = static_cast<std::uint32_t>(tally >> 32);
      total += tally;
    }
    walk_.moves = static_cast<std::uint32_t>(total);
    walk_.rounds = static_cast<std::uint32_t>(total >> 32);
    take_(run, walk_);
  }

 private:
  const CompiledWalks& walks_;
  const Take& take_;
  Walk walk_;
};

}  // namespace clew
