#pragma once

// Random walks. This file says what one is, on the interpreter. random_walker gives the same walks fast, on
// the successor generator, and odds works out from the graph of all walks what they come to.
//
// Before each move, and at the start: an ending ends the walk; else a trap that holds, or having no action of
// any weight with an edge, leaves it stuck; else it is unfinished if it has made `max_moves`. To move, it
// picks among the actions that have an edge, by their weights, and then among the outcomes of the case taken,
// by theirs. An outcome that changes nothing is a move too.

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "worlds/model/task.hpp"

namespace clew {

/// A condition under which the player is known to be stuck.
struct KnownTrap {
  Condition when;
  std::uint32_t finding = 0;
};

struct WalkRules {
  const Task& task;
  std::vector<KnownTrap> traps = {};
  /// The finding that each action is in; empty if there are none. A stuck walk is put down to that of its
  /// last move, or else to that of the first trap that holds.
  IdVector<ActionId, std::optional<std::uint32_t>> finding_of = {};
  std::uint32_t max_moves = 100'000;

  [[nodiscard]] std::optional<std::uint32_t> finding_with(ActionId action) const {
    return finding_of.empty() ? std::nullopt : finding_of[action];
  }
};

struct Walk {
  enum class End { won, lost, stuck, unfinished };

  End end = End::unfinished;
  std::optional<std::uint32_t> ending;  ///< Its position in the task.
  std::optional<std::uint32_t> finding;
  std::uint32_t moves = 0;
  std::uint32_t rounds = 0;  ///< Moves whose action starts one.
  /// By the room that a move is made in. Empty if the task has no rooms.
  std::vector<std::uint32_t> moves_in;
  std::vector<std::uint32_t> rounds_in;
  State last;

  bool operator==(const Walk&) const = default;
};

/// What a state alone says of a walk that comes to it.
struct WalkEnd {
  Walk::End end = Walk::End::unfinished;
  std::optional<std::uint32_t> ending;
  std::optional<std::uint32_t> trap_finding;

  [[nodiscard]] bool stops() const { return end != Walk::End::unfinished; }

  /// `last_move` is null if the walk has made none.
  void record(const WalkRules& rules, const ActionId* last_move, Walk& walk) const {
    walk.end = end;
    walk.ending = ending;
    walk.finding = trap_finding;
    if (end == Walk::End::stuck && last_move != nullptr && rules.finding_with(*last_move))
      walk.finding = rules.finding_of[*last_move];
  }
};

/// `can_move` is whether an action of any weight has an edge.
[[nodiscard]] WalkEnd end_at(const WalkRules& rules, const State& state, bool can_move);

/// A walk that has made no move.
[[nodiscard]] Walk walk_at_start(const Task& task);

/// How many dice the task's actions use: one more than the highest.
[[nodiscard]] std::size_t dice_of(const Task& task);

/// Hears each move of a walk.
using WalkListener =
    std::function<void(ActionId action, const Outcome& outcome, const State& before, const State& after)>;

/// The reference, on the interpreter. The walk depends on `seed` and `run` alone.
[[nodiscard]] Walk walk_plainly(const WalkRules& rules, std::uint64_t seed, std::uint64_t run,
                                const WalkListener& listener = {});

}  // namespace clew
