#pragma once

// Proofs that a state is stuck, by the circuit alone.

#include <optional>

#include "engine/analysis/relaxed_graph.hpp"

namespace clew {

class DoomFinder {
 public:
  /// `circuit` must outlive this. One for each thread.
  DoomFinder(const Circuit& circuit, Requirement requirement);

  /// `state`, or where it must lead if the player has only one move that does not lose, as when a question
  /// must be answered. The circuit is blind to that.
  [[nodiscard]] State settled(State state) const;
  /// If `after` is shown to be stuck, its settled state. The circuit must allow a way on from `before`.
  [[nodiscard]] std::optional<State> doom_of(const State& before, const State& after);
  [[nodiscard]] bool is_hopeless(const State& state) { return !horizon_.may_reach(state, goal_); }

  /// Facts of the hopeless state `doomed` that are hopeless whatever else is true, and of which none can be
  /// left out. It prefers those that are not so in `before`.
  [[nodiscard]] Condition cause_of(const State& before, const State& doomed);

 private:
  const Circuit& circuit_;
  Requirement requirement_;
  Gate goal_;
  Horizon horizon_;
};

}  // namespace clew
