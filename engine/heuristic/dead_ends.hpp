#pragma once

#include "engine/analysis/relaxed_task.hpp"

namespace clew {

/// Proves, by the delete relaxation alone, that a state cannot reach the ending that a requirement asks for.
class DeadEndDetector {
 public:
  /// `relaxed` must outlive this. One for each thread.
  DeadEndDetector(const RelaxedTask& relaxed, Requirement requirement)
      : relaxed_(relaxed), requirement_(requirement) {}

  /// `state`, or where it must lead if the player has only one move that does not lose, as when a question
  /// must be answered. The relaxation is blind to that.
  [[nodiscard]] State settled(State state) const;
  [[nodiscard]] bool is_dead_end(const State& state) { return !exploration_.may_reach(state, goal_); }
  /// The settled state of `after`, if that is shown to be a dead end. `before` must not be.
  [[nodiscard]] std::optional<State> dead_end_after(const State& before, const State& after);

  /// Facts of `dead_end` that make one whatever else is true, and of which none can be left out. It prefers
  /// those that are not so in `before`.
  [[nodiscard]] Condition cause_of(const State& before, const State& dead_end);

 private:
  const RelaxedTask& relaxed_;
  Requirement requirement_;
  NodeId goal_ = relaxed_.ending_for(requirement_);
  RelaxedExploration exploration_{relaxed_};
};

}  // namespace clew
