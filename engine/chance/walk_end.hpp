#pragma once

#include <cstdint>
#include <optional>

#include "engine/chance/walk.hpp"

namespace clew {

/// What a state alone says of a walk that comes to it.
struct WalkEnd {
  Walk::End end = Walk::End::unfinished;
  std::optional<std::uint32_t> ending;
  std::optional<std::uint32_t> trap_finding;

  [[nodiscard]] bool stops() const { return end != Walk::End::unfinished; }

  void record(const WalkRules& rules, std::optional<ActionId> last_move, Walk& walk) const {
    walk.end = end;
    walk.ending = ending;
    walk.finding = trap_finding;
    if (end == Walk::End::stuck && last_move && !rules.finding_of.empty() && rules.finding_of[*last_move]) {
      walk.finding = rules.finding_of[*last_move];
    }
  }
};

/// `can_move` is whether an action of any weight has an edge.
[[nodiscard]] WalkEnd end_at(const WalkRules& rules, const State& state, bool can_move);

/// How many dice the model's actions use: one more than the highest.
[[nodiscard]] std::size_t dice_of(const Model& model);

}  // namespace clew
