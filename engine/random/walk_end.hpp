#pragma once

#include <cstdint>
#include <optional>

#include "engine/random/walk.hpp"

namespace clew {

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
    if (end == Walk::End::stuck && last_move != nullptr && !rules.finding_of.empty() &&
        rules.finding_of[*last_move]) {
      walk.finding = rules.finding_of[*last_move];
    }
  }
};

/// `can_move` is whether an action of any weight has an edge.
[[nodiscard]] WalkEnd end_at(const WalkRules& rules, const State& state, bool can_move);

/// A walk that has made no move.
[[nodiscard]] Walk walk_at_start(const Task& task);

/// How many dice the model's actions use: one more than the highest.
[[nodiscard]] std::size_t dice_of(const Task& task);

}  // namespace clew
