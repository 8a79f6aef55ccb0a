#pragma once

#include "engine/analysis/relaxed_task.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// A macro-action: walk to a room by the shortest way, and take a rule there.
struct Macro {
  Value room = 0;
  const RelaxedTask::Rule* rule = nullptr;  ///< Null if it is only to be there.
};

/// Finds where the player can walk from a state. Each move is the interpreter's. It is breadth-first search,
/// but over a table of rooms, because a planner sets out from every state that it sees. One for each thread.
class Walker {
 public:
  /// `relaxed` must outlive this.
  explicit Walker(const RelaxedTask& relaxed);

  /// Rooms are then found as they are asked for.
  void set_out(const State& state, Luck luck);
  [[nodiscard]] Value origin() const { return order_.front(); }
  [[nodiscard]] bool reaches(Value room);
  /// The nearest room that the rule's guard allows.
  [[nodiscard]] std::optional<Value> nearest_for(const RelaxedTask::Rule& rule);

  /// These are for a room that it reaches.
  [[nodiscard]] const State& state_in(Value room) const { return arrivals_[room].state; }
  [[nodiscard]] std::uint32_t moves_to(Value room) const { return arrivals_[room].moves; }
  /// Nothing if its rule does not apply there.
  [[nodiscard]] std::optional<State> state_after(const Macro& macro) const;
  /// The moves of `macro`, which leads to `end`.
  [[nodiscard]] Trace trace_of(const Macro& macro, const State& end) const;

 private:
  struct Arrival {
    bool is_reached = false;
    State state;
    std::uint32_t moves = 0;
    Value from = 0;
    ActionId action{};
  };

  /// Returns false if there is no room left to go on from.
  bool widen();

  const RelaxedTask& relaxed_;
  std::vector<std::vector<const RelaxedTask::Rule*>> walks_;  ///< By the room that they leave.
  std::vector<Arrival> arrivals_;
  std::vector<Value> order_;
  std::size_t widened_ = 0;
  Luck luck_ = Luck::avoided;
};

/// The state after `rule`, if it applies to `state` and changes it.
[[nodiscard]] std::optional<State> take_rule(const Task& task, const RelaxedTask::Rule& rule,
                                             const State& state);

/// `state`, with the least changes that make the rule's guard hold. It need not be reachable.
[[nodiscard]] State supposing(const RelaxedTask::Rule& rule, State state);

}  // namespace clew
